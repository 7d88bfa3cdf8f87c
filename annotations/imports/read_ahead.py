from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")


class ReadAhead(Generic[Item]):
    """An iterator whose next item can be begun early, in a thread, while its user waits for the disk.

    Reading ahead all the time would be slower: each database call would queue for the interpreter.
    """

    def __init__(self, items: Iterator[Item]) -> None:
        self._items = items
        self._thread = ThreadPoolExecutor(1)
        self._next: Future[Item] | None = None

    def begin(self) -> None:
        self._next = self._next or self._thread.submit(next, self._items)

    def __next__(self) -> Item:
        begun, self._next = self._next, None
        return begun.result() if begun else next(self._items)

    def __iter__(self) -> Self:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
