"""How often two captions of one photo are called conflicting: python -m benchmarks.conflicts DATA [fit]

MediaEval's posts of one photo tell of one event, and should not conflict. Two kinds of reuse are made from
them: the other caption is from another event, or it has its event's names changed. The photos are split in
two. The rule was chosen on the `fit` half, and the other half is scored.
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.public_sets import rows
from factcheck.verifier_setup import configured_verifier
from verifier.matching.sameness import Wording, compare_wording

RENAMED = {
    "sandy": "Katrina",
    "new ?york|nyc|manhattan|(?:new )?jersey": "Miami",
    "boston": "London",
    "nepal|kathmandu": "Chile",
    "sochi": "Rio",
    "bowie": "Jagger",
}


def renamed(caption: str) -> str:
    for names, other in RENAMED.items():
        caption = re.sub(names, other, caption, flags=re.I)
    return caption


def pairs(data: Path, fit: bool) -> dict[str, list[tuple[str, str]]]:
    every = rows(data / "images/mediaeval/posts.csv", labels=False)
    posts = [post for post in every if (int(Path(post.claim_image.name).name[0], 16) < 8) is fit]
    by_photo, made, chance = defaultdict(list), defaultdict(list), random.Random(0)
    for post in posts:
        by_photo[post.claim_image.name].append(post)
    for same in by_photo.values():
        for first, second in zip(same[::2], same[1::2], strict=False):
            stranger = chance.choice([post for post in posts if post.group != first.group])
            made["The same event"].append((first.claim, second.claim))
            made["Another event"].append((first.claim, stranger.claim))
            if all(renamed(post.claim) != post.claim for post in (first, second)):
                made["Its names changed"].append((first.claim, renamed(second.claim)))
    return made


def main(data: str, half: str = "score") -> None:
    models = configured_verifier().models
    for kind, captions in pairs(Path(data), half == "fit").items():
        called = [compare_wording(*pair, models) is Wording.CONFLICT for pair in captions]
        print(f"| {kind} | {len(called)} | {sum(called) / len(called):.0%} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
