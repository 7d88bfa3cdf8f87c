"""Erases a claim for good. Its rows go in one transaction, and `wiping` then clears what they leave."""

from collections.abc import Sequence
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotations.imports import services as imports
from annotations.models import Annotation, Export
from factcheck.accounts import audit
from factcheck.accounts.models import Role, User
from factcheck.claims import evidence_store, search
from factcheck.claims.models import Check, Claim, Evidence, Image, Import, Job, Tag
from factcheck.files.rows import FileError
from factcheck.library import entries
from factcheck.library.models import Capture, Revision, Verdict
from factcheck.operations import wiping


def find(user: User, claim_id: int) -> Claim:
    user.require(Role.ADMIN, "erase claims")
    return get_object_or_404(Claim, pk=claim_id)


def copies_of(claim: Claim) -> QuerySet[Claim]:
    """Other claims with the very same text, or the very same image file."""
    same = Q(pk__in=[])
    if claim.text.strip():
        same |= Q(text=claim.text)
    if claim.image_id:
        same |= Q(image=claim.image_id)
    return Claim.objects.filter(same).exclude(pk=claim.pk).order_by("pk")


def erase(user: User, claim_id: int, *, copies: bool = False) -> list[int]:
    """Return the ids of the claims that were erased."""
    claim = find(user, claim_id)
    ids = [claim.pk, *(copies_of(claim).values_list("pk", flat=True) if copies else ())]
    sources = _imports_holding(claim.text, ids)
    with transaction.atomic():
        Revision.take()  # The library's lock comes before any row's.
        claims = list(Claim.objects.select_for_update().filter(pk__in=ids).order_by("-pk"))
        files = _forget_files_of(sources)
        images: set[str | None] = set()
        for each in claims:
            audit.record(user, audit.Action.ERASURE, str(each))
            _delete(each, files, images)
        unused = Image.objects.filter(pk__in=images, claim_set=None, evidence_set=None)
        gone = list(unused.values_list("pk", "lossless"))
        unused.delete()
        wiping.after_commit(files, gone)
    return ids


def _delete(claim: Claim, files: list[str], images: set[str | None]) -> None:
    """Also notes the files that must go, and the images that may."""
    checks = Check.objects.filter(claim=claim)
    used = [evidence for _, evidence in checks.select_for_update().values_list("pk", "evidence")]
    shared = Check.objects.filter(evidence__in=used).exclude(claim=claim).values("evidence")
    # What an editor put in the library stays. What came with the claim often quotes it.
    own = list(Evidence.objects.filter(pk__in=used, entry__source=None).exclude(pk__in=shared))
    files += Capture.objects.filter(Q(claim=claim) | Q(evidence__in=own)).values_list("file", flat=True)
    files += Export.objects.filter(checks__claim=claim).exclude(file="").values_list("file", flat=True)
    images.update(content.image_id for content in (claim, *own))
    tags, verdicts = (list(rows.values_list("pk", flat=True)) for rows in (claim.tags, claim.verdicts))

    search.unindex(checks)
    entries.forget(claim)
    for evidence in own:
        entries.forget(evidence)
    # A verdict passes to the claim's repeats, and must not take the claim's words with it.
    for verdict in Verdict.objects.filter(pk__in=verdicts).exclude(claim=claim):
        Verdict.objects.filter(pk=verdict.pk).update(wording=verdict.claim.text)
    Job.objects.filter(delivery__for_check__claim=claim).delete()
    checks.delete()
    claim.delete()
    evidence_store.delete(Evidence.objects.filter(pk__in=[evidence.pk for evidence in own]))
    Tag.objects.filter(pk__in=tags, claims=None).delete()


def _imports_holding(text: str, claim_ids: Sequence[int]) -> list[Import]:
    """Those that brought the claim, and those whose kept files have its text."""
    brought = {
        *Check.objects.filter(claim__in=claim_ids).values_list("imported_from", flat=True),
        *Annotation.objects.filter(for_check__claim__in=claim_ids).values_list("imported_from", flat=True),
    }
    found = [
        record
        for record in Import.objects.select_related("job")
        if record.pk in brought or (text.strip() and _files_hold(record, text.strip()))
    ]
    if running := next((record for record in found if record.status == Import.State.RUNNING), None):
        raise ValidationError(f"Import {running.pk} holds this claim, and is running. Cancel it, or wait.")
    return found


def _files_hold(record: Import, text: str) -> bool:
    for name, uploaded_as in ((record.upload, record.uploaded_as), (record.bad_rows_file, "bad-rows.csv")):
        kept = Import(upload=name, uploaded_as=uploaded_as)
        with suppress(FileError), imports.opened(kept) as table:
            if any(text in str(cell) for row in table for cell in row.cells.values()):
                return True
    return False


def _forget_files_of(records: Sequence[Import]) -> list[str]:
    cleared = Import.objects.filter(pk__in=[record.pk for record in records])
    cleared.update(upload="", uploaded_as="", bad_rows_file="", problems=[])
    return [name for record in records for name in (record.upload, record.bad_rows_file) if name]
