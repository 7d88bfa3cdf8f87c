"""However a file is damaged, reading it gives rows that a database takes, or a message."""

import io
import json
import random
from contextlib import suppress

import pyarrow
import pyarrow.parquet
import pytest

from factcheck.documents.document import Document
from factcheck.documents.feeds import read_feed
from factcheck.documents.files import open_library
from factcheck.files.formats import json_items
from factcheck.files.rows import FileError, Row
from factcheck.files.table import open_table
from tests.files.helpers import claims, zipped

ROW = {
    "id": 1,
    "claim": "São",
    "evidence": "b",
    "evidence_date": "13/02/2024",
    "tags": ["a"],
    "label": "Refute",
}
TASK = {"data": ROW, "annotations": [{"result": [{"value": {"choices": ["Refute"]}}]}]}
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "a &amp; b",
    "author": [{"name": "c"}],
    "url": "a.example/",
}
FEED = """<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>News</title>
<item><title>One</title><pubDate>Mon, 01 Jan 2024 00:00:00 GMT</pubDate><description>%s</description></item>
<item><title>Two</title></item></channel></rss>"""
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>a</title><content>b</content></entry></feed>'
CHAT = "12/01/2024, 10:00 - Ana: hello\nmore\n[12.01.24, 10:00:01] Bo: \u200e<attached: 00000001-PHOTO.jpg>\n"
INSERTS = [
    b"",
    *b'" , \0 \xff \xff\xfe [ ] { } <html> &#1; &#55296; &#99999999999; \\ud800 0000'.split(b" "),
    b"\n",
]
ODD_VALUES = [
    None,
    True,
    1e308,
    "",
    "\0",
    "\ud800",
    "http://[",
    "1/2/3",
    "&#" + "9" * 5000,
    [],
    [[]],
    {"path": 3},
]


def parquet(rows, compression=None):
    pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist(rows), file := io.BytesIO(), compression=compression
    )
    return file.getvalue()


TABLES = {
    "rows.csv": 'Title\nid,claim,evidence_date\n1,"a, ""b""\nc",13/01/2020\n2,São,1 May 2020\n'.encode(),
    "rows.json": json.dumps([ROW, TASK], indent=1).encode(),
    "chat.txt": CHAT.encode(),
    "rows.parquet": parquet([ROW, ROW]),
    "rows.zip": zipped({"é/rows.csv": "claim,image\na,a.png\n", "é/a.png": "x"}),
}
LIBRARIES = {
    "feed.rss": (FEED % "&lt;p&gt;a&lt;br&gt;b").encode(),
    "feed.atom": ATOM.encode(),
    "review.jsonld": json.dumps(REVIEW).encode(),
    "reports.zip": zipped({"é/a.txt": "A report", "feed.atom": ATOM}),
}


def damaged(content, rng):
    at, byte = rng.randrange(len(content)), rng.randbytes(1)
    return content[:at] + rng.choice([byte + content[at + 1 :], rng.choice(INSERTS) + content[at:]])


def with_odd_values(value, rng):
    if rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: with_odd_values(each, rng) for key, each in value.items()}
    return [with_odd_values(each, rng) for each in value] if isinstance(value, list) else value


def check_table(path):
    with suppress(FileError), open_table(path) as table:
        rows = list(table)
        assert len(rows) == table.count()
        texts = [row.id + row.claim + row.evidence if isinstance(row, Row) else row.cause for row in rows]
        assert b"\0" not in "".join(table.columns + texts).encode()


def check_library(path):
    with suppress(FileError), open_library(path) as items:
        texts = [item.title + item.text if isinstance(item, Document) else item.cause for item in items]
        assert b"\0" not in "".join(texts).encode()


@pytest.mark.parametrize("name", [*TABLES, *LIBRARIES])
def test_damaged_bytes(save, name):
    rng, check = random.Random(name), check_table if name in TABLES else check_library
    for _ in range(150):
        check(save(damaged((TABLES | LIBRARIES)[name], rng), name))


def test_values_of_the_wrong_kind(save):
    rng = random.Random(0)
    for _ in range(150):
        check_table(save(json.dumps(with_odd_values([ROW, TASK], rng)), "rows.json"))
        check_library(save(json.dumps(with_odd_values([REVIEW], rng)), "review.jsonld"))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a &#55357;&#56832; b", "a \ufffd\ufffd b"),
        ("a &#128512; b", "a 😀 b"),
        ("&lt;p&gt;a&lt;/p&gt;b\x0bc&lt;br&gt;d", "a\nb c\nd"),
        ("&amp;lt;html&amp;gt; is a tag", "<html> is a tag"),
    ],
)
def test_an_odd_character_does_not_cost_the_feed(written, read):
    first, second = read_feed((FEED % written).encode(), "feed")
    assert (first.text.replace("\x0b", " "), second.text) == (read, "Two")


def test_an_entry_from_the_year_zero_has_no_date():
    (entry,) = read_feed(
        ATOM.replace("<title>", "<updated>0000-01-01T00:00:00Z</updated><title>").encode(), ""
    )
    assert entry.published_on is None


def test_a_file_whose_quotes_never_pair_up_is_refused_instead_of_being_read_again_and_again(read):
    with pytest.raises(FileError, match="do not pair up"):
        read("claim,evidence\n" + 'a","\n' * 100_000)


def test_many_stray_quotes_still_cost_only_their_rows(read):
    assert claims(read("id,claim\n" + '1,"never closed\n2,fine\n' * 3000)) == [None, "fine"] * 3000


@pytest.mark.parametrize("content", ["[%s]", '{"claim": "a"}\n%s\n{"claim": "a"}'])
def test_a_json_item_with_too_many_values_is_refused(read, monkeypatch, content):
    monkeypatch.setattr(json_items, "MAX_ITEM_VALUES", 1000)
    with pytest.raises(FileError, match="millions of values"):
        read(content % json.dumps({"claim": [[]] * 1000}), "rows.json")


def test_a_small_parquet_file_with_a_huge_cell_is_refused_unread(read):
    with pytest.raises(FileError, match="100 times its size"):
        read(parquet([{"claim": "a" * 21_000_000}], "zstd"), "rows.parquet")


def test_a_value_that_parquet_stores_once_counts_for_each_row(read, set_limit):
    set_limit("UNPACKED_MB", 1)
    with pytest.raises(FileError, match="FACTCHECK_MAX_UNPACKED_MB"):
        read(parquet([{"claim": "a" * 10_000}] * 200), "rows.parquet")
