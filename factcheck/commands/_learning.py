"""Trains the desk's own kind of model on a file. Commands import this only as they run."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from factcheck.commands._checking import Run
from factcheck.files.rows import BadRow, Row
from factcheck.files.table import Table, open_table
from factcheck.verifier_setup import configured_verifier
from verifier.learning import FEWEST_TO_TRAIN
from verifier.learning.comparison import compare
from verifier.learning.examples import Example, answers
from verifier.learning.folder import HEAD_FILE, SEEN_FILE, TUNED_FILE, claim_key, save_seen
from verifier.learning.refit import out_of_fold, refit
from verifier.systems import TrainingError
from verifier.types import Case, Result


def train_head(file: Path, output: Path, *, profile: str | None, deep: bool) -> int:
    """Returns how many rows failed."""
    _check_output(output)
    with open_table(file) as table, TemporaryDirectory(prefix=".draft-", dir=output.parent) as scratch:
        draft, run = Path(scratch), Run(configured_verifier(profile))
        examples, cases = _read(table, run, deep=deep)
        if deep:
            from verifier.learning.tuning import fine_tune

            fine_tune(run.verifier, examples, lambda example: cases[example.id], draft, run.status)
        else:
            refit(run.verifier.head, examples).save(draft)
        save_seen(draft, (case.claim.strip() or case.claim_ocr or "" for case in cases.values()))
        _replace(output, draft)
    run.status.say(f"Trained on {len(examples):,} rows into {output}.")
    if not deep:
        _report(run, examples)
    return run.failed


def _check_output(output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    if {path.name for path in output.glob("*")} - {HEAD_FILE, SEEN_FILE, TUNED_FILE}:
        raise TrainingError(f"{output} already holds other files. Choose a new folder.")


def _replace(output: Path, draft: Path) -> None:
    """The head goes first and comes last, so that a mixture of two models never loads."""
    output.mkdir(exist_ok=True)
    for name in (HEAD_FILE, TUNED_FILE):
        (output / name).unlink(missing_ok=True)
    for name in (SEEN_FILE, TUNED_FILE, HEAD_FILE):
        if (draft / name).exists():
            shutil.move(draft / name, output / name)


def _read(table: Table, run: Run, *, deep: bool) -> tuple[list[Example], dict[int, Case]]:
    """The examples, and by their ids as much of their words as is needed later."""
    labelled = [(row.held_out, row.private) for row in table if isinstance(row, Row) and _has_label(row)]
    has_splits = not all(held for held, _ in labelled)

    def is_wanted(held: bool, private: bool) -> bool:
        return not (held and has_splits) and not (private and deep)

    def counts(row: Row | BadRow) -> bool:
        return not isinstance(row, Row) or (_has_label(row) and is_wanted(row.held_out, row.private))

    usable = sum(is_wanted(*row) for row in labelled)
    for note in table.notes:
        run.status.say(note)
    if left_out := len(labelled) - usable:
        run.status.say(f"{left_out:,} rows are left out, as {'private or ' * deep}not in the train split.")
    _require(usable, next((f" {row.where}: {row.cause}" for row in table if not isinstance(row, Row)), ""))
    examples, cases = [], {}
    for number, (row, result) in enumerate(run.check(filter(counts, table), sum(map(counts, table)))):
        if (
            isinstance(row, Row)
            and isinstance(result, Result)
            and (example := _example(number, row, result)).targets
        ):
            examples.append(example)
            evidence = {"evidence": row.evidence, "evidence_ocr": result.evidence_ocr} if deep else {}
            cases[number] = Case(claim=row.claim, claim_ocr=result.claim_ocr, **evidence)  # type: ignore[arg-type]
    _require(
        len(examples), " A label needs evidence, and a caption label needs a claim with text and an image."
    )
    return examples, cases


def _require(rows: int, hint: str) -> None:
    if rows < FEWEST_TO_TRAIN:
        raise TrainingError(
            f"Training needs {FEWEST_TO_TRAIN} rows with a usable label, and there are {rows}.{hint}"
        )


def _has_label(row: Row) -> bool:
    return bool(row.text_relation or row.caption_label or row.image_relation)


def _example(number: int, row: Row, result: Result) -> Example:
    return Example(
        id=number,
        group=row.group or claim_key(row.claim or result.claim_ocr or str(number)),
        features=result.features,
        other_parts=result.other_parts,
        text=row.text_relation,
        image=(row.label and row.label.image_relation(both_pictures=True)) or row.image_relation,
        caption=row.caption_label,
    )


def _report(run: Run, examples: list[Example]) -> None:
    shipped = run.verifier.head
    folds = list(out_of_fold(shipped, examples))
    asked = [example for _, held in folds for example in held]
    given = [answer for head, held in folds for answer in answers(head, held)]
    for each in compare(asked, answers(shipped, asked), given):
        run.status.say(
            f"Cross-validated macro-F1 on {each.rows:,} {each.question}s: {each.after:.3f}. "
            f"The shipped model has {each.before:.3f}, and the difference is between "
            f"{each.low:+.3f} and {each.high:+.3f}."
        )
