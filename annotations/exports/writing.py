"""Write an export. It is made whole in a draft folder, and only then takes its place."""

import shutil
import zipfile
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.exceptions import ValidationError

from annotations.exports import pictures, selection
from annotations.exports.formats import FORMATS
from annotations.exports.options import DATASET_FORMAT, Options
from annotations.exports.rows import Rows
from verifier.types import Progress

ALREADY_COMPRESSED = (".jpg", ".png", ".parquet", ".xlsx")


@dataclass(frozen=True, slots=True)
class Written:
    rows: int
    images_beside: int  # In the folder `images` next to a plain file.


def selected_ids(options: Options) -> list[int]:
    return list(selection.selected(options).values_list("pk", flat=True))


def is_zip(options: Options, target: Path) -> bool:
    return options.format == "factify" or target.suffix.lower() == ".zip"


def check_target(options: Options, target: Path) -> None:
    if options.format == DATASET_FORMAT and not is_zip(options, target):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise ValidationError(f"{target} already exists. Name a new folder, or a .zip file.")
    elif target.is_dir():
        raise ValidationError(f"{target} is a folder. Name the file to write.")


def write(options: Options, ids: list[int], target: Path, progress: Progress) -> Written:
    """`target` becomes a ZIP of everything, a dataset's folder, or a plain file with the rest beside it."""
    check_target(options, target)
    with TemporaryDirectory(prefix=".export-", dir=target.parent) as draft:
        folder = Path(draft, "files")
        folder.mkdir()
        rows = _fill(folder, options, ids, progress)
        if is_zip(options, target):
            _pack(folder, Path(draft, "packed"), progress).replace(target)
        elif main_file := FORMATS[options.format].main_file:
            _move_beside(folder, main_file, target)
            return Written(rows.count, len(rows.pictures))
        else:
            if target.exists():
                target.rmdir()
            folder.rename(target)
    return Written(rows.count, 0)


def _fill(folder: Path, options: Options, ids: list[int], progress: Progress) -> Rows:
    checks, splits = selection.selected(options), None
    if options.splits:
        from annotations.exports.splits import splits_of

        splits = splits_of(ids, progress)
    with closing(pictures.Pictures(folder, wanted=options.images)) as images:
        rows = Rows(checks, ids, images, splits, progress)
        import_module(f"annotations.exports.formats.{FORMATS[options.format].module}").write(
            rows, folder, options
        )
        images.finish(progress)
    return rows


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _pack(folder: Path, target: Path, progress: Progress) -> Path:
    files = _files(folder)
    with zipfile.ZipFile(target, "w") as archive:
        for done, path in enumerate(files):
            # Without the time of writing, the same rows give the same checksum.
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            entry.file_size, entry.external_attr = path.stat().st_size, 0o100644 << 16
            if path.suffix not in ALREADY_COMPRESSED:
                entry.compress_type = zipfile.ZIP_DEFLATED
            with path.open("rb") as source, archive.open(entry, "w") as packed:
                while block := source.read(1 << 22):
                    progress("Packing", done / len(files))
                    packed.write(block)
            path.unlink()
    return target


def _move_beside(folder: Path, main_file: str, target: Path) -> None:
    for path in _files(folder):
        if path != folder / main_file:
            destination = target.parent / path.relative_to(folder)
            destination.parent.mkdir(exist_ok=True)
            shutil.move(path, destination)
    (folder / main_file).replace(target)
