import csv
import json
import shutil
from dataclasses import replace

import pytest

from factcheck.verifier_setup import configured_verifier
from verifier.head import Head
from verifier.labels import ImageRelation, Label, TextRelation
from verifier.pipeline import Verifier
from verifier.types import Case, Finding, ModelsUnavailable, Result

PASSAGE = Finding(part="flood", passage="flood", start=0, end=5, stance=TextRelation.SUPPORT)


@pytest.fixture
def models(lab, board):
    return lab.root / "board"


@pytest.fixture
def desk_always_agrees(monkeypatch):
    """In place of the desk's own networks."""

    def check(verifier, case):
        result = Result(
            model_version=verifier.version, claim_ocr="read", out_of_context=case.claim_image and 0.5
        )
        answer = {
            "label": Label.SUPPORT_TEXT,
            "confidence": 1.0,
            "probabilities": {label: float(label is Label.SUPPORT_TEXT) for label in Label},
            "text_relation": TextRelation.SUPPORT,
            "findings": (PASSAGE,),
            "image_relation": ImageRelation.DIFFERENT,
            "pictures": "unrelated",
        }
        return replace(result, **answer) if case.evidence else result

    monkeypatch.setattr(Verifier, "_check", check)


def case(lab, label, **changes):
    row = next(row for row in lab.rows if row["label"] == label)
    pictures = {name: (lab.root / row[name]).read_bytes() for name in ("claim_image", "evidence_image")}
    return replace(Case(claim=row["claim"], evidence=row["evidence"], **pictures), **changes)


def test_a_system_labels_and_keeps_only_what_the_desk_found_that_agrees(lab, models, desk_always_agrees):
    verifier = configured_verifier(model=models / "tyche")

    support, refute, one_picture, alone = verifier.check(
        [
            case(lab, "Support_Multimodal"),
            case(lab, "Refute"),
            case(lab, "Support_Multimodal", evidence_image=None),
            case(lab, "Refute", evidence="", evidence_image=None),
        ]
    )

    assert (support.label, support.findings, support.claim_ocr) == (
        Label.SUPPORT_MULTIMODAL,
        (PASSAGE,),
        "read",
    )
    assert (support.image_relation, support.pictures) == (ImageRelation.SIMILAR, None)
    assert (refute.label, refute.findings, refute.pictures) == (Label.REFUTE, (), "unrelated")
    assert (one_picture.image_relation, one_picture.probabilities[Label.SUPPORT_MULTIMODAL]) == ("none", 0)
    assert sum(one_picture.probabilities.values()) == pytest.approx(1)
    assert alone.label is None
    assert support.model_version == verifier.version and verifier.version.startswith("tyche-")


def test_evaluate_scores_twitter_comms_as_the_caption_signal(lab, models, desk_always_agrees, tmp_path):
    lab.run("evaluate", lab.fakes_file, "--model", models / "twitter-comms", "-o", tmp_path / "scores.json")

    assert json.loads((tmp_path / "scores.json").read_text())["caption"]["balanced_accuracy"] > 0.8


def test_an_ensemble_averages_its_members(lab, models, desk_always_agrees, tmp_path):
    Head.shipped("standard").save(tmp_path / "head")
    folders = [models / "tyche", models / "yet", tmp_path / "head", models / "twitter-comms"]

    assert lab.run("ensemble", *folders, "-o", tmp_path / "all").exit_code == 0

    cases = [case(lab, "Refute")]
    *voters, captions, whole = (
        configured_verifier(model=f).check(cases)[0] for f in [*folders, tmp_path / "all"]
    )
    means = {label: sum(voter.probabilities[label] for voter in voters) / 3 for label in Label}
    assert whole.probabilities == pytest.approx(means)
    assert whole.out_of_context == captions.out_of_context != 0.5
    assert captions.label is Label.SUPPORT_TEXT
    assert "is not empty" in lab.run("ensemble", *folders, "-o", tmp_path / "all").stderr


def test_an_ensemble_refuses_a_model_whose_tuned_layers_it_would_drop(lab, models, tmp_path):
    Head.shipped("standard").save(tmp_path / "deep")
    (tmp_path / "deep" / "text.safetensors").touch()

    result = lab.run("ensemble", models / "tyche", tmp_path / "deep", "-o", tmp_path / "all")

    assert "trained with --deep" in result.stderr and not (tmp_path / "all").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"system": "os.system"},
        {"options": {"width": 10**9}},
        {"options": {"width": 64}},
        {"backbones": {}},
        {"labels": ["pristine"]},
        {"weights": "0"},
        {"rows": 10**30},
        {"validation": {"rows": 1, "macro_f1": float("nan")}},
    ],
    ids=str,
)
def test_a_damaged_model_is_refused_in_plain_words(lab, models, desk_always_agrees, tmp_path, change):
    folder = shutil.copytree(models / "tyche", tmp_path / "model")
    card = json.loads((folder / "system.json").read_text())
    card["members"][0] |= change
    (folder / "system.json").write_text(json.dumps(card))

    with pytest.raises(ModelsUnavailable, match=r"damaged|Could not load tyche"):
        configured_verifier(model=folder).check([case(lab, "Refute")])


@pytest.mark.models
def test_predict_runs_a_system_beside_the_real_models_with_ocr_where_none_is_given(lab, tmp_path):
    rows = [row | {"claim_ocr": ""} for row in lab.rows]
    lab.train("logically", tmp_path / "model", file=lab.write("unread.csv", rows))

    result = lab.run(
        "predict", lab.write("three.csv", rows[2:5]), "--model", tmp_path / "model", "-o", tmp_path / "o"
    )

    assert result.exit_code == 0, result.output
    with (tmp_path / "o").open() as file:
        answers = list(csv.DictReader(file))
    assert [answer["label"] for answer in answers] == [row["label"] for row in rows[2:5]]
    assert all(answer["out_of_context"] for answer in answers)
