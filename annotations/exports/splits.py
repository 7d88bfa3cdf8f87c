"""Each check's dataset split. It is given once, so a test set stays one as the desk grows."""

import os
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction
from django.db.models import Q

from annotations.exports import pictures
from annotations.models import Placement, Split
from factcheck.claims.models import Check
from verifier.types import Progress

CHUNK = 250
_SIDES = ("claim", "evidence")
_GAINED_A_PICTURE = Q(pictures=0) & (
    Q(for_check__claim__image__isnull=False) | Q(for_check__evidence__image__isnull=False)
) | Q(pictures=1, for_check__claim__image__isnull=False, for_check__evidence__image__isnull=False)


def splits_of(check_ids: Iterable[int], progress: Progress = lambda *_: None) -> dict[int, str]:
    """The `Split` of each check, giving one to those that have none. Call it outside a transaction."""
    wanted = set(check_ids)
    splits = dict(Placement.objects.values_list("for_check", "split"))
    grown = set(
        Placement.objects.filter(_GAINED_A_PICTURE).exclude(split=Split.EXCLUDED).values_list("pk", flat=True)
    )
    if new := sorted(wanted - splits.keys() | grown):
        splits = _place(_keys(new, progress), grown)
    return {pk: split for pk, split in splits.items() if pk in wanted}


def _keys(ids: list[int], progress: Progress) -> dict[int, list[str]]:
    from annotations.exports.fingerprints import picture_key, text_key

    def checked_key(sha256: str) -> str:
        with pictures.loss_explained(sha256):
            return picture_key(sha256)

    keys: dict[int, list[str]] = {}
    hashed: dict[str, str] = {}
    columns = [f"{side}__{field}" for field in ("image", "text", "image_link") for side in _SIDES]
    with ThreadPoolExecutor(min(pictures.MAX_THREADS, os.cpu_count() or 1)) as pool:
        for start in range(0, len(ids), CHUNK):
            progress("Finding checks that belong together", start / len(ids))
            checks = Check.objects.filter(pk__in=ids[start : start + CHUNK]).order_by("pk")
            records = list(checks.values_list("pk", *columns, "claim__ocr", "evidence__ocr"))
            unseen = {image for record in records for image in record[1:3] if image} - hashed.keys()
            hashed |= zip(unseen, pool.map(checked_key, unseen), strict=True)
            for pk, *images, claim, evidence, claim_link, evidence_link, claim_ocr, evidence_ocr in records:
                # A screenshot's words are its claim. Beside a text, they may be no more than a watermark.
                texts = (claim or claim_ocr, evidence or evidence_ocr, claim_link, evidence_link)
                keys[pk] = [text_key(text) for text in texts if text] + [hashed[i] for i in images if i]
    return keys


def _place(keys: dict[int, list[str]], grown: Collection[int]) -> dict[int, str]:
    """Grouping a large desk takes seconds, so it holds no lock, and starts again if it was overtaken."""
    from annotations.exports.grouping import Groups

    while True:
        placed = _placed()
        splits = {pk: split for pk, split, _ in placed}
        earlier = {pk: splits[pk] for pk in grown if splits.get(pk) not in (None, Split.EXCLUDED)}
        new = {pk: found or [f"c{pk}"] for pk, found in keys.items() if pk not in splits or pk in earlier}
        groups = Groups((split, old.split()) for _, split, old in placed if split != Split.EXCLUDED)
        given = groups.place(new, earlier)
        with transaction.atomic():
            if connection.vendor == "postgresql":  # SQLite has one writer anyway.
                with connection.cursor() as cursor:
                    cursor.execute(f"LOCK TABLE {Placement._meta.db_table} IN EXCLUSIVE MODE")
            if _placed() == placed:
                return splits | _save(new, given)


def _placed() -> list[tuple[int, str, str]]:
    return list(Placement.objects.order_by("pk").values_list("for_check", "split", "keys"))


def _save(keys: dict[int, list[str]], given: dict[int, str]) -> dict[int, str]:
    from annotations.exports.fingerprints import PICTURE

    alive = set(Check.objects.values_list("pk", flat=True))
    splits = {pk: str(split) for pk, split in given.items() if pk in alive}
    Placement.objects.bulk_create(
        (
            Placement(
                for_check_id=pk,
                split=split,
                keys=" ".join(keys[pk]),
                pictures=sum(key[0] == PICTURE for key in keys[pk]),
            )
            for pk, split in splits.items()
        ),
        batch_size=2000,
        update_conflicts=True,
        update_fields=["split", "keys", "pictures"],
        unique_fields=["for_check"],
    )
    return splits
