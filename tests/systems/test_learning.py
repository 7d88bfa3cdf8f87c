import csv
import json

import numpy as np
import pytest

from factcheck.claims import model_store
from factcheck.claims.jobs.worker import QueueWorker
from factcheck.claims.models import Check, ModelVersion, Queue
from tests.learning.test_files import zipped
from tests.support.checks import make_check, upload
from tests.support.desk import wait_for
from tests.support.people import site
from tests.systems import tiny
from verifier.catalog import Settings
from verifier.pipeline import Verifier
from verifier.systems import FACTIFY_SCORES, NAMES, TWITTER_COMMS
from verifier.systems.card import Card, weights_file
from verifier.systems.trained import Trained
from verifier.types import Case

CAPTIONS = ["pristine", "out_of_context"]


@pytest.mark.parametrize("system", NAMES)
def test_each_system_learns_a_planted_pattern(board, system):
    assert float(board[system]["macro_f1"]) > 0.8


@pytest.mark.parametrize("system", NAMES)
def test_a_reloaded_system_gives_the_same_answers(lab, board, validated, system):
    folder = lab.root / "board" / system
    desk = Verifier(Settings(device="cpu", threads=1))
    trained = Trained.load(Card.load(folder).members[0], folder / weights_file(0), desk)
    rows, before = validated[type(trained.network)]

    after = trained.chances(rows)

    assert after == [pytest.approx(chances, abs=1e-3) for chances in before]
    assert sorted(path.name for path in folder.iterdir()) == [
        "seen.json",
        "system.json",
        "weights-0.safetensors",
    ]


@pytest.mark.parametrize("system", NAMES)
def test_each_system_predicts_and_is_evaluated(lab, board, stand_ins, system):
    captions = system == TWITTER_COMMS
    rows = tiny.labelled_posts(lab.root, 10, seed=2) if captions else lab.rows[:10]
    file, model = lab.write("ten.csv", rows), lab.root / "board" / system

    predicted = lab.run("predict", file, "--model", model)
    evaluated = lab.run("evaluate", file, "--model", model, "--json")

    assert predicted.exit_code == evaluated.exit_code == 0, predicted.output + evaluated.output
    answers = csv.DictReader(predicted.stdout.splitlines())
    given = [CAPTIONS[float(a["out_of_context"]) > 0.5] if captions else a["label"] for a in answers]
    right = np.mean([label == row["label"] for label, row in zip(given, rows, strict=True)])
    scores = json.loads(evaluated.stdout)
    assert scores["caption" if captions else "five_way"]["accuracy"] == pytest.approx(right)
    assert right >= 0.7 and scores["model"].startswith(system)


@pytest.mark.parametrize("system", NAMES)
def test_each_system_is_uploaded_and_promoted_and_then_answers(
    lab, board, stand_ins, editor, settings, system
):
    settings.TRAINING_UPKEEP_SECONDS = 3600
    folder, page, worker = lab.root / "board" / system, site(editor), QueueWorker(Queue.MODELS)
    worker.followers = []
    archive = zipped({path.name: path.read_bytes() for path in folder.iterdir()})
    row = lab.rows[0]
    pictures = {name: (lab.root / row[name]).read_bytes() for name in ("claim_image", "evidence_image")}

    page.post("/models/upload/", {"file": upload(archive, "model.zip")})
    version = ModelVersion.objects.get()
    QueueWorker(Queue.TRAIN).drain()
    page.post(f"/models/{version.pk}/promote/")
    verifier = model_store.verifier_of(version)
    wait_for(lambda: worker.drain() or worker.runner.verifier.version == verifier.version)
    check = make_check(row["claim"], row["evidence"], **pictures)
    worker.drain()

    prediction = Check.objects.get(pk=check.pk).prediction
    (expected,) = verifier.check([Case(claim=row["claim"], evidence=row["evidence"], **pictures)])
    assert prediction.model_version.startswith(system) and system in page.get("/models/").text
    assert prediction.probabilities == pytest.approx(expected.probabilities, abs=1e-3)
    assert prediction.signals["out_of_context"] == pytest.approx(expected.out_of_context, abs=1e-3)


def test_the_leaderboard_has_intervals_costs_and_backbones(lab, board):
    row = board["tyche"]

    assert float(row["macro_f1_low"]) <= float(row["macro_f1"]) <= float(row["macro_f1_high"])
    assert (row["rows"], row["published_factify_f1"], row["device"]) == ("100", "0.692", "cpu")
    assert int(row["cpu_ms_per_claim"]) >= 0
    assert "replaces google-bert/bert-base-uncased" in row["backbones"]


def test_shuffled_labels_leave_every_system_at_chance(lab, tmp_path):
    rows = lab.write("shuffled.csv", tiny.shuffled(lab.rows, "label"))

    board = lab.rank(FACTIFY_SCORES, rows, lab.test_file, tmp_path)

    # The rows fall into six kinds, so one lucky guess for a kind is worth a fifth of them.
    accuracies = [float(board[system]["accuracy"]) for system in FACTIFY_SCORES]
    assert max(accuracies) < 0.55
    assert np.mean(accuracies) == pytest.approx(0.2, abs=0.1)


def test_posts_with_shuffled_pictures_leave_twitter_comms_at_chance(lab, tmp_path):
    rows = lab.write("shuffled-posts.csv", tiny.shuffled(tiny.posts(lab.root, 160, seed=1), "claim_image"))

    board = lab.rank(["twitter-comms"], rows, lab.fakes_file, tmp_path)

    assert float(board["twitter-comms"]["accuracy"]) == pytest.approx(0.5, abs=0.2)
