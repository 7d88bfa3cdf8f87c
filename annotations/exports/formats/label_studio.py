"""Label Studio tasks, and the labelling config that it checks them against."""

from pathlib import Path
from typing import Any

import orjson
from django.template.loader import render_to_string

from annotations.exports.columns import IMAGE_COLUMNS
from annotations.exports.options import Options
from annotations.exports.pictures import is_stored
from annotations.exports.rows import Row, Rows
from verifier.labels import CaptionLabel, Label

CONFIG = "label-studio-config.xml"
# These would go stale in `data` as soon as someone changed the annotation there.
_LABEL_COLUMNS = ("label", "caption_label", "text_relation", "image_relation")


def write(rows: Rows, folder: Path, options: Options) -> None:
    config = render_to_string(f"exports/{CONFIG}", {"labels": list(Label), "captions": list(CaptionLabel)})
    (folder / CONFIG).write_text(config, encoding="utf-8")
    with (folder / "tasks.json").open("wb") as file:
        file.write(b"[")
        for number, row in enumerate(rows):
            file.write((b",\n" if number else b"\n") + orjson.dumps(_task(row)))
        file.write(b"\n]\n")


def _task(row: Row) -> dict[str, Any]:
    data = {name: value for name, value in row.items() if name not in _LABEL_COLUMNS}
    for name in IMAGE_COLUMNS:
        data[name] = f"/data/local-files/?d={row[name]}" if is_stored(row[name]) else row[name] or ""
    labels = [_choice(name, row[name]) for name in ("label", "caption_label") if row[name]]
    prediction = {
        "model_version": row["prediction_model"],
        "score": row["prediction_confidence"],
        "result": [_choice("label", row["prediction"])],
    }
    return {
        "data": data,
        "annotations": [{"result": labels}] if labels else [],
        "predictions": [prediction] if row["prediction"] else [],
    }


def _choice(control: str, value: str) -> dict[str, Any]:
    return {"from_name": control, "to_name": "claim", "type": "choices", "value": {"choices": [value]}}
