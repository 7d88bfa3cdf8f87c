"""Trains one system into a folder. Run again with the same rows and options, it resumes."""

import hashlib
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

from verifier.catalog import Checkpoint
from verifier.labels import CaptionLabel
from verifier.pipeline import Verifier
from verifier.store import checksum, digest
from verifier.systems import TWITTER_COMMS, TrainingError
from verifier.systems.backbones import choose
from verifier.systems.cache import FeatureCache
from verifier.systems.card import Card, Member, is_system, weights_file
from verifier.systems.examples import Data, Example, Rows, hold_out
from verifier.systems.kit import Kit
from verifier.systems.loop import Trainer, state_of
from verifier.systems.options import Options
from verifier.systems.recipes import RECIPES
from verifier.systems.trained import Trained
from verifier.types import ModelsUnavailable

LEAST_ROWS = 20
UNFINISHED = ".unfinished-training"


@dataclass(frozen=True, slots=True)
class Plan:
    """A system, and where it is to differ from its defaults."""

    system: str
    options: Mapping[str, Any] = field(default_factory=dict)
    backbones: Mapping[str, Checkpoint] = field(default_factory=dict)


def check_plan(plan: Plan, folder: Path) -> None:
    """Refuse now what would otherwise fail after hours."""
    library = RECIPES[plan.system].library
    if library and not find_spec(library):
        raise TrainingError(f"Training {plan.system} needs the `systems` extra. Run: pip install {library}")
    present = {path.name for path in folder.glob("*")}
    ours = is_system(folder) and len(Card.load(folder).files) == 2
    if present and not ours and UNFINISHED not in present:
        raise TrainingError(f"{folder} already holds other files. Choose a new folder.")


def train(
    plan: Plan, rows: Rows, folder: Path, desk: Verifier, cache: FeatureCache, validation: Rows = ()
) -> Member:
    """`rows` have labels for this system's task, or none. Without `validation`, a share is held out."""
    check_plan(plan, folder)
    recipe = RECIPES[plan.system]
    options = Options(**recipe.defaults(desk.models.cuda) | dict(plan.options))
    data = _split(plan.system, rows, validation, options)
    backbones, stand_ins = choose(
        recipe.needs(options), plan.backbones, desk.models.settings.cache, desk.models.progress
    )
    kit = Kit(options, backbones, cache, desk)
    run = digest(plan.system, options, [kit.identity(name) for name in backbones], _fingerprint(data))
    if done := _finished(folder, run):
        desk.models.progress(f"{folder} already holds {plan.system}, trained just so", None)
        return done
    trainer = Trainer(kit, plan.system, folder / UNFINISHED / run)
    trainer.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    network = recipe(kit).to(kit.device)
    data = network.examples(trainer, data)
    network.fit(trainer, data)
    trained = Trained(network, sorted({str(row.label) for row in data.train}))
    chances = [each for batch in trainer.batches(data.valid, "validating") for each in trained.chances(batch)]
    draft = trainer.folder / weights_file(0)
    save_file(state_of(network), draft)
    member = Member(
        system=plan.system,
        options=options,
        backbones=backbones,
        stand_ins=stand_ins,
        labels=trained.labels,
        rows=len(data.train),
        validation={"rows": len(data.valid), "macro_f1": trained.score(data.valid, chances).macro_f1},
        stages=trainer.stages,
        run=run,
        weights=checksum(draft),
    )
    draft.replace(folder / draft.name)
    Card([member]).save(folder)
    shutil.rmtree(trainer.folder)
    with suppress(OSError):
        trainer.folder.parent.rmdir()
    return member


def _split(system: str, rows: Rows, validation: Rows, options: Options) -> Data:
    captions = system == TWITTER_COMMS

    def usable(given: Rows) -> Rows:
        return [row for row in given if (row.label == CaptionLabel.PRISTINE if captions else row.label)]

    def group(row: Example) -> object:
        return row.claim_image.key if row.claim_image and (captions or not row.claim) else row.claim

    labelled, valid = usable(rows), usable(validation)
    kind = (
        "genuine posts with a claim and a claim_image"
        if captions
        else "rows with evidence and a five-way label"
    )
    if len(labelled) < LEAST_ROWS:
        raise TrainingError(
            f"{system} needs at least {LEAST_ROWS} {kind}, and this file has {len(labelled)}."
        )
    if validation and not valid:
        raise TrainingError(f"The validation file has no {kind}.")
    if not captions and len({row.label for row in labelled}) < 2:
        raise TrainingError(f"Every row is labelled {labelled[0].label}. Add rows with another label.")
    if not valid:
        labelled, valid = hold_out(labelled, group, options.validation, options.seed)
    return Data(labelled, valid, [row for row in rows if not row.label])


def _fingerprint(data: Data) -> str:
    whole = hashlib.sha256()
    for rows in (data.train, data.valid, data.unlabelled):
        for row in (*rows, None):
            whole.update(repr(row).encode())
    return whole.hexdigest()


def _finished(folder: Path, run: str) -> Member | None:
    with suppress(ModelsUnavailable):
        member = Card.load(folder).members[0]
        if member.run == run and member.weights == checksum(folder / weights_file(0)):
            return member
    return None
