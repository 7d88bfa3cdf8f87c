import io
import random
from collections import Counter, defaultdict

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from annotations.exports.fingerprints import MAX_DISTANCE, PictureIndex, text_key
from annotations.exports.grouping import Groups
from annotations.exports.splits import splits_of
from factcheck.claims.models import Claim
from tests.support.checks import make_check, picture


def unrelated(count, **options):
    return [
        make_check(f"Claim {n}", f"Evidence {n}", **{k: f(n) for k, f in options.items()})
        for n in range(count)
    ]


def one_of_each(checks):
    splits = splits_of(check.pk for check in checks)
    return {splits[check.pk]: check for check in checks}


def photo(seed, size=(640, 480), quality=90):
    pixels = Image.frombytes("RGB", (16, 12), random.Random(seed).randbytes(576))
    target = io.BytesIO()
    pixels.resize(size, Image.Resampling.BICUBIC).save(target, "JPEG", quality=quality)
    return target.getvalue()


def test_unrelated_checks_are_shared_out(db):
    splits = splits_of(check.pk for check in unrelated(20, claim_image=photo))

    assert Counter(splits.values()) == {"train": 14, "validation": 3, "test": 3}


def test_a_later_check_joins_its_claim_evidence_or_picture(db):
    checks = unrelated(8, claim_image=photo)
    tested = one_of_each(checks)["test"]
    later = [
        make_check(f" {tested.claim.text.upper()}! ", "Other evidence"),
        make_check("Another claim", tested.evidence.text),
        make_check("A third", "More", evidence_image=photo(checks.index(tested), (320, 240), quality=30)),
    ]

    assert set(splits_of(check.pk for check in later).values()) == {"test"}


def test_a_check_that_would_join_two_splits_is_excluded_and_moves_no_other(db):
    checks = unrelated(8)
    placed, before = one_of_each(checks), splits_of(check.pk for check in checks)

    bridge = make_check(placed["train"].claim.text, placed["test"].evidence.text)

    assert splits_of([*before, bridge.pk]) == before | {bridge.pk: "excluded"}


def test_a_picture_that_arrives_after_the_split_cannot_leak(db):
    placed = one_of_each(unrelated(8, evidence_image=picture))
    Claim.objects.filter(checks=placed["test"]).update(image=placed["train"].evidence.image)

    assert splits_of([placed["test"].pk]) == {placed["test"].pk: "excluded"}


def test_words_that_differ_only_in_a_vowel_sign_are_different_claims():
    assert text_key("दिन") != text_key("दान")


def test_the_picture_index_finds_what_comparing_every_pair_would():
    rng, index = random.Random(0), PictureIndex()
    centre = rng.getrandbits(64)
    values = {centre ^ sum(1 << bit for bit in rng.sample(range(64), rng.randrange(12))) for _ in range(500)}
    for value in values:
        index.add(f"p{value:016x}")

    assert index.near(f"p{centre:016x}") == {
        f"p{v:016x}" for v in values if (v ^ centre).bit_count() <= MAX_DISTANCE
    }


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.lists(st.lists(st.integers(0, 30).map("t{}".format), min_size=1, max_size=3), max_size=12))
)
def test_no_key_is_ever_on_two_sides(batches):
    placed = []
    for batch in batches:
        splits = Groups(placed).place(dict(enumerate(batch)), {})
        assert placed or "excluded" not in splits.values()
        placed += [(splits[n], keys) for n, keys in enumerate(batch) if splits[n] != "excluded"]
    sides = defaultdict(set)
    for split, keys in placed:
        for key in keys:
            sides[key].add(split)

    assert all(len(found) == 1 for found in sides.values())


def test_splits_given_by_another_job_during_the_grouping_are_kept(db, monkeypatch):
    checks, place = unrelated(8), Groups.place

    def overtaken(groups, new, earlier):
        monkeypatch.setattr(Groups, "place", place)
        theirs.update(splits_of([checks[0].pk]))
        return dict.fromkeys(new, "test")

    theirs = {}
    monkeypatch.setattr(Groups, "place", overtaken)

    assert splits_of(check.pk for check in checks)[checks[0].pk] == theirs[checks[0].pk] == "train"
