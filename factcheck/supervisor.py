"""Worker processes that are restarted if they die, and that end when their parent does."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

GRACE_SECONDS = 3


@contextmanager
def workers(queues: Iterable[str]) -> Iterator[None]:
    stop = threading.Event()
    keepers = [threading.Thread(target=_keep_running, args=(queue, stop), daemon=True) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stop.set()
        for keeper in keepers:
            keeper.join()


def _keep_running(queue: str, stop: threading.Event) -> None:
    # -P keeps a folder named `annotations` or `verifier` in the working directory from shadowing ours.
    command = [sys.executable, "-P", "-m", "factcheck", "worker", "--child", "--queue", queue]
    while not stop.is_set():
        # A session of its own keeps Ctrl-C for the parent. The child ends when this pipe closes.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=sys.stderr, start_new_session=True
        ) as child:
            while child.poll() is None and not stop.wait(0.2):
                pass
            if stop.is_set():
                return _end(child)
        logger.warning("The %s worker ended with status %s. Starting another.", queue, child.returncode)
        stop.wait(1)


def _end(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
