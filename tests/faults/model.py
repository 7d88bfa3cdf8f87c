"""A model that only waits, unless a claim tells it to misbehave."""

import ctypes
import hashlib
import os
import signal
import time
from pathlib import Path

from tests.support.checks import FakeVerifier, result
from verifier.catalog import Checkpoint
from verifier.store import fetch


class WaitingVerifier(FakeVerifier):
    batch_size = int(os.environ.get("FAKE_BATCH", 8))

    def prepare(self, progress=None):
        if digest := os.environ.get("FAKE_WEIGHTS_SHA256"):
            cache = Path(os.environ["FACTCHECK_CACHE"])
            folder = fetch(Checkpoint("desk/model"), "the test model", cache, progress)
            if hashlib.sha256((folder / "model.safetensors").read_bytes()).hexdigest() != digest:
                os._exit(9)

    def check(self, cases):
        claims = {case.claim for case in cases}
        if "crash" in claims:
            os.kill(os.getpid(), signal.SIGKILL)
        if "hang" in claims:
            time.sleep(3600)
        if "hang in native code" in claims:
            ctypes.PyDLL(None).sleep(3600)  # Keeps Python's lock.
        time.sleep(float(os.environ.get("FAKE_BATCH_SECONDS", 0.3)))
        return [result(case) for case in cases]
