"""A model's way to another desk: a ZIP of its folder."""

import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import FileResponse

from annotations.exports.selection import PRIVATE
from annotations.training import services, versions
from factcheck.accounts import audit
from factcheck.accounts.models import User
from factcheck.claims import model_store
from factcheck.claims.models import Check, ModelVersion
from factcheck.config import MB, limits
from verifier.learning.folder import FILE_NAMES, MOST_JSON_BYTES, inspect
from verifier.systems.backbones import BACKBONES
from verifier.systems.card import Card
from verifier.types import ModelsUnavailable


def download(user: User, version_id: int) -> FileResponse:
    version = versions.find(user, version_id)
    read = set((version.base or version).tuned_on)
    if read and not read.issubset(Check.objects.exclude(PRIVATE).values_list("pk", flat=True)):
        raise ValidationError(
            f"{version} was fine-tuned on a claim that has since been erased or marked private, "
            "so it stays on this desk. Fine-tune a new one."
        )
    target = tempfile.TemporaryFile(dir=settings.HOME)  # noqa: SIM115 (The response closes it.)
    with zipfile.ZipFile(target, "w") as archive:
        for name, sha256 in version.files.items():
            with (
                default_storage.open(model_store.storage_name(sha256)) as source,
                archive.open(name, "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(source, member)
    target.seek(0)
    audit.record(user, audit.Action.EXPORT, f"Downloaded {versions.name_of(version.pk)} of the model")
    return FileResponse(target, as_attachment=True, filename=f"model-{version.pk}.zip")


def upload(user: User, file: IO[bytes]) -> ModelVersion:
    versions.require_editor(user)
    with versions.scratch() as folder:
        _unpack(file, folder)
        return add_folder(user, folder)


def add_folder(user: User | None, folder: Path) -> ModelVersion:
    """Only the command line may add a system that makes workers load a backbone of its own choosing."""
    try:
        if (card := inspect(folder).card) and user:
            _refuse_strange_backbones(card)
        version = versions.add(folder, ModelVersion(origin=ModelVersion.Origin.UPLOADED, created_by=user))
    except ModelsUnavailable as error:
        raise ValidationError(str(error).replace(str(folder), "This") if user else str(error)) from error
    with transaction.atomic():
        audit.record(user, audit.Action.PROMOTION, f"Added {versions.name_of(version.pk)} from a file")
        services.queue_comparison(version)
    return version


def _refuse_strange_backbones(card: Card) -> None:
    for member in card.members:
        for name, checkpoint in member.backbones.items():
            if checkpoint.name not in (BACKBONES[name].paper.name, BACKBONES[name].stand_in.name):
                raise ValidationError(
                    f"This model would have the workers load {checkpoint.name[:100]}, which is not a known "
                    "backbone. If you trust it, add it on the server with: factcheck add-model FOLDER"
                )


def _unpack(file: IO[bytes], folder: Path) -> None:
    """Only a model's own file names are written, whatever paths the archive holds."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = [each for each in archive.infolist() if FILE_NAMES.fullmatch(_name(each))]
            _check_members(members)
            for member in members:
                with archive.open(member) as source, (folder / _name(member)).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ValidationError(
            "This is not a ZIP file that can be read. Upload a model’s folder, zipped."
        ) from error


def _name(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename.replace("\\", "/")).name


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    if len({_name(member) for member in members}) < len(members):
        raise ValidationError("This ZIP holds more than one model. Upload one at a time.")
    if refusal := limits().refusal("unpacked_mb", sum(each.file_size for each in members) / MB, "The model"):
        raise ValidationError(refusal)
    for member in members:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValidationError("This ZIP uses an unusual compression. Zip the folder with Deflate.")
        if member.filename.endswith(".json") and member.file_size > MOST_JSON_BYTES:
            raise ValidationError(f"Its {_name(member)} is over the limit of {MOST_JSON_BYTES // MB} MB.")
