"""One image file, decoded at most once however many signals look at it."""

import hashlib

from PIL import Image

from verifier.concurrency import Memo
from verifier.images import ImageError, load_image

# Enough to read the small print in a long screenshot.
LONGEST_SIDE = 2560


class Picture:
    def __init__(self, data: bytes, max_megapixels: float | None = None, *, name: str = "Image") -> None:
        self.key = hashlib.sha256(data).digest()
        self._data = data
        self._name = name
        self._max_megapixels = max_megapixels
        self._decoded: Memo[Image.Image] = Memo(1)

    @property
    def image(self) -> Image.Image:
        """Raises `ImageError`."""
        return self._decoded.get(None, self._decode)

    def _decode(self) -> Image.Image:
        try:
            return load_image(self._data, max_side=LONGEST_SIDE, max_megapixels=self._max_megapixels)
        except ImageError as error:
            raise ImageError(f"{self._name}: {error}") from error
