"""What a checkpoint expects as input, read from its own JSON files so that torch need not load."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

# Open_clip's defaults, which a checkpoint's configuration may leave out.
CLIP_MEAN = (0.48145466, 0.4578275, 0.40821073)
CLIP_STD = (0.26862954, 0.26130258, 0.27577711)
# DINOv2 takes any size, and tells scenes apart as well at this one as at 224, in half the time.
DINOV2_SIDE = 168
# Caption fit is the costliest signal and the weakest. This saves a quarter of it at little cost.
CAPTION_SIDES = {"vit_base_patch16_siglip_224": 192}


def read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text("utf-8"))


@dataclass(frozen=True, slots=True)
class ImageFormat:
    side: int
    mean: tuple[float, ...]
    std: tuple[float, ...]
    centre: float | None  # The share of the shorter side kept by a square crop. None squashes it all in.

    def pixels(self, image: Image.Image) -> np.ndarray:
        box = None
        if self.centre:
            x, y, reach = image.width / 2, image.height / 2, min(image.size) * self.centre / 2
            box = (x - reach, y - reach, x + reach, y + reach)
        square = image.resize((self.side, self.side), Image.Resampling.BICUBIC, box, reducing_gap=3)
        values = np.asarray(square, np.float32) / 255
        scaled = (values - np.array(self.mean, np.float32)) / np.array(self.std, np.float32)
        return np.ascontiguousarray(scaled.transpose(2, 0, 1))


@dataclass(frozen=True, slots=True)
class CaptionFormat:
    image: ImageFormat
    tokens: int
    canonical: bool  # Whether captions lose their case and punctuation.


def picture_format(folder: Path) -> ImageFormat:
    config, processor = read_json(folder / "config.json"), read_json(folder / "preprocessor_config.json")
    side = DINOV2_SIDE if config["model_type"] == "dinov2" else config.get("image_size", 224)
    return ImageFormat(side, processor["image_mean"], processor["image_std"], centre=0.875)


def caption_format(folder: Path) -> CaptionFormat:
    config = read_json(folder / "open_clip_config.json")
    image, text = config.get("preprocess_cfg", {}), config["model_cfg"]["text_cfg"]
    vision = config["model_cfg"]["vision_cfg"]
    return CaptionFormat(
        ImageFormat(
            CAPTION_SIDES.get(vision.get("timm_model_name"), vision.get("image_size", 224)),
            image.get("mean", CLIP_MEAN),
            image.get("std", CLIP_STD),
            centre=None if image.get("resize_mode") == "squash" else 1.0,
        ),
        tokens=text.get("context_length", 77),
        canonical=text.get("tokenizer_kwargs", {}).get("clean") == "canonicalize",
    )


def pools_first_token(folder: Path) -> bool:
    path = folder / "1_Pooling" / "config.json"
    return path.exists() and bool(read_json(path).get("pooling_mode_cls_token"))
