"""Runs the manual's shell commands as they are written, page by page, each page on a new desk."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from itertools import pairwise
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from factcheck.cli import cli
from tests.docs.manual import PAGES, commands
from tests.support.checks import picture
from tests.support.desk import Desk, wait_for
from tests.support.needs import require
from tests.systems import tiny
from tests.systems.conftest import lab, stand_ins  # noqa: F401

# By how they start. Any `factcheck` command inside one is still parsed.
NOT_RUN = {
    "make ": "installs gigabytes, or runs these tests",
    "pip install ": "changes the environment",
    "sudo apt ": "changes the machine",
    "docker ": "needs Docker",
    "cp .env.example ": "is a step of setting up Docker",
    "python -m benchmarks.": "takes minutes, and most need outside data",
    "python benchmarks/": "takes minutes, and needs outside data",
    ".venv/bin/pytest ": "runs these tests",
}
# What a page expects its reader to have done already.
BEFORE = {
    "docs/export.md": ["factcheck import labelled.csv"],
    "docs/import.md": ["cp faulty.csv posts.csv", "TOKEN=$(factcheck token NAME)"],
    "docs/systems.md": [
        "factcheck train train.csv --system gpts -o gpts",
        "factcheck train posts.csv --system twitter-comms -o twitter-comms",
    ],
}
# What the reader fills in.
BLANKS = {
    r"\[--system NAME \.\.\.\]": "--system baseline --system tyche",
    r"^--set ": "factcheck train posts.csv --system twitter-comms -o paper --set ",
    r"(?<=[ =])/(backups|srv)/": r"./\1/",
    r"postgres://…": '"$SPARE_DATABASE"',
}
# These need no desk, and run in this process, with stand-ins for the networks.
MODEL_COMMAND = re.compile(r"factcheck (predict|evaluate|train|ensemble|leaderboard|match) ")
SHELL_COMMAND = re.compile(r"(\w+=\S+ )*(factcheck|curl|python -c|cp) ")
ASSIGNMENT = re.compile(r"""(\w+)=("[^"]*"|\$\(.*\)|\S*)""")


def is_run(line):
    return not line.startswith(tuple(NOT_RUN))


class Reader:
    """Someone with a terminal, a desk and the files that the manual speaks of."""

    def __init__(self, desk, new_desk):
        self.desk, self.new_desk = desk, new_desk
        desk.env["PATH"] = f"{Path(sys.executable).parent}:{desk.env['PATH']}"
        desk.env |= {"CURL_HOME": str(desk.folder), "HF_HUB_OFFLINE": "1", "HF_DATASETS_CACHE": "datasets"}
        (desk.folder / ".curlrc").write_text('fail-with-body\nno-progress-meter\nnoproxy = "*"\n')

    def type(self, line, shown=""):
        for blank, filled in BLANKS.items():
            line = re.sub(blank, filled, line)
        line = line.replace("http://127.0.0.1:8000", self.desk.url)
        assert not re.search(r"[ =@][/~]", line), f"This would leave the test's folder: {line}"
        if variable := ASSIGNMENT.fullmatch(line):
            self.desk.env[variable[1]] = self.shell(f'{line}; printf %s "${variable[1]}"').stdout
        elif MODEL_COMMAND.match(line):
            self.run_models(line)
        elif line.endswith("factcheck serve"):
            self.serve(line)
        else:
            assert SHELL_COMMAND.match(line), f"Teach this test to run, or add to NOT_RUN: {line}"
            self.prepare_for(line)
            done = self.shell(line, check=not shown)
            for expected in shown.splitlines():
                assert expected.removesuffix("…") in done.stdout + done.stderr, done

    def prepare_for(self, line):
        if line.startswith("curl"):
            require(shutil.which("curl"), "curl")
            words = self.shell(f"printf '%s\\n' {line}").stdout.splitlines()
            addresses = [word for before, word in pairwise(words) if "-" not in (before[0], word[0])]
            assert addresses and all(each.startswith(f"{self.desk.url}/") for each in addresses), line
            if not self.desk.processes:
                self.desk.serve("--no-worker")
        elif line.startswith("factcheck backup"):
            (self.desk.folder / "desk.zip").unlink(missing_ok=True)
        elif line.startswith("factcheck restore") and "--verify" not in line:
            shutil.rmtree(self.desk.home)
        elif "SPARE_DATABASE" in line:
            self.desk.env["SPARE_DATABASE"] = self.new_desk().env["DATABASE_URL"]

    def shell(self, line, check=True):
        done = subprocess.run(
            ["bash", "-ec", line],
            env=self.desk.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done

    def run_models(self, line):
        arguments = shlex.split(line)[1:] + ["--set=epochs=1", "--set=width=8"] * ("--system" in line)
        home = {"FACTCHECK_HOME": str(self.desk.home)}
        result = CliRunner().invoke(cli, arguments, env=home, catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
        assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).exists()

    def serve(self, line):
        command = ["bash", "-c", f"exec env {line} --no-worker --port {self.desk.port}"]
        self.desk.processes.append(process := subprocess.Popen(command, env=self.desk.env))
        wait_for(lambda: process.poll() is not None or self.desk.answers())
        assert process.poll() is None, line


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """A folder with the files that the examples name, and the data of a desk whose admin is called NAME."""
    folder = tmp_path_factory.mktemp("manual")
    Desk(folder, CELERY_BROKER_URL="").run("user", "add", "NAME", "--role", "admin")
    for seed, name in enumerate(["labelled", "train", "posts", "other", "test", "val"]):
        tiny.write(folder / f"{name}.csv", tiny.five_way_rows(folder, 25 if seed < 3 else 5, seed))
    for name in ("archive", "factchecks"):
        tiny.write(folder / f"{name}.csv", [{"id": "a", "claim": "flood vote", "rating": "False"}])
    faults = {17: {"label": "Refuted"}, 90: {"claim_image": "img/90.jpg"}}
    rows = [{"claim": f"Post {n}", "evidence": "A report"} | faults.get(n, {}) for n in range(2, 252)]
    tiny.write(folder / "faulty.csv", rows)
    (folder / "post.jpg").write_bytes(picture())
    for name in ("reports", "backups"):
        (folder / name).mkdir()
    (folder / "reports/bridge.txt").write_text("The bridge reopened on Monday.")
    with zipfile.ZipFile(folder / "posts.zip", "w") as archive:
        archive.writestr("posts.csv", "Headline,evidence\nThe bridge is closed,It reopened\n")
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if any(is_run(line) for line, _ in commands(page))])
def test_the_commands_on_a_page_work(page, start, new_desk, stand_ins, monkeypatch):  # noqa: F811
    desk = new_desk(DATABASE_URL="", CELERY_BROKER_URL="")
    monkeypatch.chdir(shutil.copytree(start, desk.folder, dirs_exist_ok=True))
    reader = Reader(desk, new_desk)

    for line in BEFORE.get(page, ()):
        reader.type(line)
    for line, shown in commands(page):
        if is_run(line):
            reader.type(line, shown)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_that_cannot_run_here_at_least_parse(page):
    for line in (line for line, _ in commands(page) if not is_run(line)):
        for name, arguments in re.findall(r"(?<!\S)factcheck ([\w-]+)([^'&|<>]*)", line):
            command = cli.get_command(click.Context(cli), name)
            assert command, line
            context = click.Context(command)
            values, extra, _ = command.make_parser(context).parse_args(shlex.split(arguments))
            assert not extra, line
            for parameter in command.params:
                given = values.get(parameter.name)
                assert isinstance(given, str | list | tuple) or not parameter.required, line
                if isinstance(given, str | list) and not isinstance(parameter.type, click.Path):
                    parameter.type_cast_value(context, given)
