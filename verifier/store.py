"""Downloaded and converted models in the user's cache. An entry is either whole or absent."""

import hashlib
import io
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from verifier.catalog import Checkpoint
from verifier.types import ModelsUnavailable, Progress

# Weights are read from safetensors only: the other formats are pickles, which can run code.
WANTED = ["*.json", "*.safetensors", "*.txt"]
UNWANTED = ["onnx/*", "openvino/*"]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def fingerprint(folder: Path) -> str:
    """Changes when a file in the folder does, without reading gigabytes to find out."""
    files = sorted(path for path in folder.glob("*") if path.is_file())
    return digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def model_json(folder: Path, name: str) -> Iterator[Any]:
    """The file may be a stranger's. Whatever goes wrong in making sense of it, the model is refused."""
    try:
        yield json.loads((folder / name).read_text("utf-8"))
    except ModelsUnavailable:
        raise
    except Exception as error:
        raise ModelsUnavailable(f"{folder} is not a model: its {name} is missing or damaged.") from error


def made_once(entry: Path, make: Callable[[Path], None]) -> Path:
    """Return the folder `entry`, having `make` fill it first if no process has yet."""
    if not entry.exists():
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{entry}.lock"):
            if not entry.exists():
                _make(entry, make)
    return entry


def _make(entry: Path, make: Callable[[Path], None]) -> None:
    prefix = f"unfinished-{entry.name}-"
    for abandoned in entry.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=entry.parent, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch, "entry")
        draft.mkdir()
        make(draft)
        draft.rename(entry)


def fetch(checkpoint: Checkpoint, title: str, cache: Path, progress: Progress) -> Path:
    """The checkpoint's folder. The network is used only if its files are not all here."""
    if checkpoint.is_folder:
        return Path(checkpoint.name)

    # The hub's cache cannot say offline whether a download finished, so a receipt lists its files.
    def download(draft: Path) -> None:
        folder = _download(checkpoint, title, progress)
        files = [folder, *(path for path in folder.rglob("*") if path.is_file())]
        (draft / "files.txt").write_text("\n".join(map(str, files)), "utf-8")

    def listed() -> list[Path]:
        return list(map(Path, (made_once(receipt, download) / "files.txt").read_text("utf-8").splitlines()))

    receipt = _receipt(checkpoint, cache)
    if not all(path.exists() for path in listed()):
        distrust(checkpoint, cache)
    return listed()[0]


def is_fetched(checkpoint: Checkpoint, cache: Path) -> bool:
    receipt = _receipt(checkpoint, cache) / "files.txt"
    return checkpoint.is_folder or (
        receipt.exists() and all(Path(name).exists() for name in receipt.read_text("utf-8").splitlines())
    )


def distrust(checkpoint: Checkpoint, cache: Path) -> None:
    """Have the next `fetch` ask the hub for any file that is missing."""
    shutil.rmtree(_receipt(checkpoint, cache), ignore_errors=True)


def _receipt(checkpoint: Checkpoint, cache: Path) -> Path:
    return cache / "downloads" / digest(str(checkpoint))


def _download(checkpoint: Checkpoint, title: str, progress: Progress) -> Path:
    from huggingface_hub import snapshot_download

    sentence = f"Downloading {title}"
    progress(sentence, None)
    try:
        folder = snapshot_download(
            checkpoint.name,
            revision=checkpoint.revision,
            allow_patterns=WANTED,
            ignore_patterns=UNWANTED,
            tqdm_class=_reporting_bar(lambda fraction: progress(sentence, fraction)),
        )
    except Exception as error:  # The hub passes on whatever its HTTP client or the disk raises.
        raise ModelsUnavailable(
            f"Could not download {title} ({checkpoint.name}). Check the name, the internet connection "
            f"and the free disk space. The cause was: {first_line(error)}"
        ) from error
    if not any(Path(folder).glob("*.safetensors")):
        raise ModelsUnavailable(
            f"Could not download the weights of {title} ({checkpoint.name}). Check the internet "
            "connection, and that the model is published as safetensors."
        )
    return Path(folder)


def _reporting_bar(report: Callable[[float], None]) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        reported = 0  # tqdm draws a finished bar again later, when the work has moved on.

        def display(self, *args: Any, **kwargs: Any) -> None:
            # Small files come first, and would make the bar jump to the end and back.
            if (
                not self.disable
                and self.unit == "B"
                and (self.total or 0) > 50_000_000
                and self.n != self.reported
            ):
                self.reported = self.n
                report(min(1.0, self.n / self.total))

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            kwargs.pop("name", None)
            super().__init__(*args, **kwargs | {"disable": False, "mininterval": 1, "file": io.StringIO()})

    return Bar


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__
