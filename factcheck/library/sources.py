"""What editors and admins can do to the library: add files and links, follow feeds, withdraw evidence."""

import secrets
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import Q, QuerySet

from factcheck.accounts.models import Role, User
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Evidence, Priority
from factcheck.config import MB, limits
from factcheck.files.text import storable
from factcheck.library import entries
from factcheck.library.models import Encoded, Entry, Revision, Source

Kind = Source.Kind


def sources_visible_to(user: User) -> QuerySet[Source]:
    user.require(Role.EDITOR, "see the library's sources")
    followed = Q(kind=Kind.FEED, job__isnull=False)
    return Source.objects.filter(followed | ~Q(kind=Kind.FEED)).select_related("job").order_by("-pk")


def listed(user: User) -> tuple[list[Source], list[Source]]:
    """Every feed, and the newest of the rest."""
    known = sources_visible_to(user)
    return list(known.filter(kind=Kind.FEED)), list(known.exclude(kind=Kind.FEED)[:20])


def add(user: User, *, file: File | None = None, url: str = "", feed: str = "") -> Source:
    user.require(Role.EDITOR, "add to the library")
    if sum(map(bool, (file, url, feed))) != 1:
        raise ValidationError("Give one file, one link or one feed.")
    return _add_file(user, file) if file else _add_link(user, url) if url else _subscribe(user, feed)


def _add_file(user: User, file: File) -> Source:
    if refusal := limits().refusal("import_mb", file.size / MB, "This file"):
        raise ValidationError({"file": refusal})
    upload = default_storage.save(f"library/uploads/{secrets.token_hex(16)}", file)
    return _start(user, Kind.FILE, storable(file.name or "upload"), "library_file", upload=upload)


def _add_link(user: User, url: str) -> Source:
    return _start(user, Kind.LINK, _checked(url), "library_link", url=url.strip())


@transaction.atomic
def _subscribe(user: User, url: str) -> Source:
    """Follow a feed, or read one that is already known now."""
    user.require(Role.ADMIN, "subscribe to feeds")
    Revision.take()
    feed, _ = Source.objects.get_or_create(kind=Kind.FEED, name=_checked(url), defaults={"created_by": user})
    feed.read_at, feed.error = None, ""
    feed.save(update_fields=["read_at", "error"])
    schedule(feed, now=True)
    return feed


def unsubscribe(user: User, feed: Source) -> None:
    """What it brought stays in the library."""
    user.require(Role.ADMIN, "unsubscribe from feeds")
    if feed.kind != Kind.FEED:
        raise ValidationError("This source is not a feed.")
    Source.objects.filter(pk=feed.pk).update(job=None)


@transaction.atomic
def schedule(feed: Source, *, now: bool = False) -> None:
    """Any earlier job finds that it is no longer the feed's, and does nothing."""
    wait = 0 if now else 60 * settings.FEED_MINUTES
    feed.job = handlers.enqueue("library_feed", wait=wait, source_id=feed.pk)
    feed.save(update_fields=["job"])


@transaction.atomic
def withdraw(user: User, evidence: Evidence, withdrawn: bool) -> None:
    """Keep evidence out of searches, or let it back in. Checks that use it stay."""
    user.require(Role.EDITOR, "withdraw evidence")
    entry, _ = Entry.objects.update_or_create(evidence=evidence, defaults={"withdrawn": withdrawn})
    entry.matched_by.all().delete()
    if not withdrawn:
        Encoded.objects.filter(entry=entry).delete()
        entries.queue(Entry.objects.filter(pk=entry.pk), entries.SOON)


@transaction.atomic
def _start(user: User, kind: Source.Kind, name: str, job: str, **arguments: Any) -> Source:
    source = Source.objects.create(kind=kind, name=name, created_by=user)
    source.job = handlers.enqueue(job, priority=Priority.BULK, source_id=source.pk, **arguments)
    source.save(update_fields=["job"])
    return source


def _checked(url: str) -> str:
    try:
        URLValidator(["http", "https"])(url := url.strip())
    except ValidationError:
        raise ValidationError({"url": "Give a whole address, starting with https:// or http://."}) from None
    if url != storable(url):
        raise ValidationError({"url": "This address holds characters that no address can."})
    return url
