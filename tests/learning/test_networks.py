"""Models that bring networks of their own, with tiny ones."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from annotations import labelling
from annotations.training import transfer
from factcheck.claims import model_store, services
from factcheck.claims.models import Check, Job, ModelVersion
from tests.learning import newsroom
from tests.learning.test_files import HEAD, run, send, zipped
from tests.support.checks import make_check
from tests.support.people import api, site
from tests.systems import tiny
from verifier.models import Models

WORDS = {"Support_Text": "true", "Insufficient_Text": "unclear", "Refute": "hoax"}
REAL_ENTAILMENT = Models.entailment


def row(number):
    label, topic = list(WORDS)[number % 3], tiny.TOPICS[number % 8]
    claim = f"The {topic} is over after {number} days."
    return {
        "claim": claim,
        "evidence": f"Report {number} on the {topic} says{f' {WORDS[label]}' * 5}.",
        "label": label,
    }


def submit(number):
    return make_check(row(number)["claim"], row(number)["evidence"])


def review(reviewer, workers, numbers):
    checks = [submit(number) for number in numbers]
    workers("models")
    for number, check in zip(numbers, checks, strict=True):
        labelling.annotate(reviewer, check.pk, labelling.Answer(label=row(number)["label"]))
    return checks


def answers_after_promoting(editor, workers, version):
    waiting = [submit(number) for number in range(300, 303)]
    workers("models")
    site(editor).post(f"/models/{version.pk}/promote/")
    while workers.verifier().version != model_store.verifier_of(version).version:
        workers("models")
        assert not ModelVersion.objects.get(pk=version.pk).error
    workers()
    return [newsroom.answer(check)[0] for check in waiting]


@pytest.fixture
def tiny_network(networks, monkeypatch, tmp_path):
    """An untrained entailment model, run by torch since converting it would take longer than the test."""
    import torch
    import transformers

    from verifier.runtimes.definitions import define

    def load(self, kind, folder, title, progress):
        module = define(kind, folder).module.requires_grad_(False)
        return lambda inputs: module(**{k: torch.from_numpy(v)[None] for k, v in inputs.items()})[0].numpy()

    folder = tmp_path / "network"
    torch.manual_seed(0)
    tiny.text_backbone(folder, "bert")
    labels = {"id2label": dict(enumerate(["contradiction", "entailment", "neutral"])), "num_hidden_layers": 3}
    config = transformers.AutoConfig.from_pretrained(folder, **labels)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    monkeypatch.setenv("FACTCHECK_TEXT_MODEL", str(folder))
    monkeypatch.setenv("FACTCHECK_THREADS", "1")
    monkeypatch.setattr(Models, "entailment", REAL_ENTAILMENT)
    monkeypatch.setattr("verifier.runtimes.cpu.CpuRuntime.load", load)
    monkeypatch.setattr("verifier.learning.tuning.RATE", 0.005)
    monkeypatch.setattr("verifier.learning.tuning.EPOCHS", 3)
    return folder


def test_fine_tuning_learns_what_no_head_can_and_keeps_private_claims_out(
    editor, reviewer, workers, tiny_network
):
    checks = review(reviewer, workers, range(170))
    private = Check.objects.filter(pk__in=[check.pk for check in checks[:12]])
    services.act(editor, private, "private")

    site(editor).post("/models/train/", {"deep": ""})
    workers("train")

    version = ModelVersion.objects.get()
    assert (version.kind, version.comparison["verdict"]) == ("tuned", "better")
    assert not private.filter(pk__in=version.tuned_on).exists()
    assert not [
        name for name in load_file(model_store.folder_of(version) / "text.safetensors") if "layer.0" in name
    ]
    assert answers_after_promoting(editor, workers, version) == list(WORDS)
    download = f"/api/v1/models/{version.pk}/file/"
    assert b"".join(api(editor).get(download).streaming_content).startswith(b"PK")
    services.act(editor, Check.objects.filter(pk=version.tuned_on[0]), "private")
    assert "erased or marked private" in api(editor).get(download).text

    review(reviewer, workers, range(400, 440))
    site(editor).post("/models/train/")
    workers("train")
    refitted = ModelVersion.objects.latest("pk")
    assert (refitted.base, refitted.files["text.safetensors"]) == (version, version.files["text.safetensors"])
    assert refitted.labels < 40


def test_the_command_fine_tunes_too(tiny_network, tmp_path):
    rows, model = newsroom.write(tmp_path / "rows.csv", [row(n) for n in range(110)]), tmp_path / "model"
    other, scores = (
        newsroom.write(tmp_path / "other.csv", [row(n) for n in range(200, 230)]),
        tmp_path / "s.json",
    )

    assert run("train", rows, "-o", model, "--deep").exit_code == 0

    run("evaluate", other, "--model", model, "-o", scores)
    assert json.loads(scores.read_text())["macro_f1"] > 0.9


def test_layers_for_another_network_cannot_be_promoted(editor, workers, tiny_network, tmp_path, monkeypatch):
    monkeypatch.setattr("verifier.pipeline.Verifier.prepare", lambda self: self.models.entailment())
    save_file({"classifier.weight": np.zeros((3, 7), np.float32)}, tmp_path / "layers")
    version = send(
        editor, zipped({"head.json": HEAD, "text.safetensors": (tmp_path / "layers").read_bytes()})
    ).data

    workers("train")

    assert "was not made for it" in Job.objects.get().error
    assert api(editor).post(f"/api/v1/models/{version['id']}/promote/").status_code == 400


def test_a_published_system_is_scored_and_promoted(editor, reviewer, workers, tmp_path, monkeypatch):
    monkeypatch.setenv("FACTCHECK_THREADS", "1")
    tiny.text_backbone(tmp_path / "bert", "bert")
    rows, folder = (
        newsroom.write(tmp_path / "rows.csv", [row(n) for n in range(100, 220)]),
        tmp_path / "system",
    )
    tiny.timm_backbone(tmp_path / "resnet")
    options = [f"--backbone=sentence-bert={tmp_path / 'bert'}", f"--backbone=xception={tmp_path / 'resnet'}"]
    options += ["--set=ocr=false", "--set=epochs=5", "--set=rate=0.01", "--set=batch=16", "--set=width=32"]
    trained = run("train", rows, "--system", "uofa-truth", "-o", folder, *options)
    assert trained.exit_code == 0, trained.output
    review(reviewer, workers, range(30))

    refusal = send(editor, zipped({path.name: path.read_bytes() for path in folder.iterdir()}))
    assert "not a known backbone" in refusal.text
    version = transfer.add_folder(None, folder)
    workers("train")

    version.refresh_from_db()
    assert version.comparison["contests"][0]["after"] == 1 and not version.comparison["training_unknown"]
    assert "uofa-truth" in site(editor).get("/models/").text
    assert answers_after_promoting(editor, workers, version) == list(WORDS)
