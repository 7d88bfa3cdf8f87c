"""How a network runs. Each is defined once, in `definitions`, and every runtime starts from that."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from verifier.types import Progress

Kind = Literal["entailment", "sentence", "picture", "caption_image", "caption_text"]
Inputs = dict[str, np.ndarray]
# One item in and one vector out, with no batch axis. Any number of threads may call it at once.
Network = Callable[[Inputs], np.ndarray]


class Runtime(Protocol):
    threads: int  # How many callers it takes to keep the hardware busy.

    def load(self, kind: Kind, folder: Path, title: str, progress: Progress) -> Network: ...


def cuda_is_available() -> bool:
    # Looking for the driver first spares a machine without one the seconds that importing torch takes.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
