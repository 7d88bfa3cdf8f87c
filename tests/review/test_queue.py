from datetime import timedelta

from django.utils import timezone

from factcheck.claims.models import Check, Import
from tests.support.checks import make_check, picture
from tests.support.people import api, site
from tests.support.review import answer, next_id, outcome, work_through


def test_urgent_comes_first_then_the_least_sure_then_the_unpredicted(reviewer, predicted):
    sure, unsure = predicted(confidence=0.9), predicted(confidence=0.4)
    urgent = predicted(confidence=0.99, urgent=True)
    unpredicted = make_check()
    make_check(archived=True), make_check(evidence="")

    assert work_through(reviewer) == [urgent.pk, unsure.pk, sure.pk, unpredicted.pk]


def test_a_caption_without_evidence_is_served_too(reviewer):
    check = make_check(evidence="", claim_image=picture())

    assert next_id(reviewer) == check.pk
    answer(reviewer, check, "", caption="pristine")
    assert next_id(reviewer) is None


def test_a_check_is_one_reviewers_until_its_lease_expires(reviewer, colleague):
    check = make_check()

    assert (next_id(reviewer), next_id(reviewer), next_id(colleague)) == (check.pk, check.pk, None)
    Check.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert (next_id(colleague), next_id(reviewer)) == (check.pk, None)


def test_a_check_labelled_elsewhere_is_no_longer_served(reviewer, colleague):
    check = make_check()
    next_id(reviewer)

    answer(colleague, check)

    assert next_id(reviewer) is None


def test_a_skipped_check_goes_to_others_and_can_be_brought_back(reviewer, colleague):
    first, second = make_check(), make_check()
    api(reviewer).post(f"/api/v1/checks/{next_id(reviewer)}/skip/")

    assert work_through(reviewer) == [second.pk]
    assert next_id(colleague) == first.pk
    site(colleague).post("/review/release/", {"held": first.pk})
    site(reviewer).post("/review/unskip/")
    assert next_id(reviewer) == first.pk


def test_filters_narrow_the_queue(reviewer, colleague, predicted):
    source = Import.objects.create(name="tips.csv")
    predicted(confidence=0.1)
    wanted = {
        "tag=Flood": predicted(tags=["flood"]),
        f"import={source.pk}": predicted(imported_from=source),
        "predicted=Support_Text": predicted(label="Support_Text"),
        "assignee=colleague": predicted(assignee=colleague),
    }

    for query, check in wanted.items():
        assert work_through(reviewer, query) == [check.pk]


def test_an_assigned_check_waits_for_its_assignee(reviewer, colleague):
    check = make_check(assignee=colleague)

    assert (next_id(reviewer), next_id(colleague)) == (None, check.pk)


def test_every_tenth_check_served_is_blind_in_the_order_of_the_draw(reviewer, predicted):
    for number in range(19):
        predicted(confidence=0.5 + number / 100)
    later, sooner = predicted(confidence=0.2, blind_draw=0.05), predicted(confidence=0.99, blind_draw=0.01)

    served = work_through(reviewer)

    assert (served[9], served[19], len(served)) == (sooner.pk, later.pk, 21)


def test_a_blind_check_is_served_even_when_only_its_uploader_reviews(reviewer, predicted):
    check = predicted(by=reviewer, blind_draw=0)

    assert work_through(reviewer) == [check.pk]
    assert check.annotations.get().saw_prediction


def test_a_sampled_check_goes_to_one_more_reviewer_and_stays_final_meanwhile(reviewer, colleague, editor):
    check = make_check(second_draw=0)

    assert work_through(reviewer) == [check.pk]
    assert outcome(check) == ("second", "Refute")
    assert work_through(colleague) == [check.pk]
    assert outcome(check) == ("settled", "Refute")
    assert next_id(editor) is None
