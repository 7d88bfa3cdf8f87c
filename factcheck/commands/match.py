from pathlib import Path

import click

from factcheck.commands._output import Status, output_file, plain_errors


@click.command()
@click.argument("posts", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--against",
    required=True,
    type=click.Path(exists=True, path_type=Path),
    help="The library: anything that `factcheck import --library` takes.",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The CSV file to write."
)
def command(posts: Path, against: Path, output: Path | None) -> None:
    """Find earlier fact-checks for each post, with no server or database.

    Writes each post's id, the five best library ids as `candidates`, and those that the search is
    confident of as `matches`. The exit status is 1 if any row failed.
    """
    from threadpoolctl import threadpool_limits

    from factcheck.documents.files import open_library
    from factcheck.documents.matching import FileSearch
    from factcheck.files.csv_writer import CsvWriter
    from factcheck.files.table import open_table
    from factcheck.verifier_setup import configured_verifier

    if output and output.exists() and output.samefile(against):
        raise click.UsageError("The output would overwrite the library. Choose another name.")
    status = Status()
    with plain_errors(), open_table(posts, labels=False) as table, open_library(against) as library:
        rows = list(table)
        search = FileSearch(configured_verifier(), status, status.say)
        # The posts already fill the cores, and idle BLAS threads would spin on them.
        with threadpool_limits(1, "blas"), output_file(output, posts) as stream:
            writer = CsvWriter(stream, ["id", "candidates", "matches"])
            for row, hits in zip(rows, search.run(rows, list(library)), strict=True):
                candidates, matches = search.ids(hits)[:5], search.ids([hit for hit in hits if hit.confident])
                writer.write([row.id, " ".join(candidates), " ".join(matches)])
    if search.failed:
        raise click.ClickException(f"{search.failed:,} of the rows could not be read.")
