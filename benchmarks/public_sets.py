"""The public data sets behind the model figures. docs/accuracy.md lists the data folder's layout."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from factcheck.files.rows import Row
from factcheck.files.table import open_table

TEXT_SETS = ("fnc1", "wice", "averitec", "healthver", "climate-fever", "factcheck-bench")


def rows(path: Path, most: int | None = None, *, labels: bool = True) -> Iterator[Row]:
    """A file's first rows. Their images can be read until the last row has been taken."""
    with open_table(path, labels=labels) as table:
        for row in islice(table, most):
            if not isinstance(row, Row):
                raise ValueError(f"{path}, {row.where}: {row.cause}")
            yield row
