"""Trains the published systems on files. It loads torch, so commands import it only as they run."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from factcheck.commands._output import SHOWN_FAILURES, Status
from factcheck.commands._systems import Request
from factcheck.config import home, limits
from factcheck.files.rows import BadRow, Row, RowImage, link_of
from factcheck.files.table import Table, open_table
from factcheck.verifier_setup import configured_verifier
from verifier.images import ImageError, load_image
from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation
from verifier.learning.folder import save_seen
from verifier.systems import TWITTER_COMMS, TrainingError
from verifier.systems.cache import FeatureCache
from verifier.systems.examples import Example, Photo
from verifier.systems.training import UNFINISHED, check_plan, train
from verifier.types import Case


class Workshop:
    """Reads files into examples, and trains on them. Their pictures wait in `scratch`."""

    def __init__(self, request: Request, scratch: Path, resources: ExitStack) -> None:
        self.request, self.status, self.failed = request, Status(), 0
        self.desk = configured_verifier()
        self.desk.models.progress = self._report
        self.cache = resources.enter_context(closing(FeatureCache(request.cache or home() / "features")))
        self._pictures = resources.enter_context(closing(FeatureCache(scratch)))
        self._read: dict[tuple[Path, bool, bool], list[Example]] = {}

    def _report(self, sentence: str, fraction: float | None) -> None:
        if fraction is None:
            self.status.say(sentence)
        else:
            self.status(sentence, fraction)

    def train(self, system: str, file: Path, folder: Path) -> None:
        validation = self.request.validation
        rows = self.read(file, system, training=True)
        valid = self.read(validation, system) if validation else []
        if validation and not valid:
            raise TrainingError(f"{validation} has no rows that {system} can use.")
        member = train(self.request.plan(system), rows, folder, self.desk, self.cache, valid)
        save_seen(folder, (str(example.claim) for example in (*rows, *valid)))
        self.status.say(
            f"Trained {system} on {member.rows:,} rows into {folder}. Macro-F1 on the "
            f"{member.validation['rows']:,} validation rows: {member.validation['macro_f1']:.3f}."
        )
        for substitution in member.substitutions:
            self.status.say(f"Not the paper's backbone: {substitution}.")

    def read(self, file: Path, system: str, *, training: bool = False) -> list[Example]:
        key = file, system == TWITTER_COMMS, training
        if key not in self._read:
            self._read[key] = list(self._examples(*key))
        return self._read[key]

    def _examples(self, file: Path, captions: bool, training: bool) -> Iterator[Example]:
        with open_table(file) as table:
            for note in table.notes:
                self.status.say(note)
            total, rows = self._train_split(table) if training else (table.count(), iter(table))
            done = unused = 0
            while batch := list(islice(rows, 64)):
                self.status(f"Reading {table.name}", done / total)
                done += len(batch)
                examples = self.desk.models.pool.map(lambda row: self._example(row, captions), batch)
                for row, example in zip(batch, examples, strict=True):
                    if isinstance(example, str):
                        self.failed += 1
                        if self.failed <= SHOWN_FAILURES:
                            self.status.say(f"{table.name}, {row.where}: {example}")
                    elif example:
                        yield example
                    else:
                        unused += 1
            if unused:
                need = "a claim and a claim_image" if captions else "evidence, and a five-way label if any"
                self.status.say(f"{unused:,} of {total:,} rows are left out: this system needs {need}.")

    def _train_split(self, table: Table) -> tuple[int, Iterator[Row | BadRow]]:
        """The rows and their number. A file with nothing but held-out rows was meant to be used."""
        total = table.count()
        held = sum(row.held_out for row in table) if "split" in table.columns else 0
        if held in (0, total):
            return total, iter(table)
        self.status.say(f"{held:,} rows are left out, as not in the train split.")
        return total - held, (row for row in table if not row.held_out)

    def _example(self, row: Row | BadRow, captions: bool) -> Example | str | None:
        """The cause if the row is bad, and None if it is not for this task."""
        if isinstance(row, BadRow):
            return row.cause
        label: str | None = row.label
        if captions:
            if not (row.claim.strip() and row.claim_image):
                return None
            row = replace(row, evidence="", evidence_ocr=None, evidence_image=None)
            label = row.caption_label or CaptionLabel.PRISTINE
        elif not (row.evidence.strip() or row.evidence_image):
            return None
        elif row.text_relation and not label:
            if row.claim_image and row.evidence_image and row.text_relation is not TextRelation.REFUTE:
                return None
            label = Label.compose(row.text_relation, ImageRelation.NONE)
        try:
            first, second = (
                self._photo(row.claim_image, row.claim_ocr),
                self._photo(row.evidence_image, row.evidence_ocr),
            )
        except ImageError as error:
            return str(error)
        texts = Case(
            claim=row.claim, claim_ocr=row.claim_ocr, evidence=row.evidence, evidence_ocr=row.evidence_ocr
        )
        return replace(Example.of(texts, label, row.group), claim_image=first, evidence_image=second)

    def _photo(self, image: RowImage | None, ocr: str | None) -> Photo | None:
        """Checked once, and fetched once however often the run resumes."""
        if not image:
            return None
        link = link_of(image)
        data = (link and self._pictures.get_bytes(link)) or image.read()
        load_image(data, max_side=32, max_megapixels=limits().image_megapixels)
        photo = Photo.of(data, link, ocr)
        key = link or photo.key
        self._pictures.put_bytes(key, data)
        return replace(photo, read=lambda: self._pictures.get_bytes(key) or b"")


@contextmanager
def workshop(request: Request, folder: Path) -> Iterator[Workshop]:
    """An interrupted run leaves what it had done in the folder, to go on from."""
    scratch, new = folder / UNFINISHED, not folder.exists()
    try:
        with ExitStack() as resources:
            shop = Workshop(request, scratch, resources)
            yield shop
    except Exception as error:
        if not any(scratch.glob("*/*.safetensors")):
            shutil.rmtree(scratch, ignore_errors=True)
            if new:
                with suppress(OSError):
                    folder.rmdir()
        if isinstance(error, sqlite3.Error):
            raise TrainingError(f"The feature cache cannot be used: {error}.") from error
        raise
    shutil.rmtree(scratch, ignore_errors=True)
    if shop.failed:
        shop.status.say(f"{shop.failed:,} rows failed, and were left out.")


def train_system(system: str, file: Path, output: Path, request: Request) -> int:
    """Returns how many rows failed."""
    check_plan(request.plan(system), output)
    with workshop(request, output) as shop:
        shop.train(system, file, output)
    return shop.failed
