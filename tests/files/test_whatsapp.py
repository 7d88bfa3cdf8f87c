import pytest

from factcheck.files.table import open_table
from tests.files.helpers import claims, png, zipped

ANDROID = """12/03/2024, 14:05 - Messages and calls are end-to-end encrypted.
12/03/2024, 14:05 - Sender One changed the subject from "News: old" to "Sender One's tips"
12/03/2024, 14:05 - Sender One changed the subject from "Tips" to "News: new"
12/03/2024, 14:06 - Sender "The First" One: The bridge fell: see
the second line, @5511900000000
12/03/2024, 14:07 - +55 11 90000-0000: IMG-20240312-WA0001.jpg (arquivo anexado)
A caption
12/03/2024, 14:08 - Sender One: <Media omitted>
12/03/2024, 14:08 - Sender One: Sender Two.vcf (file attached)
12/03/2024, 14:08 - Sender One: STK-20240312-WA0002.webp (file attached)
12/03/2024, 14:08 - Sender One: This message was deleted
12/03/2024, 14:09 - Sender One: See news.com (the source) <This message was edited>
"""
IPHONE = """[3/12/24, 2:05:00\u202fPM] Tips: \u200eMessages and calls are end-to-end encrypted.
[3/12/24, 2:05:10\u202fPM] Tips: \u200eSender One added Sender Two
[3/12/24, 2:06:00\u202fPM] Sender One: The bridge fell: see
the second line, @\u2068Sender Two\u2069
\u200e[3/12/24, 2:07:00\u202fPM] \u202a+55 11 90000-0000\u202c: A caption \u200e<attached: 00000003-PHOTO.jpg>
\u200e[3/12/24, 2:08:00\u202fPM] Sender One: \u200eimage omitted
\u200e[3/12/24, 2:08:00\u202fPM] Sender One: \u200e<attached: 00000004-Sender Two.vcf>
\u200e[3/12/24, 2:08:00\u202fPM] Sender One: Bill.pdf • \u200e2 pages \u200e<attached: 00000005-Bill.pdf>
[3/12/24, 2:09:00\u202fPM] Sender One: See news.com (the source) \u200e<This message was edited>
""".replace("\n", "\r\n")


@pytest.mark.parametrize(
    "files",
    [
        {"WhatsApp Chat with Sender One.txt": ANDROID, "IMG-20240312-WA0001.jpg": png()},
        {"_chat.txt": IPHONE, "00000003-PHOTO.jpg": png()},
    ],
)
def test_a_chat_gives_its_posts_and_nothing_about_who_sent_them(save, files):
    with open_table(save(zipped(files), "WhatsApp Chat - Sender One.zip")) as table:
        rows = list(table)
        assert rows[1].claim_image.read() == png()

    assert claims(rows) == [
        "The bridge fell: see\nthe second line, @someone",
        "A caption",
        "See news.com (the source)",
    ]
    everything = repr([rows, table.name, table.notes])
    assert "Sender " not in everything
    assert "90000" not in everything


@pytest.mark.parametrize(
    "start",
    [
        "12.03.24, 14:06 - ",
        "3/12/24, 2:06 p. m. - ",
        "[12.3.2024 klo 14.06.18] ",
        "2024. 3. 12. 오후 2:06 - ",
    ],
)
def test_times_as_phones_in_other_languages_write_them(read, start):
    assert claims(read(f"{start}Sender: First\n{start}Sender: Second\n", "chat.txt")) == ["First", "Second"]
