"""What a model's folder may hold. It may come from a stranger, so `inspect` trusts none of it."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open

from verifier.head import FILE_NAME as HEAD_FILE
from verifier.head import Head
from verifier.store import model_json
from verifier.systems.card import Card, is_system
from verifier.types import ModelsUnavailable

TUNED_FILE = "text.safetensors"  # The entailment model's layers that fine-tuning changed.
SEEN_FILE = "seen.json"  # Short hashes of the claims that it was trained on.
FILE_NAMES = re.compile(r"(head|system|seen)\.json|(text|weights-\d{1,2})\.safetensors", re.ASCII)
MOST_JSON_BYTES = 20_000_000
KEY_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class Contents:
    kind: str  # "head", "tuned" or "system".
    files: list[str]
    profile: str = ""
    card: Card | None = None


def is_tuned(folder: Path) -> bool:
    return (folder / TUNED_FILE).is_file()


def inspect(folder: Path) -> Contents:
    """Raises `ModelsUnavailable` unless the folder holds a whole model. No network is loaded."""
    card = Card.load(folder) if is_system(folder) else None
    head = card.head if card else Head.load(folder)
    files = card.files if card else [HEAD_FILE, *[TUNED_FILE] * is_tuned(folder)]
    files += [SEEN_FILE] * (seen_claims(folder) is not None)
    for name in files:
        if name.endswith(".safetensors"):
            try:
                safe_open(folder / name, "numpy")
            except SafetensorError as error:
                raise ModelsUnavailable(f"{folder} is not a model: its {name} is damaged.") from error
    kind = "system" if card else "tuned" if is_tuned(folder) else "head"
    return Contents(kind, files, head.profile if head else "", card)


def claim_key(claim: str) -> str:
    """The same whatever the letter case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", claim.strip()[:KEY_CHARACTERS]).casefold()
    bare = "".join(letter for letter in folded if unicodedata.category(letter)[0] not in "PZC")
    return hashlib.sha256(bare.encode()).hexdigest()[:10]


def save_seen(folder: Path, claims: Iterable[str]) -> None:
    _save_keys(folder, set(map(claim_key, claims)))


def merge_seen(folders: Iterable[Path], output: Path) -> None:
    """An ensemble can say what it was trained on only if all its members do."""
    each = [seen_claims(folder) for folder in folders]
    if None not in each:
        _save_keys(output, {key for keys in each for key in keys or ()})


def _save_keys(folder: Path, keys: set[str]) -> None:
    (folder / SEEN_FILE).write_text(json.dumps(sorted(keys)) + "\n", "utf-8")


def seen_claims(folder: Path) -> set[str] | None:
    """None if the model does not say what it was trained on."""
    if not (folder / SEEN_FILE).is_file():
        return None
    with model_json(folder, SEEN_FILE) as keys:
        return set(map(str, keys))
