"""ONNX Runtime with 8-bit layers. Each call runs one item on one thread.

That uses cores better than splitting a call across them, wastes nothing on padding, and makes an
answer independent of what else is being checked.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import onnxruntime

from verifier.runtimes import Inputs, Kind, Network
from verifier.store import digest, fingerprint, made_once
from verifier.types import Progress

# Raise this when a definition or the conversion changes, so that cached networks are made again.
CONVERSION = 1
# A conversion can take 4 GB, so they take turns.
_converting = threading.Lock()


def open_session(path: Path, *, cuda: bool = False) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # Windows has a channel that the environment does not close.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # A plan for each input shape is of no use when lengths vary, and it holds on to memory.
    options.enable_mem_pattern = False
    cuda = cuda and "CUDAExecutionProvider" in onnxruntime.get_available_providers()
    providers = ["CUDAExecutionProvider"] * cuda + ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(path, options, providers=providers)


class CpuRuntime:
    def __init__(self, cache: Path, threads: int) -> None:
        self.cache = cache
        self.threads = threads

    def load(self, kind: Kind, folder: Path, title: str, progress: Progress) -> Network:
        def convert(target: Path) -> None:
            with _converting:
                progress(f"Tuning {title} for this machine", None)
                _run_converter(kind, folder, target)

        entry = self.cache / "networks" / f"{kind}-{digest(CONVERSION, fingerprint(folder))}"
        session = open_session(made_once(entry, convert) / "network.onnx")
        names = [argument.name for argument in session.get_inputs()]

        def network(inputs: Inputs) -> np.ndarray:
            return session.run(None, {name: inputs[name][None] for name in names})[0][0]

        return network


def _run_converter(kind: Kind, folder: Path, target: Path) -> None:
    # -P keeps the working folder, which may hold anybody's files, off the import path.
    command = [sys.executable, "-P", "-m", "verifier.runtimes.convert", kind, str(folder), str(target)]
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "PYTHONPATH": os.pathsep.join(filter(None, paths))}
    done = subprocess.run(
        command, env=environment, input="", capture_output=True, text=True, errors="replace"
    )
    if done.returncode < 0:
        raise RuntimeError("its conversion was stopped, most likely for lack of memory.")
    if done.returncode:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2])
