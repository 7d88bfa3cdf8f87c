"""The one training loop: seeded, stopped early, and saved after each epoch so that it can resume."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from verifier.store import digest
from verifier.systems import TrainingError
from verifier.systems.examples import Data, Rows, chunks
from verifier.systems.kit import Kit
from verifier.systems.network import Network

State = dict[str, Tensor]


def state_of(module: nn.Module) -> State:
    return {name: value.to("cpu", copy=True).contiguous() for name, value in module.state_dict().items()}


@dataclass(slots=True)
class Standing:
    epoch: int = 0
    best_epoch: int = 0
    best_loss: float = math.inf


class Trainer:
    """`folder` holds the checkpoints of one run. Each call of `fit` is a stage, with a file of its own."""

    def __init__(self, kit: Kit, title: str, folder: Path) -> None:
        self.kit, self.options, self.title, self.folder = kit, kit.options, title, folder
        self.progress = kit.desk.models.progress
        self.stages: list[dict[str, object]] = []

    def batches(self, rows: Rows, doing: str, size: int = 128) -> Iterator[Rows]:
        for number, batch in enumerate(chunks(rows, size)):
            self.progress(f"{self.title}: {doing}", number * size / len(rows))
            yield batch

    def table(self, features: Callable[[Rows], np.ndarray], rows: Rows) -> np.ndarray:
        """The features of all rows in one array, for a learner that cannot stream."""
        return np.concatenate([features(batch) for batch in self.batches(rows, "extracting features")])

    def fit(self, network: Network, data: Data, stage: str = "training") -> None:
        """Leave the network as it was after the epoch with the least validation loss."""
        train, valid = ([row for row in rows if network.target(row)] for rows in (data.train, data.valid))
        if not train:
            return
        for batch in self.batches([*train, *valid], f"extracting features for {stage}"):
            network.inputs(batch)
        self.kit.release()
        standing = _Stage(self, network, replace(data, train=train, valid=valid or train), stage).run()
        self.stages.append({"stage": stage, "rows": len(train), **asdict(standing)})


class _Stage:
    def __init__(self, trainer: Trainer, network: Network, data: Data, name: str) -> None:
        self.trainer, self.network, self.data, self.name = trainer, network, data, name
        self.kit, self.options = trainer.kit, trainer.options
        self.path = trainer.folder / f"{digest(name)}.safetensors"
        self.standing = Standing()
        self.best: State = {}
        pretrained = set(network.pretrained())
        self.optimiser = torch.optim.AdamW(
            [
                {"params": [weight for weight in network.parameters() if weight not in pretrained]},
                {"params": network.pretrained(), "lr": self.options.tuned_rate},
            ],
            self.options.rate,
            fused=True,
        )
        scaled = self.kit.mixed_precision and self.kit.half is torch.float16
        self.scaler = torch.amp.GradScaler(self.kit.device, enabled=scaled)

    def run(self) -> Standing:
        if self.path.exists():
            self._restore()
            self._say(f"resuming {self.name} after epoch {self.standing.epoch}")
        standing = self.standing
        while standing.epoch < min(self.options.epochs, standing.best_epoch + self.options.patience):
            standing.epoch += 1
            self._learn()
            loss = self._validate()
            if loss < standing.best_loss:
                standing.best_epoch, standing.best_loss, self.best = (
                    standing.epoch,
                    loss,
                    state_of(self.network),
                )
            self._save()
            self._say(f"{self.name}, epoch {standing.epoch}: validation loss {loss:.3f}")
        self.network.load_state_dict(self.best)
        return standing

    def _say(self, sentence: str) -> None:
        self.trainer.progress(f"{self.trainer.title}: {sentence}", None)

    def _targets(self, rows: Rows) -> list[int]:
        return [self.network.classes.index(self.network.target(row)) for row in rows]

    def _learn(self) -> None:
        # Seeded by the epoch, so that a resumed run is the same as one that was never stopped.
        torch.manual_seed(int(digest(self.options.seed, self.name, self.standing.epoch), 16))
        rows = [self.data.train[n] for n in torch.randperm(len(self.data.train)).tolist()]
        self.network.train()
        for batch in self.trainer.batches(rows, f"{self.name}, this epoch", self.options.batch):
            inputs, targets = self.network.inputs(batch), torch.tensor(self._targets(batch))
            with self.kit.autocast():
                loss = nn.functional.cross_entropy(self.network(*inputs), targets.to(self.kit.device))
            self.scaler.scale(loss).backward()
            self.scaler.unscale_(self.optimiser)
            nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self.scaler.step(self.optimiser)
            self.scaler.update()
            self.optimiser.zero_grad()

    def _validate(self) -> float:
        rows = self.data.valid
        chances = self.network.predict(rows)[range(len(rows)), self._targets(rows)]
        if not np.isfinite(chances).all():
            raise TrainingError(f"{self.trainer.title} diverged. Lower `rate` or `tuned_rate`.")
        return float(-np.log(chances + 1e-9).mean())

    def _save(self) -> None:
        moments = self.optimiser.state_dict()["state"]
        tensors = {f"best/{name}": value for name, value in self.best.items()}
        tensors |= {f"last/{name}": value for name, value in state_of(self.network).items()}
        tensors |= {f"{n}/{name}": value.cpu() for n, each in moments.items() for name, value in each.items()}
        notes = {
            "standing": json.dumps(asdict(self.standing)),
            "scaler": json.dumps(self.scaler.state_dict()),
        }
        draft = self.path.with_suffix(".draft")
        save_file(tensors, draft, notes)
        draft.replace(self.path)

    def _restore(self) -> None:
        parts: dict[str, State] = {}
        for key, value in load_file(self.path).items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = value
        self.best = parts.pop("best")
        self.network.load_state_dict(parts.pop("last"))
        moments = {int(number): each for number, each in parts.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        with safe_open(self.path, "pt") as file:
            self.standing = Standing(**json.loads(file.metadata()["standing"]))
            self.scaler.load_state_dict(json.loads(file.metadata()["scaler"]))
