"""What labels buy, on the six public text sets: python -m benchmarks.learning DATA [PART ...]

The shipped head was fitted on these sets' fit.csv. So that a set can stand for a new desk, each is also
started from a head that was fitted on the other five alone. Only `settings` is for choosing anything,
and it never reads score.csv.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.public_sets import TEXT_SETS, rows
from benchmarks.refit_head import fitted
from verifier.catalog import Settings
from verifier.head import Head
from verifier.learning.comparison import macro_f1
from verifier.learning.examples import Example, answers
from verifier.learning.folder import claim_key
from verifier.learning.gain import most_useful
from verifier.learning.refit import FOLDS, refit
from verifier.learning.second_look import suspicions
from verifier.pipeline import Verifier
from verifier.types import Result

BATCH, BATCHES, REPLAYS = 10, 16, 5
Order = Callable[[Head, list[Example], list[Example], int], Sequence[int]]


@dataclass
class TextSet:
    name: str
    fit: list[Example]
    score: list[Example]
    shipped: Head
    stranger: Head  # Fitted without this set.

    def f1(self, head: Head) -> float:
        given = answers(head, self.score)
        if self.name == "wice":  # It has no `refute`, and counts such claims as not supported.
            given = [{"label": said["label"].replace("Refute", "Insufficient_Text")} for said in given]
        return macro_f1("label", self.score, given)


def examples_in(verifier: Verifier, path: Path, most: int | None = None) -> list[Example]:
    table = list(rows(path, most))
    examples = []
    for number, (row, result) in enumerate(
        zip(table, verifier.stream(row.case() for row in table), strict=True)
    ):
        assert isinstance(result, Result) and result.findings, row.where
        examples.append(
            Example(
                id=number,
                group=claim_key(row.claim),
                features=result.features,
                other_parts=result.other_parts,
                text=row.text_relation,
            )
        )
    return examples


def load(data: Path) -> list[TextSet]:
    verifier = Verifier(Settings(profile="standard"))
    fit = {name: examples_in(verifier, data / "text" / name / "fit.csv", 400) for name in TEXT_SETS}
    sets = []
    for name in TEXT_SETS:
        others = [
            (other, each.features, str(each.text)) for other in fit if other != name for each in fit[other]
        ]
        stranger = Head("standard", verifier.head.parts | {"text": fitted("text", others, 0.25, 20)})
        score = examples_in(verifier, data / "text" / name / "score.csv")
        sets.append(TextSet(name, fit[name], score, verifier.head, stranger))
    return sets


def show(title: str, values: Sequence[float]) -> None:
    print(
        f"| {title} | {' | '.join(f'{value:.3f}' for value in values)} | {np.mean(values):.3f} |", flush=True
    )


def scores(sets: list[TextSet], _: Path) -> None:
    for start in ("shipped", "stranger"):
        for size in (0, 20, 100, 300):
            show(
                f"{start}, {size} labels",
                [each.f1(refit(getattr(each, start), each.fit[:size])) for each in sets],
            )


def settings(sets: list[TextSet], _: Path) -> None:
    def cross_validated(each: TextSet, size: int, **options: float) -> float:
        asked, given = [], []
        for fold in range(FOLDS):
            held = [example for example in each.fit if example.fold(FOLDS) == fold]
            train = [example for example in each.fit if example.fold(FOLDS) != fold][:size]
            asked += held
            given += answers(refit(each.stranger, train, **options), held)
        return macro_f1("label", asked, given)

    for size in (20, 300):
        for strength, evenness in [(3, 0.5), (15, 0), (15, 0.5), (15, 1), (50, 0.5)]:
            values = [cross_validated(each, size, strength=strength, evenness=evenness) for each in sets]
            show(f"{size} labels, strength {strength}, evenness {evenness}", values)


def second_look(sets: list[TextSet], _: Path) -> None:
    def times_its_share(each: TextSet, seed: int) -> float:
        chance, labels = random.Random(seed), sorted({example.text for example in each.fit if example.text})
        flipped = {example.id for example in chance.sample(each.fit, len(each.fit) // 10)}
        noisy = [
            replace(example, text=chance.choice([label for label in labels if label is not example.text]))
            if example.id in flipped
            else example
            for example in each.fit
        ]
        top = suspicions(each.stranger, noisy)[: len(flipped)]
        return sum(doubt.id in flipped for doubt in top) / len(flipped) / (len(flipped) / len(noisy))

    show(
        "times its share",
        [float(np.mean([times_its_share(each, n) for n in range(REPLAYS)])) for each in sets],
    )


ORDERS: dict[str, Order] = {
    "Expected gain": lambda head, known, waiting, count: most_useful(
        head, known, [example.features for example in waiting], count
    ),
    "Random": lambda head, known, waiting, count: range(min(count, len(waiting))),
}


def replayed(each: TextSet, order: Order, seed: int) -> list[float]:
    """The score after each batch of reviews. One review in ten is the blind sample's, and so random."""
    waiting = random.Random(seed).sample(each.fit, len(each.fit))
    head, known, curve = each.stranger, [], [each.f1(each.stranger)]
    for _ in range(BATCHES):
        blind, waiting = waiting[:1], waiting[1:]
        picks = set(order(head, known, waiting, BATCH - 1))
        known += blind + [waiting[n] for n in picks]
        waiting = [example for n, example in enumerate(waiting) if n not in picks]
        head = refit(each.stranger, known)
        curve.append(each.f1(head))
    return curve


def replay(sets: list[TextSet], plot: Path) -> None:
    curves = {
        name: np.mean([replayed(each, order, seed) for each in sets for seed in range(REPLAYS)], axis=0)
        for name, order in ORDERS.items()
    }
    print(f"| Labels | {' | '.join(curves)} |")
    for step in range(BATCHES + 1):
        print(f"| {step * BATCH} | {' | '.join(f'{curve[step]:.3f}' for curve in curves.values())} |")
    plot.write_text(drawing(curves), "utf-8")


def drawing(curves: dict[str, np.ndarray]) -> str:
    low, high = int(min(map(min, curves.values())) * 50), int(max(map(max, curves.values())) * 50) + 1

    def x(step: int) -> int:
        return 60 + 480 * step // BATCHES

    def y(score: float) -> int:
        return round(260 - 230 * (score * 50 - low) / (high - low))

    marks = ['<rect width="560" height="310" fill="#fff"/><text x="20" y="16">Mean macro-F1</text>']
    for score in (n / 50 for n in range(low, high + 1)):
        marks.append(
            f'<path d="M60 {y(score)}h480" stroke="#ddd"/><text x="20" y="{y(score) + 4}">{score:.2f}</text>'
        )
    marks += [
        f'<text x="{x(n)}" y="280" text-anchor="middle">{n * BATCH}</text>' for n in range(0, BATCHES + 1, 2)
    ]
    marks.append('<text x="300" y="300" text-anchor="middle">Labels trained on</text>')
    styles = ('stroke="#2b4fc4"', 'stroke="#666" stroke-dasharray="5 4"')
    for row, ((name, curve), style) in enumerate(zip(curves.items(), styles, strict=True)):
        points = " ".join(f"{x(step)},{y(score)}" for step, score in enumerate(curve))
        marks.append(f'<path d="M{points} M390 {222 + 20 * row}h30" fill="none" stroke-width="2" {style}/>')
        marks.append(f'<text x="428" y="{226 + 20 * row}">{name}</text>')
    size = 'viewBox="0 0 560 310" width="560" font-family="sans-serif" font-size="13"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
    return "\n".join([opening, *marks, "</svg>\n"])


PARTS = {"scores": scores, "second-look": second_look, "replay": replay, "settings": settings}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--plot", type=Path, default=Path("replay.svg"))
    options = parser.parse_args()
    sets = load(options.data)
    print(f"| | {' | '.join(TEXT_SETS)} | Mean |")
    for part in options.parts or PARTS:
        PARTS[part](sets, options.plot)


if __name__ == "__main__":
    main()
