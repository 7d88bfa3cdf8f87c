"""Parquet, with images as paths, links or embedded bytes."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pyarrow
import pyarrow.parquet

from factcheck.files.columns import distinct
from factcheck.files.folders import Member, check_growth, check_unpacked_size
from factcheck.files.formats.sheet import Record, Sheet
from factcheck.files.rows import FileError
from factcheck.files.text import storable

BATCH_ROWS = 32  # Few, since each may hold two images.


def read(member: Member, resources: ExitStack) -> Sheet:
    with _damage_explained():
        source = resources.enter_context(member.open_seekable())
        file = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
        # Only the groups' sizes: asking for a damaged column's metadata makes Arrow abort the process.
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked_size(stated := sum(group.total_byte_size for group in groups))
        check_growth(source.seek(0, os.SEEK_END), stated)
        columns = distinct(map(storable, file.schema_arrow.names))

    def records() -> Iterator[Record]:
        with _damage_explained():
            number = unpacked = 0
            for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
                # A value that many rows share is stored once, so the stated size says too little.
                check_unpacked_size(unpacked := unpacked + batch.nbytes)
                for cells in batch.rename_columns(columns).to_pylist():
                    yield Record(number := number + 1, cells)
            # Arrow stops without a word at a page that holds fewer rows than it should.
            if number != file.metadata.num_rows:
                raise ValueError(number)

    return Sheet(
        member=member,
        format="Parquet",
        columns=columns,
        records=records,
        unit="row",
        size=file.metadata.num_rows,
    )


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise FileError("This Parquet file is damaged or incomplete.") from error
