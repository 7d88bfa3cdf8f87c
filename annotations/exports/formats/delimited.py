from pathlib import Path

from annotations.exports.options import Options
from annotations.exports.rows import Rows
from factcheck.files.csv_writer import CsvWriter, open_csv


def write(rows: Rows, folder: Path, options: Options) -> None:
    with open_csv(folder / "checks.csv", bom=True) as file:
        writer = CsvWriter(file, rows.columns)
        for row in rows:
            writer.write(None if value == [] else value for value in row.values())
