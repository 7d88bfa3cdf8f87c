"""What a recipe is built from: its options, its backbones, the feature cache and the device."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

import torch

from verifier.catalog import Checkpoint
from verifier.pipeline import Verifier
from verifier.store import fetch, fingerprint, first_line
from verifier.systems.cache import FeatureCache
from verifier.systems.options import Options
from verifier.types import ModelsUnavailable

T = TypeVar("T")


class Kit:
    """`desk` lends its settings, its progress and its OCR. None of its other models is loaded."""

    def __init__(
        self, options: Options, backbones: Mapping[str, Checkpoint], cache: FeatureCache, desk: Verifier
    ) -> None:
        self.options, self.backbones, self.cache, self.desk = options, backbones, cache, desk
        self.device = "cuda" if desk.models.cuda else "cpu"
        self.mixed_precision = desk.models.cuda
        self._loaded: dict[Hashable, Any] = {}
        torch.set_num_threads(desk.models.cores)

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device, self.half, enabled=self.mixed_precision)

    @property
    def half(self) -> torch.dtype:
        old_card = self.device == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.float16 if old_card else torch.bfloat16

    def identity(self, backbone: str) -> str:
        """Changes whenever the backbone's features would."""
        checkpoint = self.backbones[backbone]
        files = fingerprint(Path(checkpoint.name)) if checkpoint.is_folder else ""
        return f"{checkpoint} {files} {self.mixed_precision}"

    def load(self, backbone: str, loader: Callable[..., T], *arguments: Hashable) -> T:
        """What `loader` makes of the backbone's folder, kept until `release`."""
        checkpoint, models = self.backbones[backbone], self.desk.models
        key, title = (checkpoint, loader, arguments), f"the {backbone} backbone"
        if key not in self._loaded:
            folder = fetch(checkpoint, title, models.settings.cache, models.progress)
            try:
                # Loading draws random numbers, and a seeded run must not depend on what was cached.
                with torch.random.fork_rng(devices=[]):
                    loaded = loader(folder, *arguments)
            except Exception as error:  # Three libraries are at work here, each with its own errors.
                raise ModelsUnavailable(
                    f"Could not load {title} ({checkpoint.name}): {first_line(error)}"
                ) from error
            if isinstance(loaded, torch.nn.Module):
                loaded.eval().requires_grad_(False).to(self.device)
            self._loaded[key] = loaded
        return self._loaded[key]

    def release(self) -> None:
        """Free the backbones, once their features are in the cache."""
        self._loaded.clear()
