"""The steps around the text model, which need no network."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from verifier.claim_parts import claim_parts
from verifier.differences import find_differences
from verifier.language import detect_language
from verifier.passages import Document
from verifier.text import as_prose, clean, sentences

PIECES = [
    "Dr. ",
    "It rained",
    ". ",
    "!",
    "?",
    "\n",
    "\r\n",
    " ",
    "।",
    "。",
    "雨",
    "😀",
    "#Tag",
    "1.5",
    "3 May",
    "&#" + "9" * 5000,
    "x" * 450,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join)
quick = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@quick
@given(texts)
def test_sentences_hold_every_character_once_and_in_order(text):
    spans = sentences(text)

    assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())
    assert all(0 < span.end - span.start <= 400 for span in spans)
    assert len(as_prose(text)) == len(text)


@quick
@given(texts, texts)
def test_differences_quote_both_sides_as_written(claim, passage):
    assert all(d.claim in claim and d.evidence in passage for d in find_differences(claim, passage))
    assert find_differences(claim, claim) == ()


def test_sentences_survive_titles_decimals_and_other_scripts():
    text = "Dr. Osei paid $1.5m in the U.S. last year. It was late.Nobody minded! बारिश हुई। सड़क बंद है।"

    assert [span.of(text) for span in sentences(text)] == [
        "Dr. Osei paid $1.5m in the U.S. last year.",
        "It was late.",
        "Nobody minded!",
        "बारिश हुई।",
        "सड़क बंद है।",
    ]


def test_the_model_reads_a_post_without_its_links_and_decoration():
    post = "RT @river_watch: #HarbourBridge is shut &amp; @CityHall knows 😱 https://example.org/a?b=1"

    assert clean(post) == "Harbour Bridge is shut & City Hall knows"


@pytest.mark.parametrize(
    ("claim", "passage", "expected"),
    [
        (
            "The bridge cost $4 million and opened in 1932.",
            "The bridge, which opened in 1936, cost $7.5 million.",
            [("number", "$4 million", "$7.5 million"), ("date", "1932", "1936")],
        ),
        (
            "Five people died in Madrid on Monday.",
            "On Tuesday, 5 people died in Lisbon.",
            [("name", "Madrid", "Lisbon"), ("date", "Monday", "Tuesday")],
        ),
        ("Murieron 1.500 personas.", "Murieron 150 personas.", [("number", "1.500", "150")]),
        ("सरकार ने ५०० स्कूल बंद किए", "सरकार ने 500 स्कूल बंद किए", []),
        ("It cost 2 million dollars.", "It cost 2,000,000 dollars.", []),
        ("She won in November 2020.", "She won on 3 November 2020.", []),
        ("Global warming causes droughts.", "Climate change causes droughts.", []),
    ],
)
def test_differences_are_details_that_conflict(claim, passage, expected):
    assert [(d.kind, d.claim, d.evidence) for d in find_differences(claim, passage)] == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Luis Ortega dead at 34", "en"),
        ("Garlic cures COVID-19", "en"),
        ("Las vacunas causan autismo", "es"),
        ("O presidente morreu ontem", "pt"),
        ("सरकार ने सभी स्कूल बंद कर दिए हैं", "hi"),
        ("أغلقت الحكومة جميع المدارس", "ar"),
        ("12:45 !!", ""),
    ],
)
def test_short_claims_get_their_language(text, language):
    assert detect_language(text) == language


MEME = "THE TAP WATER IS\nUNSAFE TO DRINK"


@pytest.mark.parametrize(
    ("typed", "read", "parts"),
    [
        (
            "Wow! The dam burst. Please share this now!\n#flood #water https://example.org/x",
            "",
            ["The dam burst."],
        ),
        ("Is this true?", MEME, ["THE TAP WATER IS UNSAFE TO DRINK"]),
        ("My aunt keeps posting these", MEME, ["THE TAP WATER IS UNSAFE TO DRINK"]),
        ("The tap water is brown.", "JOE'S PIZZA PARLOUR", ["The tap water is brown."]),
        ("Did the dam burst?", "", ["Did the dam burst?"]),
        ("Flooded", "", ["Flooded"]),
        ("https://example.org 😱", "", []),
    ],
)
def test_what_is_checked_is_what_the_post_asserts(typed, read, parts):
    assert claim_parts(typed, read, Document("The tap water is safe to drink.")) == parts
