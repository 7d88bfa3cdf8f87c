import csv
from dataclasses import replace

import pytest
from click.testing import CliRunner

from factcheck.cli import cli
from tests.support import search
from tests.systems import tiny
from verifier.catalog import Checkpoint
from verifier.models import Models
from verifier.signals.ocr import Reading
from verifier.systems import FACTIFY_SCORES
from verifier.systems.backbones import BACKBONES

QUICK = ["width=32", "rate=0.01", "tuned_rate=0.002", "epochs=4", "batch=16", "greeny.rate=0.3"]
QUICK += ["pre-cofact.rate=0.003", "pre-cofact.batch=8", "pre-cofact.epochs=8"]
QUICK += [
    "twitter-comms.epochs=12",
    "uofa-truth.epochs=6",
    "truthformers.epochs=10",
    "tuned_layers=1",
    "twitter-comms.tuned_layers=0",
]


class Lab:
    """Runs the commands in this process, with tiny backbones in place of all the real ones."""

    def __init__(self, root):
        self.root = root
        self.backbones = tiny.build_backbones(root)
        self.rows = tiny.five_way_rows(root, 100, seed=1)
        self.train_file = tiny.write(root / "train.csv", self.rows)
        self.test_file = tiny.write(root / "test.csv", tiny.five_way_rows(root, 100, seed=2))
        self.posts_file = tiny.write(root / "posts.csv", tiny.posts(root, 160, seed=1))
        self.fakes_file = tiny.write(root / "fakes.csv", tiny.labelled_posts(root, 100, seed=2))

    def run(self, *arguments):
        environment = {
            "FACTCHECK_HOME": str(self.root / "home"),
            "FACTCHECK_DEVICE": "cpu",
            "FACTCHECK_THREADS": "1",
        }
        return CliRunner().invoke(cli, list(map(str, arguments)), env=environment, catch_exceptions=False)

    def settings(self, options=(), without=""):
        backbones = [f"--backbone={name}={path}" for name, path in self.backbones.items() if name != without]
        return [*backbones, *(f"--set={option}" for option in [*QUICK, *options])]

    def train(self, system, folder, *options, file=None, without=""):
        file = file or (self.posts_file if system == "twitter-comms" else self.train_file)
        return self.run("train", file, "--system", system, "-o", folder, *self.settings(options, without))

    def rank(self, systems, train, test, folder, *options):
        names = [f"--system={name}" for name in systems]
        result = self.run(
            "leaderboard", train, test, "-o", folder, *names, "--timed-rows=2", *self.settings(options)
        )
        assert result.exit_code == 0, result.output
        with (folder / "leaderboard.csv").open(encoding="utf-8") as file:
            return {row["system"]: row for row in csv.DictReader(file)}

    def write(self, name, rows):
        return tiny.write(self.root / name, rows)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    return Lab(tmp_path_factory.mktemp("systems"))


@pytest.fixture
def stand_ins(lab, monkeypatch):
    """The desk's own networks know only words and colours, and each paper's backbone is a tiny one."""
    networks = {
        "entailment": search.entailment,
        "sentence": search.bag_of_words,
        "picture": search.colours,
        "caption_image": search.colours,
        "caption_text": lambda text: search.bag_of_words(text)[:48],
        "text_reader": lambda image: Reading("says"),
    }
    for name, network in networks.items():
        monkeypatch.setattr(Models, name, lambda self, multilingual=False, network=network: network)
    for name, folder in lab.backbones.items():
        monkeypatch.setitem(BACKBONES, name, replace(BACKBONES[name], paper=Checkpoint(str(folder))))
    monkeypatch.setenv("FACTCHECK_DEVICE", "cpu")
    monkeypatch.setenv("FACTCHECK_THREADS", "1")


@pytest.fixture(scope="session")
def validated():
    """What each system answered on its validation rows, before it was ever saved."""
    return {}


@pytest.fixture(scope="session")
def board(lab, validated):
    """Each system's row of a leaderboard. Their folders are in `lab.root / "board"`."""
    from verifier.systems.trained import Trained

    score = Trained.score

    def watched(self, rows, chances):
        pictures = {
            photo.key: photo.read()
            for row in rows
            for photo in (row.claim_image, row.evidence_image)
            if photo
        }
        validated.setdefault(
            type(self.network), ([tiny.with_pictures(row, pictures) for row in rows], chances)
        )
        return score(self, rows, chances)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Trained, "score", watched)
        five_way = lab.rank(FACTIFY_SCORES, lab.train_file, lab.test_file, lab.root / "board")
        return five_way | lab.rank(["twitter-comms"], lab.posts_file, lab.fakes_file, lab.root / "board")
