"""Trained models' files, kept in the storage under their hashes so that every worker can fetch them."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from factcheck.claims.models import ModelVersion, Promotion
from verifier.store import checksum, digest, made_once
from verifier.types import ModelsUnavailable

if TYPE_CHECKING:
    from verifier.pipeline import Verifier


def standing_promotions() -> QuerySet[Promotion]:
    return Promotion.objects.filter(rolled_back_at=None).order_by("-pk")


def active_id() -> int | None:
    """None stands for the shipped model, here and wherever a version is optional."""
    return standing_promotions().values_list("version", flat=True).first()


def active() -> ModelVersion | None:
    return ModelVersion.objects.filter(pk=pk).first() if (pk := active_id()) else None


def storage_name(sha256: str) -> str:
    return f"models/{sha256}"


def keep(folder: Path, names: Iterable[str]) -> dict[str, str]:
    files = {name: checksum(folder / name) for name in names}
    for name, sha256 in files.items():
        with (folder / name).open("rb") as file:
            default_storage.save(storage_name(sha256), File(file))
    return files


def discard(files: dict[str, str]) -> None:
    """Delete those of a deleted version's files that no other version shares."""
    used = {
        sha256 for kept in ModelVersion.objects.values_list("files", flat=True) for sha256 in kept.values()
    }
    for sha256 in set(files.values()) - used:
        default_storage.delete(storage_name(sha256))
    shutil.rmtree(_copy_of(files), ignore_errors=True)


def folder_of(version: ModelVersion) -> Path:
    """This machine's copy."""

    def fetch(draft: Path) -> None:
        for name, sha256 in version.files.items():
            if not default_storage.exists(storage_name(sha256)):
                raise ModelsUnavailable(f"{version} cannot be loaded: the storage has lost its {name}.")
            with default_storage.open(storage_name(sha256)) as source, (draft / name).open("wb") as target:
                shutil.copyfileobj(source, target)
            if checksum(draft / name) != sha256:
                raise ModelsUnavailable(f"{version} cannot be loaded: its {name} is damaged in the storage.")

    return made_once(_copy_of(version.files), fetch)


def verifier_of(version: ModelVersion | None, profile: str | None = None) -> "Verifier":
    """`profile` is for the shipped model. No network is loaded yet."""
    from factcheck.verifier_setup import configured_verifier

    return configured_verifier(model=folder_of(version)) if version else configured_verifier(profile)


def _copy_of(files: dict[str, str]) -> Path:
    return settings.HOME / "models" / digest(sorted(files.items()))
