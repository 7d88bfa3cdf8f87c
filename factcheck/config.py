"""Settings from the environment that commands need with or without Django. See docs/settings.md."""

from dataclasses import dataclass, fields
from functools import cache
from os import environ
from pathlib import Path

from platformdirs import user_data_path

MB = 1_000_000
MAX_ID = 2**63 - 1  # The largest that either database holds.


class ConfigError(Exception):
    """A setting has a value that cannot be used."""


def home() -> Path:
    """The data folder."""
    return (
        Path(environ.get("FACTCHECK_HOME") or user_data_path("factcheck-desk", appauthor=False))
        .expanduser()
        .absolute()
    )


def number(name: str, default: float, *, at_most: float = float("inf")) -> float:
    text = environ.get(name, "").strip()
    try:
        value = float(text or default)
    except ValueError:
        raise ConfigError(f"{name} must be a number, not {text!r}.") from None
    if not 0 <= value <= at_most:
        raise ConfigError(f"{name} must be between 0 and {at_most:g}, not {text!r}.")
    return value


@dataclass(frozen=True, slots=True)
class Limits:
    """Each is set by FACTCHECK_MAX_ and its name in capitals."""

    image_mb: float = 30
    image_megapixels: float = 100
    claim_characters: float = 20_000
    evidence_characters: float = 1_000_000
    import_mb: float = 2_000
    import_rows: float = 1_000_000
    unpacked_mb: float = 8_000
    document_mb: float = 200
    fetch_mb: float = 10
    fetch_seconds: float = 20

    @staticmethod
    def setting(name: str) -> str:
        return f"FACTCHECK_MAX_{name.upper()}"

    def refusal(self, name: str, amount: float, what: str) -> str | None:
        """Say that `what` is too large, if `amount` is past the limit called `name`."""
        limit = getattr(self, name)
        if amount <= limit:
            return None
        unit = name.rpartition("_")[2].replace("mb", "MB")
        return f"{what} is over the limit of {limit:,.10g} {unit} ({self.setting(name)})."


@cache
def limits() -> Limits:
    defaults = Limits()
    return Limits(
        **{f.name: number(Limits.setting(f.name), getattr(defaults, f.name)) for f in fields(Limits)}
    )
