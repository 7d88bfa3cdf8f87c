import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factcheck.files.csv_writer import CsvWriter
from factcheck.files.rows import FileError
from tests.files.helpers import claims

QUICK = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
AWKWARD = st.text(st.sampled_from("ab ,;|\t\"'\r\n=+-@1.é{[\u2028\ufeff😀"), min_size=1, max_size=12).filter(
    str.strip
)
CLEAN = 'id,claim,evidence\n007,"Não, o café",NA\n8,"two\nlines","a, ""b"""\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("cp1252"),
        'ID;Claim ;EVIDENCE\r\n007;Não, o café;NA\r\n8;"two\nlines";"a, ""b"""',
        'id\tclaim\tdocument\r007\tNão, o café\tNA\r8\t"two\nlines"\t"a, ""b"""\r',
        'id, claim, evidence\n007, "Não, o café", NA\n8, "two\nlines", "a, ""b"""\n',
        "Claims\nExported by: the desk, today\n\n" + CLEAN,
        "sep=,\n" + CLEAN.replace("NA\n", "NA\n\n,,\n  \nid,claim,evidence\n") + ",,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert [(row.id, row.claim, row.evidence) for row in read(content)] == [
        ("007", "Não, o café", "NA"),
        ("8", "two\nlines", 'a, "b"'),
    ]


@pytest.mark.parametrize(
    ("encoding", "claim"),
    [
        ("cp1251", "Мост рухнул вчера утром"),
        ("shift_jis", "橋が崩れたと言われています"),
        ("cp1256", "انهار الجسر يوم أمس"),
        ("cp1252", "It’s £5 in São Paulo"),
        ("utf-8", "It’s £5"),
    ],
)
def test_the_encoding_is_found_however_late_it_shows(read, encoding, claim):
    content = "claim\n" + ("plain words " * 100 + "\n") * 300 + claim
    assert read(content.encode(encoding))[-1].claim == claim


def test_a_stray_byte_fails_its_row_and_garbles_no_other(read):
    rows = read("claim\nSão\nJoão\n".encode() + b"caf\xe9\n")
    assert claims(rows) == ["São", "João", None]
    assert "encoding" in rows[2].cause


def test_rows_know_the_line_that_they_start_on(read):
    rows = read('A title\n\nclaim,evidence\n"one\ntwo",x\n\nthree,y\n')
    assert [row.where for row in rows] == ["line 4", "line 7"]


def test_a_lone_column_keeps_its_commas(read):
    assert claims(read('claim\nFirst, they said; then\n"Quoted, too"\n')) == [
        "First, they said; then",
        "Quoted, too",
    ]


def test_a_claim_may_start_with_a_quotation_in_a_file_that_quotes_nothing(read):
    assert claims(read('id\tclaim\n1\t"Never" he said\n2\tNext\n')) == ['"Never" he said', "Next"]


def test_an_unclosed_quote_costs_one_row(read):
    rows = read('id,claim\n1,"never closed\n2,fine\n3,"also, fine"\n')
    assert claims(rows) == [None, "fine", "also, fine"]
    assert [row.line for row in rows] == [2, 3, 4]


def test_the_pieces_of_a_file_cut_short_are_not_claims(read):
    assert claims(read('claim,evidence\nwhole,x\ncut,"first line\nsecond li')) == ["whole", None, None]


def test_an_unquoted_comma_is_reported_with_every_cell_kept(read):
    (row,) = read("claim,evidence\nWell, no,the evidence\n")
    assert "3 cells" in row.cause
    assert list(row.cells.values()) == ["Well", " no", "the evidence"]


def test_very_long_cells_are_read_up_to_the_limit(read):
    good, bad = read(f"claim,evidence\na,{'x' * 1_000_000}\n{'x' * 20_001},b\n")
    assert len(good.evidence) == 1_000_000
    assert "FACTCHECK_MAX_CLAIM_CHARACTERS" in bad.cause


def test_factify_2_as_published(read):
    (row,) = read(
        "\tclaim\tclaim_image\tdocument\tdocument_image\tCategory\tClaim OCR\tDocument OCR\n"
        '0\tA, b\thttps://a.example/1.jpg\t"One\nTwo"\thttp://b.example/2.jpg\tSupport_Text\tSALE\t\n'
    )
    assert (row.claim, row.evidence, row.label, row.claim_ocr) == ("A, b", "One\nTwo", "Support_Text", "SALE")
    assert (row.id, row.claim_image.url) == ("0", "https://a.example/1.jpg")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "The columns are: a, b"),
        (b"claim,Claim\n1,2\n", "Two columns"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Office"),
        (b"PK\3\4 cut short", "damaged"),
        (b"PAR1 cut short", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content)


@QUICK
@given(
    st.binary(max_size=60) | AWKWARD.map(str.encode),
    st.sampled_from([b"", b"claim,label\n", b"[{", b'{"claim":']),
)
def test_any_bytes_give_rows_or_a_message(read, tail, head):
    try:
        rows = read(head + tail)
    except FileError as error:
        assert str(error).endswith(".")
    else:
        assert all("\0" not in claim and claim.encode() for claim in claims(rows) if claim)


@QUICK
@given(st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_others_text_is_read_exactly(read, pairs, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("claim", "evidence"), *pairs])
    assert [(row.claim, row.evidence) for row in read(file.getvalue())] == pairs


@QUICK
@given(st.lists(AWKWARD, min_size=1, max_size=4), st.sampled_from(["check_id", "import_problem"]))
def test_our_own_csv_runs_nothing_and_reads_back_exactly(read, texts, own_column):
    file = io.StringIO()
    writer = CsvWriter(file, [own_column, "claim", "evidence"])
    for text in texts:
        writer.write([1, text, text])

    for _, cell, _ in csv.reader(io.StringIO(file.getvalue(), newline="")):
        assert not cell.lstrip().startswith(("=", "+", "-", "@")) or float(cell) <= 0
    assert claims(read(file.getvalue())) == texts


def test_only_formulas_are_changed_on_writing():
    file = io.StringIO()
    CsvWriter(file, ["=1+1", "'Tis so", "-5", "a=b", "@ana"]).write([None, True, 0.5, ["é"], "a\0\ud800"])
    assert file.getvalue() == '\'=1+1,\'Tis so,-5,a=b,\'@ana\r\n,true,0.5,"[""é""]",a\ufffd\r\n'


def test_someone_elses_apostrophe_survives(read):
    assert claims(read("claim,evidence\n'=1+1,x\n")) == ["'=1+1"]
