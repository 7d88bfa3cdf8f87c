"""What people can do with imports, from the page, the API or the command line."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotations.imports.run import run_import
from annotations.imports.uploads import on_disk
from factcheck.accounts.models import Role, User
from factcheck.claims import image_links
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Import
from factcheck.claims.services import act
from factcheck.files.rows import FileError
from factcheck.files.table import Table, check_upload_size, open_table
from factcheck.files.text import storable

State = Import.State
UPLOAD_KEPT_SECONDS = 7 * 24 * 3600


def require_importer(user: User) -> None:
    user.require(Role.EDITOR, "import files")


def imports_visible_to(user: User) -> QuerySet[Import]:
    require_importer(user)
    return Import.objects.select_related("created_by", "job").order_by("-pk")


def find(user: User, import_id: int) -> Import:
    return get_object_or_404(imports_visible_to(user), pk=import_id)


def link_counts(record: Import) -> dict[str, int]:
    """How many of its checks wait for a linked image, and how many have a dead link."""
    kinds = {"waiting": image_links.pending(), "dead": image_links.DEAD}
    return {name: record.checks.filter(image_links.having(kind)).count() for name, kind in kinds.items()}


def refetch(user: User, record: Import) -> int:
    return act(user, record.checks.filter(image_links.having(image_links.DEAD)), "refetch")


def import_now(table: Table, *, private: bool, licence: str, progress: Callable[[int, int], None]) -> Import:
    """Import in this process, and return when the rows are in."""
    record = Import.objects.create(
        name=table.name[:255], format=table.format, state=State.RUNNING, private=private, licence=licence
    )
    try:
        run_import(record, table, progress)
    except BaseException as error:
        fail(record, str(error) if isinstance(error, FileError) else "")
        raise
    return record


def receive(user: User, file: File, **fields: object) -> Import:
    """Keep an uploaded file for preview, or raise ValidationError if it cannot be read at all."""
    require_importer(user)
    record = Import(
        created_by=user, state=State.DRAFT, uploaded_as=storable(file.name or "upload")[-255:], **fields
    )
    try:
        with refusals("file"):
            check_upload_size(file.size)
            record.upload = default_storage.save(f"imports/uploads/{secrets.token_hex(16)}", file)
            with opened(record) as table:
                record.name, record.format = table.name, table.format
        with transaction.atomic():
            record.save()
            handlers.enqueue("expire_upload", wait=UPLOAD_KEPT_SECONDS, import_id=record.pk)
    except Exception:
        if record.upload:
            default_storage.delete(record.upload)
        raise
    return record


def start(user: User, record: Import, mapping: Mapping[str, str] | None = None) -> None:
    """Queue an uploaded file, or carry on with one that was cancelled or stopped."""
    require_importer(user)
    if record.status in (State.RUNNING, State.DONE):
        return
    if mapping is not None:
        record.mapping = dict(mapping)
    with refusals("mapping"), opened(record) as table:
        table.check_mapping()
    with transaction.atomic():
        job = handlers.enqueue("import", import_id=record.pk)
        unchanged = Import.objects.filter(pk=record.pk, state=record.state, job=record.job_id)
        if not unchanged.update(state=State.RUNNING, job=job, mapping=record.mapping, error=""):
            transaction.set_rollback(True)  # A second click.
    record.refresh_from_db()


def describe(user: User, record: Import, **terms: object) -> None:
    """Set `private` or `licence`, which datasets read when they are made."""
    user.require(Role.EDITOR, "change an import")
    Import.objects.filter(pk=record.pk).update(**terms)
    record.refresh_from_db()


def cancel(user: User, record: Import) -> None:
    """Stop after the batch in hand. The rows that are in stay in."""
    user.require(Role.EDITOR, "cancel an import")
    with transaction.atomic():
        if (
            Import.objects.filter(pk=record.pk, state=State.RUNNING).update(state=State.CANCELLED)
            and record.job_id
        ):
            handlers.cancel(record.job_id)
    record.refresh_from_db()


def discard(user: User, record: Import) -> None:
    """Forget an import that put nothing on the desk."""
    user.require(Role.EDITOR, "discard an import")
    with transaction.atomic():
        record = Import.objects.select_for_update().get(pk=record.pk)
        if record.status == State.RUNNING or record.checks.exists() or record.annotations.exists():
            raise ValidationError(
                "This import is running or has added to the desk. Archive its checks instead."
            )
        record.delete()
    for name in filter(None, (record.upload, record.bad_rows_file)):
        default_storage.delete(name)


def fail(record: Import, reason: str) -> None:
    running = Import.objects.filter(pk=record.pk, state=State.RUNNING, job=record.job_id)
    running.update(state=State.FAILED, error=storable(reason))


def forget_upload(record: Import) -> None:
    """The file holds more than the desk keeps, such as who sent each message of a chat."""
    if record.upload:
        default_storage.delete(record.upload)
    Import.objects.filter(pk=record.pk).update(upload="", uploaded_as="")


@contextmanager
def opened(record: Import, mapping: Mapping[str, str] | None = None) -> Iterator[Table]:
    """The uploaded file, with the record's mapping unless another is given."""
    if not record.upload or not default_storage.exists(record.upload):
        raise FileError(
            "The file is no longer kept. Send it again: rows that are in already are passed over."
        )
    mapping = record.mapping if mapping is None else mapping
    with (
        on_disk(record.upload) as path,
        open_table(path, mapping=mapping, uploaded_as=record.uploaded_as) as table,
    ):
        yield table


@contextmanager
def refusals(field: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise ValidationError({field: ValidationError(storable(str(error)))}) from error
