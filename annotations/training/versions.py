"""Adds and removes model versions. A `user` of None is whoever has the server's command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotations.models import TrainingPolicy
from factcheck.accounts.models import Role, User
from factcheck.claims import model_store
from factcheck.claims.models import ModelVersion
from verifier.learning.folder import inspect

AUTOMATIC_KEPT = 10


def require_editor(user: User) -> None:
    user.require(Role.EDITOR, "manage models")


def name_of(version_id: int | None) -> str:
    return f"version {version_id}" if version_id else "the shipped model"


def listed(user: User) -> QuerySet[ModelVersion]:
    require_editor(user)
    return ModelVersion.objects.select_related("created_by").defer("answers", "tuned_on").order_by("-pk")


def find(user: User, version_id: int) -> ModelVersion:
    return get_object_or_404(listed(user), pk=version_id)


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix=".model-", dir=settings.HOME) as folder:
        yield Path(folder)


def add(folder: Path, draft: ModelVersion) -> ModelVersion:
    """Keep the folder's model, or return the version that has the same files. Raises `ModelsUnavailable`."""
    contents = inspect(folder)
    draft.kind, draft.profile = contents.kind, contents.profile
    draft.files = model_store.keep(folder, contents.files)
    draft.size = sum((folder / name).stat().st_size for name in contents.files)
    if base := draft.base:
        draft.kind, draft.files, draft.size = base.kind, base.files | draft.files, base.size
    if card := contents.card:
        substitutions = [line for member in card.members for line in member.substitutions]
        draft.options = {"system": card.title, "backbones": "; ".join(substitutions) or "the paper’s"}
        rows = max(member.rows for member in card.members)
        draft.labels = int(rows) if 0 <= rows < 2**31 else None
    if same := next(
        (pk for pk, files in ModelVersion.objects.values_list("pk", "files") if files == draft.files), None
    ):
        return ModelVersion.objects.get(pk=same)
    draft.save()
    return draft


@transaction.atomic
def remove(user: User, version_id: int) -> None:
    TrainingPolicy.locked()
    version = find(user, version_id)
    if version.promotions.exists():
        raise ValidationError(f"{version} has answered on this desk, so it stays on record.")
    _delete(version)


@transaction.atomic
def forget_old_candidates() -> None:
    TrainingPolicy.locked()
    unused = ModelVersion.objects.filter(origin=ModelVersion.Origin.AUTOMATIC, promotions=None)
    for version in unused.order_by("-pk")[AUTOMATIC_KEPT:]:
        _delete(version)


def _delete(version: ModelVersion) -> None:
    version.delete()
    transaction.on_commit(partial(model_store.discard, version.files))
