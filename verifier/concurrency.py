"""Spreads work over threads. The networks release the interpreter's lock, so threads fill the cores."""

import os
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """A thread pool whose tasks may hand it more tasks and wait for them."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._inside = threading.local()
        self._executor = ThreadPoolExecutor(threads, "verifier", self._enter)

    def _enter(self) -> None:
        self._inside.yes = True

    def stream(self, task: Callable[[T], U], items: Iterable[T], ahead: int) -> Iterator[U]:
        """Results in order, with at most `ahead` items in hand. Not for use inside a task."""
        pending: deque[Future[U]] = deque()
        try:
            for item in items:
                pending.append(self._executor.submit(task, item))
                if len(pending) >= ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def together(self, *tasks: Callable[[], Any]) -> list[Any]:
        return self.map(lambda task: task(), tasks)

    def map(self, task: Callable[[T], U], items: Iterable[T]) -> list[U]:
        jobs = [(item, self._executor.submit(task, item)) for item in items]
        inside = getattr(self._inside, "yes", False)
        try:
            # A pool thread that only waited could deadlock the pool, so it takes back what none has begun.
            mine = {n: task(item) for n, (item, future) in enumerate(jobs) if inside and future.cancel()}
            return [mine[n] if n in mine else future.result() for n, (_, future) in enumerate(jobs)]
        finally:
            for _, future in jobs:
                future.cancel()


class Memo(Generic[T]):
    """Keeps the latest answers in memory. Threads that ask for one key at once share one computation."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[threading.Lock, list[T]]] = OrderedDict()

    def known(self, key: Hashable) -> T | None:
        with self._lock:
            return next(iter(self._entries[key][1]), None) if key in self._entries else None

    def only(self, wanted: Callable[[Any], bool]) -> "Memo[T]":
        """A copy with the answers to the wanted keys."""
        copy: Memo[T] = Memo(self._size)
        with self._lock:
            copy._entries.update((key, entry) for key, entry in self._entries.items() if wanted(key))
        return copy

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            lock, answer = self._entries.setdefault(key, (threading.Lock(), []))
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        with lock:
            if not answer:
                answer.append(compute())
            return answer[0]
