"""Any open_clip model, as two encoders that share one space."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from verifier.preprocessing import caption_format, read_json
from verifier.systems.examples import Photo, Text
from verifier.systems.features import Encoder, Outputs
from verifier.systems.kit import Kit
from verifier.systems.pictures import BLANK, pixels


class ClipModel(nn.Module):
    def __init__(self, folder: Path) -> None:
        import open_clip

        super().__init__()
        _refuse_code(folder)
        name = f"local-dir:{folder}"
        self.model = open_clip.create_model(name, require_pretrained=True)
        self.tokenise = open_clip.get_tokenizer(name)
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
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "clip")

    def settings(self) -> object:
        return type(self).__name__

    def embed(self, items: Sequence[Any], clip: ClipModel) -> Tensor:
        raise NotImplementedError

    def encode(self, items: Sequence[Any]) -> list[Outputs]:
        return [{"vector": vector} for vector in self.embed(items, self.kit.load("clip", ClipModel))]


class Captions(_Tower):
    sample = Text.of("a")

    def name(self, item: Text) -> str:
        return str(item)

    def embed(self, items: Sequence[Text], clip: ClipModel) -> Tensor:
        return clip.model.encode_text(
            clip.tokenise(list(map(str, items))).to(self.kit.device), normalize=True
        )


class Photos(_Tower):
    sample = BLANK

    def name(self, item: Photo) -> str:
        return item.key

    def embed(self, items: Sequence[Photo], clip: ClipModel) -> Tensor:
        return clip.model.encode_image(pixels(items, clip.format, self.kit), normalize=True)
