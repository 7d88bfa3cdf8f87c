"""Spares known architectures work whose result is never read. The outputs stay the same."""

from types import MethodType
from typing import Any

import torch
from torch import Tensor, nn


def take_shortcuts(module: nn.Module) -> None:
    """Change `module` in place. Afterwards it takes only batches of one."""
    for part in module.modules():
        match type(part).__name__:
            case "DebertaV2ForSequenceClassification":
                _keep_one_token(part.deberta.encoder.layer[-1].attention.output, slice(0, 1))
            case "Dinov2Model":
                _keep_one_token(part.encoder.layer[-1].norm2, slice(0, 1))
            case "TextTransformer" if part.pool_type == "last":
                _keep_one_token(part.transformer.resblocks[-1].ln_2, slice(-1, None))
            case "DisentangledSelfAttention" if _is_deberta_v3(part):
                part.disentangled_attention_bias = MethodType(_position_scores, part)


def _keep_one_token(layer: nn.Module, token: slice) -> None:
    """After the last attention, only the token that gets pooled matters."""
    layer.register_forward_pre_hook(lambda _, inputs: tuple(values[:, token] for values in inputs))


def _is_deberta_v3(attention: Any) -> bool:
    return getattr(attention, "share_att_key", False) and set(attention.pos_att_type) == {"c2p", "p2c"}


def _position_scores(
    self: Any, queries: Tensor, keys: Tensor, distances: Tensor, embeddings: Tensor, scale_factor: int
) -> Tensor:
    """The stock method scores all 512 distances between tokens. This scores those that occur."""
    span, heads = self.pos_ebd_size, self.num_attention_heads
    distances = distances.reshape(distances.shape[-2:])
    ahead, behind = ((span + sign * distances).clamp(0, 2 * span - 1) for sign in (1, -1))
    first, last = ahead.min(), ahead.max()

    def scores(tokens: Tensor, projection: nn.Module, index: Tensor) -> Tensor:
        table = projection(embeddings[: 2 * span]).reshape(2 * span, heads, -1).permute(1, 2, 0)
        table = table / (self.attention_head_size * scale_factor) ** 0.5
        return torch.gather(tokens @ table[:, :, first : last + 1], -1, (index - first).expand(heads, -1, -1))

    return scores(queries, self.key_proj, ahead) + scores(keys, self.query_proj, behind).transpose(-1, -2)
