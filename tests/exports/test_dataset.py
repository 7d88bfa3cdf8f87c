"""The Hugging Face export, read by the real libraries."""

import hashlib
import json

import pytest
from django.core.exceptions import ValidationError

from annotations.exports.splits import splits_of
from factcheck.claims.models import Import
from tests.exports.helpers import export, labelled
from tests.support.checks import picture


@pytest.fixture
def dataset(reviewer, tmp_path):
    source = Import.objects.create(name="tips from the whistleblower.csv", licence="CC BY 4.0 <b>|")
    # The first has no image, from which a reader would guess the wrong type.
    checks = [labelled(reviewer, "=1+1\r\n", "Two", imported_from=source, tags=["sums"])]
    for n in range(7):
        images = {"claim_image": picture(n), "evidence_image": picture(n + 50, format="PNG")}
        checks.append(labelled(reviewer, f"Claim {n}", f"Evidence {n}", label="Support_Multimodal", **images))
    splits = splits_of(check.pk for check in checks)
    placed = {splits[check.pk]: check for check in checks}
    labelled(reviewer, placed["train"].claim.text, placed["test"].evidence.text)
    return export(tmp_path / "dataset", "huggingface")


def test_datasets_loads_it_with_both_images_and_missing_ones(dataset, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    loaded = datasets.load_dataset(str(dataset), cache_dir=str(tmp_path / "cache"))
    excluded = datasets.load_dataset(str(dataset), "excluded", cache_dir=str(tmp_path / "cache"))

    first, *others = sorted(
        (row for split in loaded.values() for row in split), key=lambda row: row["check_id"]
    )
    assert loaded.num_rows == {"train": 6, "validation": 1, "test": 1}
    assert excluded.num_rows == {"excluded": 1}
    assert (first["claim"], first["claim_image"], first["label"]) == ("=1+1\r\n", None, "Refute")
    assert first["annotations"][0]["blind"] is True
    assert {(row["claim_image"].size, row["evidence_image"].format) for row in others} == {((96, 64), "PNG")}


def test_mlcroissant_loads_it(dataset):
    import mlcroissant

    loaded = mlcroissant.Dataset(dataset / "croissant.json")

    splits = [records.uuid for records in loaded.metadata.record_sets]
    pictures = [record[f"{split}/claim_image"] for split in splits for record in loaded.records(split)]
    assert splits == ["train", "validation", "test", "excluded"]
    assert [image.size for image in pictures if image] == [(96, 64)] * 7
    assert len(pictures) == 9


def test_croissant_has_the_fields_that_its_specification_requires(dataset):
    metadata = json.loads((dataset / "croissant.json").read_text(encoding="utf-8"))

    required = "@context @type conformsTo name description license url creator datePublished distribution"
    assert all(metadata[name] for name in required.split())


def test_the_checksums_cover_every_file(dataset):
    stated = dict(line.split("  ")[::-1] for line in (dataset / "SHA256SUMS").read_text().splitlines())

    files = [path for path in dataset.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
    assert stated == {
        p.relative_to(dataset).as_posix(): hashlib.sha256(p.read_bytes()).hexdigest() for p in files
    }


def test_the_card_counts_the_rows_and_states_the_licences_as_text(dataset):
    card = (dataset / "README.md").read_text(encoding="utf-8")

    assert "| Checks | 6 | 1 | 1 | 1 |" in card
    assert "| Labelled by reviewers | 9 |" in card
    assert r"| CC BY 4.0 \<b\>\| | 1 |" in card
    assert "whistleblower" not in card


def test_a_folder_that_holds_files_is_not_replaced(dataset):
    with pytest.raises(ValidationError, match="already exists"):
        export(dataset, "huggingface")
