import pytest

from annotations.dashboard.statistics import difference, krippendorff_alpha, proportion
from annotations.models import Annotation
from tests.support.checks import make_check
from tests.support.people import api, site
from tests.support.review import answer, undo


def figures(user):
    assert site(user).get("/dashboard/").status_code == 200
    return api(user).get("/api/v1/dashboard/").json()


def test_alpha_matches_krippendorffs_worked_example():
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]

    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=0.001)


def test_intervals_match_newcombes_worked_example():
    gap = difference(proportion(56, 70), proportion(48, 80))

    assert (gap.value, gap.low, gap.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=0.0001)


def test_an_empty_desk_claims_nothing(reviewer):
    shown = figures(reviewer)

    assert (shown["model"]["accuracy"], shown["model"]["sway"], shown["agreement"]["alpha"]) == (
        None,
        None,
        None,
    )


def test_the_model_is_scored_on_blind_reviews_only(reviewer, predicted):
    for label in ("Refute", "Support_Text"):
        answer(reviewer, predicted(label="Refute", confidence=0.7, blind_draw=0), label)
    for _ in range(3):
        answer(reviewer, predicted(label="Refute", confidence=0.7), "Refute")
    answer(reviewer, predicted(label="Refute", confidence=0.3), "Support_Text")
    Annotation.objects.create(for_check=predicted(blind_draw=0), origin="import", label="Refute")

    model = figures(reviewer)["model"]

    assert (model["accuracy"]["value"], model["accuracy"]["count"]) == (0.5, 2)
    assert model["confusion"]["Support_Text"]["Refute"] == model["confusion"]["Refute"]["Refute"] == 1
    assert [band["confidence"] for band in model["calibration"]] == [0.7]
    # The doubtful check has no blind peer, so it is left out of the comparison.
    assert (model["sway"]["seen"]["count"], model["sway"]["difference"]["value"]) == (3, 0.5)


def test_changing_ones_mind_after_seeing_the_prediction_does_not_flatter_the_model(reviewer, predicted):
    check = predicted(label="Refute", blind_draw=0)
    answer(reviewer, check, "Support_Text")

    answer(reviewer, check, "Refute")

    assert figures(reviewer)["model"]["accuracy"]["value"] == 0


def test_agreement_counts_only_independent_answers(reviewer, colleague, editor):
    for first, second in (("Refute", "Refute"), ("Support_Text", "Support_Text"), ("Refute", "Support_Text")):
        check = make_check(second_draw=0)
        answer(reviewer, check, first), answer(colleague, check, second)
    answer(editor, check, "Refute")
    in_plain_view = make_check()
    answer(reviewer, in_plain_view), answer(colleague, in_plain_view)

    agreement = figures(reviewer)["agreement"]

    assert agreement["same_label"]["count"] == 3
    assert agreement["alpha"] == pytest.approx(4 / 9)


def test_backlog_throughput_and_mix_follow_the_work(reviewer):
    done, undone, _ = make_check(), make_check(), make_check()
    answer(reviewer, done)
    undo(reviewer, answer(reviewer, undone))

    shown = figures(reviewer)

    assert (shown["backlog"]["to_review"], shown["backlog"]["to_predict"]) == (2, 3)
    assert sum(day["answers"] for day in shown["throughput"]) == shown["label_mix"]["Refute"] == 1
