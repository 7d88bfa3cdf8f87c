"""Training on a file, and moving a model between desks."""

import io
import json
import zipfile
from dataclasses import asdict

import pytest
from click.testing import CliRunner

from factcheck.claims.models import ModelVersion
from factcheck.cli import cli
from tests.learning import newsroom
from tests.learning.newsroom import row, write
from tests.support.checks import upload
from tests.support.people import api, site
from verifier.learning.folder import claim_key

HEAD = json.dumps(asdict(newsroom.plain_head()))


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def zipped(files):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target.getvalue()


def send(editor, content):
    return api(editor).post("/api/v1/models/", {"file": upload(content, "model.zip")}, format="multipart")


def test_a_model_trained_on_a_file_beats_the_shipped_one_on_other_rows(networks, tmp_path):
    result = run(
        "train", write(tmp_path / "train.csv", [row(n) for n in range(60)]), "-o", tmp_path / "model"
    )

    assert result.exit_code == 0 and "Cross-validated macro-F1 on 60 labels" in result.stderr
    other, scores = write(tmp_path / "test.csv", [row(n) for n in range(100, 130)]), tmp_path / "scores.json"
    run("evaluate", other, "-o", scores)
    assert json.loads(scores.read_text())["macro_f1"] < 0.6
    run("evaluate", other, "-o", scores, "--model", tmp_path / "model")
    assert json.loads(scores.read_text())["macro_f1"] == 1


def test_held_out_unlabelled_and_bad_rows_are_left_out_and_a_label_may_be_absent(networks, tmp_path):
    rows = [row(n, ["support", "insufficient"][n % 2]) | {"split": "train"} for n in range(20)]
    others = [row(20) | {"split": "test"}, row(21) | {"label": ""}, row(22) | {"label": "perhaps"}]

    result = run("train", write(tmp_path / "rows.csv", rows + others), "-o", tmp_path / "model")

    assert result.exit_code == 1 and "perhaps" in result.stderr
    assert set(json.loads((tmp_path / "model/seen.json").read_text())) == {
        claim_key(r["claim"]) for r in rows
    }


def test_too_few_rows_and_a_folder_in_use_are_refused_before_any_work(networks, tmp_path):
    few = run("train", write(tmp_path / "few.csv", [row(n) for n in range(19)]), "-o", tmp_path / "model")
    taken = run("train", write(tmp_path / "rows.csv", [row(n) for n in range(20)]), "-o", tmp_path)

    assert "needs 20 rows with a usable label, and there are 19" in few.stderr
    assert "already holds other files" in taken.stderr
    assert networks == [] and {path.name for path in tmp_path.iterdir()} == {"few.csv", "rows.csv"}


def test_an_uploaded_model_is_not_scored_on_the_claims_that_it_learnt(editor, reviewer, workers, tmp_path):
    newsroom.label(reviewer, workers, range(40))
    run("train", write(tmp_path / "rows.csv", [row(n) for n in range(40)]), "-o", tmp_path / "model")
    files = {f"model/{path.name}": path.read_bytes() for path in (tmp_path / "model").iterdir()}
    version = send(editor, zipped(files | {"../notes.txt": "ignored"})).data
    promote = f"/api/v1/models/{version['id']}/promote/"
    assert api(editor).post(promote).status_code == 400

    workers()

    assert ModelVersion.objects.get().comparison["checks"] == 0
    assert api(editor).post(promote).data["active_id"] == version["id"]
    check = newsroom.submit(500, "support")
    workers()
    assert newsroom.answer(check)[0] == "Support_Text"
    assert api(editor).delete(f"/api/v1/models/{version['id']}/").status_code == 400


def test_a_download_holds_only_weights_and_loads_again(editor, reviewer, workers):
    newsroom.label(reviewer, workers, range(40))
    api(editor).post("/api/v1/training/jobs/")
    workers()
    first = ModelVersion.objects.get()

    content = b"".join(site(editor).get(f"/models/{first.pk}/download/").streaming_content)

    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["head.json"] and b"council" not in content
    assert send(editor, content).data["id"] == first.pk
    site(editor).post(f"/models/{first.pk}/remove/")
    site(editor).post("/models/upload/", {"file": upload(content, "model.zip")})
    workers()
    second = ModelVersion.objects.get()
    assert second.pk != first.pk and second.comparison["training_unknown"]
    assert second.comparison["contests"] == first.comparison["contests"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"not a zip", "not a ZIP"),
        (zipped({"model.pkl": "x"}), "head.json is missing or damaged"),
        (zipped({"head.json": "[" * 100_000}), "damaged"),
        (zipped({"head.json": HEAD.replace("0.5", "1e300")}), "impossible weights"),
        (zipped({"head.json": HEAD.replace("0.5", '"0.5"')}), "is not a model"),
        (zipped({"head.json": HEAD.replace("0.5", "9" * 400)}), "is not a model"),
        (zipped({"head.json": HEAD, "text.safetensors": "junk"}), "text.safetensors is damaged"),
        (zipped({"head.json": HEAD, "seen.json": "7"}), "seen.json is missing or damaged"),
        (zipped({"a/head.json": HEAD, "b/head.json": HEAD}), "more than one model"),
        (zipped({"head.json": " " * 21_000_000}), "over the limit of 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_a_model_is_refused(editor, settings, content, message):
    response = send(editor, content)

    assert response.status_code == 400
    assert message in response.text and str(settings.HOME) not in response.text
    assert not ModelVersion.objects.exists()
