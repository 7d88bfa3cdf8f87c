"""Sentences and words of a text, and the tidied copy that a model reads. Stored text is never changed."""

import html
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

LONGEST_SENTENCE = 400  # Characters. Transcripts and lists run on without a full stop.

ENDLESS_REFERENCE = regex.compile(r"&#[0-9]{100,};?")
LINK = regex.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S+", regex.IGNORECASE)
ADDRESSING = regex.compile(r"^\s*(?:RT\s+@\w+:\s*|@\w+\s+(?=@))+")
TAG = regex.compile(r"(?<![\w&])[#@](\p{L}\w*)")
WORD_JOIN = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|_")
DECORATION = regex.compile(r"[\p{Emoji_Presentation}\uFE0F\u00AD\u200B\u200E\u200F\uFEFF\p{Cs}]")
# Chinese, Japanese and Thai have no spaces, so their words are stood in for by pairs of characters.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
WORD = regex.compile(rf"\d+(?:[.,]\d+)*|[{UNSPACED}]+|(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}])+")
UNSPACED_START = regex.compile(f"[{UNSPACED}]")
ENDING = regex.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|ly|[sey])$")
BOUNDARY = regex.compile(
    r"""
    (?<!\b(?:Mrs?|Ms|Dr|Prof|St|Sra?|Jr|Gov|Sen|Rep|Gen|Lt|Col|Sgt|Rev|Inc|Co|No|vs|al|Jan|Feb|Aug|Sept?
            |Oct|Nov|Dec|\p{Lu}))
    [.!?…]{1,5}["'”’»)\]]{0,3}(?=\s+[^\p{Ll}\s])
    | (?<=\p{Ll}{2})[.!?]["”]?(?=\p{Lu}\p{Ll}*\ )  # Paragraphs that lost the break between them.
    | [।॥؟۔。！？]["'”’」]?
    | \n(?![^\S\n]{0,8}\p{Ll})
    """,
    regex.VERBOSE,
)
_STOP_WORDS = """
a about after all also am an and any are as at be because been being both but by can could did do does
during each for from had has have he her here him his how i if in into is it its just me more most my of on
or other our out over own s said same says she should so some such t than that the their them then there
these they this those through to too up us very was we were what when where which while who whom why will
with would you your al com como con da das de del dos e el em en es foi fue la las lo los na o os para por
que se su um uma un una y é des du est et le les une der die ist und का की के को है हैं में से ने और पर यह
था थे थी एक في من على أن إلى عن هذا هذه التي الذي в и на с что по это
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def unescape(text: str) -> str:
    """Resolve HTML's character references. `html` raises on one with thousands of digits."""
    return html.unescape(ENDLESS_REFERENCE.sub("\ufffd", text))


def clean(text: str) -> str:
    """Drop links and emoji, and turn hashtags and handles into words."""
    text = unicodedata.normalize("NFKC", DECORATION.sub(" ", unescape(text)))
    text = ADDRESSING.sub("", LINK.sub(" ", text))
    return " ".join(TAG.sub(lambda tag: WORD_JOIN.sub(" ", tag[1]), text).split())


def as_prose(lines: str) -> str:
    """Joins the lines of each block of text read from an image. Every character keeps its position."""
    return regex.sub(r"(?<!\n)\n(?!\n)", " ", lines)


def sentences(text: str) -> list[Span]:
    """In order, without the space around them."""
    ends = [boundary.end() for boundary in BOUNDARY.finditer(text)]
    pairs = zip([0, *ends], [*ends, len(text)], strict=True)
    return [span for start, end in pairs for span in _pieces(text, start, end) if span.start < span.end]


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_SENTENCE:
        window = (start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE)
        breaks = (text.rfind(mark, *window) + 1 for mark in (". ", "\n", "; ", ", ", " "))
        cut = next(filter(None, breaks), window[1])
        yield _trimmed(text, start, cut)
        start = cut
    yield _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return Span(end - len(piece.lstrip()), start + len(piece.rstrip()))


def terms(text: str) -> set[str]:
    """The words that carry meaning, cut down so that forms of one word match."""
    found = set()
    for word in set(WORD.findall(text.casefold())) - STOP_WORDS:
        if word[0].isdecimal():
            found.add(digits(word))
        elif UNSPACED_START.match(word):
            found.update(word[at : at + 2] for at in range(max(1, len(word) - 1)))
        else:
            found.add(ENDING.sub("", word)[:6])
    return found


def digits(number: str) -> str:
    """A number's digits in ASCII, without its separators."""
    return "".join(str(unicodedata.decimal(digit)) for digit in number if digit.isdecimal())
