from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError

from annotations import labelling
from annotations.exports import selection
from annotations.exports.options import parse
from factcheck.claims.models import Claim, Import
from tests.exports.helpers import answer, bring_in, labelled
from tests.support.checks import EVIDENCE, PASSAGE, make_check, picture

BOTH = {"claim_image": picture(1), "evidence_image": picture(2)}


def test_a_prediction_is_never_exported_as_a_label(predicted, rows):
    predicted(label="Support_Text", confidence=0.7)

    (row,) = rows(all=True)

    assert rows() == []
    assert (row["label"], row["text_relation"], row["annotations"]) == (None, None, [])
    assert (row["prediction"], row["prediction_confidence"]) == ("Support_Text", 0.7)
    assert (row["prediction_model"], row["prediction_passage"]) == ("fake-1", PASSAGE)


def test_a_disputed_check_has_no_label_until_an_editor_decides(reviewer, colleague, editor, rows):
    check = labelled(reviewer)
    answer(colleague, check, "Support_Text")
    assert rows() == []
    assert [(row["label"], row["review_state"]) for row in rows(all=True)] == [(None, "disputed")]

    answer(editor, check, "Support_Text")

    (row,) = rows()
    assert (row["label"], row["label_origin"], len(row["annotations"])) == ("Support_Text", "decision", 3)


def test_an_undone_label_is_not_exported(reviewer, rows):
    check = make_check()
    labelling.retract(reviewer, check.pk, answer(reviewer, check).pk)

    assert rows() == []
    assert rows(all=True)[0]["annotations"] == []


def test_private_claims_and_imports_never_leave_and_archived_only_on_request(reviewer, ids):
    kept, archived = labelled(reviewer), labelled(reviewer, archived=True)
    Claim.objects.filter(checks=labelled(reviewer)).update(private=True)
    labelled(reviewer, imported_from=Import.objects.create(name="tips.csv", private=True))
    unreviewed = make_check()

    assert ids() == [kept.pk]
    assert ids(all=True, archived=True) == [kept.pk, archived.pk, unreviewed.pk]
    assert selection.summary(parse({"format": "csv"}))["left_out"] == [
        "2 private",
        "1 archived",
        "1 without a final label",
    ]


@pytest.mark.parametrize(
    ("label", "images", "said", "expected"),
    [
        ("Support_Multimodal", BOTH, "", ("support", "similar")),
        ("Insufficient_Text", BOTH, "", ("insufficient", "different")),
        ("Support_Text", {"claim_image": picture(1)}, "", ("support", "none")),
        ("Refute", BOTH, "", ("refute", None)),
        ("Refute", BOTH, "similar", ("refute", "similar")),
    ],
)
def test_text_and_image_relations_stand_apart(reviewer, rows, label, images, said, expected):
    answer(reviewer, make_check(**images), label, image_relation=said)

    assert [(row["text_relation"], row["image_relation"]) for row in rows()] == [expected]


def test_annotations_carry_a_pseudonym_and_marks_but_no_name_or_note(person, predicted, rows, settings):
    settings.BLIND_SHARE = 0.5
    first, second = person("quibbler"), person("nitpicker")
    check, start = predicted(blind_draw=0), EVIDENCE.index(PASSAGE)
    answer(first, check, note="My source asked not to be named.", marks=[[start, start + len(PASSAGE)]])
    answer(second, check)

    (row,) = rows()

    assert [(each["reviewer"], each["blind"]) for each in row["annotations"]] == [
        (first.pseudonym, True),
        (second.pseudonym, False),
    ]
    assert row["marked_sentences"] == [PASSAGE]
    assert not any(secret in str(row) for secret in ("quibbler", "nitpicker", "My source"))


def test_filters_by_import_tag_and_date(reviewer, ids, rows, tmp_path):
    (tmp_path / "in.csv").write_text("id,claim,evidence,label\n007,Dam fails,It holds,Refute\n")
    record = bring_in(tmp_path / "in.csv", licence="CC BY 4.0")
    tagged = labelled(reviewer, tags=["flood", "city"])
    old = labelled(reviewer, created_at=datetime(2020, 5, 1, 23, 30, tzinfo=UTC))

    (row,) = rows(import_id=record.pk)

    assert (row["id"], row["licence"], row["label_origin"]) == ("007", "CC BY 4.0", "import")
    assert ids(tag="#Flood") == [tagged.pk]
    assert ids(since="2020-05-01", until="2020-05-01") == [old.pk]
    assert old.pk not in ids(since="2020-05-02")


def test_filters_by_how_the_label_was_given(reviewer, colleague, predicted, ids, settings):
    settings.BLIND_SHARE = 0.5
    accepted, corrected, blind, twice = predicted(), predicted(), predicted(blind_draw=0), predicted()
    caption = predicted(evidence="", claim_image=picture())
    for check in (accepted, corrected, blind, twice):
        answer(reviewer, check)
    answer(reviewer, corrected, "Support_Text")
    answer(colleague, twice)
    answer(reviewer, caption, "", caption="out_of_context")

    assert ids(corrected=True) == [corrected.pk, caption.pk]
    assert ids(blind=True) == [blind.pk]
    assert ids(twice_reviewed=True) == [twice.pk]
    assert ids(blind=True, twice_reviewed=True) == [blind.pk, twice.pk]


@pytest.mark.parametrize("asked", [{"since": "1/2/2024"}, {"import_id": 99}, {"name": "v1"}])
def test_an_option_that_cannot_be_meant_is_refused(rows, asked):
    with pytest.raises(ValidationError) as refusal:
        rows(**asked)

    assert refusal.value.message_dict.keys() == asked.keys()


def test_factify_says_that_it_leaves_caption_labels_behind(reviewer):
    answer(reviewer, make_check(evidence="", claim_image=picture()), "", caption="pristine")

    assert selection.summary(parse({"format": "factify"}))["left_out"] == [
        "1 with only a caption label, which this format lacks"
    ]
    assert selection.summary(parse({"format": "csv"}))["left_out"] == []
