"""Do two posts make the same claim? Closeness alone cannot say: a denial is as close as a repeat."""

from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np
import regex

from verifier.differences import find_differences
from verifier.matching.encoding import is_english
from verifier.text import TAG, WORD, clean, digits, terms

if TYPE_CHECKING:
    from verifier.models import Models

LONGEST = 1_000  # Characters. The text model reads no more of each, and the rest could say anything.
AGREES_FROM = 0.6
CONTRADICTS_FROM = 0.5
# The text model takes two remarks on one event for a contradiction, but seldom surely and both ways.
DENIES_FROM = 0.9
NAME = regex.compile(r"[#@]\w+|(?<=[\p{L}\d,] +)\p{Lu}\w+")
# What gets added to a post as it is passed on.
WRAPPING = regex.compile(
    r"""^\W*(?:(?:breaking(?:\ news)?|urgente?|alert|just\ in|update|fwd?|forwarded(?:\ as\ received)?)
        \s*[:!]+\s*)+
    | (?<=[.!]\s*)(?:please\ )?(?:share|forward|retweet|rt)
        (?:\ (?:this|it|now|widely|please|with\ everyone))*\W*$""",
    regex.I | regex.X,
)
TOKEN = regex.compile(rf"{WORD.pattern}|[%$€£₹<>?]|[-−](?=\d)")


class Wording(StrEnum):
    SAME = "same"
    CONFLICT = "conflict"
    OTHER = "other"


def compare_wording(first: str, second: str, models: "Models") -> Wording:
    only_tags = not all(WORD.search(clean(TAG.sub("", text))) for text in (first, second))
    names = terms(clean(" ".join(NAME.findall(f"{first}\n{second}"))))
    first, second = (WRAPPING.sub("", clean(text)) for text in (first, second))
    words = [TOKEN.findall(text.casefold()) for text in (first, second)]
    if words[0] == words[1]:
        return Wording.SAME
    if only_tags or not all(words):  # Hashtags name a topic, and state nothing.
        return Wording.OTHER
    multilingual = not (is_english(first) and is_english(second))
    model, one, other = models.entailment(multilingual=multilingual), first[:LONGEST], second[:LONGEST]
    support, _, refute = np.exp(models.pool.map(lambda pair: model(*pair), [(one, other), (other, one)])).T
    # Names are spelled differently from one language to the next.
    details_differ = not multilingual and bool(find_differences(one, other))
    numbers = [{digits(word) for word in each if word[0].isdecimal()} for each in words]
    numbers_differ = bool(numbers[0] - numbers[1] and numbers[1] - numbers[0])
    one_subject = names & terms(one) & terms(other)
    contradicts = refute.min() >= DENIES_FROM if one_subject else refute.max() >= CONTRADICTS_FROM
    if support.max() < AGREES_FROM and (details_differ or contradicts):
        return Wording.CONFLICT
    read_whole = (one, other) == (first, second)
    if support.min() >= AGREES_FROM and read_whole and not numbers_differ:
        return Wording.SAME
    return Wording.OTHER
