import re

import pytest

from tests.support.checks import make_check
from tests.support.people import api, site
from tests.support.review import answer, next_id, undo
from verifier.labels import Label

# What would give the fake prediction away: its version, its confidence, or its marked passage.
TELLS = re.compile(r"fake-1|\b0\.73\b|\b73%|<mark")


def everything_about(user, check):
    client, script = site(user), api(user)
    pages = ["/", "/checks/", f"/checks/{check.pk}/", f"/checks/{check.pk}/progress/", "/dashboard/"]
    calls = [
        "checks/",
        f"checks/{check.pk}/",
        f"checks/{check.pk}/history/",
        f"checks/{check.pk}/annotations/",
    ]
    replies = [client.get(path, follow=True) for path in pages] + [
        script.get(f"/api/v1/{path}") for path in calls
    ]
    replies += [client.post("/review/cards/", {"want": 3}), script.post("/api/v1/review/next/")]
    return "\n".join(reply.text for reply in replies)


def listed(user, query):
    return [row["id"] for row in api(user).get(f"/api/v1/checks/?{query}").json()["results"]]


@pytest.mark.parametrize("role", ["reviewer", "admin"])
def test_a_blind_prediction_is_absent_everywhere_until_one_has_answered(person, predicted, role):
    user, check = person("someone", role), predicted(confidence=0.73, blind_draw=0)

    assert not TELLS.search(everything_about(user, check))
    assert not answer(user, check).json()["saw_prediction"]
    assert len(set(TELLS.findall(everything_about(user, check)))) == 4


def test_a_note_does_not_unlock_a_blind_prediction(reviewer, predicted):
    check = predicted(confidence=0.73, blind_draw=0)

    answer(reviewer, check, "", note="Hard one.")

    assert not TELLS.search(everything_about(reviewer, check))


def test_no_filter_or_order_gives_a_blind_prediction_away(reviewer, predicted):
    blind, open_to_see = predicted(blind_draw=0), predicted()

    for query in ("predicted=Refute", "sort=least_sure", "sort=most_sure"):
        assert listed(reviewer, query) == [open_to_see.pk]
    assert listed(reviewer, "") == [open_to_see.pk, blind.pk]
    answer(reviewer, open_to_see)
    assert next_id(reviewer, "predicted=Refute") is None


def test_uploaders_always_see_their_own_predictions(submitter, predicted):
    check = predicted(by=submitter, blind_draw=0)

    assert api(submitter).get(f"/api/v1/checks/{check.pk}/").json()["prediction"]["label"] == "Refute"


def test_whoever_has_seen_a_prediction_is_not_its_blind_reviewer(reviewer, predicted):
    check = predicted(blind_draw=0)
    undo(reviewer, answer(reviewer, check))
    unseen = answer(reviewer, check)
    assert not unseen.json()["saw_prediction"]

    site(reviewer).get(check.get_absolute_url())
    undo(reviewer, unseen)

    assert answer(reviewer, check).json()["saw_prediction"]


@pytest.mark.parametrize("role", ["reviewer", "editor"])
def test_the_second_reviewer_cannot_see_the_first_answer(reviewer, person, role):
    second, check = person("second", role), make_check(second_draw=0)
    answer(reviewer, check, "Support_Text", note="A giveaway")
    assert "Awaits a second opinion</span>" in site(second).get("/checks/").text
    assert next_id(second) == check.pk

    shown = everything_about(second, check)

    assert "A giveaway" not in shown
    assert 'title="Support_Text"' not in shown
    assert '"Support_Text"' not in api(second).get(f"/api/v1/checks/{check.pk}/").text
    assert not any(listed(second, f"final={label}") for label in Label)
    answer(second, check, "Refute")
    assert "A giveaway" in everything_about(second, check)


def test_an_editor_who_reads_the_first_answer_is_not_asked_for_the_second(reviewer, editor):
    check = make_check(second_draw=0)
    answer(reviewer, check)

    assert api(editor).get(f"/api/v1/checks/{check.pk}/").json()["final_label"] == "Refute"
    assert next_id(editor) is None
