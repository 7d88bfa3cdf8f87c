"""Where to look next: what a photo's file says of itself, and searches outside the desk."""

import io
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from PIL import Image
from PIL.ExifTags import IFD, Base

from factcheck.claims import image_store
from factcheck.claims.models import Claim
from factcheck.files.text import storable
from verifier.images import FORMATS
from verifier.text import clean

WORD_SEARCHES = {
    "Google": "https://www.google.com/search?q={}",
    "DuckDuckGo": "https://duckduckgo.com/?q={}",
    "Google Fact Check Explorer": "https://toolbox.google.com/factcheck/explorer/search/{}",
}
# These cannot reach a private desk's pictures, so the person hands them the file.
PICTURE_SEARCHES = {
    "Google Images": "https://images.google.com/",
    "TinEye": "https://tineye.com/",
    "Bing Visual Search": "https://www.bing.com/visualsearch",
}


@dataclass(frozen=True, slots=True)
class Shot:
    taken_at: datetime | None = None  # By the camera's clock, in no known time zone.
    camera: str = ""


def outside_searches(claim: Claim) -> dict[str, dict[str, str]]:
    words = quote(" ".join(clean(claim.text or claim.ocr).split()[:30])[:300], safe="")
    return {
        "words": {name: url.format(words) for name, url in WORD_SEARCHES.items() if words},
        "picture": PICTURE_SEARCHES if claim.image_id else {},
    }


def shot_of(claim: Claim) -> Shot:
    """Never the place, which could be the sender's home."""
    if not claim.image_id:
        return Shot()
    try:
        # The base class's method, since the PNG one decodes the whole picture first.
        tags = Image.Image.getexif(
            Image.open(io.BytesIO(image_store.original(claim.image_id)), formats=FORMATS)
        )
        written = tags.get_ifd(IFD.Exif).get(Base.DateTimeOriginal)
    except (OSError, ValueError, SyntaxError, TypeError, KeyError):
        return Shot()
    make, model = (storable(str(tags.get(tag, ""))).strip()[:80] for tag in (Base.Make, Base.Model))
    camera = model if model.casefold().startswith(make.casefold().partition(" ")[0]) else f"{make} {model}"
    with suppress(ValueError):
        return Shot(datetime.strptime(str(written)[:19], "%Y:%m:%d %H:%M:%S"), camera.strip())
    return Shot(None, camera.strip())
