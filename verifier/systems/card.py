"""A system's folder: `system.json`, and a safetensors file of weights for each member of the model."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from verifier.catalog import Checkpoint
from verifier.head import FILE_NAME as HEAD_FILE
from verifier.head import Head
from verifier.labels import CaptionLabel, Label
from verifier.store import digest, model_json
from verifier.systems import NAMES, TWITTER_COMMS, TrainingError
from verifier.systems.backbones import BACKBONES
from verifier.systems.options import Options
from verifier.types import ModelsUnavailable

FILE_NAME = "system.json"
FORMAT = 1
MOST_MEMBERS = 32


def is_system(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def weights_file(number: int) -> str:
    return f"weights-{number}.safetensors"


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """One trained system."""

    system: str
    options: Options
    backbones: dict[str, Checkpoint]
    stand_ins: list[str]  # The backbones that are not the paper's because the hub refused those.
    labels: list[str]  # Those that it saw in training. It gives no other.
    rows: int
    validation: dict[str, float]  # `rows` and `macro_f1`.
    stages: list[dict[str, Any]]
    run: str  # The same for the same rows, options and backbones.
    weights: str  # The SHA-256 of its file.

    @classmethod
    def parse(cls, data: dict[str, Any]) -> "Member":
        backbones = {name: Checkpoint(**checkpoint) for name, checkpoint in data["backbones"].items()}
        parsed: dict[str, Any] = {"options": Options(**data["options"]), "backbones": backbones}
        member = cls(**data | parsed)
        known = (
            member.system in NAMES
            and set(member.stand_ins) <= backbones.keys() <= BACKBONES.keys()
            and all((c.name + (c.revision or "")).isprintable() for c in backbones.values())
            and member.labels
            and set(member.labels) <= set(CaptionLabel if member.judges_captions else Label)
            and all(type(n) is int and 0 <= n < 2**31 for n in (member.rows, member.validation["rows"]))
            and 0 <= member.validation["macro_f1"] <= 1
        )
        if not known:
            raise ValueError(member.system)
        return member

    @property
    def judges_captions(self) -> bool:
        return self.system == TWITTER_COMMS

    @property
    def substitutions(self) -> list[str]:
        """Each backbone that is not the paper's, in words."""
        return [
            f"{checkpoint.name} {'stands in for' if name in self.stand_ins else 'replaces'} {paper}"
            for name, checkpoint in self.backbones.items()
            if checkpoint.name != (paper := BACKBONES[name].paper.name)
        ]


@dataclass(frozen=True, slots=True)
class Card:
    members: list[Member]
    head: Head | None = None  # A model of the desk's own, where that is one of an ensemble.

    @classmethod
    def load(cls, folder: Path) -> "Card":
        with model_json(folder, FILE_NAME) as data:
            if data["format"] != FORMAT or not 1 <= len(data["members"]) <= MOST_MEMBERS:
                raise ValueError(data["format"])
            members = [Member.parse(member) for member in data["members"]]
        card = cls(members, Head.load(folder) if (folder / HEAD_FILE).exists() else None)
        for name in card.files:
            if not (folder / name).is_file():
                raise ModelsUnavailable(f"{folder} is not a whole model: {name} is missing.")
        return card

    def save(self, folder: Path) -> None:
        """Call this last: it is what makes the folder a model."""
        if self.head:
            self.head.save(folder)
        draft = folder / f"{FILE_NAME}.draft"
        members = [asdict(member) for member in self.members]
        draft.write_text(json.dumps({"format": FORMAT, "members": members}, indent=1) + "\n", "utf-8")
        draft.replace(folder / FILE_NAME)

    @property
    def files(self) -> list[str]:
        return [FILE_NAME, *map(weights_file, range(len(self.members))), *[HEAD_FILE] * bool(self.head)]

    @property
    def title(self) -> str:
        return " + ".join([member.system for member in self.members] + ["the desk's model"] * bool(self.head))

    @property
    def version(self) -> str:
        name = "ensemble" if len(self.members) > 1 or self.head else self.members[0].system
        return f"{name}-{digest(self.members, self.head)[:8]}"


def combine(folders: Sequence[Path], output: Path) -> Card:
    """Write an ensemble of the models in `folders`, of which one may be the desk's own kind."""
    cards = [Card.load(folder) if is_system(folder) else Card([], Head.load(folder)) for folder in folders]
    heads = [card.head for card in cards if card.head]
    members = [member for card in cards for member in card.members]
    if len(heads) > 1:
        raise TrainingError("An ensemble can hold only one model that was trained without --system.")
    if not 1 <= len(members) <= MOST_MEMBERS:
        raise TrainingError(f"An ensemble holds between 1 and {MOST_MEMBERS} systems.")
    if output.exists() and any(output.iterdir()):
        raise TrainingError(f"{output} is not empty. Choose a new folder.")
    output.mkdir(parents=True, exist_ok=True)
    sources = [
        f / weights_file(n) for f, card in zip(folders, cards, strict=True) for n in range(len(card.members))
    ]
    for number, source in enumerate(sources):
        shutil.copyfile(source, output / weights_file(number))
    card = Card(members, heads[0] if heads else None)
    card.save(output)
    return card
