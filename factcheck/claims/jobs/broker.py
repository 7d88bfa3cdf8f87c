"""Celery's part. A message says only that a queue has work: the database says what."""

import logging
from functools import cache, partial
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from factcheck.claims.models import Queue

if TYPE_CHECKING:
    from celery import Celery

logger = logging.getLogger(__name__)

TASK = "factcheck.work"


def is_shared() -> bool:
    """Whether messages reach other processes."""
    return not settings.BROKER_URL.startswith("memory:")


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("factcheck", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    if not is_shared():
        app.conf.broker_transport_options = {"polling_interval": 0.03}
    return app


def publish(queue: Queue) -> None:
    app = celery_app()
    # An upload must not wait for a broker that is down.
    options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
    with app.connection_for_write(transport_options=options) as connection:
        app.send_task(TASK, queue=queue.value, connection=connection)


def announce(queue: Queue) -> None:
    """Tell workers of new rows once they are committed. If that fails, their next sweep finds them."""
    if is_shared():
        transaction.on_commit(partial(publish_quietly, queue))


def publish_quietly(queue: Queue) -> None:
    try:
        publish(queue)
    except Exception as error:
        logger.warning(
            "The broker cannot be reached (%s). Workers will find the work by themselves.",
            type(error).__name__,
        )
