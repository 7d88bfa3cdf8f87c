import io

from PIL import Image

from tests.verifier.pictures import screenshot
from verifier.picture import Picture
from verifier.signals.pictures import same_photo

BRIDGE = "Port Averly News\nThe harbour bridge fell into the river on\nMonday night, and nobody has said why."
MARKET = (
    "Port Averly News\nFruit prices at the Saturday market have\ndoubled in a year, the stallholders say."
)


def post(text):
    return screenshot(text, size=(1000, 420), letters=30)


def test_two_screenshots_with_one_layout_are_not_one_photo():
    assert not same_photo(Picture(post(BRIDGE)), Picture(post(MARKET)))


def test_a_cropped_and_shrunk_screenshot_is_still_the_same():
    part = Image.open(io.BytesIO(post(BRIDGE))).crop((10, 20, 810, 320)).resize((560, 210))
    part.save(file := io.BytesIO(), "PNG")
    assert same_photo(Picture(post(BRIDGE)), Picture(file.getvalue()))
