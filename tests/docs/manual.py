"""The README and the pages under docs/, parsed."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def links(page):
    images = [image.attrs["src"] for image in inline(page, "image")]
    return images + [link.attrs["href"] for link in inline(page, "link_open")]


def blocks(page):
    """The language and text of each block of code."""
    return [(token.info, token.content) for token in tokens(page) if token.type in ("fence", "code_block")]


def blocks_in(page, language):
    return [text for found, text in blocks(page) if found == language]


def commands(page):
    """Each shell command without its comment, with the output shown for it if any."""
    for language, text in blocks(page):
        text = re.sub(r" *\\\n *", " ", text)
        if language == "sh":
            yield from ((line, "") for each in text.splitlines() if (line := re.sub(r"(^| +)# .*", "", each)))
        elif language == "console":
            yield from (part.partition("\n")[::2] for part in re.split(r"(?m)^\$ ", text) if part)
