"""What the reader yields, whatever the file's format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation
from verifier.types import Case


class FileError(Exception):
    """The file as a whole cannot be read. The message says why, and what to do."""


@dataclass(frozen=True, slots=True)
class ImageFile:
    """An image on disk, in an archive or inside the table, read on demand while the table is open.

    `read` returns its bytes, undecoded, or raises `verifier.images.ImageError`. Within one table,
    the same name is the same image.
    """

    name: str
    size: int
    read: Callable[[], bytes] = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class ImageLink:
    """An image on the web."""

    url: str

    @property
    def name(self) -> str:
        return self.url

    def read(self) -> bytes:
        from factcheck.files.fetch import fetch_image

        return fetch_image(self.url)


RowImage = ImageFile | ImageLink


def link_of(image: RowImage | None) -> str:
    return image.url if isinstance(image, ImageLink) else ""


@dataclass(slots=True, kw_only=True)
class AnyRow:
    line: int  # Where the row starts, from 1.
    unit: str = "line"  # What that counts, such as "row" or "train.csv, line".
    cells: dict[str, Any]  # Every column as it came, by its heading.
    id: str = ""

    @property
    def where(self) -> str:
        return f"{self.unit} {self.line}"

    @property
    def held_out(self) -> bool:
        """Whether a dataset's `split` column keeps it from training."""
        return str(self.cells.get("split")).strip().lower() in ("validation", "test", "excluded")


@dataclass(slots=True, kw_only=True)
class Row(AnyRow):
    """One check, or one piece of evidence. Text is exact, and empty where the file has none."""

    claim: str = ""
    claim_image: RowImage | None = None
    claim_ocr: str | None = None
    evidence: str = ""
    evidence_image: RowImage | None = None
    evidence_ocr: str | None = None
    label: Label | None = None
    text_relation: TextRelation | None = None  # Given alone, or implied by `label`.
    image_relation: ImageRelation | None = None  # Similar or different, where a column says so.
    caption_label: CaptionLabel | None = None
    source_url: str = ""
    tags: tuple[str, ...] = ()
    group: str = ""
    evidence_title: str = ""
    evidence_url: str = ""
    evidence_publisher: str = ""
    evidence_date: date | None = None
    evidence_rating: str = ""
    private: bool = False

    def failed(self, cause: str) -> "BadRow":
        return BadRow(line=self.line, unit=self.unit, cells=self.cells, id=self.id, cause=cause)

    def case(self) -> Case:
        """Read the images, fetching any links. Raises `verifier.images.ImageError`."""
        return Case(
            claim=self.claim,
            claim_image=self.claim_image.read() if self.claim_image else None,
            evidence=self.evidence,
            evidence_image=self.evidence_image.read() if self.evidence_image else None,
            claim_ocr=self.claim_ocr,
            evidence_ocr=self.evidence_ocr,
            claim_image_link=link_of(self.claim_image),
            evidence_image_link=link_of(self.evidence_image),
        )


@dataclass(slots=True, kw_only=True)
class BadRow(AnyRow):
    """A row that cannot be used as it stands. The rows after it are still read."""

    cause: str
