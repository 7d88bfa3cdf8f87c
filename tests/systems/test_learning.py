import numpy as np
import pytest

from tests.systems import tiny
from verifier.catalog import Settings
from verifier.pipeline import Verifier
from verifier.systems import FACTIFY_SCORES, NAMES
from verifier.systems.card import Card, weights_file
from verifier.systems.trained import Trained


@pytest.fixture(scope="module")
def validated():
    """What each system answered on its validation rows, before it was ever saved."""
    return {}


@pytest.fixture(scope="module")
def board(lab, validated):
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
