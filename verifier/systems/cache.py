"""Arrays by key, in one SQLite file that several runs may share. It holds users' data."""

import sqlite3
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

FILE_NAME = "features.sqlite3"


class FeatureCache:
    """Without a folder it keeps nothing. Safe to share between threads."""

    def __init__(self, folder: Path | None = None) -> None:
        self._database = None
        self._lock = threading.Lock()
        if folder:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / FILE_NAME).touch(mode=0o600)
            self._database = sqlite3.connect(folder / FILE_NAME, timeout=600, check_same_thread=False)
            self._database.executescript(
                """
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS feature (key TEXT PRIMARY KEY, array BLOB NOT NULL);
                """
            )

    def get(self, keys: Iterable[str]) -> dict[str, np.ndarray]:
        """Those of the keys that are here."""
        if not self._database:
            return {}
        query = "SELECT array FROM feature WHERE key = ?"
        with self._lock:
            return {key: load(blob)[""] for key in keys for (blob,) in self._database.execute(query, [key])}

    def put(self, arrays: Mapping[str, np.ndarray]) -> None:
        if self._database:
            rows = ((key, save({"": np.ascontiguousarray(array)})) for key, array in arrays.items())
            with self._lock, self._database:
                self._database.executemany("INSERT OR IGNORE INTO feature VALUES (?, ?)", rows)

    def get_bytes(self, key: str) -> bytes | None:
        return next((array.tobytes() for array in self.get([key]).values()), None)

    def put_bytes(self, key: str, data: bytes) -> None:
        self.put({key: np.frombuffer(data, np.uint8)})

    def close(self) -> None:
        if self._database:
            self._database.close()
