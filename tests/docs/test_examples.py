"""The manual's blocks that are not shell commands."""

import json
from collections import Counter
from types import SimpleNamespace

from tests.docs.manual import PAGES, blocks, blocks_in
from tests.exports.helpers import answer
from tests.files.web import web  # noqa: F401
from tests.support.people import api
from tests.systems.conftest import lab, stand_ins  # noqa: F401
from tests.webhooks.test_webhooks import add, receiver  # noqa: F401

TESTED_HERE = {("docs/api.md", "json"): 2, ("docs/api.md", "python"): 1, ("docs/models.md", "python"): 1}
# Settings for Caddy and for Docker Compose, which the tests do not have.
FOR_OTHER_PROGRAMS = {("docs/deploy.md", "text"): 1, ("docs/deploy.md", "yaml"): 1}


def test_no_block_goes_untested():
    found = Counter(
        (page, kind) for page in PAGES for kind, _ in blocks(page) if kind not in ("sh", "console")
    )

    assert found == TESTED_HERE | FOR_OTHER_PROGRAMS


def test_the_library_example_prints_an_answer(stand_ins, capsys):  # noqa: F811
    exec(blocks_in("docs/models.md", "python")[0], {})

    assert capsys.readouterr().out.endswith(" The bridge reopened on Monday.\n")


def test_the_error_shown_is_the_one_sent(editor):
    shown = json.loads(blocks_in("docs/api.md", "json")[0])

    assert api(editor).post("/api/v1/checks/", {}).json() == shown


def test_the_webhook_message_shown_is_the_one_sent_and_verifies(add, receiver, admin, predicted, work):  # noqa: F811
    secret = add(events=["check.labelled"])["secret"]
    answer(admin, check := predicted(external_id="post-17", confidence=0.91), "Refute")
    work("io")
    [(headers, body)] = receiver.received
    names = {"secret": secret, "request": SimpleNamespace(body=body, headers=headers)}

    exec(blocks_in("docs/api.md", "python")[0], names)

    shown = json.loads(blocks_in("docs/api.md", "json")[1])
    shown["data"]["id"], shown["timestamp"] = check.pk, names["message"]["timestamp"]
    assert names["message"] == shown
