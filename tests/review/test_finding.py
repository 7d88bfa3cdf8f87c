import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factcheck.claims.models import Check
from tests.support.checks import make_check
from tests.support.people import api, site
from tests.support.review import answer


def found(user, **query):
    return [row["id"] for row in api(user).get("/api/v1/checks/", query).json()["results"]]


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("COVID-19", True),
        ("vaccine zeppelin", True),
        ("vaccine submarine", False),
        ('"new vaccine"', True),
        ('"vaccine new"', False),
        ("sao paulo", True),
        ("#Mills", True),
        ("don't", True),
        ("बाढ़", True),
        ("बढ़", False),
        ("فيضان", True),
        ("洪水", True),
        ("水洪", False),
        ("vaccine 发生了", True),
        ("น้ำท่วม", True),
        ("🎉", True),
        ("vaccine -", True),
        ("vaccine OR submarine", False),
        ("%", False),
    ],
)
def test_search_reads_claim_and_evidence_in_any_script(reviewer, query, hits):
    make_check("Something else", "entirely")
    check = make_check(
        "A new vaccine for covid-19 🎉 #mills don't",
        "A zeppelin in São Paulo. दिल्ली में बाढ़ فيضان 昨天发生了洪水。เมื่อวานน้ำท่วมหนัก",
    )

    assert found(reviewer, q=query) == ([check.pk] if hits else [])


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(query=st.text("ab \"'*():^-+&|!\\<>_%é\u0301\0", max_size=12))
def test_no_search_is_a_syntax_error(reviewer, query):
    assert api(reviewer).get("/api/v1/checks/", {"q": query}).status_code == (400 if "\0" in query else 200)


@pytest.mark.parametrize("sort", ["newest", "oldest", "least_sure", "most_sure"])
def test_following_next_visits_each_check_once_in_order(reviewer, predicted, sort):
    checks = [predicted(confidence=confidence) for confidence in (0.7, 0.3, 0.7, 0.7, 0.1 + 0.2, 0.9, 0.7)]
    ordered = sorted(
        checks,
        key=lambda c: (c.confidence, c.pk) if "sure" in sort else c.pk,
        reverse=sort in ("newest", "most_sure"),
    )
    client, url, visited = api(reviewer), f"/api/v1/checks/?sort={sort}&page_size=2", []

    while url:
        page = client.get(url).json()
        url, visited = page["next"], visited + [row["id"] for row in page["results"]]

    assert visited == [check.pk for check in ordered]


@pytest.mark.parametrize("query", ["predicted=Refuted", "sort=best", "cursor=x", "import=one"])
def test_a_bad_filter_is_named_rather_than_ignored(reviewer, query):
    assert list(api(reviewer).get(f"/api/v1/checks/?{query}").json()["fields"]) == [query.split("=")[0]]
    assert site(reviewer).get(f"/checks/?{query}").status_code == 400


def test_bulk_actions_change_the_chosen_checks_and_enter_their_history(editor, reviewer, predicted):
    first, second, other = predicted("flood one"), predicted("flood two"), predicted("fire")
    client = site(editor)

    client.post("/checks/actions/?q=flood", {"action": "tag", "value": "Water", "all": "on"})
    client.post("/checks/actions/", {"action": "assign", "assignee": "reviewer", "id": [first.pk, other.pk]})
    client.post("/checks/actions/", {"action": "rerun", "id": [other.pk]})
    assert found(editor, tag="water") == [second.pk, first.pk]
    assert found(editor, assignee="reviewer") == [other.pk, first.pk]
    assert found(editor, status="queued") == [other.pk]
    client.post("/checks/actions/", {"action": "archive", "id": [first.pk]})

    assert (found(editor, tag="water"), found(editor, archived="true")) == ([second.pk], [first.pk])
    page = client.get(first.get_absolute_url()).text
    assert all(words in page for words in ("tagged it water", "assigned it to reviewer", "archived it"))


@pytest.mark.parametrize("action", ["assign", "archive", "not_private"])
def test_reviewers_cannot_do_what_is_an_editors_on_either_interface(reviewer, action):
    check = make_check()

    assert site(reviewer).post("/checks/actions/", {"action": action, "id": check.pk}).status_code == 403
    assert (
        api(reviewer).post("/api/v1/checks/actions/", {"action": action, "ids": [check.pk]}).status_code
        == 403
    )
    assert not Check.objects.get().events.exists()


def test_peoples_text_stays_text_on_every_page(reviewer, predicted):
    hostile = '"><img src=x onerror=alert(1)>'
    check = predicted(hostile, hostile, tags=[hostile], external_id=hostile)
    cards = site(reviewer).post("/review/cards/", {"want": 1})
    answer(reviewer, check, note=hostile, marks=[[0, 20]])

    pages = [
        site(reviewer).get(path, {"q": hostile, "tag": hostile})
        for path in ("/checks/", check.get_absolute_url(), "/review/")
    ]

    for page in (cards, *pages):
        assert "&lt;img src=x" in page.text
        assert "<img src=x" not in page.text
