"""Chromium, driven by Playwright."""

import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import require
from tests.support.people import site

AXE = (Path(__file__).parents[1] / "vendor/axe-core/axe.min.js").read_text(encoding="utf-8")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LAPTOP, PHONE = {"width": 1366, "height": 680}, {"width": 390, "height": 780}


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = require(
        next(filter(None, map(shutil.which, names)), None), "Chromium on PATH, or its path in CHROMIUM"
    )
    expect.set_options(timeout=60_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright's event loop makes Django think that the test is asynchronous.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def new_page(browser):
    """Open a fresh browser profile. A script error, or a breach of the content policy, fails the test."""
    contexts, errors = [], []

    def open_page(base_url, **options):
        contexts.append(browser.new_context(base_url=base_url, **({"viewport": LAPTOP} | options)))
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and errors.append(message.text),
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def visit(live_server, transactional_db, new_page):
    """Open a path on the test's own site as a person, and return the page."""

    def open_as(user, path, **options):
        page = new_page(live_server.url, **options)
        if user:
            cookie = site(user).cookies[settings.SESSION_COOKIE_NAME]
            page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        page.goto(path)
        return page

    return open_as


def accessibility_faults(page):
    """What axe-core finds against WCAG 2.2 AA, and sideways scrolling."""
    page.evaluate(AXE)
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    report = page.evaluate("tags => axe.run({runOnly: tags})", tags)
    faults = [
        f"{rule['id']}: {node['html'][:200]}" for rule in report["violations"] for node in rule["nodes"]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("The page scrolls sideways.")
    return faults
