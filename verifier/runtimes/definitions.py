"""Each network as a torch module that turns a batch of inputs into one vector per item."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from verifier.preprocessing import caption_format, picture_format, pools_first_token
from verifier.runtimes import Kind

LOADING: dict[str, Any] = {
    "dtype": torch.float32,
    "use_safetensors": True,
    "local_files_only": True,
    "trust_remote_code": False,
}


class Entailment(nn.Module):
    def __init__(self, folder: Path) -> None:
        from transformers import AutoModelForSequenceClassification

        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(folder, **LOADING)

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, attention_mask: Tensor) -> Tensor:
        segmented = getattr(self.model.config, "type_vocab_size", 0) > 1
        segments = {"token_type_ids": token_type_ids} if segmented else {}
        return self.model(input_ids=input_ids, attention_mask=attention_mask, **segments).logits


class Sentence(nn.Module):
    def __init__(self, folder: Path) -> None:
        from transformers import AutoModel

        super().__init__()
        self.model = AutoModel.from_pretrained(folder, **LOADING)
        self.first_token = pools_first_token(folder)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        tokens = self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        if self.first_token:
            return tokens[:, 0]
        mask = attention_mask[..., None].to(tokens.dtype)
        return (tokens * mask).sum(1) / mask.sum(1)


class Picture(nn.Module):
    def __init__(self, folder: Path) -> None:
        from transformers import AutoModel

        super().__init__()
        self.model = AutoModel.from_pretrained(folder, **LOADING)

    def forward(self, pixels: Tensor) -> Tensor:
        output = self.model(pixel_values=pixels)
        # A classifier's checkpoint has no weights for the pooling layer, which would then be random.
        return (
            output.last_hidden_state[:, 0]
            if output.last_hidden_state.ndim == 3
            else output.pooler_output.flatten(1)
        )


class CaptionImage(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tower = load_open_clip(folder).visual

    def forward(self, pixels: Tensor) -> Tensor:
        return self.tower(pixels)


class CaptionText(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = load_open_clip(folder)
        del self.model.visual

    def forward(self, tokens: Tensor) -> Tensor:
        return self.model.encode_text(tokens)


def load_open_clip(folder: Path) -> Any:
    """Both towers, taking pictures of the size that `caption_format` gives."""
    import open_clip

    if not any(folder.glob("*.safetensors")):
        raise FileNotFoundError(f"{folder} holds no safetensors file.")
    model = open_clip.create_model(f"local-dir:{folder}", require_pretrained=True)
    size = (caption_format(folder).image.side,) * 2
    if hasattr(model.visual, "trunk") and tuple(model.visual.image_size) != size:
        model.visual.trunk.set_input_size(img_size=size)
    return model


@dataclass(frozen=True, slots=True)
class Definition:
    module: nn.Module
    example: dict[str, Tensor]  # A batch of one, in the order of the module's arguments.
    any_length: bool = False


def define(kind: Kind, folder: Path) -> Definition:
    ids = torch.arange(5, 29)[None]
    mask = torch.ones_like(ids)
    match kind:
        case "entailment":
            example = {"input_ids": ids, "token_type_ids": mask * 0, "attention_mask": mask}
            return Definition(Entailment(folder).eval(), example, any_length=True)
        case "sentence":
            example = {"input_ids": ids, "attention_mask": mask}
            return Definition(Sentence(folder).eval(), example, any_length=True)
        case "picture":
            return Definition(Picture(folder).eval(), _pixels(picture_format(folder).side))
        case "caption_image":
            return Definition(CaptionImage(folder).eval(), _pixels(caption_format(folder).image.side))
        case "caption_text":
            tokens = torch.ones(1, caption_format(folder).tokens, dtype=torch.long)
            return Definition(CaptionText(folder).eval(), {"tokens": tokens})


def _pixels(side: int) -> dict[str, Tensor]:
    return {"pixels": torch.zeros(1, 3, side, side)}
