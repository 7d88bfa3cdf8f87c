"""Numbers, dates and names that a claim and a passage state differently."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from verifier.text import STOP_WORDS, WORD, digits, terms
from verifier.types import Difference

MONTHS = """
January February March April May June July August September October November December
"""
MONTH = "(?:{})".format("|".join(f"{name}|{name[:3]}\\b\\.?" for name in MONTHS.split()) + r"|Sept\b\.?")
DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
YEAR = r"(?:1[5-9]|20)\d\d\b(?![.,]\d|\s?%)"
SPELLED = """
two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen twenty
"""
NUMBERS = dict(zip(SPELLED.split(), range(2, 21), strict=True)) | {
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "sixty": 60,
}
SCALES = {
    "hundred": 1e2,
    "thousand": 1e3,
    "lakh": 1e5,
    "million": 1e6,
    "crore": 1e7,
    "billion": 1e9,
    "trillion": 1e12,
}
DETAIL = regex.compile(
    rf"""
    (?P<date>\b(?:
        {DAY}\ (?:of\ )?{MONTH}(?:,?\ {YEAR})? | {MONTH}\ {DAY}(?:,?\ {YEAR})? | {MONTH},?\ {YEAR}
        | (?<=\b(?i:in|since|until|last|next|by)\ ){MONTH}\b
        | (?<![$€£₹.,]){YEAR} | (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b))
    | (?P<number>(?<!\w|\p{{L}}-)[$€£₹]?(?P<amount>\d+(?:[.,]\d+)*|(?i:{"|".join(NUMBERS)})\b(?!-))
        (?:\ (?P<scale>(?i:{"|".join(SCALES)}))\b)?(?:\ ?%|\ per\ ?cent\b)?)
    | (?P<name>\b(?!(?i:{"|".join(sorted(STOP_WORDS))})\b)
        \p{{Lu}}[\p{{L}}\p{{M}}]+(?:[ -](?!{MONTH}\ \d)\p{{Lu}}[\p{{L}}\p{{M}}]+){{0,3}})
    """,
    regex.VERBOSE,
)
NEAR = 3  # Words on each side that say what a detail is about.
MOST = 5


@dataclass(frozen=True, slots=True)
class Detail:
    kind: Literal["number", "date", "name"]
    written: str
    value: frozenset[tuple[str, str]]  # Its components, such as a date's year and month, by name.
    before: list[str]
    after: list[str]

    def agrees_with(self, other: "Detail") -> bool:
        if self.kind != "date":
            return bool(self.value & other.value)
        mine, theirs = dict(self.value), dict(other.value)
        return bool(shared := mine.keys() & theirs.keys()) and all(mine[key] == theirs[key] for key in shared)

    def same_role(self, other: "Detail") -> int:
        """How strongly the words around the two suggest that they tell of one thing. 0 is not at all."""
        if self.kind != other.kind or (
            self.kind == "date" and not dict(self.value).keys() & dict(other.value)
        ):
            return 0
        near = len(terms(" ".join(self.before + self.after)) & terms(" ".join(other.before + other.after)))
        next_to = len({*self.before[-1:]} & {*other.before[-1:]}) + len(
            {*self.after[:1]} & {*other.after[:1]}
        )
        if self.kind == "name":
            return near + next_to if near and next_to else 0
        return near + next_to + (1 + 2 * len(self.value & other.value) if self.kind == "date" else 0)


def find_differences(claim: str, passage: str) -> tuple[Difference, ...]:
    """Each of the claim's details that the passage lacks, beside the one that it has in that role."""
    claimed, stated = list(_details(claim)), list(_details(passage))
    rivals = _unmatched(stated, claimed, claim)
    found = []
    for detail in _unmatched(claimed, stated, passage):
        rival = max(rivals, key=detail.same_role, default=None)
        if rival and detail.same_role(rival):
            found.append(Difference(kind=detail.kind, claim=detail.written, evidence=rival.written))
            rivals.remove(rival)
    return tuple(found[:MOST])


def _unmatched(details: list[Detail], others: list[Detail], other_text: str) -> list[Detail]:
    words = terms(other_text)
    return [
        detail
        for detail in details
        if not any(detail.kind == other.kind and detail.agrees_with(other) for other in others)
        and not (detail.kind == "name" and terms(detail.written) <= words)
    ]


def _details(text: str) -> Iterator[Detail]:
    # In A Headline Like This, or in capitals, a capital marks no name.
    words = [word for word in WORD.findall(text) if len(word) > 3]
    headline = len(words) > 4 and sum(word[0].isupper() for word in words) > 0.75 * len(words)
    for match in DETAIL.finditer(text):
        before = WORD.findall(text[max(0, match.start() - 60) : match.start()].casefold())[-NEAR:]
        after = WORD.findall(text[match.end() : match.end() + 60].casefold())[:NEAR]
        if match["date"]:
            yield Detail("date", match[0].rstrip("."), _date(match[0]), before, after)
        elif match["number"]:
            yield Detail("number", match[0], _number(match["amount"], match["scale"]), before, after)
        elif not headline:
            yield Detail(
                "name", match[0], frozenset(("word", term) for term in terms(match[0])), before, after
            )


def _date(written: str) -> frozenset[tuple[str, str]]:
    def component(word: str) -> tuple[str, str]:
        if word[0].isdecimal():
            return "year" if len(word) == 4 else "day", digits(word).lstrip("0")
        return "weekday" if word.endswith("day") else "month", word[:3]

    return frozenset(map(component, regex.findall(r"\d+|\p{Lu}\p{Ll}+", written)))


def _number(amount: str, scale: str | None) -> frozenset[tuple[str, str]]:
    """Every value that it can mean: 1.500 is one and a half in English, and 1500 in Spanish."""
    *whole, last = [digits(group) for group in regex.split("[.,]", amount)]
    values = (
        [float(NUMBERS.get(amount.casefold(), 0))]
        if not last
        else [float(f"{''.join(whole)}.{last}")] * bool(whole)
    )
    if last and (not whole or len(last) == 3):
        values.append(float("".join(whole) + last))
    return frozenset(("value", f"{value * SCALES.get((scale or '').casefold(), 1):.12g}") for value in values)
