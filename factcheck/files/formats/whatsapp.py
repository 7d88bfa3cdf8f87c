"""A WhatsApp chat export, from Android or iPhone. Who sent each message never leaves this module."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from factcheck.files import text
from factcheck.files.folders import Member
from factcheck.files.formats.sheet import Record, Sheet
from verifier.images import SUFFIXES

FORMAT = "WhatsApp chat"

# The phone's language sets the order of the date and the words around the time.
_WORD = r"[^\d\[\]:\n]{0,12}?"
_WHEN = rf"\d{{1,4}}[./-] ?\d{{1,2}}[./-] ?\d{{1,4}}{_WORD}\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?{_WORD}"
_TIME_FIRST = rf"\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?{_WORD}\d{{1,4}}[./-]\d{{1,2}}[./-]\d{{1,4}}"
_START = re.compile(rf"[\u200e\u200f]*(?:\[(?P<iphone>{_WHEN}|{_TIME_FIRST})\]|(?P<android>{_WHEN})\s[-–])\s")
# A notice such as `Ana changed the subject to "News: today"` has a colon too, but only inside a quote.
_SENDER = re.compile(r'(?:[^:"“„«\n]|["“„«][^:"“”»\n]{0,50}["“”»]){1,100}:(?:\s|$)')
_IPHONE_FILE = re.compile(
    r"\u200e?<[^<>:\n]{1,30}: ?(?P<name>[^<>\n]{1,255}\.\w{2,5})>|<(?P<bare>\d{8}-[^<>\s]+) \w+>"
)
_ANDROID_FILE = re.compile(r"\A\u200e?(?P<name>[^\n/]{1,255}\.\w{2,5}) \([^()\n]{1,30}\)$", re.MULTILINE)
_PLACEHOLDER = re.compile(
    r"\A<[^<>\n]{1,50}>$|\u200e?<This message was edited>\Z|\u200e<[^<>\n]{1,50}>\Z", re.M
)
_OMITTED = re.compile(r"\u200e\w+ omitted\Z")
_NOT_A_POST = re.compile(
    r"null|This message was deleted\.?|You deleted this message\.?|Missed (?:voice|video) call|"
    r"Waiting for this message.*|(?:live )?location(?: shared|: https://maps\S+)|"
    r"Mensagem apagada|Se eliminó este mensaje\.?|Ce message a été supprimé\.?|"
    r"Diese Nachricht wurde gelöscht\.?"
)
_MENTION = re.compile(r"@(?:\u2068[^\u2069\n]{0,100}\u2069|\+?\d{7,15}\b)")


def is_chat(top: str) -> bool:
    return bool(_START.match(top.lstrip()))


def read(member: Member, encoding: str) -> Sheet:
    def records() -> Iterator[Record]:
        for line, when, message in _messages(member, encoding):
            claim, image = _content(message, member)
            if claim or image:
                # With its time as id, a post sent twice counts twice, and a later export adds only the new.
                yield Record(line, {"id": when, "claim": claim, "claim_image": image})

    return Sheet(
        member=member,
        format=FORMAT,
        columns=["id", "claim", "claim_image"],
        records=records,
        notes=["Senders, notices, stickers, videos and attachments other than images are left out."],
    )


def _messages(member: Member, encoding: str) -> Iterator[tuple[int, str, str]]:
    """The first line, time and text of all that people sent."""
    first, when = 0, ""
    parts: list[str] | None = None
    with text.decode(member.open(), encoding) as file:
        for number, line in enumerate(text.lines(file), 1):
            line = line.rstrip()
            if start := _START.match(line):
                if parts is not None:
                    yield first, when, "\n".join(parts)
                first, when = number, " ".join((start["iphone"] or start["android"]).split())
                sender = _SENDER.match(line, start.end())
                parts = [line[sender.end() :]] if sender else None
            elif parts is not None:
                parts.append(line)
    if parts is not None:
        yield first, when, "\n".join(parts)


def _content(message: str, member: Member) -> tuple[str, str]:
    """The message's own words, and the name of its image."""
    name = ""
    attached = _IPHONE_FILE.search(message) or _ANDROID_FILE.match(message)
    if attached and _is_attachment(attached, member):
        name = attached["name"] or attached["bare"]
        message = message[: attached.start()] + message[attached.end() :]
    is_image = PurePosixPath(name).suffix.lower() in SUFFIXES and not re.search("^STK-|-STICKER-", name)
    message = _OMITTED.sub("", _PLACEHOLDER.sub("", message)).strip()
    # An iPhone starts its own notices with a direction mark, and repeats a document's name as its caption.
    if (
        message.startswith("\u200e")
        or _NOT_A_POST.fullmatch(message)
        or (name and _is_file_name(message, name))
    ):
        message = ""
    return _MENTION.sub("@someone", message), name if is_image else ""


def _is_attachment(attached: re.Match[str], member: Member) -> bool:
    """Tell `photo.jpg (file attached)` from a message such as `See bbc.com (the source)`."""
    if (
        attached.re is _IPHONE_FILE
        or attached[0].startswith("\u200e")
        or attached[0].endswith("(file attached)")
    ):
        return True
    name = attached["name"]
    return bool(re.search(r"-WA\d+|\.vcf$", name) or member.folder.find(name))


def _is_file_name(message: str, name: str) -> bool:
    return bool(message) and name.endswith(message.partition(" • ")[0])
