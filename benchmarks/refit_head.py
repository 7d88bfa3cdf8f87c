"""Refit a profile's shipped head: python -m benchmarks.refit_head DATA [--profile P]

It reads only fit.csv and train.csv files, and pictures that the scored caption files do not hold.
"""

import argparse
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.public_sets import TEXT_SETS, rows
from verifier.catalog import PROFILES, Settings
from verifier.fitting import blank, fit
from verifier.head import CLASSES, SHIPPED, Features, Head, Linear
from verifier.labels import CaptionLabel, TextRelation
from verifier.picture import Picture
from verifier.pipeline import Verifier
from verifier.signals.entailment import compare_texts
from verifier.text import clean

# Rows taken from each text set. The slower networks get fewer, which changes their few weights little.
ROWS = {"standard": 400, "accurate": 120, "multilingual": 100}
PICTURES = 120
CAPTIONED = {"flickr8k": "captions.csv", "mediaeval": "posts.csv"}
# Shared words mean nothing across languages, and most of the word lists are English.
MULTILINGUAL_FEATURES = (
    *("support_odds", "refute_odds", "support", "refute", "rival_support", "rival_refute"),
    *("relatedness", "unrelated", "passage_denies", "evidence_denies", "claim_denies", "both_deny"),
)
Pair = tuple[str, str, str, str]  # The set, the claim, the evidence and the label.
Example = tuple[str, Features, str]  # The set, the features and the label.


def text_pairs(data: Path, most: int, *, multilingual: bool) -> list[Pair]:
    sizes = dict.fromkeys(TEXT_SETS, most) | {"fever-symmetric": most // 2}
    if multilingual:
        sizes["xnli-es"] = 2 * most
    sets = {name: list(rows(data / "text" / name / "fit.csv", size)) for name, size in sizes.items()}
    pairs = [(name, row.claim, row.evidence, str(row.text_relation)) for name in sets for row in sets[name]]
    # Most of the sets hold only evidence that was retrieved for its claim, so unrelated pairs are added.
    for one, other in zip(TEXT_SETS, TEXT_SETS[3:] + TEXT_SETS[:3], strict=True):
        for row, stranger in zip(sets[one][: most // 10], sets[other], strict=False):
            pairs.append(("unrelated", row.claim, stranger.evidence, TextRelation.INSUFFICIENT))
    return pairs


def text_examples(verifier: Verifier, data: Path, *, multilingual: bool) -> list[Example]:
    models = verifier.models
    pairs = text_pairs(
        data, ROWS["multilingual" if multilingual else models.profile], multilingual=multilingual
    )
    compared = models.pool.map(
        lambda pair: compare_texts(*pair[1:3], models, multilingual=multilingual), pairs
    )
    # A label on a claim of several parts does not say which part earned it.
    return [
        (pair[0], parts[0].features, pair[3])
        for pair, parts in zip(pairs, compared, strict=True)
        if len(parts) == 1
    ]


def image_examples(verifier: Verifier, data: Path) -> list[Example]:
    labelled = [
        (row.case(), relation)
        for row in rows(data / "composed/five_way/train.csv", 400)
        if row.label and (relation := row.label.image_relation(both_pictures=True))
    ]
    files = [image or b"" for case, _ in labelled for image in (case.claim_image, case.evidence_image)]
    vectors = verifier.models.pool.map(lambda file: verifier.picture_vector(Picture(file)), files)
    return [
        ("five_way", {"picture_similarity": float(one @ other)}, relation)
        for one, other, (_, relation) in zip(vectors[::2], vectors[1::2], labelled, strict=True)
    ]


def caption_examples(verifier: Verifier, data: Path, name: str, table: str) -> list[Example]:
    """Each picture with its own words, with the most similar words of another picture, and with any."""
    models = verifier.models
    scored = {Path(row.cells["claim_image"]).name for row in rows(data / f"composed/mismatch/{name}.csv")}
    posts = {
        row.cells["claim_image"]: row.claim for row in rows(data / "images" / name / table, labels=False)
    }
    unseen = {path: clean(caption) for path, caption in posts.items() if Path(path).name not in scored}
    paths, captions = list(unseen)[:PICTURES], list(unseen.values())
    likeness = cosine_similarity(TfidfVectorizer().fit_transform(captions))
    likeness[likeness > 0.99] = -1

    def examples(n: int) -> list[Example]:
        seen = models.caption_image()(Picture((data / "images" / name / paths[n]).read_bytes()).image)
        others = (likeness[n].argmax(), (n + len(paths) // 2) % len(paths))
        labelled = [(n, CaptionLabel.PRISTINE), *((other, CaptionLabel.OUT_OF_CONTEXT) for other in others)]
        return [
            (name, {"caption_fit": float(seen @ models.caption_text()(captions[m]))}, label)
            for m, label in labelled
        ]

    return [example for group in models.pool.map(examples, range(len(paths))) for example in group]


def balanced(examples: list[Example], evenness: float) -> list[float]:
    """Weights that even out the sets, and the labels within each: fully at 1, and part way at 0.5."""
    in_set = Counter(name for name, _, _ in examples)
    in_cell = Counter((name, label) for name, _, label in examples)
    labels = Counter(name for name, _ in in_cell)
    weights = [
        in_set[name] ** (evenness - 1) / (in_cell[name, label] * labels[name]) ** evenness
        for name, _, label in examples
    ]
    scale = len(weights) / sum(weights)
    return [weight * scale for weight in weights]


def fitted(part: str, examples: list[Example], evenness: float, strength: float) -> Linear:
    names = MULTILINGUAL_FEATURES if part == "multilingual_text" else examples[0][1].keys() - {"multilingual"}
    print(f"Fitting {part} on {len(examples):,} examples")
    return fit(
        blank(sorted(names), len(CLASSES[part])),
        [features for _, features, _ in examples],
        [CLASSES[part].index(label) for _, _, label in examples],
        weights=balanced(examples, evenness),
        strength=strength,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--profile", choices=PROFILES, default="standard")
    options = parser.parse_args()
    verifier, data = Verifier(Settings(profile=options.profile)), options.data
    captions = [each for source in CAPTIONED.items() for each in caption_examples(verifier, data, *source)]
    parts = {
        "text": fitted("text", text_examples(verifier, data, multilingual=False), 0.25, 20),
        "multilingual_text": fitted(
            "multilingual_text", text_examples(verifier, data, multilingual=True), 0.25, 20
        ),
        "image": fitted("image", image_examples(verifier, data), 1, 1),
        "caption": fitted("caption", captions, 1, 1),
    }
    Head(options.profile, parts).save(SHIPPED / options.profile)


if __name__ == "__main__":
    main()
