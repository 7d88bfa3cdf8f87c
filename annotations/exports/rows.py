"""Checks as plain rows, read a chunk at a time and without building model objects."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotations.exports.columns import COLUMNS
from annotations.exports.pictures import Pictures
from annotations.models import Annotation, Origin
from factcheck.claims.models import Check
from verifier.labels import Label
from verifier.types import Progress

Row = dict[str, Any]

CHUNK = 2000
HELD = 100  # Rows in memory at once. Evidence may have a million characters.

_COPIED = {
    "id": "external_id",
    "check_id": "pk",
    "claim": "claim__text",
    "evidence": "evidence__text",
    "label": "final_label",
    "image_relation": "final_image_relation",
    "caption_label": "final_caption",
    "review_state": "review_state",
    "claim_ocr": "claim__ocr",
    "evidence_ocr": "evidence__ocr",
    "language": "claim__language",
    "source_url": "claim__link",
    "group": "claim__group",
    "pairing": "pairing",
    "evidence_title": "evidence__title",
    "evidence_url": "evidence__link",
    "evidence_publisher": "evidence__publisher",
    "evidence_date": "evidence__published_on",
    "evidence_rating": "evidence__rating",
    "licence": "imported_from__licence",
    "created_at": "created_at",
    "prediction": "prediction__label",
    "prediction_model": "prediction__model_version",
}
_PICTURE = ("image", "image__lossless", "image_link")
_OTHERS: tuple[str | Cast, ...] = (
    "evidence_id",
    "prediction__confidence",
    Cast("prediction__signals", TextField()),  # For orjson, which is several times faster.
    *(f"{side}__{field}" for side in ("claim", "evidence") for field in _PICTURE),
)
_ANNOTATION = (
    *("for_check", "author__pseudonym", "origin", "label", "image_relation", "caption", "marks"),
    *("saw_prediction", "saw_answers", "blind_sample", "created_at"),
)
_RELATIONS = {
    (label.value, both): (
        label.text_relation.value,
        (image := label.image_relation(both_pictures=both)) and image.value,
    )
    for label in Label
    for both in (True, False)
}


class Rows:
    """Each loop over it reads the same checks again, less any that has left the selection meanwhile."""

    def __init__(
        self,
        checks: QuerySet[Check],
        ids: list[int],
        pictures: Pictures,
        splits: Mapping[int, str] | None,
        progress: Progress,
    ) -> None:
        self.checks, self.ids, self.pictures, self.splits, self.progress = (
            checks,
            ids,
            pictures,
            splits,
            progress,
        )
        self.columns = [name for name in COLUMNS if name != "split" or splits is not None]
        self.count = 0

    def __iter__(self) -> Iterator[Row]:
        self.count = 0
        for start in range(0, len(self.ids), CHUNK):
            self.progress("Writing the rows", start / len(self.ids))
            for row in self._read(self.ids[start : start + CHUNK]):
                self.count += 1
                yield row

    def _read(self, ids: list[int]) -> Iterator[Row]:
        checks, wanted = self.checks.filter(pk__range=(ids[0], ids[-1])), set(ids)
        copied, empty = len(_COPIED), dict.fromkeys(self.columns)
        annotations, tags = _annotations(checks), _tags(checks)
        for record in checks.values_list(*_COPIED.values(), *_OTHERS).iterator(HELD):
            row: Row = empty | {name: value for name, value in zip(_COPIED, record, strict=False) if value}
            if (check_id := row["check_id"]) not in wanted:
                continue
            evidence_id, confidence, signals, *images = record[copied:]
            row["claim"], row["evidence"] = row["claim"] or "", row["evidence"] or ""
            row["claim_image"] = self.pictures.name(*images[:3])
            row["evidence_image"] = self.pictures.name(*images[3:])
            row["tags"], row["created_at"] = sorted(tags[check_id]), _moment(row["created_at"])
            if evidence_id:
                row["evidence_kind"] = "fact_check" if row["evidence_rating"] else "document"
                row["evidence_date"] = row["evidence_date"] and str(row["evidence_date"])
            else:
                row["pairing"] = None
            if row["label"]:
                row["text_relation"], pictures = _RELATIONS[row["label"], bool(images[0] and images[3])]
                row["image_relation"] = pictures or row["image_relation"]
            _add_annotations(row, annotations[check_id])
            if signals is not None:
                _add_prediction(row, confidence, orjson.loads(signals))
            if self.splits is not None:
                row["split"] = self.splits[check_id]
            yield row


def _moment(time: datetime) -> str:
    return f"{time.isoformat()[:19]}Z"


def _tags(checks: QuerySet[Check]) -> dict[int, list[str]]:
    tags = defaultdict(list)
    tagged = Check.objects.filter(pk__in=checks.values("pk"), claim__tags__isnull=False)
    for check_id, name in tagged.values_list("pk", "claim__tags__name"):
        tags[check_id].append(name)
    return tags


def _annotations(checks: QuerySet[Check]) -> dict[int, list[Any]]:
    """Notes are never read, so that none can leak."""
    found = defaultdict(list)
    answers = (
        Annotation.objects.standing().filter(for_check__in=checks.values("pk")).exclude(label="", caption="")
    )
    for record in answers.order_by("pk").values_list(*_ANNOTATION):
        found[record[0]].append(record[1:])
    return found


def _describe(record: tuple[Any, ...], evidence: str) -> dict[str, Any]:
    pseudonym, origin, label, pictures, caption, marks, saw_prediction, saw_answers, sampled, time = record
    return {
        "reviewer": None if origin == Origin.IMPORT else pseudonym,
        "origin": origin,
        "label": label or None,
        "image_relation": pictures or None,
        "caption_label": caption or None,
        "blind": origin != Origin.IMPORT and not saw_prediction and not saw_answers,
        "blind_sample": sampled,
        "marked_sentences": [evidence[start:end] for start, end in marks],
        "created_at": _moment(time),
    }


def _add_annotations(row: Row, records: list[Any]) -> None:
    if not records:
        row["annotations"], row["marked_sentences"] = [], []
        return
    row["annotations"] = [_describe(record, row["evidence"]) for record in records]
    field = "label" if row["label"] else "caption_label"
    agreeing = {
        each["reviewer"]: each for each in row["annotations"] if row[field] and each[field] == row[field]
    }
    row["marked_sentences"] = list(
        dict.fromkeys(sentence for each in agreeing.values() for sentence in each["marked_sentences"])
    )
    if agreeing:
        last = next(each for each in reversed(row["annotations"]) if each[field] == row[field])
        row["label_origin"], row["labelled_at"] = last["origin"], last["created_at"]


def _add_prediction(row: Row, confidence: float | None, signals: dict[str, Any]) -> None:
    row["prediction_confidence"] = confidence
    for name in ("text_relation", "image_relation", "out_of_context"):
        row[f"prediction_{name}"] = signals.get(name)
    if findings := signals.get("findings"):
        row["prediction_passage"] = findings[0]["passage"]
