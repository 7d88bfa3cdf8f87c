"""A worker's copy of the index, kept in step with the database."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction

from factcheck.claims import image_store
from factcheck.claims.models import Check
from factcheck.library.models import Encoded, Entry, PictureVector, Revision
from verifier.matching.encoding import Encoding, encode, version
from verifier.matching.index import Index
from verifier.picture import Picture

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

LOADED_AT_ONCE = 5_000


class Shelf:
    """The claims, or the evidence. Its keys are entries' ids."""

    def __init__(self, version: str, *, claims: bool) -> None:
        self.index = Index()
        self._rows = Encoded.objects.filter(version=version, entry__claim__isnull=not claims)
        self._revision = 0
        self.entries: dict[int, Entry] = {}  # Those that the latest search looked at.

    def refresh(self) -> None:
        changed = self._rows.filter(revision__gt=self._revision).order_by("revision")
        rows = changed.values_list("entry", "revision", "data").iterator(LOADED_AT_ONCE)
        revision = self._revision
        while chunk := list(islice(rows, LOADED_AT_ONCE)):
            self.index.remove([key for key, _, data in chunk if not data])
            self.index.add([(key, Encoding.from_bytes(bytes(data))) for key, _, data in chunk if data])
            revision = chunk[-1][1]
        self._revision = revision

    def texts(self, keys: Sequence[int]) -> dict[int, str]:
        found = Entry.objects.filter(withdrawn=False).select_related("claim", "evidence")
        self.entries = found.in_bulk(keys)
        self.index.remove([key for key in keys if key not in self.entries])
        return {key: entry.words for key, entry in self.entries.items()}

    def picture(self, key: int) -> Picture | None:
        return picture_of(self.entries[key])


def picture_of(entry: Entry) -> Picture | None:
    sha256 = entry.content.image_id
    return Picture(image_store.original(sha256)) if sha256 else None


def encode_entries(verifier: "Verifier", entries: Sequence[Entry]) -> list[Encoding]:
    models = verifier.models
    images = {entry.content.image_id: entry for entry in entries if entry.content.image_id}
    kept = PictureVector.objects.filter(image__in=list(images), version=version(models))
    vectors = {sha256: np.frombuffer(data, np.float32) for sha256, data in kept.values_list("image", "data")}
    missing = [sha256 for sha256 in images if sha256 not in vectors]
    computed = models.pool.map(
        lambda each: verifier.picture_vector(Picture(image_store.original(each))), missing
    )
    new = dict(zip(missing, computed, strict=True))
    _keep_vectors(verifier, new)
    vectors |= new

    def encoding(entry: Entry) -> Encoding:
        return encode(
            models, entry.words, vectors.get(entry.content.image_id or ""), whole=bool(entry.claim_id)
        )

    return models.pool.map(encoding, entries)


@transaction.atomic
def publish(encodings: dict[Entry, Encoding | None], version: str) -> None:
    """Make these known to every worker. None takes an entry out of their indexes."""
    revision = Revision.take()
    rows = [
        Encoded(
            entry=entry, version=version, revision=revision, data=encoding.to_bytes() if encoding else b""
        )
        for entry, encoding in encodings.items()
    ]
    Encoded.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["entry"], update_fields=["version", "revision", "data"]
    )


def keep_known_vectors(verifier: "Verifier", checks: Sequence[Check]) -> None:
    """Save what these predictions worked out, which the verifier forgets before a long backlog ends."""
    images = {each.image_id for check in checks for each in (check.claim, check.evidence) if each}
    known = {sha256: verifier.known_picture_vector(bytes.fromhex(sha256)) for sha256 in images if sha256}
    _keep_vectors(verifier, {sha256: vector for sha256, vector in known.items() if vector is not None})


def _keep_vectors(verifier: "Verifier", vectors: dict[str, np.ndarray]) -> None:
    rows = [
        PictureVector(image_id=sha256, version=version(verifier.models), data=vector.astype("f").tobytes())
        for sha256, vector in sorted(vectors.items())
    ]
    PictureVector.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["image"], update_fields=["version", "data"]
    )
