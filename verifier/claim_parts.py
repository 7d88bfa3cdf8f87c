"""Which statements in a post are to be checked."""

import regex

from verifier.cues import CHATTER
from verifier.passages import Document
from verifier.text import LINK, as_prose, clean, sentences, terms

MOST_PARTS = 12
# The share of an image's words that the evidence must hold to be about that image's text.
ABOUT = 0.4
UNTAGGED = regex.compile(r"(?<![#@\w])\w")


def statements(text: str) -> list[str]:
    """The sentences that assert something, each as written."""
    written = dict.fromkeys(span.of(text) for span in sentences(text))
    found = [sentence for sentence in written if len(_substance(sentence)) >= 2]
    return [sentence for sentence in found if not sentence.endswith(("?", "؟", "？"))] or found


def claim_parts(typed: str, read: str, evidence: Document) -> list[str]:
    """The typed statements, and those read from the image when they are what the evidence is about."""
    read = as_prose(read)
    in_text, in_image = statements(typed), statements(read)
    if not in_text:
        # "Is this true?" points at the image. With nothing there either, the few words are all there is.
        return in_image or [text.strip() for text in (typed, read) if terms(clean(text))][:1]
    typed_share, read_share = (evidence.coverage(terms(clean(" ".join(p)))) for p in (in_text, in_image))
    if read_share < ABOUT or read_share <= typed_share:
        return in_text
    return in_image + in_text * (typed_share >= ABOUT)


def best_covered(parts: list[str], evidence: Document) -> list[str]:
    """As many parts as are checked, in their order, keeping those that the evidence says most about."""
    kept = sorted(parts, key=lambda part: -evidence.coverage(terms(clean(part))))[:MOST_PARTS]
    return [part for part in parts if part in kept]


def _substance(sentence: str) -> set[str]:
    return terms(CHATTER.sub(" ", clean(sentence))) if UNTAGGED.search(LINK.sub("", sentence)) else set()
