import io

from PIL import Image

from factcheck.demo import drawings
from factcheck.documents.document import Document
from factcheck.files.rows import ImageFile
from factcheck.library.models import Source
from factcheck.library.shelving import shelve
from tests.support.people import api
from verifier.matching.ratings import fact_check_text

POST = "The harbour bridge collapsed into the river on Monday"
DENIAL = "The harbour bridge has not collapsed into the river on Monday"


def shelved(text="", *, image=None, **fields):
    """Put one item in the library, and return its id."""
    document = Document(
        text=text, image=ImageFile("photo", len(image), lambda: image) if image else None, **fields
    )
    return shelve(Source.objects.create(kind="file", name="archive.csv"), [document])[0]


def fact_check(claim, rating, **fields):
    return shelved(fact_check_text(claim, rating), rating=rating, **fields)


def claim_of(user, check):
    reply = api(user).get(f"/api/v1/claims/{check.claim_id}/")
    assert reply.status_code == 200
    return reply.json()


def photo(draw=drawings.flooded_street, *, crop=0):
    image = draw()
    width, height = image.size
    return drawings.as_jpeg(
        image.crop((width * crop, height * crop, width * (1 - crop), height * (1 - crop)))
    )


def pdf(text):
    content = f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET"
    return f"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length {len(content)}>>stream
{content}
endstream endobj
trailer<</Root 1 0 R>>""".encode()


def article(text, head=""):
    return f"""<!doctype html><html><head><meta charset="utf-8"><title>Bridge news</title>
<meta property="article:published_time" content="2024-03-05T10:00:00Z">{head}</head>
<body><nav><a href="/">Home</a></nav>
<article><h1>Bridge news</h1><p>{text}</p></article></body></html>""".encode()


def with_exif(tags, taken):
    exif, target = Image.Exif(), io.BytesIO()
    exif.update(tags)
    exif.get_ifd(0x8769)[0x9003] = taken
    Image.new("RGB", (64, 48), "teal").save(target, "JPEG", exif=exif)
    return target.getvalue()
