"""Understand one cell. Each function raises ValueError with a message for the file's owner."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from factcheck.files.columns import plain
from factcheck.files.text import storable
from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation

AnyLabel = Label | TextRelation | CaptionLabel

# `refute` is in two of these, and means the same in both. The five-way label wins.
_LABELS: dict[str, AnyLabel] = {
    plain(label): label for kind in (TextRelation, CaptionLabel, Label) for label in kind
}
_NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null"}
_TRUTH = dict.fromkeys(("true", "yes", "y", "1", "1.0", "x", "private"), True) | dict.fromkeys(
    ("", "false", "no", "n", "0", "0.0", "public"), False
)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")


def text_of(value: Any) -> str:
    """Exactly what was written. `NA` is text here, as it may be a claim or an id."""
    if isinstance(value, str):
        return storable(value)
    if value is None or value != value:
        return ""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return storable("\n\n".join(value))
    if isinstance(value, list | dict | bytes):
        raise ValueError("This should be text, and holds other data.")
    # pandas turns whole numbers into floats when their column has a gap.
    return f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value)


def word_of(value: Any) -> str:
    """A trimmed value, in a column where `NA` and its like can only mean that there is none."""
    word = text_of(value).strip()
    return "" if len(word) < 5 and word.lower() in _NOTHING else word


def quoted(word: str) -> str:
    shown = "".join(character if character.isprintable() else " " for character in word[:80])
    return f"“{shown}{'…' if len(word) > 80 else ''}”"


@lru_cache(maxsize=64)
def label_named(word: str) -> AnyLabel | None:
    return _LABELS.get(plain(word))


def label_of(value: Any) -> AnyLabel | None:
    word = word_of(value)
    if word and (label := label_named(word)) is None:
        raise ValueError(
            f"{quoted(word)} is not a label. Use one of {', '.join(Label)}; "
            f"or {', '.join(TextRelation)}; or {', '.join(CaptionLabel)}."
        )
    return label if word else None


def image_relation_of(value: Any) -> ImageRelation | None:
    word = word_of(value).lower()
    if word and word not in tuple(ImageRelation):
        raise ValueError(f"{quoted(word)} should be one of {', '.join(ImageRelation)}.")
    return ImageRelation(word) if word else None


def truth_of(value: Any) -> bool:
    word = word_of(value)
    if word.lower() not in _TRUTH:
        raise ValueError(f"{quoted(word)} should be true or false.")
    return _TRUTH[word.lower()]


def tags_of(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and value.startswith('["'):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    parts = map(text_of, value) if isinstance(value, list) else re.split(r"[,;|\n]", text_of(value))
    return tuple(dict.fromkeys(tag for part in parts if (tag := part.strip()) and tag != "[]"))


def link_of(value: Any) -> str:
    if not (link := word_of(value)):
        return ""
    if re.match(r"(?:[\w-]+\.)+[a-z]{2,}(?:/|$)", link, re.IGNORECASE):
        link = f"https://{link}"
    with suppress(ValueError):
        parts = urlsplit(link)
        if parts.scheme in ("http", "https") and parts.hostname:
            return link
    raise ValueError(f"{quoted(link)} is not an http or https link.")


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What a column's dates show of their order. None if they show nothing, or both."""
    pairs = [(int(match[1]), int(match[3])) for each in set(dates) if (match := _NUMERIC_DATE.match(each))]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def is_ambiguous_date(word: str) -> bool:
    match = _NUMERIC_DATE.match(word)
    # With dots, the day comes first everywhere.
    return bool(match and match[2] != "." and 12 >= int(match[1]) != int(match[3]) <= 12)


def date_of(word: str, *, day_first: bool | None = None) -> date | None:
    if not word:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(word).date()
    if day_first is None and is_ambiguous_date(word):
        raise ValueError(f"{quoted(word)} could have the day or the month first. Write it like 2024-01-31.")
    from dateutil import parser

    day_first = day_first is not False and not word[:4].isdecimal()
    with suppress(ValueError, OverflowError):
        # The parser fills in missing parts from its default, so a whole date is the same for any default.
        first, second = (
            parser.parse(word[:80], default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if first == second and not word.replace(".", "", 1).isdecimal():
            return first
    raise ValueError(f"{quoted(word)} is not a whole date. Write it like 2024-01-31.")
