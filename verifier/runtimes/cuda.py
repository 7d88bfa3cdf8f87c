"""Torch in half precision. Many threads prepare items, and one gathers what is waiting into batches."""

import queue
import threading
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import torch

from verifier.runtimes import Inputs, Kind, Network
from verifier.runtimes.definitions import define
from verifier.types import Progress

LARGEST_BATCH = 64
# A batch is split where padding would stretch its shortest item by more than this.
LONGEST_STRETCH = 2

Request = tuple[Inputs, Future[np.ndarray]]


class CudaRuntime:
    threads = 2 * LARGEST_BATCH  # One batch is decoded and tokenised while another runs.

    def load(self, kind: Kind, folder: Path, title: str, progress: Progress) -> Network:
        return Batcher(define(kind, folder).module, "cuda", torch.float16)


class Batcher:
    def __init__(self, module: torch.nn.Module, device: str, dtype: torch.dtype) -> None:
        self.module = module.to(device=device, dtype=dtype)
        self.device = device
        self.dtype = dtype
        self.size = LARGEST_BATCH
        self._waiting: queue.SimpleQueue[Request] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="verifier-batches", daemon=True).start()

    def __call__(self, inputs: Inputs) -> np.ndarray:
        answer: Future[np.ndarray] = Future()
        self._waiting.put((inputs, answer))
        return answer.result()

    def _serve(self) -> None:
        while True:
            requests = [self._waiting.get()]
            requests += [self._waiting.get() for _ in range(self._waiting.qsize())]
            requests.sort(key=_length)
            while requests:
                longest = _length(requests[0]) * LONGEST_STRETCH
                batch = [request for request in requests[: self.size] if _length(request) <= longest]
                del requests[: len(batch)]
                self._answer(batch)

    def _answer(self, batch: list[Request]) -> None:
        try:
            outputs = self._forward([inputs for inputs, _ in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
                return
            if isinstance(error, torch.OutOfMemoryError):
                self.size = min(self.size, len(batch) // 2)
        else:
            for (_, answer), output in zip(batch, outputs, strict=True):
                answer.set_result(output)
            return
        # Out here the error has let go of the failed batch's tensors. Halving also isolates a bad item.
        torch.cuda.empty_cache()
        self._answer(batch[: len(batch) // 2])
        self._answer(batch[len(batch) // 2 :])

    def _forward(self, items: list[Inputs]) -> np.ndarray:
        tensors = {name: self._stack([item[name] for item in items]) for name in items[0]}
        with torch.inference_mode():
            outputs = self.module(**tensors).float().cpu().numpy()
        if self.dtype != torch.float32 and not np.isfinite(outputs).all():
            # Some checkpoints overflow in half precision.
            self.dtype = torch.float32
            self.module.float()
            return self._forward(items)
        return outputs

    def _stack(self, arrays: list[np.ndarray]) -> torch.Tensor:
        # Padding with zeros extends the attention mask with zeros too, which hides the padding.
        stacked = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(a) for a in arrays], batch_first=True)
        return stacked.to(self.device, self.dtype if stacked.is_floating_point() else None)


def _length(request: Request) -> int:
    return len(next(iter(request[0].values())))
