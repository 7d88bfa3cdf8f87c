"""Published fact-checks. Each repeats the claim that it rates, which a text model takes for support."""

from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

import regex

from verifier.labels import Label, TextRelation
from verifier.types import Case, Failure, Finding, Result

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

CLAIM_LINE, RATING_LINE = "Claim checked: ", "Rating: "


class Truth(Enum):
    TRUE = auto()
    FALSE = auto()
    UNCLEAR = auto()  # Mixed, unproven, missing, or in words that are not known here.


# A rating that goes on to explain itself starts with its verdict: "FALSO: As imagens…".
_HEAD = regex.compile(r"[:.,;!(]| [-–—] ")
_KNOWN = {
    Truth.TRUE: """true, mostly true, correct, mostly correct, accurate, correct attribution,
        verdadeiro, verdadero, cierto, vrai, richtig, wahr, vero, benar, doğru, правда,
        सच, सही, सत्य, সত্য, صحيح, 正確, 正确""",
    Truth.FALSE: """false, mostly false, pants on fire, four pinocchios, fake, fake news, hoax, scam,
        incorrect, inaccurate, wrong, untrue, not true, fabricated, altered, altered photo, manipulated,
        miscaptioned, misattributed, falso, falsa, é falso, es falso, bulo, boato, faux, falsch,
        frei erfunden, salah, hoaks, yanlış, фейк, ложь, неправда, गलत, ग़लत, झूठ, फर्जी, फ़र्ज़ी, असत्य,
        মিথ্যা, ভুল, زائف, خطأ, كاذب, 錯誤, 错误""",
}
_TRUTHS = {word.strip(): truth for truth, words in _KNOWN.items() for word in words.split(",")}


def truth_of(rating: str) -> Truth:
    head = " ".join(_HEAD.split(rating.casefold(), maxsplit=1)[0].replace("-", " ").replace("_", " ").split())
    truth = _TRUTHS.get(head, Truth.UNCLEAR)
    # "True, but misleading" must not count as true.
    return Truth.UNCLEAR if truth is Truth.TRUE and "," in rating else truth


def fact_check_text(claim: str, rating: str, body: str = "") -> str:
    """A fact-check as evidence. The rating is in the text, so no export holds the claim as if it were so."""
    head = CLAIM_LINE + " ".join(claim.split())
    if rating:
        head += f"\n{RATING_LINE}{' '.join(rating.split())}"
    return f"{head}\n\n{body}" if body.strip() else head


def split_fact_check(text: str) -> tuple[str, str, str]:
    """The claim, rating and body. Other evidence is all body."""
    if not text.startswith(CLAIM_LINE):
        return "", "", text
    claim, _, rest = text.removeprefix(CLAIM_LINE).partition("\n")
    rating, body = "", rest
    if rest.startswith(RATING_LINE):
        rating, _, body = rest.removeprefix(RATING_LINE).partition("\n")
    return claim.strip(), rating.strip(), body.lstrip("\r\n")


def searchable(title: str, text: str) -> str:
    """What search reads of a piece of evidence."""
    claim, _, body = split_fact_check(text)
    heading = "\n".join(filter(None, (claim, title)))
    return (("\n\n" if claim else "\n").join(filter(None, (heading, body)))).strip()


def heed_rating(
    verifier: "Verifier", result: Result | Failure, claim: str, evidence: str, rating: str
) -> Result | Failure:
    """Correct a result whose evidence is a fact-check that does not rate its claim true."""
    reviewed, written_rating, _ = split_fact_check(evidence)
    rating = rating or written_rating
    truth = truth_of(rating)
    if isinstance(result, Failure) or result.label is None or truth is Truth.TRUE or not (reviewed or rating):
        return result
    refute, claim = result.probabilities.get(Label.REFUTE, 0.0), claim.strip() or result.claim_ocr
    if reviewed and claim:
        # This way round: a post that implies a false claim is false, and one implied by it need not be.
        (asserts,) = verifier.check([Case(claim=reviewed, evidence=claim)])
        if isinstance(asserts, Failure):
            return asserts
        same = sum(
            p for label, p in asserts.probabilities.items() if label.text_relation is TextRelation.SUPPORT
        )
        refute = same if truth is Truth.FALSE else min(same, refute)
    stance = TextRelation.REFUTE if refute >= 0.5 else TextRelation.INSUFFICIENT
    label = Label.compose(stance, result.image_relation)
    unsettled = Label.compose(TextRelation.INSUFFICIENT, result.image_relation)
    chances = dict.fromkeys(Label, 0.0) | {Label.REFUTE: refute, unsettled: 1 - refute}
    findings = tuple(replace(finding, stance=stance) for finding in result.findings[:1])
    if reviewed and findings:
        quote = evidence.partition("\n\n")[0]
        findings = (Finding(part=claim, passage=quote, start=0, end=len(quote), stance=stance),)
    verdict = f"rates its claim “{rating}”" if rating else "came without its rating"
    return replace(
        result,
        label=label,
        text_relation=stance,
        confidence=chances[label],
        probabilities=chances,
        # Only a rating that was understood, on a known claim, settles anything.
        unsure=chances[label] < 0.6 or not (reviewed and truth is Truth.FALSE),
        findings=findings,
        notes=(*result.notes, f"This fact-check {verdict}. That it repeats the claim is not support."),
        features=result.features | {"fact_check": 1.0},
    )
