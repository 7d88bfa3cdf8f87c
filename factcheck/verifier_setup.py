"""The verifier that the environment asks for. Needs no Django. See docs/models.md."""

import re
from dataclasses import replace
from os import environ
from pathlib import Path
from typing import TYPE_CHECKING

from factcheck.config import ConfigError, home, limits, number
from verifier.catalog import DEVICES, PROFILES, Checkpoint, Job, Settings

if TYPE_CHECKING:
    from verifier.pipeline import Verifier


def configured_verifier(profile: str | None = None, model: Path | str | None = None) -> "Verifier":
    """`model` is a folder with a fitted head. `profile` must not contradict the one it was fitted for."""
    from verifier.learning.folder import is_tuned
    from verifier.learning.tuned import TunedVerifier
    from verifier.pipeline import Verifier
    from verifier.systems.answering import SystemVerifier
    from verifier.systems.card import is_system

    settings = configured_settings(profile, model)
    folder = settings.model
    if folder and is_system(folder):
        verifier: Verifier = SystemVerifier(folder, settings)
    else:
        verifier = TunedVerifier(folder, settings) if folder and is_tuned(folder) else Verifier(settings)
    if profile and profile != verifier.models.profile:
        raise ConfigError(f"{model} was fitted for the {verifier.models.profile} profile, not {profile}.")
    return verifier


def configured_settings(profile: str | None = None, model: Path | str | None = None) -> Settings:
    replacements = {job: _text(f"FACTCHECK_{job.upper()}_MODEL") for job in Job}
    settings = Settings(
        profile=_one_of("FACTCHECK_PROFILE", tuple(PROFILES), profile),
        model=Path(model) if model else None,
        replacements={job: Checkpoint.parse(name) for job, name in replacements.items() if name},
        ocr_languages=tuple(re.findall(r"[^\s,+]+", _text("FACTCHECK_OCR_LANGUAGES"))) or None,
        device=_one_of("FACTCHECK_DEVICE", DEVICES),
        threads=int(number("FACTCHECK_THREADS", 0, at_most=1024)) or None,
        max_megapixels=limits().image_megapixels,
        derived=home() / "models",
    )
    cache = _text("FACTCHECK_CACHE")
    return replace(settings, cache=Path(cache).expanduser().absolute()) if cache else settings


def _text(name: str) -> str:
    return environ.get(name, "").strip()


def _one_of(name: str, choices: tuple[str, ...], given: str | None = None) -> str | None:
    value = (given or _text(name)).lower()
    if value and value not in choices:
        raise ConfigError(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value or None
