"""A folder for `datasets.load_dataset`: Parquet with the images inside, a card, Croissant and checksums."""

import hashlib
import json
import shutil
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from django.core.exceptions import ValidationError

from annotations.exports import card, croissant, pictures
from annotations.exports.columns import COLUMNS, IMAGE_COLUMNS
from annotations.exports.options import Options
from annotations.exports.rows import Row, Rows

GROUP_ROWS, GROUP_BYTES = 1000, 16_000_000

_TEXTS = pa.list_(pa.string())
_ANNOTATION = pa.struct(
    dict.fromkeys(("reviewer", "origin", "label", "image_relation", "caption_label"), pa.string())
    | {"blind": pa.bool_(), "blind_sample": pa.bool_(), "marked_sentences": _TEXTS, "created_at": pa.string()}
)
_TYPES = {
    "text": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "image": pa.struct({"bytes": pa.binary(), "path": pa.string()}),
    "texts": _TEXTS,
    "annotations": pa.list_(_ANNOTATION),
}
# Stated, since a column that starts with nulls would be guessed wrong.
SCHEMA = pa.schema(
    {name: _TYPES[column.kind] for name, column in COLUMNS.items()},
    metadata={
        "huggingface": json.dumps(
            {"info": {"features": {name: {"_type": "Image"} for name in IMAGE_COLUMNS}}}
        )
    },
)


def write(rows: Rows, folder: Path, options: Options) -> None:
    (folder / "data").mkdir()
    facts = _write_splits(rows, folder)
    if not rows.count:
        raise ValidationError("There is nothing to export, and a dataset cannot be empty.")
    shutil.rmtree(folder / pictures.FOLDER, ignore_errors=True)
    digests = {split: _digest(folder / card.data_file(split)) for split in facts.splits}
    (folder / "README.md").write_bytes(card.text(facts, options).encode())
    metadata = json.dumps(croissant.describe(facts, options, digests), indent=2, ensure_ascii=False)
    (folder / "croissant.json").write_bytes(metadata.encode())
    sums = {card.data_file(split): digest for split, digest in digests.items()}
    sums |= {name: _digest(folder / name) for name in ("README.md", "croissant.json")}
    (folder / "SHA256SUMS").write_bytes("".join(f"{d}  {name}\n" for name, d in sums.items()).encode())


def _write_splits(rows: Rows, folder: Path) -> card.Facts:
    facts = card.Facts()
    writers: dict[str, pq.ParquetWriter] = {}
    waiting: dict[str, list[Row]] = defaultdict(list)
    sizes: dict[str, int] = defaultdict(int)
    with ExitStack() as files:

        def flush(split: str) -> None:
            if split not in writers:
                # A dictionary this large stores a repeated image once in each group.
                writer = pq.ParquetWriter(
                    folder / card.data_file(split), SCHEMA, dictionary_pagesize_limit=GROUP_BYTES
                )
                writers[split] = files.enter_context(writer)
            writers[split].write_table(pa.Table.from_pylist(waiting.pop(split), SCHEMA))
            del sizes[split]

        for row in rows:
            split = row["split"]
            sizes[split] += _embed_images(row, rows.pictures) + len(row["claim"]) + len(row["evidence"])
            facts.add(row)
            waiting[split].append(row)
            if len(waiting[split]) >= GROUP_ROWS or sizes[split] >= GROUP_BYTES:
                flush(split)
        for split in list(waiting):
            flush(split)
    return facts


def _embed_images(row: Row, images: pictures.Pictures) -> int:
    """Return their size. A link is dropped, or loading the dataset would fetch it."""
    for column in IMAGE_COLUMNS:
        name = row[column]
        row[column] = (
            {"bytes": images.read(name), "path": Path(name).name} if pictures.is_stored(name) else None
        )
    return sum(len(row[column]["bytes"]) for column in IMAGE_COLUMNS if row[column])


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
