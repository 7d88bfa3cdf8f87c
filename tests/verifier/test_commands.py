"""`factcheck predict` and `factcheck evaluate`, as a person runs them."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from factcheck.cli import cli
from tests.verifier.pictures import file, photo
from verifier.head import Head
from verifier.types import Case

NEWS = "The harbour bridge reopened to traffic on Monday."
ROWS = [
    ["id", "claim", "claim_image", "evidence", "evidence_image", "label"],
    ["007", "The bridge has reopened.", "temple.jpg", NEWS, "temple.jpg", "Support_Multimodal"],
    ["b", "The bridge is still closed.", "", NEWS, "", "Refute"],
    ["c", "The bridge has reopened.", "broken.jpg", NEWS, "", "Support_Text"],
    ["d", "The bridge has reopened.", "", "=1+1 and the bridge has reopened.", "", ""],
    ["e", "A Chinese temple tower by a lake.", "temple.jpg", "", "", "pristine"],
]
# Runs the command in a process where any connection, or loading torch or Django, is an error.
SEALED = """
import sys
def guard(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(guard)
sys.modules.update(torch=None, django=None)
from factcheck.cli import main
main()
"""


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "temple.jpg").write_bytes(file(photo("china")))
    (tmp_path / "broken.jpg").write_bytes(file(photo("china"))[:900])
    with (tmp_path / "posts.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(ROWS)
    return tmp_path / "posts.csv"


@pytest.fixture
def loaded(verifier, monkeypatch):
    """Has commands share the models that are loaded already."""
    monkeypatch.setattr("verifier.pipeline.Models", lambda settings: verifier.models)


def run(*arguments, **environment):
    return CliRunner().invoke(cli, list(map(str, arguments)), env=environment, catch_exceptions=False)


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.models
def test_predict_answers_each_row_in_order_with_no_network_or_database(verifier, posts, tmp_path):
    command = [sys.executable, "-c", SEALED, "predict", posts, "-o", tmp_path / "out.csv"]
    environment = os.environ | {"FACTCHECK_HOME": str(tmp_path / "home"), "FACTCHECK_DEVICE": "cpu"}

    done = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert "line 4: Claim image: This image is damaged" in done.stderr
    rows = table(tmp_path / "out.csv")
    assert (
        ",".join(rows[0])
        == "id,label,confidence,text_relation,image_relation,out_of_context,claim_ocr,passage,error"
    )
    assert [(row["id"], row["label"], row["image_relation"], bool(row["error"])) for row in rows] == [
        ("007", "Support_Multimodal", "similar", False),
        ("b", "Refute", "none", False),
        ("c", "", "", True),
        ("d", "Support_Text", "none", False),
        ("e", "", "none", False),
    ]
    assert (rows[1]["passage"], rows[3]["passage"][:5]) == (NEWS, "'=1+1")
    assert not (tmp_path / "home").exists()
    # In another process and with no batch mates, the answer is the same.
    alone = verifier.check([Case(claim=ROWS[2][1], evidence=NEWS)])[0]
    assert rows[1]["confidence"] == f"{alone.confidence:.4f}"


@pytest.mark.models
def test_predict_writes_factifys_answer_file_with_another_model(loaded, posts, tmp_path):
    head = Head.shipped("standard")
    head.parts["text"] = replace(head.parts["text"], bias=[0, 0, 99])
    head.save(tmp_path / "model")

    result = run("predict", posts, "--format", "factify", "--model", tmp_path / "model")

    assert result.stdout.splitlines() == ["Id,Category", "007,Refute", "b,Refute", "c,", "d,Refute", "e,"]


@pytest.mark.models
def test_evaluate_scores_each_kind_of_label(loaded, posts, tmp_path):
    result = run("evaluate", posts, "--json")
    run("evaluate", posts, "-o", tmp_path / "report.html")

    scores = json.loads(result.stdout)
    assert (result.exit_code, scores["rows"], scores["failed"]) == (1, 4, 1)
    assert scores["macro_f1"] == scores["five_way"]["macro_f1"] == pytest.approx(2 / 3)
    assert scores["five_way"]["confusion"]["Support_Text"]["no answer"] == 1
    assert scores["caption"]["balanced_accuracy"] == 1
    assert (tmp_path / "report.html").read_text("utf-8").count("<svg") == 3
    assert "Macro-F1           0.667" in run("evaluate", posts).stdout


def test_a_missing_model_leaves_an_earlier_output_alone(posts, tmp_path):
    (output := tmp_path / "out.csv").write_text("earlier")
    posts.write_text(f"claim,evidence\n{NEWS},{NEWS}\n")
    (tmp_path / "empty").mkdir()
    folders = {"FACTCHECK_TEXT_MODEL": str(tmp_path / "empty"), "FACTCHECK_CACHE": str(tmp_path / "cache")}

    result = run("predict", posts, "-o", output, **folders)

    assert (result.exit_code, output.read_text()) == (1, "earlier")
    assert "Could not load the text model" in result.stderr


def test_mistakes_get_a_plain_message(posts, tmp_path):
    (unlabelled := tmp_path / "unlabelled.csv").write_text("claim,evidence\na,b\n")

    for result, message in [
        (run("predict", posts, "-o", posts), "would overwrite the input"),
        (run("predict", posts, "-o", tmp_path / "no/out.csv"), "No such file or directory"),
        (run("predict", posts, "--model", tmp_path), "is not a model"),
        (run("predict", posts, FACTCHECK_PROFILE="best"), "must be standard or accurate"),
        (run("evaluate", unlabelled), "no labels to score against"),
    ]:
        assert result.exit_code != 0
        assert message in result.stderr
    assert len(table(posts)) == len(ROWS) - 1
