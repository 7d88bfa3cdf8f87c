"""Images with no table: each is a claim, with its path as its id."""

from collections.abc import Iterator

from factcheck.files.folders import Folder, Member
from factcheck.files.formats.sheet import Record, Sheet
from verifier.images import SUFFIXES


def read(folder: Folder, names: list[str]) -> Sheet:
    def records() -> Iterator[Record]:
        return (Record(number, {"id": name, "image": name}) for number, name in enumerate(names, 1))

    return Sheet(
        member=Member(folder, ""),
        format="Images",
        columns=["id", "image"],
        records=records,
        unit="image",
        size=len(names),
    )


def is_image(member: Member) -> bool:
    return member.suffix in SUFFIXES
