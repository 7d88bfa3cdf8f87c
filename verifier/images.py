"""The one image loader: any supported file in, upright RGB pixels with no metadata out."""

import io
import warnings
from contextlib import suppress

import filetype
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

register_heif_opener()
# Pillow's own guard warns from 89 megapixels. Ours is `max_megapixels`, checked before decoding.
Image.MAX_IMAGE_PIXELS = None
warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")  # Damaged EXIF is common and harmless.

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF", "AVIF", "TIFF", "BMP")
FORMAT_NAMES = "JPEG, PNG, WebP, GIF, HEIC, AVIF, TIFF or BMP"
SUFFIXES = frozenset(suffix for suffix, name in Image.registered_extensions().items() if name in FORMATS)


class ImageError(ValueError):
    """The file is not a usable image. The message says what to do instead."""


def load_image(
    data: bytes, *, max_side: int | None = None, max_megapixels: float | None = None
) -> Image.Image:
    """Decode the first frame, shrunk to fit `max_side` if given. Transparent areas become white."""
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        megapixels = image.width * image.height / 1e6
        if max_megapixels is not None and megapixels > max_megapixels:
            raise ImageError(
                f"This image has {megapixels:,.0f} megapixels, and the limit is {max_megapixels:g} "
                "(FACTCHECK_MAX_IMAGE_MEGAPIXELS). Send a smaller copy."
            )
        if max_side:
            image.draft(None, _fit(image.size, max_side))
        ImageOps.exif_transpose(image, in_place=True)
        return _to_rgb(image, max_side)
    except ImageError:
        raise
    except UnidentifiedImageError:
        refuse_video(data)
        raise ImageError(f"This file could not be read as an image. Send a {FORMAT_NAMES} file.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise ImageError(
            "This image is damaged or incomplete. Save it again, or take a screenshot."
        ) from error


def _fit(size: tuple[int, int], max_side: int) -> tuple[int, int]:
    scale = min(1.0, max_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _to_rgb(image: Image.Image, max_side: int | None) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Converting 16-bit grey straight to 8 bits would clip nearly all of it to white.
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        pixels = image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(pixels, mask=pixels)
    elif image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    if max_side and max(image.size) > max_side:
        image = image.resize(_fit(image.size, max_side), Image.Resampling.BICUBIC, reducing_gap=2)
    image = (_to_srgb(image, profile) if profile else image).convert("RGB")
    image.info = {}
    return image


def _to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    # A profile that is damaged, or meant for another colour space, leaves the colours as stored.
    with suppress(ImageCms.PyCMSError, OSError):
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        if "sRGB" not in (source.profile.profile_description or ""):
            return (
                ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB")
                or image
            )
    return image


def refuse_video(head: bytes) -> None:
    # Phones use many brands of the MP4 container, which HEIC and AVIF share.
    still = filetype.is_image(head) or head[8:11] in (b"hei", b"hev", b"mif", b"msf", b"avi")
    if not still and (filetype.is_video(head) or head[4:8] == b"ftyp"):
        raise ImageError(
            "This is a video, and the desk checks still images. Take a screenshot of the moment that matters."
        )


def is_lossless(head: bytes) -> bool:
    return filetype.guess_extension(head) in ("png", "apng", "gif", "bmp", "tif")
