"""The library's background work. Importing this registers it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from annotations.imports.uploads import on_disk
from factcheck.claims.jobs import handlers, worker
from factcheck.claims.jobs.handlers import Run, TryLater, handler
from factcheck.claims.jobs.predictions import PredictionRunner
from factcheck.claims.models import Evidence, Job, Priority
from factcheck.documents.document import Document, date_or_nothing
from factcheck.documents.feeds import read_feed
from factcheck.documents.files import open_library, read_reviews
from factcheck.files.fetch import FetchError, fetch
from factcheck.files.rows import FileError
from factcheck.files.text import storable
from factcheck.library import entries, links, shelving, sources
from factcheck.library.models import Entry, Source
from verifier.images import ImageError

ATTEMPTS = 3
NEW_ARTICLES_AT_ONCE = 200


@worker.beside_predictions
def index_runner(predictions: PredictionRunner) -> worker.Runner:
    from factcheck.library.runner import IndexRunner

    return IndexRunner(predictions)


@handler("fetch_links")
def fetch_links(run: Run, check_id: int) -> None:
    links.resolve(check_id)


@handler("library_file")
def read_file(run: Run, source_id: int, upload: str) -> None:
    source = Source.objects.get(pk=source_id)
    if not (source.read_at or source.error):
        source.added = source.known = source.bad = 0
        source.problems = []
        with (
            _failures_kept(source),
            on_disk(upload) as path,
            open_library(path, uploaded_as=source.name) as items,
        ):
            shelving.shelve(source, items, run.progress)
    default_storage.delete(upload)


@handler("library_link", first_wait=30)
def read_link(run: Run, source_id: int, url: str, summary: dict[str, Any] | None = None) -> None:
    """For a feed's entry, `summary` is what the feed said. It stands in for a page that cannot be had."""
    source = Source.objects.get(pk=source_id)
    with _failures_kept(source):
        try:
            fetched, documents = links.read_link(url)
        except (FetchError, FileError) as error:
            if summary is None:
                raise
            _retry_if_temporary(run, error)
            published_on = date_or_nothing(summary.pop("published_on"))
            shelving.shelve(source, [Document(link=url, published_on=published_on, **summary)])
            return
        for document in documents:
            document.link = url
        for evidence_id, document in zip(shelving.shelve(source, documents), documents, strict=False):
            links.capture(fetched, document, evidence_id=evidence_id)


@handler("library_feed")
def refresh_feed(run: Run, source_id: int) -> None:
    if not (feed := Source.objects.filter(pk=source_id, job=run.job).first()):
        return
    sources.schedule(feed)  # First, so that nothing in this feed can end the subscription.
    feed.bad, feed.problems = 0, []
    with _failures_kept(feed):
        fetched = fetch(feed.name, limit="document_mb")
        if fetched.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[")):
            shelving.shelve(feed, read_reviews(fetched.body, "The feed"), run.progress)
            return
        articles = read_feed(fetched.body, "The feed", url=fetched.url)
        _fetch_new(feed, [article for article in articles if article.link])
        shelving.shelve(feed, [article for article in articles if not article.link])


@handler("library_image", first_wait=30)
def fetch_image(run: Run, evidence_id: int) -> None:
    if not (evidence := Evidence.objects.filter(pk=evidence_id, image=None).first()):
        return
    try:
        evidence.image = shelving.keep_image(fetch(evidence.image_link, limit="image_mb").body)
    except (FetchError, ImageError) as error:
        _retry_if_temporary(run, error)
        evidence.image_error = str(error)
    with transaction.atomic():
        evidence.save(update_fields=["image", "image_error"])
        for entry in Entry.objects.filter(evidence=evidence):
            entries.queue_if_changed(entry, evidence, Priority.BACKGROUND)


def _retry_if_temporary(run: Run, error: Exception) -> None:
    if isinstance(error, FetchError) and error.temporary and run.job.attempts < ATTEMPTS:
        raise TryLater(str(error)) from error


def _fetch_new(feed: Source, articles: list[Document]) -> None:
    """A feed's summary seldom holds a fact-check's rating, or the sentence that settles a claim."""
    stored = Evidence.objects.filter(
        entry__source__isnull=False, link__in=[a.link for a in articles][:10_000]
    )
    waiting = Job.objects.filter(kind="library_link", due_at__isnull=False).values_list(
        "arguments", flat=True
    )
    known = {*stored.values_list("link", flat=True), *(arguments["url"] for arguments in waiting)}
    new = {article.link: article for article in articles if article.link not in known}
    with transaction.atomic():
        for url, article in list(new.items())[:NEW_ARTICLES_AT_ONCE]:
            summary = {
                name: str(getattr(article, name) or "")
                for name in ("text", "title", "publisher", "published_on")
            }
            handlers.enqueue(
                "library_link", priority=Priority.BACKGROUND, source_id=feed.pk, url=url, summary=summary
            )


@contextmanager
def _failures_kept(source: Source) -> Iterator[None]:
    try:
        yield
    except (FetchError, FileError) as error:
        Source.objects.filter(pk=source.pk).update(error=storable(str(error)))
