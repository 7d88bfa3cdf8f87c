import io
import random

import pytest
from PIL import Image, ImageOps

from tests.support.checks import picture
from verifier.images import FORMATS, ImageError, load_image


def saved(image, format="PNG", **options):
    target = io.BytesIO()
    image.save(target, format, **options)
    return target.getvalue()


def near(colour):
    return pytest.approx(colour, abs=12)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_rgb(format):
    image = load_image(saved(Image.new("RGB", (64, 48), (200, 40, 40)), format))

    assert (image.mode, image.size, image.info) == ("RGB", (64, 48), {})
    assert image.getpixel((9, 9)) == near((200, 40, 40))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied(format, orientation):
    stored = Image.new("RGB", (64, 32), "blue")
    stored.paste("red", (0, 0, 16, 16))
    stored.getexif()[0x0112] = orientation
    upright = ImageOps.exif_transpose(stored)

    image = load_image(saved(stored, format, exif=stored.getexif()))

    assert image.size == upright.size
    for corner in ((4, 4), (-4, 4), (4, -4), (-4, -4)):
        assert image.getpixel(corner) == near(upright.getpixel(corner))


@pytest.mark.parametrize(
    ("image", "format", "colour"),
    [
        (Image.new("CMYK", (16, 16), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("I;16", (16, 16), 32896), "PNG", (128, 128, 128)),
        (Image.new("I;16B", (16, 16), 32896), "TIFF", (128, 128, 128)),
        (Image.new("RGBA", (16, 16), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (16, 16), (0, 128)), "PNG", (127, 127, 127)),
    ],
)
def test_other_colour_modes_look_as_they_should(image, format, colour):
    assert load_image(saved(image, format)).getpixel((3, 3)) == near(colour)


def test_shrinking_keeps_the_proportions():
    assert load_image(picture(size=(2000, 500)), max_side=200).size == (200, 50)


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_is_either_read_or_refused_in_words(format):
    dice, whole = random.Random(format), picture(format=format)
    for _ in range(40):
        data = bytearray(whole[: dice.choice([len(whole), dice.randrange(1, len(whole))])])
        data[dice.randrange(min(len(data), 300))] = dice.randrange(256)
        try:
            assert load_image(bytes(data), max_side=64, max_megapixels=1).mode == "RGB"
        except ImageError as error:
            assert str(error).startswith("This ")
