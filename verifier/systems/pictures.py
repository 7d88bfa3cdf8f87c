"""Picture backbones, from `timm` or `transformers`, and the words in pictures."""

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn

from verifier.picture import Picture
from verifier.preprocessing import ImageFormat, picture_format, read_json
from verifier.runtimes.definitions import LOADING
from verifier.store import digest
from verifier.systems.examples import Photo, Rows
from verifier.systems.features import REVISION, Encoder, Outputs, Tokens
from verifier.systems.kit import Kit
from verifier.systems.texts import NO_CODE


@cache
def _blank() -> bytes:
    Image.new("RGB", (64, 64)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


BLANK = Photo("blank", _blank)


def pixels(photos: Sequence[Photo], image_format: ImageFormat, kit: Kit) -> Tensor:
    arrays = kit.desk.models.pool.map(lambda photo: image_format.pixels(photo.image()), photos)
    return torch.from_numpy(np.stack(arrays)).to(kit.device)


def _patches(features: Tensor) -> Tensor:
    return features.flatten(2).transpose(1, 2) if features.ndim == 4 else features


class TimmModel(nn.Module):
    def __init__(self, folder: Path, side: int) -> None:
        from timm.models import model_entrypoint

        super().__init__()
        config = read_json(folder / "config.json")
        # Left to load the folder itself, timm would also accept a pickle.
        arguments = config.get("model_args", {}) | {"pretrained": False, "num_classes": config["num_classes"]}
        self.model = model_entrypoint(config["architecture"])(**arguments)
        self.model.load_state_dict(load_file(folder / "model.safetensors"))
        usual = config["pretrained_cfg"]
        self.format = ImageFormat(
            side or usual["input_size"][-1], usual["mean"], usual["std"], usual["crop_pct"]
        )
        if side and hasattr(self.model, "set_input_size"):
            self.model.set_input_size(img_size=(side, side))

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        features = self.model.forward_features(batch)
        return self.model.forward_head(features, pre_logits=True), _patches(features)


class TransformersModel(nn.Module):
    def __init__(self, folder: Path, side: int) -> None:
        from transformers import AutoModel, logging

        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.model = AutoModel.from_pretrained(folder, **LOADING | NO_CODE)
        usual = picture_format(folder)
        self.format = replace(usual, side=side or usual.side)
        resized = side and self.model.config.model_type in ("vit", "deit")
        self.arguments = {"interpolate_pos_encoding": True} if resized else {}

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        features = self.model(pixel_values=batch, **self.arguments).last_hidden_state
        return features.mean((2, 3)) if features.ndim == 4 else features[:, 0], _patches(features)


def _picture_model(folder: Path, side: int) -> TimmModel | TransformersModel:
    return (TimmModel if "architecture" in read_json(folder / "config.json") else TransformersModel)(
        folder, side
    )


class Pictures(Encoder[Photo]):
    """A picture's vector is what the backbone's own classifier would read."""

    sample = BLANK

    def settings(self) -> object:
        return "pictures", self.kit.options.image_side

    def name(self, item: Photo) -> str:
        return item.key

    def encode(self, items: Sequence[Photo]) -> list[Outputs]:
        model = self.kit.load(self.backbone, _picture_model, self.kit.options.image_side)
        batch = pixels(items, model.format, self.kit).contiguous(memory_format=torch.channels_last)
        return [
            {"vector": vector, "sequence": patches} for vector, patches in zip(*model(batch), strict=True)
        ]

    def both(self, rows: Rows) -> tuple[Tensor, Tensor]:
        return self.vectors([r.claim_image for r in rows]), self.vectors([r.evidence_image for r in rows])

    def both_sequences(self, rows: Rows) -> tuple[Tokens, Tokens]:
        return self.sequences([r.claim_image for r in rows]), self.sequences([r.evidence_image for r in rows])


def words_in(photos: Sequence[Photo | None], kit: Kit) -> list[str]:
    """The OCR text that came with each picture, or else what the desk reads in it."""
    view = digest(REVISION, "ocr", kit.desk.models.settings.ocr_languages)

    def read(photo: Photo | None) -> str:
        if not photo or photo.ocr is not None or not kit.options.ocr:
            return (photo and photo.ocr) or ""
        text = kit.cache.get_bytes(view + photo.key)
        if text is None:
            text = kit.desk.read(Picture(photo.read())).text.encode()
            kit.cache.put_bytes(view + photo.key, text)
        return text.decode()

    return kit.desk.models.pool.map(read, photos)
