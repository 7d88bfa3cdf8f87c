"""Whatever the manual names exists: pages, headings, settings, commands and options."""

import re
from dataclasses import fields
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import click
import pytest

from factcheck.cli import cli
from factcheck.config import Limits
from tests.docs.manual import PAGES, ROOT, commands, inline, links, tokens
from verifier.catalog import Job

SETTING = re.compile(r"FACTCHECK_[A-Z0-9_]*[A-Z0-9]\b")
# The code puts these names together.
BUILT_SETTINGS = {Limits.setting(limit.name) for limit in fields(Limits)} | {
    f"FACTCHECK_OIDC_{name}" for name in ("CLIENT_SECRET", "NAME")
}
# The manual describes these in one row.
CHECKPOINT_SETTINGS = {f"FACTCHECK_{job.name}_MODEL" for job in Job}


def source(*folders):
    return "\n".join(path.read_text("utf-8") for name in folders for path in (ROOT / name).rglob("*.py"))


def settings_in(pages):
    return {name for page in pages for name in SETTING.findall((ROOT / page).read_text("utf-8"))}


def anchors(page):
    headings = (text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def subcommand(group, name):
    return group.get_command(click.Context(group), name)


def options_of(command):
    names = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    if isinstance(command, click.Group):
        for name in command.list_commands(click.Context(command)):
            names |= options_of(subcommand(command, name))
    return names


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.path
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= set(links("README.md"))


def test_the_settings_in_the_manual_are_those_in_the_code():
    real = set(SETTING.findall(source("annotations", "factcheck", "verifier"))) | BUILT_SETTINGS
    reference = {"docs/settings.md", *(f"docs/{urlsplit(link).path}" for link in links("docs/settings.md"))}

    assert real - settings_in(reference & set(PAGES)) == set()
    assert settings_in([*PAGES, ".env.example", "docker-compose.yml"]) - real - CHECKPOINT_SETTINGS == set()


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_options_named_in_the_text_exist(page):
    for code in (span.content for span in inline(page, "code_inline")):
        named = set(re.findall(r"(?<!\S)--[a-z][\w-]*", code))
        if call := re.search(r"\bfactcheck ([a-z][\w-]*)", code):
            command = subcommand(cli, call[1])
            assert command, code
            # Django's commands parse their own options.
            assert not command.add_help_option or named <= options_of(command), code
        elif code.startswith("--"):
            for option in named - options_of(cli):
                assert f'"{option}"' in source("benchmarks", "tests/faults"), code


@pytest.mark.parametrize("page", PAGES)
def test_benchmarks_and_make_targets_exist_with_their_options(page):
    for line, _ in commands(page):
        if module := re.search(r"python (?:-m )?(benchmarks[./]\w+)", line):
            path = ROOT / module[1].replace(".", "/")
            text = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
            assert all(f'"{option}"' in text for option in re.findall(r"--[\w-]+", line)), line
        elif target := re.match(r"make (\w+)", line):
            assert f"\n{target[1]}:" in (ROOT / "Makefile").read_text("utf-8")
