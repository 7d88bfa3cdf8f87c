"""Photos that scikit-learn ships under CC BY 2.0, and screenshots drawn here."""

import io
import subprocess

from PIL import Image, ImageDraw, ImageFont, features
from sklearn.datasets import load_sample_image

from tests.support.needs import require


def photo(name):
    return Image.fromarray(load_sample_image(f"{name}.jpg"))


def file(image):
    image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()


def font_for(language, size):
    if language == "en":
        return ImageFont.load_default(size)
    require(features.check("raqm"), "Pillow with text shaping (libfribidi)")
    listed = subprocess.run(
        ["fc-list", f"Noto Sans{SCRIPTS[language]}:style=Regular", "-f", "%{file}\n"],
        capture_output=True,
        text=True,
    )
    return ImageFont.truetype(require(listed.stdout.partition("\n")[0], "the Noto fonts"), size)


SCRIPTS = {"hi": " Devanagari", "ar": " Arabic", "ru": "", "th": " Thai"}


def screenshot(text, language="en", size=(900, 300), letters=38):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((30, 40), text, "black", font_for(language, letters), spacing=letters // 3)
    return file(image)
