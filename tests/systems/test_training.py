import json
import shutil

import pytest

from tests.systems import tiny
from verifier.catalog import Checkpoint
from verifier.systems import backbones, loop
from verifier.systems.card import Card
from verifier.systems.kit import Kit
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts


def member(folder):
    return Card.load(folder).members[0]


def test_an_interrupted_run_resumes_to_the_very_same_model(lab, tmp_path, monkeypatch):
    lab.train("uofa-truth", tmp_path / "whole")
    learn = loop._Stage._learn

    def interrupted(stage):
        if (stage.name, stage.standing.epoch) == ("the picture task", 3):
            raise KeyboardInterrupt
        learn(stage)

    with monkeypatch.context() as patch:
        patch.setattr(loop._Stage, "_learn", interrupted)
        assert lab.train("uofa-truth", tmp_path / "stopped").exit_code == 1
    assert not (tmp_path / "stopped" / "system.json").exists()

    resumed = lab.train("uofa-truth", tmp_path / "stopped")

    assert "resuming the picture task after epoch 2" in resumed.stderr
    assert "epoch 1:" not in resumed.stderr
    assert member(tmp_path / "stopped") == member(tmp_path / "whole")


def test_another_seed_gives_another_model_from_cached_features(lab, tmp_path, monkeypatch):
    lab.train("tyche", tmp_path)
    first = member(tmp_path)
    for encoder in (Texts, Pictures):
        monkeypatch.setattr(encoder, "encode", lambda *_: pytest.fail("A backbone ran again."))

    assert "already holds" in lab.train("tyche", tmp_path).stderr
    assert lab.train("tyche", tmp_path, "seed=1").exit_code == 0
    assert member(tmp_path).weights != first.weights


def test_training_stops_once_validation_loss_does_not_fall(lab, tmp_path):
    rows = lab.write("noise.csv", tiny.shuffled(lab.rows, "label"))

    lab.train("tyche", tmp_path, "epochs=500", "patience=2", file=rows)

    (stage,) = member(tmp_path).stages
    assert stage["epoch"] == stage["best_epoch"] + 2 < 50


def test_truthformers_adds_only_confident_pseudo_labels(lab, tmp_path):
    unlabelled = [row | {"label": ""} for row in tiny.five_way_rows(lab.root, 30, seed=3)]
    rows = lab.write("partly.csv", lab.rows + unlabelled)

    lab.train("truthformers", tmp_path / "some", "confident=0.5", "truthformers.epochs=4", file=rows)
    lab.train("truthformers", tmp_path / "none", "confident=1", "truthformers.epochs=1", file=rows)

    first, second = member(tmp_path / "some").stages
    assert second["stage"] == "pseudo-labels"
    assert first["rows"] < second["rows"] <= first["rows"] + 30
    assert len(member(tmp_path / "none").stages) == 1


def test_logically_reads_the_pictures_source(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "factcheck.files.fetch.fetch_image", lambda _: (lab.root / lab.rows[0]["claim_image"]).read_bytes()
    )
    hosts = {"Refute": "checkers.example", "Support_Text": "news.example"}
    rows = [
        {"claim": f"{a} {b}", "evidence": "a", "evidence_image": f"https://{host}/{a}.png", "label": label}
        for label, host in hosts.items()
        for a in tiny.TOPICS[:4]
        for b in tiny.TOPICS[:4]
    ]

    lab.train("logically", tmp_path, "ocr=false", "epochs=1", file=lab.write("hosts.csv", rows))

    assert member(tmp_path).validation["macro_f1"] == 1


@pytest.mark.parametrize(
    ("system", "options"),
    [
        ("gpts", ["tuned_layers=99", "epochs=1"]),
        ("twitter-comms", ["twitter-comms.tuned_layers=2", "twitter-comms.epochs=1", "fusion=product"]),
        ("twitter-comms", ["twitter-comms.epochs=1", "fusion=joined", "hard_share=0"]),
        ("truthformers", ["image_side=48", "truthformers.epochs=1"]),
    ],
)
def test_the_papers_choices_train_and_reload(lab, tmp_path, system, options):
    files = (lab.posts_file, lab.fakes_file) if system == "twitter-comms" else (lab.train_file, lab.test_file)

    board = lab.rank([system], *files, tmp_path, *options)

    assert board[system]["rows"] == "100"


def test_tuning_changes_only_clips_upper_layers(lab, tmp_path):
    from safetensors.torch import load_file

    lab.train(
        "twitter-comms", tmp_path, "twitter-comms.tuned_layers=2", "twitter-comms.epochs=1", "fusion=product"
    )

    tuned = [
        w for name, w in load_file(tmp_path / "weights-0.safetensors").items() if name.startswith("upper")
    ]
    original = load_file(lab.backbones["clip"] / "open_clip_model.safetensors").values()
    assert 0 < len(tuned) < len(original) * 0.6
    assert not any(weight.equal(other) for weight in tuned for other in original)


@pytest.mark.parametrize("system", ["pre-cofact", "uofa-truth"])
def test_mixed_precision_learns_too(lab, tmp_path, monkeypatch, system):
    start = Kit.__init__

    def mixed(kit, *arguments):
        start(kit, *arguments)
        kit.mixed_precision = True

    monkeypatch.setattr(Kit, "__init__", mixed)

    lab.train(system, tmp_path, "members=1")

    assert member(tmp_path).validation["macro_f1"] > 0.7


def test_a_refused_backbone_gives_way_to_its_stand_in(lab, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError("403 Forbidden")

    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    monkeypatch.setenv("FACTCHECK_CACHE", str(tmp_path / "cache"))
    stand_in = Checkpoint.parse(str(lab.backbones["bert"]))
    monkeypatch.setitem(backbones.BACKBONES, "bert", backbones.Backbone(Checkpoint("paper/bert"), stand_in))

    result = lab.train("tyche", tmp_path / "model", without="bert")
    chosen = lab.run(
        "train", lab.train_file, "--system=tyche", "-o", tmp_path / "other", "--backbone=bert=my/bert"
    )

    assert "403 Forbidden" in result.stderr and "Going on with its stand-in" in result.stderr
    assert f"{stand_in.name} stands in for paper/bert" in member(tmp_path / "model").substitutions
    assert chosen.exit_code == 1 and "my/bert" in chosen.stderr and "stand-in" not in chosen.stderr


@pytest.mark.parametrize(
    ("backbone", "system", "file", "change"),
    [
        ("bert", "tyche", "config.json", {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}),
        ("clip", "twitter-comms", "open_clip_config.json", {"auto_map": {"AutoTokenizer": "own.Tokenizer"}}),
    ],
)
def test_a_backbones_own_code_is_never_run(lab, tmp_path, monkeypatch, backbone, system, file, change):
    folder = shutil.copytree(lab.backbones[backbone], tmp_path / "backbone")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | change))
    monkeypatch.setitem(lab.backbones, backbone, folder)
    monkeypatch.setattr("builtins.input", lambda *_: "y")

    result = lab.train(system, tmp_path / "model")

    assert result.exit_code == 1 and f"Could not load the {backbone} backbone" in result.stderr
    assert not (tmp_path / "ran").exists()


def test_only_a_datasets_train_split_is_learnt(lab, tmp_path):
    rows = [row | {"split": "train" if n < 30 else "test"} for n, row in enumerate(lab.rows[:40])]

    result = lab.train("tyche", tmp_path, "epochs=1", file=lab.write("splits.csv", rows))

    assert "10 rows are left out, as not in the train split" in result.stderr
    assert member(tmp_path).rows + member(tmp_path).validation["rows"] == 30


def test_bad_rows_are_named_and_the_rest_are_used(lab, tmp_path):
    (lab.root / "broken.png").write_bytes(b"not a picture")
    rows = [row for row in lab.rows if row["label"] != "Refute"][:30]
    rows[1], rows[2] = (
        rows[1] | {"claim_image": "broken.png"},
        rows[2] | {"claim_image": "", "evidence_image": ""},
    )

    result = lab.train(
        "pre-cofact", tmp_path, "pre-cofact.epochs=1", "members=1", file=lab.write("bad.csv", rows)
    )

    assert result.exit_code == 1
    assert "bad.csv, line 3: This file could not be read as an image" in result.stderr
    assert member(tmp_path).rows + member(tmp_path).validation["rows"] == 29
    assert "Refute" not in member(tmp_path).labels


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (slice(19), [], "needs at least 20 rows"),
        (slice(None, None, 5), [], "Every row is labelled Support_Multimodal"),
        (slice(None), ["epoch=3"], "There is no option called epoch"),
        (slice(None), ["epochs=many"], "epochs must be a whole number"),
        (slice(None), ["rate=nan"], "rate must be between"),
        (slice(None), ["epochs"], "NAME=VALUE"),
    ],
)
def test_a_run_that_cannot_work_says_why_and_leaves_nothing(lab, tmp_path, rows, options, message):
    result = lab.train("tyche", tmp_path / "model", *options, file=lab.write("few.csv", lab.rows[rows]))

    assert result.exit_code != 0 and message in result.stderr
    assert not (tmp_path / "model").exists()


def test_a_folder_of_other_files_is_left_alone(lab, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")

    assert "already holds other files" in lab.train("tyche", tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
