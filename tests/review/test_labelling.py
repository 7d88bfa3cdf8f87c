import pytest

from annotations.models import Annotation
from tests.support.checks import make_check, picture
from tests.support.people import api, site
from tests.support.review import answer, next_id, outcome, undo
from verifier.labels import Label


def test_one_annotation_makes_a_final_label_and_everything_earlier_stays(reviewer, predicted):
    check = predicted(label="Refute")

    answer(reviewer, check, "Insufficient_Text")
    answer(reviewer, check, "Support_Text", seconds=4.5)

    assert outcome(check) == ("settled", "Support_Text")
    history = api(reviewer).get(f"/api/v1/checks/{check.pk}/history/").json()
    assert [p["label"] for p in history["predictions"]] == ["Refute"]
    assert [(a["label"], a["saw_prediction"], a["seconds"]) for a in history["annotations"]] == [
        ("Insufficient_Text", True, None),
        ("Support_Text", True, 4.5),
    ]


def test_the_time_taken_is_measured_from_the_lease(reviewer):
    make_check()

    assert 0 <= answer(reviewer, next_id(reviewer)).json()["seconds"] < 60


def test_a_repeated_request_saves_once(reviewer):
    check = make_check()

    first, second = answer(reviewer, check), answer(reviewer, check)

    assert first.json()["id"] == second.json()["id"] == Annotation.objects.get().pk


def test_a_late_retry_does_not_bring_back_an_undone_label(reviewer):
    check = make_check()
    undo(reviewer, answer(reviewer, check, request_key="a"))

    answer(reviewer, check, request_key="a")

    assert outcome(check) == ("open", "")


def test_undo_restores_the_answer_before_and_is_kept_on_record(reviewer):
    check = make_check()
    answer(reviewer, check, "Support_Text")
    mistake = answer(reviewer, check, "Refute")

    undo(reviewer, mistake), undo(reviewer, mistake)

    assert outcome(check) == ("settled", "Support_Text")
    assert [a.origin for a in check.annotations.order_by("pk")] == ["review", "review", "retraction"]


def test_nobody_undoes_another_persons_label(reviewer, admin):
    assert undo(admin, answer(reviewer, make_check())).status_code == 403


def test_a_disagreement_suspends_the_label_until_an_editor_decides(reviewer, colleague, person, editor):
    check = make_check()
    answer(reviewer, check, "Refute")
    answer(colleague, check, "Support_Text")
    assert outcome(check) == ("disputed", "")
    answer(person("third"), check, "Refute")
    assert outcome(check) == ("disputed", "")

    decision = answer(editor, check, "Insufficient_Text")

    assert outcome(check) == ("settled", "Insufficient_Text")
    undo(editor, decision)
    assert outcome(check) == ("disputed", "")


def test_an_editor_can_decide_for_their_own_earlier_answer(reviewer, editor):
    check = make_check()
    answer(editor, check, "Refute"), answer(reviewer, check, "Support_Text")

    answer(editor, check, "Refute")

    assert outcome(check) == ("settled", "Refute")


def test_an_imported_label_is_final_until_a_review_replaces_it(reviewer):
    check = make_check()
    Annotation.objects.create(for_check=check, origin="import", label="Support_Text")

    review = answer(reviewer, check, "Refute")
    assert outcome(check) == ("settled", "Refute")
    undo(reviewer, review)

    assert outcome(check) == ("settled", "Support_Text")


def test_a_caption_is_labelled_apart_from_the_five(reviewer):
    check = make_check(claim_image=picture())

    answer(reviewer, check, "", caption="out_of_context")
    assert outcome(check) == ("open", "")
    answer(reviewer, check, "Refute", image_relation="similar", marks=[[0, 7]], note="See the date.")

    check.refresh_from_db()
    assert (check.final_label, check.final_image_relation, check.final_caption) == (
        "Refute",
        "similar",
        "out_of_context",
    )
    assert ">Repairs</blockquote>" in site(reviewer).get(check.get_absolute_url()).text


def test_an_unknown_label_is_refused_with_the_five(reviewer):
    reply = answer(reviewer, make_check(), "Refuted")

    assert reply.status_code == 400
    assert all(label in reply.json()["detail"] for label in Label)


@pytest.mark.parametrize(
    ("evidence", "fields", "field"),
    [
        ("", {"label": "Refute"}, "label"),
        ("Short.", {"label": ""}, "label"),
        ("Short.", {"caption": "pristine"}, "caption"),
        ("Short.", {"marks": [[0, 7]]}, "marks"),
    ],
)
def test_an_answer_that_does_not_fit_the_check_is_refused(reviewer, evidence, fields, field):
    reply = answer(reviewer, make_check(evidence=evidence), **fields)

    assert (reply.status_code, list(reply.json()["fields"])) == (400, [field])
    assert not Annotation.objects.exists()


def test_submitters_cannot_review(submitter):
    check = make_check(by=submitter)

    assert answer(submitter, check).status_code == 403
    assert api(submitter).post("/api/v1/review/next/").status_code == 403
    assert site(submitter).post("/review/cards/", {"want": 1}).status_code == 403
