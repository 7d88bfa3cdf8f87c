from pathlib import Path
from typing import Any

import click

from factcheck.commands._checking import Run, model_options
from factcheck.commands._output import output_file, plain_errors
from verifier.types import Failure, Result

COLUMNS = {
    "full": [
        "id",
        "label",
        "confidence",
        "text_relation",
        "image_relation",
        "out_of_context",
        "claim_ocr",
        "passage",
        "error",
    ],
    "factify": ["Id", "Category"],
}


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The CSV file to write."
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(list(COLUMNS)),
    default="full",
    show_default=True,
    help="factify writes that task's answer file: Id,Category.",
)
@model_options
def command(file: Path, output: Path | None, layout: str, profile: str | None, model: Path | None) -> None:
    """Run the models on a file, with no server or database.

    Writes one row for each row of FILE, in order. The exit status is 1 if any row failed.
    """
    from factcheck.files.csv_writer import CsvWriter
    from factcheck.files.table import open_table
    from factcheck.verifier_setup import configured_verifier

    with plain_errors(), open_table(file, labels=False) as table:
        total = table.count()
        run = Run(configured_verifier(profile, model))
        for note in table.notes:
            run.status.say(note)
        with output_file(output, file) as stream:
            writer = CsvWriter(stream, COLUMNS[layout])
            for row, outcome in run.check(table, total):
                cells = {"id": row.id, "Id": row.id} | _cells(outcome)
                writer.write(cells.get(column) for column in COLUMNS[layout])
    if run.failed:
        raise SystemExit(1)


def _cells(outcome: Result | Failure) -> dict[str, Any]:
    if isinstance(outcome, Failure):
        return {"error": outcome.reason}
    return {
        "label": outcome.label,
        "Category": outcome.label,
        "confidence": _rounded(outcome.confidence),
        "text_relation": outcome.text_relation,
        "image_relation": outcome.image_relation,
        "out_of_context": _rounded(outcome.out_of_context),
        "claim_ocr": outcome.claim_ocr,
        "passage": outcome.findings[0].passage if outcome.findings else None,
    }


def _rounded(probability: float | None) -> str | None:
    return None if probability is None else f"{probability:.4f}"
