"""What can be set for a training run. A model keeps its options, and predicts by them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from verifier.systems import TrainingError

FUSIONS = ("anchored", "product", "joined")
ALL_LAYERS = 99


def _between(default: Any, least: float, most: float) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    seed: int = _between(0, 0, 2**31 - 1)
    epochs: int = _between(30, 1, 10_000)
    patience: int = _between(4, 1, 10_000)
    batch: int = _between(32, 1, 4096)
    rate: float = _between(3e-4, 0, 1)
    validation: float = _between(0.15, 0.01, 0.5)
    tokens: int = _between(512, 16, 4096)
    image_side: int = _between(0, 0, 1024)  # 0 is each backbone's own.
    ocr: bool = True
    tuned_layers: int = _between(0, 0, ALL_LAYERS)
    tuned_rate: float = _between(2e-5, 0, 1)
    width: int = _between(512, 8, 2048)
    members: int = _between(4, 1, 4)
    confident: float = _between(0.9, 0, 1)
    fusion: str = "anchored"
    hard_share: float = _between(0.75, 0, 1)
    cross_topic: float = _between(0.05, 0, 1)

    def __post_init__(self) -> None:
        for option in fields(self):
            value, kind = getattr(self, option.name), type(option.default)
            if not (type(value) is kind or (kind is float and type(value) is int)):
                raise TrainingError(f"{option.name} must be {_IN_WORDS[kind]}, not {value!r}.")
            least, most = option.metadata.get("range", (None, None))
            if least is not None and not least <= value <= most:
                raise TrainingError(f"{option.name} must be between {least} and {most}, not {value}.")
        if self.fusion not in FUSIONS:
            raise TrainingError(f"fusion must be {' or '.join(FUSIONS)}, not {self.fusion!r}.")
        if self.width % 8:
            raise TrainingError(f"width must be a multiple of 8, not {self.width}.")
        if 0 < self.image_side < 32:
            raise TrainingError("image_side must be 32 or more, or 0 for each backbone's own.")


_IN_WORDS: dict[Any, str] = {int: "a whole number", float: "a number", bool: "true or false", str: "a word"}


def parse_options(texts: Mapping[str, str]) -> dict[str, Any]:
    """Options as typed on a command line, checked and given their types."""
    kinds: dict[str, Any] = {option.name: type(option.default) for option in fields(Options)}
    values: dict[str, Any] = {}
    for typed, text in texts.items():
        name = typed.replace("-", "_")
        if name not in kinds:
            raise TrainingError(f"There is no option called {typed}. The options are {', '.join(kinds)}.")
        try:
            kind = kinds[name]
            values[name] = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            values[name] = text
    Options(**values)
    return values
