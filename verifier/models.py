"""The loaded models of one profile. Each is downloaded, converted and loaded when first asked for."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from verifier.catalog import PROFILES, Job, Settings
from verifier.concurrency import Memo, Pool, usable_cores
from verifier.encoders import CaptionEncoder, EntailmentModel, ImageEncoder, SentenceEncoder
from verifier.preprocessing import caption_format, picture_format
from verifier.runtimes import Kind, Network, Runtime, cuda_is_available
from verifier.signals.line_reader import LineReader
from verifier.signals.ocr import TextReader
from verifier.store import distrust, fetch, first_line
from verifier.types import ModelsUnavailable, Progress

T = TypeVar("T")


def silent(sentence: str, fraction: float | None) -> None:
    """Progress that nobody is watching."""


class Models:
    """Safe to share between threads. Every method may raise `ModelsUnavailable`, and may be retried."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.cuda = settings.device == "cuda" if settings.device else cuda_is_available()
        self.profile = settings.profile or ("accurate" if self.cuda else "standard")
        self.checkpoints = PROFILES[self.profile] | settings.replacements
        self.cores = settings.threads or usable_cores()
        self.progress: Progress = silent
        self._loaded: Memo[Any] = Memo(100)

    @cached_property
    def runtime(self) -> Runtime:
        if self.cuda:
            if not cuda_is_available():
                raise ModelsUnavailable("FACTCHECK_DEVICE is cuda, but torch finds no CUDA device.")
            from verifier.runtimes.cuda import CudaRuntime

            return CudaRuntime()
        from verifier.runtimes.cpu import CpuRuntime

        return CpuRuntime(self.settings.cache, self.cores)

    @cached_property
    def pool(self) -> Pool:
        """Enough threads to keep the hardware busy: `pool.map(models.sentence(), texts)`."""
        return Pool(self.runtime.threads)

    def adopt(self, other: "Models") -> None:
        """Share the threads of another set on this machine, and those of its networks that are the same."""
        self.runtime, self.pool = other.runtime, other.pool
        self._loaded = other._loaded.only(lambda key: key == "ocr" or key[0] in self.checkpoints.values())

    def entailment(self, *, multilingual: bool = False) -> EntailmentModel:
        return self._load(Job.MULTILINGUAL_TEXT if multilingual else Job.TEXT, "entailment", EntailmentModel)

    def sentence(self, *, multilingual: bool = False) -> SentenceEncoder:
        job = Job.MULTILINGUAL_SENTENCE if multilingual else Job.SENTENCE
        return self._load(job, "sentence", SentenceEncoder)

    def picture(self) -> ImageEncoder:
        return self._load(Job.PICTURE, "picture", lambda f, net: ImageEncoder(picture_format(f), net))

    def caption_image(self) -> ImageEncoder:
        return self._load(
            Job.CAPTION, "caption_image", lambda f, net: ImageEncoder(caption_format(f).image, net)
        )

    def caption_text(self) -> CaptionEncoder:
        return self._load(Job.CAPTION, "caption_text", CaptionEncoder)

    def text_reader(self) -> TextReader:
        def load() -> TextReader:
            try:
                lines = LineReader(self.cores, cuda=self.cuda)
            except Exception as error:
                raise ModelsUnavailable(f"Could not load RapidOCR's models: {first_line(error)}") from error
            return TextReader(lines, self.pool, self.settings.ocr_languages)

        return self._loaded.get("ocr", load)

    def _load(self, job: Job, kind: Kind, wrap: Callable[[Path, Network], T]) -> T:
        def load() -> T:
            checkpoint = self.checkpoints[job]
            try:
                return wrap(*self._open(job, kind))
            except ModelsUnavailable:
                raise
            except Exception as error:  # Four libraries are at work here, each with its own errors.
                distrust(checkpoint, self.settings.cache)
                raise ModelsUnavailable(
                    f"Could not load {job.in_words} ({checkpoint.name}): {first_line(error)}"
                ) from error

        return self._loaded.get((self.checkpoints[job], job, kind), load)

    def _open(self, job: Job, kind: Kind) -> tuple[Path, Network]:
        folder = fetch(self.checkpoints[job], job.in_words, self.settings.cache, self.progress)
        return folder, self.runtime.load(kind, folder, job.in_words, self.progress)
