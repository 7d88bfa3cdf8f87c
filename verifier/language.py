"""Which language a text is in, so that the right model reads it."""

from typing import Any

from verifier.concurrency import Memo

ENGLISH = "en"
# Left to choose among all that it knows, the detector takes short texts for rare neighbours of these.
LANGUAGES = """
am ar bg bn ca cs da de el en es fa fi fr gu he hi hr hu hy id it ja ka km kn ko ml mr my ne nl no pa pl pt
ro ru si sk sr sv sw ta te th tl tr uk ur vi zh
"""
# How far, in log-probability, another language must lead. English headlines are full of foreign names.
ENGLISH_HEAD_START = 12.0
SAMPLE = 3_000


_detector: Memo[Any] = Memo(1)


def detector() -> Any:
    return _detector.get(None, _load_detector)


def _load_detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(LANGUAGES.split())
    return identifier


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or "" for a text with no letters. In doubt it says English."""
    if len(text) > SAMPLE:
        # A page's opening is often menus, so the sample is spread over all of it.
        text = " ".join(text[at : at + SAMPLE // 10] for at in range(0, len(text), len(text) // 10))
    if not any(character.isalpha() for character in text):
        return ""
    scores = dict(detector().rank(text.lower()))
    scores[ENGLISH] += ENGLISH_HEAD_START
    return max(scores, key=lambda language: scores[language])
