"""The layers that the recipes fuse features with."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from verifier.systems.features import Tokens

DROPOUT = 0.1


def dense(*widths: int) -> nn.Sequential:
    """Dense layers with ReLU between them, and nothing after the last."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [nn.Linear(before, after), nn.ReLU(), nn.Dropout(DROPOUT)]
    return nn.Sequential(*layers[:-2])


def cosine(first: Tensor, second: Tensor) -> Tensor:
    """A column, which is 0 where either side is missing."""
    return nn.functional.cosine_similarity(first, second)[:, None]


class Joined(nn.Module):
    """Frozen vectors side by side, each feature scaled by its mean and spread so far in training.

    Backbones differ a hundredfold in scale, and the loudest would drown the rest.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.count = nn.Buffer(torch.zeros(()))
        self.moments = nn.Buffer(torch.zeros(2, width))

    def forward(self, *vectors: Tensor) -> Tensor:
        joined = torch.cat(vectors, 1).float()
        if self.training:
            seen = joined.detach()
            self.count += len(seen)
            self.moments += (
                torch.stack([seen.sum(0), seen.square().sum(0)]) - len(seen) * self.moments
            ) / self.count
        mean = self.moments[0].clone()
        variances = (self.moments[1] - mean.square()).clamp(min=0).split([v.shape[1] for v in vectors])
        # The floor keeps a feature that has hardly varied from blowing up when it does.
        return (joined - mean) / torch.cat([v + v.mean() / 10 + 1e-8 for v in variances]).sqrt()


class Convolution(nn.Module):
    """A 1-D convolution along tokens or patches, then each filter's strongest response."""

    def __init__(self, width: int, filters: int) -> None:
        super().__init__()
        self.convolve = nn.Conv1d(width, filters, 3, padding=1)

    def forward(self, tokens: Tokens) -> Tensor:
        values = nn.functional.layer_norm(tokens.values, tokens.values.shape[-1:]) * tokens.mask[..., None]
        return (self.convolve(values.transpose(1, 2)).relu() * tokens.mask[:, None]).amax(2)


class CoAttention(nn.Module):
    """Each of two sequences attends to the other, through one set of weights."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, 4, DROPOUT, batch_first=True)
        self.feed_forward = dense(width, 2 * width, width)
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, first: Tokens, second: Tokens) -> tuple[Tokens, Tokens]:
        return self._attend(first, second), self._attend(second, first)

    def _attend(self, query: Tokens, other: Tokens) -> Tokens:
        heard, _ = self.attention(query.values, other.values, other.values, ~other.mask, need_weights=False)
        values = self.norms[0](query.values + self.dropout(heard))
        return Tokens(self.norms[1](values + self.dropout(self.feed_forward(values))), query.mask)
