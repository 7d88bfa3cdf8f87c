"""Exports that the desk keeps for download. A `user` of None is whoever has the server's command line."""

import hashlib
import shutil
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import Count, QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotations import visibility
from annotations.exports import selection, writing
from annotations.exports.formats import FORMATS
from annotations.exports.options import Options, parse
from annotations.exports.rows import CHUNK
from annotations.models import Export
from factcheck.accounts import audit
from factcheck.accounts.models import Role, User
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Priority, Status
from verifier.types import Progress

DRAFT = ".export-"
UNNAMED_LIFETIME = timedelta(days=1)
# Up to this much takes a few seconds, and is written while the request waits.
AT_ONCE_ROWS, AT_ONCE_IMAGES = 2000, 40


def require_editor(user: User) -> None:
    user.require(Role.EDITOR, "export checks")


def exports(user: User) -> QuerySet[Export]:
    require_editor(user)
    _forget_old()
    return Export.objects.select_related("job", "created_by").order_by("-pk")


def start(user: User, options: Options) -> Export:
    """A small export is ready when this returns. A large one is left to a worker."""
    require_editor(user)
    _forget_old()
    if _is_small(options):
        return make_now(user, options, lambda *_: None)
    with transaction.atomic():
        export = _create(user, options)
        export.job = handlers.enqueue("export", priority=Priority.PERSON, export_id=export.pk)
        export.save(update_fields=["job"])
    return export


def make_now(user: User | None, options: Options, progress: Progress) -> Export:
    export = _create(user, options)
    try:
        build(export, progress)
    except BaseException:
        export.delete()
        raise
    return export


def build(export: Export, progress: Progress) -> None:
    options = parse(export.options)
    ids = writing.selected_ids(options)
    # First, so that erasing a claim while the file is written withdraws it too.
    export.checks.clear()
    for first in range(0, len(ids), CHUNK):
        progress("Listing the checks", first / len(ids))
        export.checks.add(*ids[first : first + CHUNK])
    with TemporaryDirectory(prefix=DRAFT, dir=settings.HOME) as folder:
        path = Path(folder, _filename(export, options))
        written = writing.write(options, ids, path, progress)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            name = default_storage.save(f"exports/{export.pk}-{digest[:12]}/{path.name}", File(file))
        wanted = Export.objects.filter(pk=export.pk, withdrawn="")
        if not wanted.update(file=name, sha256=digest, size=path.stat().st_size, rows=written.rows):
            default_storage.delete(name)
            raise ValidationError("This export was withdrawn while it was written.")
    export.refresh_from_db()


def download(user: User, export_id: int) -> FileResponse:
    export = get_object_or_404(exports(user), pk=export_id)
    if not export.file:
        raise ValidationError(f"{export} cannot be downloaded: its status is {export.status}.")
    if export.checks.filter(selection.PRIVATE).exists():
        raise ValidationError(
            f"{export} holds a claim that has since been marked private. Make a new export."
        )
    visibility.record_export(user, export.checks.all())
    audit.record(
        user, audit.Action.EXPORT, f"Downloaded {export}, as {export.format}, with rows: {export.rows}"
    )
    return FileResponse(default_storage.open(export.file), as_attachment=True, filename=export.filename)


@transaction.atomic
def remove(user: User, export_id: int) -> None:
    """Stop or delete an export. A finished version keeps its name, so that no other can pass for it."""
    export = get_object_or_404(exports(user), pk=export_id)
    if export.job_id:
        handlers.cancel(export.job_id)
    if not (export.name and export.sha256):
        _delete(export)
    elif not export.withdrawn:
        export.withdraw(f"It was withdrawn by {user}.")


def _create(user: User | None, options: Options) -> Export:
    if not selection.selected(options).exists():
        reasons = selection.summary(options)["left_out"]
        raise ValidationError(
            f"There is nothing to export. Left out: {', '.join(reasons)}." if reasons else "No check matches."
        )
    try:
        with transaction.atomic():
            if options.name:
                Export.objects.filter(name=options.name, sha256="", job__status=Status.FAILED).delete()
            return Export.objects.create(
                name=options.name, format=options.format, options=options.chosen(), created_by=user
            )
    except IntegrityError:
        message = (
            f"There is already a version called {options.name}. Versions never change: choose a new name."
        )
        raise ValidationError({"name": message}) from None


def _is_small(options: Options) -> bool:
    checks = selection.selected(options)
    if checks[: AT_ONCE_ROWS + 1].count() > AT_ONCE_ROWS:
        return False
    counts = checks.aggregate(
        a=Count("claim__image", distinct=True), b=Count("evidence__image", distinct=True)
    )
    return not (options.images or options.splits) or sum(counts.values()) <= AT_ONCE_IMAGES


def _filename(export: Export, options: Options) -> str:
    stem = export.name or f"checks-{options.format}-{timezone.localdate(export.created_at)}"
    return stem + (".zip" if options.images else Path(FORMATS[options.format].main_file).suffix)


def _forget_old() -> None:
    expiry = timezone.now() - UNNAMED_LIFETIME
    for export in Export.objects.filter(name="", created_at__lt=expiry):
        _delete(export)
    for draft in settings.HOME.glob(f"{DRAFT}*"):  # Left by a worker that was killed.
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < expiry.timestamp():
                shutil.rmtree(draft)


def _delete(export: Export) -> None:
    name = export.file
    export.delete()
    if name:
        transaction.on_commit(partial(default_storage.delete, name))
