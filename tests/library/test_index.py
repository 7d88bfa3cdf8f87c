from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.search import FakeModels
from verifier.matching import index
from verifier.matching.encoding import Encoding, encode
from verifier.matching.ratings import fact_check_text, split_fact_check

QUICK = settings(max_examples=40, derandomize=True, deadline=None)
TEXTS = st.lists(st.sampled_from(["bridge", "river", "flood", "market", "fruit", "storm"]), max_size=4).map(
    " ".join
)


@QUICK
@given(st.lists(st.tuples(st.integers(1, 5), st.none() | TEXTS), max_size=15), TEXTS)
def test_the_index_holds_exactly_what_was_last_added_under_each_key(steps, query):
    models, found, current = FakeModels(), index.Index(), {}
    for key, text in steps:
        current[key] = text or ""
        if text is None:
            found.remove([key])
        else:
            found.add([(key, Encoding.from_bytes(encode(models, text, None).to_bytes()))])

    candidates = found.by_text(encode(models, query, None, whole=True), 10)

    assert {each.key for each in candidates} == {
        k for k, text in current.items() if {*text.split()} & {*query.split()}
    }


def test_words_are_found_on_both_sides_of_a_merge(monkeypatch):
    monkeypatch.setattr(index, "LONGEST_TAIL", 7)
    models, found = FakeModels(), index.Index()
    for key in range(1, 30):
        found.add([(key, encode(models, f"parcel {1000 + key} arrived", None))])
    for key in (1, 15, 29):
        assert found.by_text(encode(models, f"parcel {1000 + key}", None, whole=True), 3)[0].key == key


@QUICK
@given(st.text().filter(str.split), st.text(), st.text())
def test_a_fact_checks_claim_and_rating_can_be_read_back_from_its_text(claim, rating, body):
    read = split_fact_check(fact_check_text(claim, rating, body))
    assert read[:2] == (" ".join(claim.split()), " ".join(rating.split()))
