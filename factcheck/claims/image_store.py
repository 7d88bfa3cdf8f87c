"""Originals by content hash, and the metadata-free copies that pages and exports use."""

import hashlib
import io
from typing import Literal

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from factcheck.claims.models import Image
from factcheck.config import MB, limits
from verifier.images import ImageError, is_lossless, load_image, refuse_video

Size = Literal["thumb", "view", "full"]
MAX_SIDE: dict[str, int | None] = {"thumb": 192, "view": 1400, "full": None}
HEAD_BYTES = 8192  # Enough to tell what kind of file it is.


def check_size(head: bytes, size: int) -> None:
    """Refuse a file by its first bytes and its length, before the rest is read."""
    refuse_video(head)
    if refusal := limits().refusal("image_mb", size / MB, "This image"):
        raise ImageError(refusal)


def inspect(data: bytes) -> Image:
    """Return an unsaved row for a usable image, or raise ImageError."""
    check_size(data[:HEAD_BYTES], len(data))
    load_image(data, max_side=MAX_SIDE["thumb"], max_megapixels=limits().image_megapixels)
    return Image(sha256=hashlib.sha256(data).hexdigest(), lossless=is_lossless(data))


def keep(image: Image, data: bytes) -> Image:
    """Store an inspected image. The file goes first, so that no row ever lacks one."""
    keep_file(image, data)
    Image.objects.bulk_create([image], ignore_conflicts=True)
    return image


def keep_file(image: Image, data: bytes) -> None:
    if not default_storage.exists(name := original_name(image.sha256)):
        default_storage.save(name, ContentFile(data))


def original_name(sha256: str) -> str:
    return f"originals/{sha256[:2]}/{sha256}"


def copy_name(image: Image, size: str) -> str:
    return f"{size}/{image.sha256[:2]}/{image.filename}"


def original(sha256: str) -> bytes:
    """The file as it came, metadata and all. It is for the models, and never leaves the desk."""
    with default_storage.open(original_name(sha256)) as file:
        return file.read()


def clean_copy(image: Image, size: Size) -> bytes:
    """The picture upright and without metadata, as `image.filename` says. Made on first use."""
    if default_storage.exists(name := copy_name(image, size)):
        with default_storage.open(name) as file:
            return file.read()
    pixels, target = load_image(original(image.sha256), max_side=MAX_SIDE[size]), io.BytesIO()
    if image.lossless:
        pixels.save(target, "PNG", compress_level=2)
    else:
        pixels.save(target, "JPEG", quality=95 if size == "full" else 85)
    if size != "full":
        default_storage.save(name, ContentFile(target.getvalue()))
    return target.getvalue()
