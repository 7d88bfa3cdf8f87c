"""What the real models say about posts written for these tests."""

import shutil

import pytest
from PIL import ImageOps

from tests.support.needs import require
from tests.verifier.pictures import file, photo, screenshot
from verifier.labels import Label
from verifier.signals import tesseract
from verifier.types import Case, Failure, ModelsUnavailable

pytestmark = pytest.mark.models

NEWS = "The harbour bridge reopened to traffic on Monday. The repairs cost 4 million pounds."
FILLER = " ".join(
    f"The {who} {did} in the {season}."
    for who in ("choir", "chess club", "library staff", "school orchestra", "rowing team")
    for did in ("met twice", "elected a treasurer", "held a raffle", "bought new chairs")
    for season in ("spring", "summer", "autumn")
)
TEMPLE, FLOWER = photo("china"), photo("flower")


def check(verifier, **fields):
    return verifier.check([Case(**fields)])[0]


@pytest.mark.parametrize(
    ("claim", "relation"),
    [
        ("The harbour bridge is open again! #PortAverly https://example.org/x", "support"),
        ("The harbour bridge is still closed to traffic.", "refute"),
        ("The repairs cost 40 million pounds.", "refute"),
        ("The mayor's brother won the contract for the bridge repairs.", "insufficient"),
        ("Eating garlic never cures the flu.", "insufficient"),
        ("The moon landing was a hoax.", "insufficient"),
    ],
)
def test_the_text_relation(verifier, claim, relation):
    result = check(verifier, claim=claim, evidence=NEWS)

    assert result.text_relation == relation
    assert sum(result.probabilities.values()) == pytest.approx(1)
    assert result.confidence == result.probabilities[result.label]


def test_the_deciding_passage_is_found_deep_in_a_long_text(verifier):
    passage = "The  repairs to the bridge cost £4 million &amp; took a year."
    evidence = f"😀 {FILLER * 20}\r\n{passage} {FILLER}"

    finding = check(verifier, claim="The bridge repairs cost £9 million.", evidence=evidence).findings[0]

    assert (finding.stance, finding.passage) == ("refute", passage)
    assert evidence[finding.start : finding.end] == passage
    assert [(each.claim, each.evidence) for each in finding.differences] == [("£9 million", "£4 million")]


def test_a_debunk_that_quotes_the_claim_refutes_it(verifier):
    evidence = f"A viral post says that sharks are swimming in Mill Street. The photo is a hoax. {FILLER}"

    assert check(verifier, claim="Sharks are swimming in Mill Street.", evidence=evidence).label == "Refute"


@pytest.mark.parametrize(
    ("second", "stance"),
    [("The repairs cost 40 million pounds.", "refute"), ("The king cut the ribbon.", "insufficient")],
)
def test_a_post_is_only_as_good_as_its_worst_sentence(verifier, second, stance):
    first = "The harbour bridge has reopened."

    result = check(verifier, claim=f"{first} {second} Please share!", evidence=NEWS)

    assert result.text_relation == stance
    assert [(each.part, each.stance) for each in result.findings] == [(second, stance), (first, "support")]


@pytest.mark.parametrize(
    ("language", "true", "false", "evidence"),
    [
        (
            "es",
            "El puente volvió a abrir el lunes.",
            "El puente sigue cerrado al tráfico.",
            "El puente del puerto reabrió al tráfico el lunes.",
        ),
        (
            "pt",
            "A ponte do porto voltou a abrir ao trânsito.",
            "A ponte do porto continua fechada.",
            "A ponte do porto reabriu ao trânsito na segunda-feira.",
        ),
        (
            "hi",
            "पुल सोमवार को फिर से खुल गया।",
            "पुल अभी भी बंद है।",
            "बंदरगाह का पुल सोमवार को यातायात के लिए फिर से खोल दिया गया।",
        ),
        (
            "ar",
            "أعيد فتح الجسر يوم الاثنين.",
            "الجسر لا يزال مغلقا.",
            "أعيد فتح جسر الميناء أمام حركة المرور يوم الاثنين.",
        ),
    ],
)
def test_other_languages_within_and_across(verifier, language, true, false, evidence):
    english = f"{FILLER[:900]}. {NEWS}"
    cases = [Case(claim=claim, evidence=text) for text in (evidence, english) for claim in (true, false)]

    results = verifier.check(cases)

    assert [result.text_relation for result in results] == ["support", "refute"] * 2
    assert results[0].language == language
    assert "harbour bridge" in results[2].findings[0].passage


def test_claims_wait_for_a_missing_multilingual_model(verifier, monkeypatch):
    def unavailable(*, multilingual):
        raise ModelsUnavailable("Could not download the multilingual text model.")

    monkeypatch.setattr(verifier.models, "entailment", unavailable)
    with pytest.raises(ModelsUnavailable):
        check(verifier, claim="El puente sigue cerrado.", evidence=NEWS)


def test_pictures_and_captions(verifier):
    repost = file(ImageOps.mirror(TEMPLE.crop((40, 20, 560, 400))))
    claim = "A Chinese temple tower stands above a lake."

    same, other, none = verifier.check(
        [
            Case(claim=claim, claim_image=repost, evidence=claim, evidence_image=file(TEMPLE)),
            Case(claim=claim, claim_image=file(FLOWER), evidence=claim, evidence_image=file(TEMPLE)),
            Case(claim=claim, claim_image=repost),
        ]
    )

    assert (same.label, same.pictures, same.claim_ocr) == (Label.SUPPORT_MULTIMODAL, "same_photo", "")
    assert (other.label, other.pictures) == (Label.SUPPORT_TEXT, "unrelated")
    assert same.out_of_context < 0.5 < other.out_of_context
    assert (none.label, none.image_relation, none.out_of_context) == (None, "none", same.out_of_context)


def test_a_screenshot_can_be_the_claim_or_the_evidence(verifier):
    post = screenshot("The harbour bridge is still\nclosed to traffic")

    read, corrected, pictured = verifier.check(
        [
            Case(claim="Is this true?", claim_image=post, evidence=NEWS),
            Case(claim_image=post, claim_ocr="The harbour bridge has reopened", evidence=NEWS),
            Case(claim="The harbour bridge is closed.", evidence_image=post),
        ]
    )

    assert (read.claim_ocr, read.label) == ("The harbour bridge is still\nclosed to traffic", "Refute")
    assert corrected.label == "Support_Text"
    assert (pictured.label, pictured.findings[0].source) == ("Support_Text", "evidence_ocr")
    assert pictured.findings[0].passage == pictured.evidence_ocr == read.claim_ocr


def test_small_print_in_a_large_screenshot_is_read(verifier):
    image = screenshot(NEWS, size=(1920, 1080), letters=15)

    assert check(verifier, claim_image=image).claim_ocr == NEWS


def test_pictures_without_words_are_still_compared(verifier):
    result = check(verifier, claim_image=file(TEMPLE), evidence=NEWS, evidence_image=file(TEMPLE))

    assert (result.label, result.findings) == (Label.INSUFFICIENT_MULTIMODAL, ())
    assert "no readable text" in result.notes[0]


@pytest.mark.parametrize(
    ("language", "pack", "text"),
    [
        ("hi", "hin", "सरकार ने सभी स्कूल बंद कर दिए हैं"),
        ("ar", "ara", "أعلنت الحكومة إغلاق جميع المدارس"),
        ("ru", "rus", "Правительство закрыло все школы"),
    ],
)
def test_other_scripts_are_read(verifier, language, pack, text):
    require(shutil.which("tesseract") and pack in tesseract.installed_languages(), f"tesseract-ocr-{pack}")

    result = check(verifier, claim_image=screenshot(text, language))

    assert (result.claim_ocr, result.language, result.notes) == (text, language, ())


def test_an_unreadable_script_gives_advice_and_no_garbage(verifier, monkeypatch):
    monkeypatch.setattr(verifier.models.text_reader(), "_chosen", ["hin", "xyz"])

    result = check(verifier, claim_image=screenshot("รัฐบาลประกาศปิดโรงเรียนทุกแห่ง", "th"), evidence=NEWS)

    assert (result.claim_ocr, result.unsure) == ("", True)
    assert "tesseract-ocr-xyz" in result.notes[0]


def test_bad_cases_fail_alone(verifier):
    good = Case(claim="The bridge has reopened.", evidence=NEWS)
    odd = Case(claim="[SEP] \x00 \ud800 bridge", claim_image=file(TEMPLE.resize((1, 900))), evidence="…")

    answers = verifier.check([Case(claim="x", evidence_image=b"junk"), good, Case(claim=" "), odd])

    assert [isinstance(answer, Failure) for answer in answers] == [True, False, True, False]
    assert answers[0].reason.startswith("Evidence image: This file could not be read")
    assert answers[1].label == "Support_Text"
