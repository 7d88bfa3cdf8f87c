import io
import zipfile

from PIL import Image

from factcheck.files.rows import BadRow
from factcheck.files.table import open_table


def png(colour="red"):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG")
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def rows_of(path, **options):
    with open_table(path, **options) as table:
        return list(table)


def claims(rows):
    """Each row's claim, with None for a bad row."""
    return [None if isinstance(row, BadRow) else row.claim for row in rows]
