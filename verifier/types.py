"""What goes into the verifier and what comes out. Importing this loads no model library."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from verifier.labels import ImageRelation, Label, TextRelation

# Takes a sentence such as "Downloading the text model", and the share done if that is known.
Progress = Callable[[str, float | None], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """A claim and the evidence to set it against. Images are the bytes of their files."""

    claim: str = ""
    claim_image: bytes | None = None
    evidence: str = ""
    evidence_image: bytes | None = None
    claim_ocr: str | None = None  # The text in the claim's image, where a person or a file gave it.
    evidence_ocr: str | None = None
    claim_image_link: str = ""  # Where the image came from. Only the `logically` system reads these.
    evidence_image_link: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """A detail that the claim and a passage state differently, each quoted as written."""

    kind: Literal["number", "date", "name"]
    claim: str
    evidence: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """How one passage bears on one part of the claim.

    `passage` is `text[start:end]`, where the text is the evidence or, if `source` says so, what was
    read from its image.
    """

    part: str
    passage: str
    start: int
    end: int
    stance: TextRelation
    source: Literal["evidence", "evidence_ocr"] = "evidence"
    differences: tuple[Difference, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The answer to one case. Without evidence there is no label, confidence or text relation."""

    model_version: str
    label: Label | None = None
    confidence: float | None = None
    unsure: bool = False
    probabilities: dict[Label, float] = field(default_factory=dict)
    text_relation: TextRelation | None = None
    findings: tuple[Finding, ...] = ()  # The deciding one first.
    image_relation: ImageRelation = ImageRelation.NONE
    pictures: Literal["same_photo", "same_scene", "unrelated"] | None = None
    out_of_context: float | None = None  # A probability. None unless the claim has text and an image.
    claim_ocr: str = ""
    evidence_ocr: str = ""
    language: str = ""  # ISO 639-1 code of the claim's language, where it can be told.
    notes: tuple[str, ...] = ()  # Sentences for the reader, such as what to install to read a script.
    features: dict[str, float] = field(default_factory=dict)  # All that the head reads.
    feature_version: str = ""  # Features mean the same only where this is the same.
    other_parts: tuple[dict[str, float], ...] = ()  # The text features of the parts that did not decide.
    rivalled: bool = False  # Whether a second passage was read for some part.


@dataclass(frozen=True, slots=True)
class Failure:
    """A case that can never be answered as it stands, with the reason in plain words."""

    reason: str


class ModelsUnavailable(Exception):
    """A model could not be downloaded or loaded. The message says which, and what to do."""
