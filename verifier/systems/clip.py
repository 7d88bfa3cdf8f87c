"""Any open_clip model, as two encoders that share one space."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from verifier.catalog import Job
from verifier.pipeline import FEATURES
from verifier.preprocessing import caption_format, read_json
from verifier.runtimes.definitions import load_open_clip
from verifier.systems.examples import Photo, Text
from verifier.systems.features import Encoder, Outputs
from verifier.systems.kit import Kit
from verifier.systems.pictures import BLANK, pixels
from verifier.text import clean


class ClipModel(nn.Module):
    def __init__(self, folder: Path) -> None:
        import open_clip

        super().__init__()
        _refuse_code(folder)
        self.model = load_open_clip(folder)
        self.tokenise = open_clip.get_tokenizer(f"local-dir:{folder}")
        self.format = caption_format(folder).image

    def unlock(self, layers: int) -> list[nn.Parameter]:
        """Let each tower's top layers learn, counting its projection as one."""
        self.model.requires_grad_(True)
        self.model.lock_image_tower(unlocked_groups=layers)
        self.model.lock_text_tower(unlocked_layers=layers)
        return [w for name, w in self.model.named_parameters() if w.requires_grad and "logit_" not in name]


def _refuse_code(folder: Path) -> None:
    """Through open_clip, `transformers` would offer to run a checkpoint's code."""
    from transformers import AutoConfig

    # open_clip looks for this file first, and without it would settle for a pickle.
    if not (folder / "open_clip_model.safetensors").is_file():
        raise FileNotFoundError("it has no open_clip_model.safetensors.")
    for path in folder.glob("*config.json"):
        if any(word in str(read_json(path)) for word in ("auto_map", "trust_remote_code")):
            raise ValueError("it brings code of its own, and that is never run.")
    if tower := read_json(folder / "open_clip_config.json")["model_cfg"]["text_cfg"].get("hf_model_name"):
        AutoConfig.from_pretrained(tower, trust_remote_code=False)


class _Tower(Encoder[Any]):
    """Where the backbone is the desk's own caption model, that runs it: faster, and loaded only once."""

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "clip")
        self.models = kit.desk.models
        self.shared = kit.backbones["clip"] == self.models.checkpoints[Job.CAPTION]

    def settings(self) -> object:
        return type(self).__name__, self.shared and FEATURES

    @abstractmethod
    def embed(self, items: Sequence[Any], clip: ClipModel) -> Tensor: ...

    @abstractmethod
    def embed_at_desk(self, item: Any) -> np.ndarray: ...

    def encode(self, items: Sequence[Any]) -> list[Outputs]:
        if self.shared:
            return [{"vector": torch.tensor(v)} for v in self.models.pool.map(self.embed_at_desk, items)]
        return [{"vector": vector} for vector in self.embed(items, self.kit.load("clip", ClipModel))]


class Captions(_Tower):
    sample = Text.of("a")

    def name(self, item: Text) -> str:
        return clean(str(item))

    def embed(self, items: Sequence[Text], clip: ClipModel) -> Tensor:
        tokens = clip.tokenise(list(map(self.name, items)))
        return clip.model.encode_text(tokens.to(self.kit.device), normalize=True)

    def embed_at_desk(self, item: Text) -> np.ndarray:
        return self.models.caption_text()(self.name(item))


class Photos(_Tower):
    sample = BLANK

    def name(self, item: Photo) -> str:
        return item.key

    def embed(self, items: Sequence[Photo], clip: ClipModel) -> Tensor:
        return clip.model.encode_image(pixels(items, clip.format, self.kit), normalize=True)

    def embed_at_desk(self, item: Photo) -> np.ndarray:
        return self.models.caption_image()(item.image())
