"""Which checkpoints do which job, and the settings that change that."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from platformdirs import user_cache_path


class Job(StrEnum):
    TEXT = "text"
    MULTILINGUAL_TEXT = "multilingual_text"
    SENTENCE = "sentence"
    MULTILINGUAL_SENTENCE = "multilingual_sentence"
    PICTURE = "picture"
    CAPTION = "caption"

    @property
    def in_words(self) -> str:
        return f"the {self.replace('_', ' ')} model"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A name on the Hugging Face hub, or the path of a folder."""

    name: str
    revision: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Checkpoint":
        """Read a folder's path, `owner/name` or `owner/name@revision`."""
        folder = Path(text).expanduser()
        if folder.is_dir():
            return cls(str(folder.resolve()))
        name, _, revision = text.partition("@")
        return cls(name, revision or None)

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name


STANDARD = {
    Job.TEXT: Checkpoint(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
    ),
    Job.MULTILINGUAL_TEXT: Checkpoint(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    ),
    Job.SENTENCE: Checkpoint(
        "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    ),
    Job.MULTILINGUAL_SENTENCE: Checkpoint(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    Job.PICTURE: Checkpoint("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"),
    Job.CAPTION: Checkpoint("timm/ViT-B-16-SigLIP2", "eee10eff6dd8cabae2d7f379d4e8cfcd352030aa"),
}
ACCURATE = STANDARD | {
    Job.TEXT: Checkpoint(
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    ),
}
PROFILES = {"standard": STANDARD, "accurate": ACCURATE}
DEVICES = ("cpu", "cuda")


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """What is left as None is chosen to suit the machine."""

    profile: str | None = None
    model: Path | None = None  # A folder with a fitted head, to use instead of the shipped one.
    replacements: dict[Job, Checkpoint] = field(default_factory=dict)
    ocr_languages: tuple[str, ...] | None = None  # Tesseract's codes. None means all that are installed.
    device: str | None = None
    threads: int | None = None
    max_megapixels: float | None = None
    derived: Path | None = None  # For networks tuned on users' data. None means beside the tuned weights.
    cache: Path = field(default_factory=lambda: user_cache_path("factcheck-desk", appauthor=False))
