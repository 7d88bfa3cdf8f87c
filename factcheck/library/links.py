"""A link pasted as the post or as the evidence. Its check waits until the page has been fetched.

Every command imports this module as it starts, so what fetching needs is imported where it is used.
"""

import re
import secrets
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from factcheck.claims import evidence_store, search
from factcheck.claims.jobs import broker, handlers, leases
from factcheck.claims.models import Check, Claim, Evidence, Image, Priority, Queue, Status
from factcheck.config import limits
from factcheck.library.models import Capture

if TYPE_CHECKING:
    from factcheck.documents.document import Document
    from factcheck.files.fetch import Fetched

LINK = re.compile(r"\s*(https?://\S{1,2000})\s*", re.IGNORECASE)
MAY_BE_LINKS = Q(prediction=None) & (Q(claim__text__contains="://") | Q(evidence__text__contains="://"))


def link_in(content: Claim | Evidence | None) -> str:
    """The address, if that is all the text there is."""
    match = LINK.fullmatch(content.text) if content else None
    return match[1] if match else ""


def fetch_first(checks: Iterable[Check]) -> None:
    for check in checks:
        if link_in(check.claim) or link_in(check.evidence):
            Check.objects.filter(pk=check.pk).update(due_at=None)
            handlers.enqueue("fetch_links", priority=Priority.PERSON, check_id=check.pk)


def read_link(url: str) -> tuple["Fetched", list["Document"]]:
    """Raises FetchError or FileError."""
    from factcheck.documents.pages import read_fetched
    from factcheck.files.fetch import fetch
    from factcheck.files.rows import FileError

    documents = read_fetched(fetched := fetch(url))
    if refusal := next(filter(None, (document.refusal for document in documents)), None):
        raise FileError(refusal)
    return fetched, documents


def capture(fetched: "Fetched", document: "Document", **owner: Any) -> None:
    import filetype

    suffix = filetype.guess_extension(fetched.body) or ("html" if "html" in fetched.content_type else "txt")
    name = default_storage.save(f"captures/{secrets.token_hex(16)}.{suffix}", ContentFile(fetched.body))
    Capture.objects.create(url=document.link, file=name, published_on=document.published_on, **owner)


def resolve(check_id: int) -> None:
    """Replace the check's links with what they lead to. If that fails, so does the check, with the reason."""
    from factcheck.files.fetch import FetchError
    from factcheck.files.rows import FileError

    if not (check := Check.objects.select_related("claim", "evidence").filter(pk=check_id).first()):
        return
    outcome = {"status": Status.FAILED, "due_at": None, "error": "The link's page could not be read."}
    try:
        if url := link_in(check.claim):
            _fill_claim(check, url)
        if url := link_in(check.evidence):
            _fill_evidence(check, url)
        outcome = leases.afresh(Priority.PERSON)
    except (FetchError, FileError) as error:
        outcome["error"] = f"Nothing could be taken from {url} . {error}"
    finally:
        Check.objects.filter(pk=check_id).update(**outcome)
        broker.announce(Queue.MODELS)


def _fill_claim(check: Check, url: str) -> None:
    fetched, (document, *_) = read_link(url)
    claim = check.claim
    claim.image = claim.image or _lead_image(document, needed=not document.text)
    headline = "" if document.title in document.text else document.title
    claim.text = f"{headline}\n{document.text}".strip()[: int(limits().claim_characters)]
    claim.link = claim.link or url
    with transaction.atomic(), search.reindexing(claim.checks.all()):
        claim.save(update_fields=["text", "image", "link"])
        Check.objects.filter(pk=check.pk, review_state="open").update(awaits_review=check.is_reviewable)
        capture(fetched, document, claim=claim)


def _fill_evidence(check: Check, url: str) -> None:
    from factcheck.library.shelving import evidence_of
    from verifier.text import terms

    fetched, documents = read_link(url)
    wanted = terms(check.claim.text)
    document = max(documents, key=lambda each: len(wanted & terms(each.text)))
    pasted = check.evidence
    assert pasted
    draft = evidence_of(document, pasted.image or _lead_image(document, needed=not document.text))
    draft.image_link = ""
    with transaction.atomic():
        evidence = evidence_store.keep(draft)
        checks = Check.objects.filter(pk=check.pk)
        with search.reindexing(checks):
            checks.update(evidence=evidence)
        capture(fetched, document, evidence=evidence)
        evidence_store.delete(Evidence.objects.filter(pk=pasted.pk, checks=None, entry=None))


def _lead_image(document: "Document", *, needed: bool) -> Image | None:
    """A page is still worth having without its picture."""
    from factcheck.files.rows import FileError
    from factcheck.library.shelving import keep_image
    from verifier.images import ImageError

    try:
        return keep_image(document.image.read()) if document.image else None
    except ImageError as error:
        if needed:
            raise FileError(str(error)) from error
        return None
