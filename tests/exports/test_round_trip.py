"""Export, then import into an empty desk."""

from contextlib import contextmanager
from datetime import date

import pytest
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotations.exports.formats import FORMATS
from factcheck.claims import image_store
from factcheck.claims.models import Check, Claim, Evidence
from tests.exports.helpers import answer, bring_in, export
from tests.support.checks import make_check, picture
from verifier.images import load_image
from verifier.labels import CaptionLabel, Label

AWKWARD = [
    'a, "b"',
    "two\nlines",
    "=1+1",
    "'=1",
    "NA",
    "007",
    " x ",
    "a\rb\r\n",
    "_x000D_",
    "\x07\u2028",
    "a;b\tc",
]
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)
WORDS = TEXT.filter(str.strip)
IMAGE = st.sampled_from([None, picture(1, format="PNG"), picture(2, format="PNG")])
BLANK = {"claim_image": None, "evidence_image": None, "caption": "", "pictures": "", "tags": [], "group": ""}
CHECK = st.fixed_dictionaries(
    {
        "id": st.just("") | WORDS,
        "claim": WORDS,
        "evidence": st.just("") | WORDS,
        "claim_image": IMAGE,
        "evidence_image": IMAGE,
        "label": st.sampled_from(["", *Label]),
        "caption": st.sampled_from(["", *CaptionLabel]),
        "pictures": st.sampled_from(["", "similar", "different"]),
        "tags": st.lists(st.sampled_from(["flood", "a, b", "=x", "बाढ़"]), unique=True),
        "group": st.just("") | WORDS,
    }
)


@contextmanager
def desk_emptied_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def add(reviewer, case):
    content = {name: case[name] for name in ("claim", "evidence", "claim_image", "evidence_image", "tags")}
    check = make_check(**content, external_id=case["id"])
    Claim.objects.filter(checks=check).update(group=case["group"], link="https://posts.test/1?a=b")
    Evidence.objects.filter(checks=check).update(
        title="=Title", published_on=date(2024, 2, 1), rating="False"
    )
    label, caption = check.evidence and case["label"], check.claim.image_id and case["caption"]
    pictures = case["pictures"] if check.has_both_pictures else ""
    if label or caption:
        answer(reviewer, check, label or "", caption=caption or "", image_relation=pictures)


def held(format):
    """What the format can hold of each check."""
    checks = []
    for check in Check.objects.order_by("pk"):
        claim, evidence = check.claim, check.evidence or Evidence()
        images = [
            side.image_id and load_image(image_store.original(side.image_id)) for side in (claim, evidence)
        ]
        kept = [
            claim.text,
            evidence.text,
            check.final_label,
            *(hash(i and i.tobytes()) if i else 0 for i in images),
        ]
        if format != "factify":
            kept += [check.external_id, check.final_caption, claim.tag_names, claim.group, claim.link]
            kept += [evidence.title, evidence.published_on, evidence.rating, check.final_image_relation]
        checks.append(kept)
    return sorted(checks, key=repr) if format == "huggingface" else checks


@pytest.mark.parametrize("format", FORMATS)
@settings(
    max_examples=15, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
@given(cases=st.lists(CHECK, min_size=1, max_size=4))
@example(cases=[BLANK | {"id": text, "claim": text, "evidence": text, "label": "Refute"} for text in AWKWARD])
@example(
    cases=[BLANK | {"id": "", "claim": "Sent twice", "evidence": "é😀\r_x0041_ " * 9000, "label": ""}] * 2
)
def test_the_same_checks_and_labels_come_back(reviewer, tmp_path, format, cases):
    if format == "factify":  # Its rows hold nothing else that tells two checks with one id apart.
        cases = [case | {"id": case["id"] and f"{case['id']}{number}"} for number, case in enumerate(cases)]
    with desk_emptied_afterwards():
        for case in cases:
            add(reviewer, case)
        before = held(format)
        path = export(
            tmp_path / ("out" + FORMATS[format].main_file if FORMATS[format].is_table else "out.zip"),
            format,
            all=True,
        )

    with desk_emptied_afterwards():
        bring_in(path)
        assert held(format) == before
