import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from factcheck.commands._checking import Run, model_options
from factcheck.commands._output import output_file, plain_errors

if TYPE_CHECKING:
    from factcheck.files.rows import BadRow, Row

NO_LABELS = (
    "This file has no labels to score against. Add a `label` column with one of the five labels, "
    "support / insufficient / refute, or pristine / out_of_context."
)


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Write the scores as JSON.")
@click.option("--html", "as_html", is_flag=True, help="Write a report with plots.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. A name ending in .json or .html picks that format.",
)
@model_options
def command(
    file: Path, as_json: bool, as_html: bool, output: Path | None, profile: str | None, model: Path | None
) -> None:
    """Score the models against a file's labels.

    Rows without a label are left out. The exit status is 1 if any row failed.
    """
    from factcheck.files.rows import Row
    from factcheck.files.table import open_table
    from factcheck.verifier_setup import configured_verifier
    from verifier import report
    from verifier.evaluation import Evaluation

    if as_json and as_html:
        raise click.UsageError("Choose --json or --html, not both.")
    kind = ".json" if as_json else ".html" if as_html else output.suffix.lower() if output else ""
    evaluation = Evaluation()
    with plain_errors(), open_table(file) as table:
        if not any(isinstance(row, Row) and _counts(row) for row in table):
            cause = next((f"{row.where}: {row.cause}" for row in table if not isinstance(row, Row)), None)
            raise click.ClickException(f"No row can be scored. {cause}" if cause else NO_LABELS)
        run = Run(configured_verifier(profile, model))
        for note in table.notes:
            run.status.say(note)
        with output_file(output, file) as stream:
            for row, outcome in run.check(filter(_counts, table), sum(map(_counts, table))):
                if isinstance(row, Row):
                    evaluation.add(
                        outcome,
                        label=row.label,
                        text_relation=row.text_relation,
                        caption_label=row.caption_label,
                    )
            tasks, version = evaluation.scores(), run.verifier.version
            if kind == ".json":
                headline = {"model": version, "rows": run.done, "failed": run.failed}
                details = {task: asdict(scores) for task, scores in tasks.items()}
                main_score = {"macro_f1": next(iter(tasks.values())).macro_f1}
                print(json.dumps(headline | main_score | details, indent=1), file=stream)
            else:
                write = report.as_html if kind == ".html" else report.as_text
                print(write(tasks, f"Model {version} on {table.name}"), file=stream)
    if run.failed:
        raise SystemExit(1)


def _counts(row: "Row | BadRow") -> bool:
    """A bad row's label cannot be known, so it is kept, to be reported."""
    from factcheck.files.rows import BadRow

    return isinstance(row, BadRow) or bool(row.label or row.text_relation or row.caption_label)
