"""Each accuracy figure in docs/accuracy.md, as rows of a name and a value."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import mean

from benchmarks.public_sets import TEXT_SETS, rows
from verifier.evaluation import TASKS, Evaluation
from verifier.labels import ImageRelation, TextRelation
from verifier.metrics import Answer, Scores, score
from verifier.picture import Picture
from verifier.pipeline import UNSURE_BELOW, Verifier

Figures = Iterator[tuple[str, str]]
# The text reader's settings were chosen on the memes after these.
SCORED_MEMES = 80


def evaluated(verifier: Verifier, path: Path, *, captions: bool = False) -> Evaluation:
    labelled = [(row, row.case()) for row in rows(path)]
    # Caption fit does not read the text in the image, so that time is saved.
    cases = [replace(case, claim_ocr="") if captions else case for _, case in labelled]
    evaluation = Evaluation()
    for (row, _), outcome in zip(labelled, verifier.stream(cases), strict=True):
        evaluation.add(
            outcome, label=row.label, text_relation=row.text_relation, caption_label=row.caption_label
        )
    return evaluation


def macro_f1(scores: Scores) -> str:
    return "{:.3f} ({:.2f} to {:.2f})".format(scores.macro_f1, *scores.macro_f1_interval)


def text_scores(verifier: Verifier, data: Path, name: str) -> Scores:
    answers = evaluated(verifier, data / "text" / name / "score.csv").answers["text_relation"]
    if name == "wice":  # Its "not supported" takes in what is contradicted.
        answers = [
            replace(a, given=TextRelation.INSUFFICIENT) if a.given == TextRelation.REFUTE else a
            for a in answers
        ]
    return score(answers, TASKS["text_relation"])


def text(verifier: Verifier, data: Path) -> Figures:
    scores = {name: text_scores(verifier, data, name) for name in TEXT_SETS}
    yield from ((f"{name}, macro-F1", macro_f1(each)) for name, each in scores.items())
    yield "Mean of the six", f"{mean(each.macro_f1 for each in scores.values()):.3f}"


def other_text(verifier: Verifier, data: Path) -> Figures:
    for name in ("fever-symmetric", "xnli-es"):
        yield f"{name}, macro-F1", macro_f1(text_scores(verifier, data, name))
    one, other = (
        [row.case() for row in rows(data / "text" / name / "score.csv", 50)]
        for name in ("averitec", "healthver")
    )
    pairs = [*zip(one, other, strict=True), *zip(other, one, strict=True)]
    results = verifier.check([replace(case, evidence=stranger.evidence) for case, stranger in pairs])
    answers = Counter(getattr(result, "text_relation", None) for result in results)
    yield "Unrelated evidence called insufficient", f"{answers[TextRelation.INSUFFICIENT]} of {len(results)}"


def five_way(verifier: Verifier, data: Path) -> Figures:
    evaluation = evaluated(verifier, data / "composed/five_way/test.csv")
    scores = evaluation.scores()["five_way"]
    yield "Five-way, macro-F1", macro_f1(scores)
    yield "Five-way, calibration error", f"{scores.calibration_error:.3f}"
    for name, doubted in (("unsure", True), ("other", False)):
        group = [a for a in evaluation.answers["five_way"] if ((a.confidence or 0) < UNSURE_BELOW) == doubted]
        yield f"Five-way, {name} answers right", f"{sum(a.given == a.truth for a in group)} of {len(group)}"


def captions(verifier: Verifier, data: Path) -> Figures:
    for name in ("flickr8k", "mediaeval"):
        scores = evaluated(verifier, data / f"composed/mismatch/{name}.csv", captions=True).scores()[
            "caption"
        ]
        yield f"{name}, balanced accuracy", f"{scores.balanced_accuracy:.3f}"
        yield f"{name}, ROC AUC", f"{scores.roc_auc:.3f}"


def same_scene(verifier: Verifier, data: Path) -> Figures:
    photos = _table(data / "images/same_scene/photos.csv")
    pictures = [Picture((data / "images/same_scene" / photo["image"]).read_bytes()) for photo in photos]
    vectors = verifier.models.pool.map(verifier.picture_vector, pictures)
    answers = [
        Answer(
            ImageRelation.SIMILAR if one["group"] == other["group"] else ImageRelation.DIFFERENT,
            verifier.head.image_relation({"picture_similarity": float(a @ b)}),
        )
        for (one, a), (other, b) in combinations(zip(photos, vectors, strict=True), 2)
    ]
    yield (
        "Same scene, macro-F1",
        f"{score(answers, [ImageRelation.SIMILAR, ImageRelation.DIFFERENT]).macro_f1:.3f}",
    )


def memes(verifier: Verifier, data: Path) -> Figures:
    def word_f1(meme: dict[str, str]) -> float:
        read = verifier.read(Picture((data / "images/memes" / meme["claim_image"]).read_bytes())).text
        found, true = (Counter(re.findall(r"\w+", words.lower())) for words in (read, meme["text"]))
        return 2 * (found & true).total() / (found.total() + true.total())

    scores = verifier.models.pool.map(word_f1, _table(data / "images/memes/memes.csv")[:SCORED_MEMES])
    yield "Memes, word F1", f"{mean(scores):.3f}"


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


MEASURES = {each.__name__: each for each in (text, other_text, five_way, captions, same_scene, memes)}
