"""The verifier, with fine-tuned upper layers in its entailment model."""

import shutil
from dataclasses import replace
from pathlib import Path

from verifier.catalog import Job, Settings
from verifier.learning.folder import TUNED_FILE
from verifier.models import Models
from verifier.pipeline import Verifier
from verifier.runtimes import Kind, Network
from verifier.store import checksum, digest, fetch, made_once


class TunedModels(Models):
    def __init__(self, settings: Settings, layers: Path) -> None:
        super().__init__(settings)
        self.layers, self.base = layers, self.checkpoints[Job.TEXT]
        self.checkpoints[Job.TEXT] = replace(
            self.base, revision=f"tuned-{digest(self.base, checksum(layers))}"
        )

    def _open(self, job: Job, kind: Kind) -> tuple[Path, Network]:
        if job is not Job.TEXT:
            return super()._open(job, kind)
        base = fetch(self.base, job.in_words, self.settings.cache, self.progress)
        # It has learnt from users' data, so it stays out of the cache of downloads.
        private = (self.settings.derived or self.layers.parent) / str(self.checkpoints[job].revision)
        folder = made_once(private / "merged", lambda draft: _merge(base, self.layers, draft))
        runtime = Models(replace(self.settings, cache=private)).runtime
        return folder, runtime.load(kind, folder, "the fine-tuned text model", self.progress)


class TunedVerifier(Verifier):
    def __init__(self, folder: Path, settings: Settings) -> None:
        super().__init__(replace(settings, model=folder))
        self.models = TunedModels(self.models.settings, folder / TUNED_FILE)
        self._networks.append(str(self.models.checkpoints[Job.TEXT].revision))


def _merge(base: Path, layers: Path, target: Path) -> None:
    """Only numbers come from the tuned file. The architecture and the tokenizer are the base model's."""
    import numpy as np
    from safetensors.numpy import load_file, save_file

    weights = {
        name: values for file in base.glob("*.safetensors") for name, values in load_file(file).items()
    }
    for name, values in load_file(layers).items():
        if name not in weights or values.shape != weights[name].shape or not np.isfinite(values).all():
            raise ValueError(f"{TUNED_FILE} was not made for it.")
        weights[name] = values.astype(np.float32)
    save_file(weights, target / "model.safetensors", {"format": "pt"})
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(base / name, target / name)
