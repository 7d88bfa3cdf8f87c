"""The examples' pictures."""

import io
import random

from PIL import Image, ImageDraw, ImageFont, ImageOps

WIDTH, HEIGHT = 1600, 1000


def _canvas(top: str, bottom: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = ImageOps.colorize(Image.linear_gradient("L").resize((WIDTH, HEIGHT)), top, bottom)
    return image, ImageDraw.Draw(image)


def _waves(pen: ImageDraw.ImageDraw, level: int, water: str, crest: str) -> None:
    pen.rectangle((0, level, WIDTH, HEIGHT), water)
    dice = random.Random(level)
    for _ in range(90):
        x, y = dice.randrange(WIDTH), dice.randrange(level + 15, HEIGHT)
        pen.line((x, y, x + dice.randrange(30, 120), y), crest, 5)


def bridge() -> Image.Image:
    image, pen = _canvas("#5b8fc9", "#ffe3bd")
    pen.ellipse((1250, 130, 1400, 280), "#fff4d0")
    pen.polygon([(0, 700), (260, 500), (600, 660), (1050, 520), (1600, 690)], "#7d9a96")
    _waves(pen, 690, "#2f6386", "#6f9fbb")
    for tower in (450, 1150):
        for reach in range(-350, 351, 70):
            pen.line((tower, 210, tower + reach, 590), "#f4efe6", 4)
        pen.rectangle((tower - 20, 180, tower + 20, 770), "#b5432e")
    pen.rectangle((0, 585, WIDTH, 620), "#3a3f4a")
    return image


def flooded_street() -> Image.Image:
    image, pen = _canvas("#59636f", "#c5ccd2")
    for number, colour in enumerate(("#c9855a", "#e0c58c", "#8fa6a0", "#b9675e", "#d9d2c3")):
        left, top = 40 + number * 310, 300 + number % 2 * 70
        pen.rectangle((left, top, left + 280, 800), colour)
        pen.polygon([(left - 15, top), (left + 140, top - 130), (left + 295, top)], "#45393a")
        for x in (left + 45, left + 170):
            for y in (top + 50, top + 210):
                pen.rectangle((x, y, x + 65, y + 100), "#2f3a47", "#f3efe7", 7)
    _waves(pen, 680, "#7a6c4e", "#a09372")
    return image


def wind_farm() -> Image.Image:
    image, pen = _canvas("#3f86d4", "#e6f3ff")
    pen.ellipse((-500, 640, 1000, 1400), "#5f9e4c")
    pen.ellipse((500, 700, 2200, 1500), "#79b356")
    for x, y, blade in ((330, 300, 200), (820, 430, 150), (1260, 340, 190)):
        pen.polygon([(x - 7, y), (x + 7, y), (x + 16, 820), (x - 16, 820)], "#f5f6f7")
        for across, down in ((0.17, -0.98), (0.77, 0.64), (-0.94, 0.34)):
            pen.line((x, y, x + across * blade, y + down * blade), "white", 15)
        pen.ellipse((x - 17, y - 17, x + 17, y + 17), "#cfd5da")
    return image


def fruit_stall() -> Image.Image:
    image, pen = _canvas("#3b2f2a", "#6b5443")
    for stripe in range(10):
        pen.rounded_rectangle(
            (stripe * 160, -80, stripe * 160 + 160, 230), 70, ("#c8372d", "#f6efe2")[stripe % 2]
        )
    for crate, colour in enumerate(("#f08c1d", "#c92f2a", "#9dbf3b", "#f3d23a")):
        left = 40 + crate * 385
        for row in range(4):
            for place in range(4 - row):
                x, y = left + row * 44 + place * 88, 640 - row * 74
                pen.ellipse((x, y, x + 92, y + 92), colour, "#40281a", 3)
        pen.rectangle((left - 5, 710, left + 360, 940), "#b98b55", "#5d4026", 8)
    return image


def cropped(image: Image.Image) -> Image.Image:
    return image.crop((120, 70, WIDTH - 100, HEIGHT - 60))


def captioned(image: Image.Image, text: str) -> Image.Image:
    framed = ImageOps.expand(image, (0, 260, 0, 0), "white")
    font = ImageFont.load_default(84)
    ImageDraw.Draw(framed).text(
        (framed.width / 2, 130), text, "black", font, "mm", align="center", spacing=18
    )
    return framed


def as_jpeg(image: Image.Image) -> bytes:
    target = io.BytesIO()
    image.reduce(2).save(target, "JPEG", quality=90)
    return target.getvalue()
