"""A dozen checks that between them show each label and each kind of post. They carry no labels."""

from django.core.files.base import ContentFile
from PIL import Image

from factcheck.claims.models import Check, Priority
from factcheck.claims.submission import Submission, submit
from factcheck.demo import drawings

BRIDGE_NOTICE = (
    "Port Averly council, transport bulletin.\n\n"
    "Engineers finished replacing the cables of the harbour bridge last week, six weeks after work began. "
    "The harbour bridge reopened to all traffic on Monday morning. "
    "The repairs cost 4 million pounds, which was paid from the roads budget.\n\n"
    "The extra ferries will run until the end of the month."
)
FLOOD_REPORT = (
    "The river Lenn rose over its banks on Saturday night after two days of rain. "
    "About 40 homes in Mill Street were flooded, and their residents spent the night in the sports hall. "
    "Nobody was injured. The water company said that its tests show the tap water is safe to drink."
)
WIND_REPORT = (
    "The three turbines on Gorse Hill began supplying the grid in March. "
    "Together they produce enough electricity for 5,000 homes. "
    "A public meeting on a fourth is planned for the autumn."
)
MARKET_NOTICE = (
    "The Saturday market moves to Station Square in June while the old hall gets a new roof. "
    "All stalls will move with it."
)


def examples() -> list[tuple[str, Image.Image | None, str, Image.Image | None]]:
    bridge, flood = drawings.bridge(), drawings.flooded_street()
    wind, stall = drawings.wind_farm(), drawings.fruit_stall()
    meme = drawings.captioned(flood, "The tap water is not safe\nto drink after the flood")
    return [
        ("The harbour bridge is open to traffic again 🎉", drawings.cropped(bridge), BRIDGE_NOTICE, bridge),
        ("The Gorse Hill turbines make enough power for 5,000 homes.", wind, WIND_REPORT, None),
        (
            "The flood in Mill Street was caused by a broken dam.",
            drawings.cropped(flood),
            FLOOD_REPORT,
            flood,
        ),
        ("Fruit prices at the Saturday market have doubled this year.", stall, MARKET_NOTICE, bridge),
        (
            "The harbour bridge repairs cost 40 million pounds!! #PortAverly",
            bridge,
            BRIDGE_NOTICE,
            drawings.cropped(bridge),
        ),
        ("", meme, FLOOD_REPORT, flood),
        (
            "Homes in Mill Street were flooded on Saturday.\nTwelve people were injured.",
            None,
            FLOOD_REPORT,
            None,
        ),
        ("The Saturday market is moving to Station Square.", None, MARKET_NOTICE, None),
        ("The town library will close for good in May.", None, WIND_REPORT, None),
        ("El puente del puerto volvió a abrir al tráfico el lunes.", bridge, BRIDGE_NOTICE, None),
        ("أصيب عشرات الأشخاص في الفيضان يوم السبت.", flood, FLOOD_REPORT, None),
        ("Mill Street under water this morning. Stay away!", stall, "", None),
    ]


def load() -> int:
    """Add the examples that the desk does not have yet, and return how many."""
    present = set(Check.objects.filter(claim__tags__name="demo").values_list("external_id", flat=True))
    added = 0
    for number, (claim, claim_image, evidence, evidence_image) in enumerate(examples(), 1):
        if (name := f"demo-{number:02}") not in present:
            submission = Submission(
                external_id=name,
                claim=claim,
                claim_image=[_file(claim_image)] if claim_image else [],
                evidence=evidence,
                evidence_image=_file(evidence_image) if evidence_image else None,
                tags=["demo"],
            )
            added += len(submit(None, submission, priority=Priority.BULK))
    return added


def _file(image: Image.Image) -> ContentFile:
    return ContentFile(drawings.as_jpeg(image), name="drawing.jpg")
