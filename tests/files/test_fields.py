from datetime import date

import pytest

from factcheck.files.rows import BadRow, FileError
from factcheck.files.table import open_table
from tests.files.helpers import claims

IMAGE = "https://pictures.example/a.png"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (" support multimodal ,", ("Support_Multimodal", "support", None)),
        ("REFUTE,Out-of-context", ("Refute", "refute", "out_of_context")),
        ("Insufficient,", (None, "insufficient", None)),
        ("refute,", (None, "refute", None)),
        ("pristine,", (None, None, "pristine")),
        ("NA,", (None, None, None)),
    ],
)
def test_each_kind_of_label_in_any_spelling(read, cells, expected):
    (row,) = read(f"claim,claim_image,evidence,label,caption_label\na,{IMAGE},b,{cells}\n")
    assert (row.label, row.text_relation, row.caption_label) == expected


@pytest.mark.parametrize(("other", "label"), [("support_text", "Refute"), ("SUPPORT", None)])
def test_refute_is_the_same_kind_of_label_as_its_neighbours(read, other, label):
    assert read(f"claim,evidence,label\na,b,refute\nc,d,{other}\n")[0].label == label


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        (
            "label",
            "Refuted",
            "Support_Multimodal, Support_Text, Insufficient_Multimodal, Insufficient_Text, Refute",
        ),
        ("label", "Refute", "about evidence"),
        ("label", "pristine", "image"),
        ("private", "perhaps", "true or false"),
        ("source_url", "javascript:alert(1)", "not an http"),
        ("claim_image", "ftp://pictures.example/a.png", "not an http"),
        ("claim_image", "gone.png", "gone.png was not found"),
        ("evidence_date", "01/02/2024", "day or the month"),
        ("evidence_date", "March 2024", "not a whole date"),
    ],
)
def test_a_bad_value_fails_its_own_row_with_the_cause(read, column, value, cause):
    bad, good = read(f"id,claim,{column}\n1,first,{value}\n2,second,\n")
    assert (bad.id, bad.line, good.claim) == ("1", 2, "second")
    assert cause in bad.cause


@pytest.mark.parametrize(
    "dates",
    [
        "2024-02-01T10:00:00Z",
        "2024/02/01",
        "01.02.2024",
        "1 Feb 2024",
        "01/02/2024 | 31/01/2024",
        "2/1/24 | 1/31/24",
    ],
)
def test_dates_in_any_spelling_that_is_clear(read, dates):
    rows = read("claim,evidence_date\n" + "".join(f"a,{each}\n" for each in dates.split(" | ")))
    assert rows[0].evidence_date == date(2024, 2, 1)


def test_the_other_fields_and_unknown_columns(read):
    (row,) = read('Text,Link,Tags,Private,Group,Shares\nHi,news.example/a,"x, y;x",YES,g1,0012\n')
    assert (row.claim, row.source_url, row.tags) == ("Hi", "https://news.example/a", ("x", "y"))
    assert (row.private, row.group, row.cells["Shares"]) == (True, "g1", "0012")


def test_a_newsrooms_category_is_not_a_label(save):
    with open_table(save("claim,Category\na,Health\n")) as table:
        assert claims(table) == ["a"]
        assert "Category" in table.notes[0]


def test_the_guess_can_be_corrected(read):
    content = "Alegação,text,label\nPost,Source,fake\n"
    (row,) = read(content, mapping={"claim": "Alegação", "evidence": "text", "label": ""})
    assert (row.claim, row.evidence, row.label) == ("Post", "Source", None)
    with pytest.raises(FileError, match="no column called Nope"):
        read(content, mapping={"claim": "Nope"})


def test_an_export_without_its_images_loses_only_the_caption_label(read):
    (row,) = read("check_id,claim,evidence,label,caption_label\n1,a,b,Refute,pristine\n")
    assert (row.label, row.caption_label) == ("Refute", None)


def test_labels_can_be_ignored(read):
    assert claims(read("claim,label\na,fake\n", labels=False)) == ["a"]


def test_bare_headings_describe_the_evidence_in_a_library(read):
    (row,) = read("title,text,url,date\nT,Body,https://a.example/,2024-01-31\n", library=True)
    assert (row.evidence_title, row.evidence, row.evidence_url) == ("T", "Body", "https://a.example/")
    assert isinstance(read("claim,evidence\n,only evidence\n")[0], BadRow)


def test_too_many_rows_are_refused_by_counting_or_by_reading(save, set_limit):
    set_limit("IMPORT_ROWS", 2)
    with open_table(save("claim\na\nb\nc\n")) as table:
        for use in (table.count, lambda: list(table)):
            with pytest.raises(FileError, match="FACTCHECK_MAX_IMPORT_ROWS"):
                use()
