"""Through the command line. With TEST_DATABASE_URL, the desk moves from SQLite to PostgreSQL."""

import io
import json
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest
from django.db import connection

from factcheck.operations import archive, tables
from factcheck.operations.restore import NOT_MODELS
from tests.faults.rig import FAKE_MODEL, ROOT, Rig, rows

# Stands in for a later version, as one more migration.
LATER = """
import factcheck.settings
factcheck.settings.MIGRATION_MODULES = {"accounts": "later"}
"""
MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("accounts", "%s")]
    operations = [migrations.RunSQL("UPDATE accounts_user SET username = 'upgraded'")]
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A stopped desk, with `early.zip` made while it was in use and `desk.zip` made after."""
    rig = Rig(folder := tmp_path_factory.mktemp("source"))
    try:
        rig.start().use()
        rig.submit("Ça “va” \\ %s \t 假的 🙂\r\nline")
        rig.promised = set(rig.accepted), dict(rig.labels)
        rig.desk.run("backup", "early.zip")
        rig.refusal = rig.desk.run("restore", "early.zip", "--overwrite", check=False).stderr
        rig.assert_nothing_lost()
    finally:
        rig.close()
    rig.desk.run("backup", "desk.zip")
    rig.backup = folder / "desk.zip"
    return rig


def as_later_version(desk):
    later = shutil.copytree(ROOT / "factcheck/accounts/migrations", desk.folder / "later")
    (later / "9999_later.py").write_text(MIGRATION % max(later.glob("0*.py")).stem)
    (desk.folder / "sitecustomize.py").write_text(LATER)
    desk.env["PYTHONPATH"] = str(desk.folder)


def exported(desk):
    return desk.run("export", "--format", "jsonl", "--all").stdout


def test_a_backup_of_a_busy_desk_restores_and_is_replaced_only_on_purpose(source, new_desk):
    desk = new_desk(**FAKE_MODEL)
    assert "already running" in source.refusal
    assert stat.S_IMODE(source.backup.stat().st_mode) == 0o600

    desk.run("restore", source.backup.with_name("early.zip"))

    checks, labels = source.promised
    assert checks <= {pk for (pk,) in rows(desk, "SELECT id FROM claims_check")}
    assert labels.items() <= set(rows(desk, "SELECT id, for_check_id FROM annotations_annotation"))
    images = {sha256 for (sha256,) in rows(desk, "SELECT sha256 FROM claims_image")}
    assert images == {path.name for path in desk.home.glob("files/originals/*/*")}
    assert "--overwrite" in desk.run("restore", source.backup, check=False).stderr

    (desk.home / "files/left-over").touch()
    desk.run("restore", source.backup, "--overwrite")

    assert not (desk.home / "files/left-over").exists()
    assert exported(desk) == exported(source.desk)
    data = "SELECT data FROM library_encoded ORDER BY entry_id"
    assert [bytes(row[0]) for row in rows(desk, data)] == [row[0] for row in rows(source.desk, data)]
    desk.serve("--no-worker")
    url = f"{desk.url}/api/v1/checks/"
    assert source.client.get(url, params={"q": "rumour0"}).json()["results"]
    assert source.client.post(url, json={"claim": "New"}).json()["id"] > max(source.accepted)


def test_a_later_version_restores_it_by_upgrading_and_an_earlier_one_refuses(source, new_desk):
    later = new_desk()
    as_later_version(later)

    later.run("restore", source.backup)
    later.run("backup", "later.zip")

    assert rows(later, "SELECT username FROM accounts_user") == [("upgraded",)]
    assert "later version" in new_desk().run("restore", later.folder / "later.zip", check=False).stderr
    del later.env["PYTHONPATH"]
    assert "later version" in later.run("user", "list", check=False).stderr


def test_an_upgrade_first_copies_sqlite(source, new_desk):
    desk = new_desk(DATABASE_URL="")
    shutil.copytree(source.desk.home, desk.home)
    as_later_version(desk)

    assert desk.run("user", "list").stdout == "upgraded\tadmin\n"

    (copy,) = desk.home.glob("upgrades/*")
    with closing(sqlite3.connect(copy)) as before:
        assert before.execute("SELECT username FROM accounts_user").fetchall() == [("admin",)]


def test_doctor_names_a_damaged_database_and_a_restore_replaces_it(source, new_desk):
    desk = new_desk(DATABASE_URL="")
    desk.home.mkdir()
    (desk.home / "desk.sqlite3").write_bytes(b"damaged" * 1000)

    doctor = desk.run("doctor", "--json", check=False)
    desk.run("restore", source.backup, "--overwrite")

    assert doctor.returncode == 1
    assert "restore a backup" in json.loads(doctor.stdout)[0]["fix"]
    assert rows(desk, "SELECT username FROM accounts_user") == [("admin",)]


def changed(data):
    """The same archive, with a label changed and ZIP's own checksums right."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"Refute", b"Refuse"))
    return result.getvalue()


@pytest.mark.parametrize(
    "damage",
    [changed, lambda data: data[:-100], lambda data: data[:5000] + bytes(500) + data[5500:], lambda _: b""],
)
def test_a_damaged_backup_is_refused(source, tmp_path, damage):
    (path := tmp_path / "damaged.zip").write_bytes(damage(source.backup.read_bytes()))

    with pytest.raises(archive.BackupError), archive.verified(path):
        pass


def test_no_table_is_left_out_by_accident(source, db):
    with archive.verified(source.backup) as (_, manifest):
        known = {*manifest.columns, *tables.NOT_KEPT, *NOT_MODELS}

    assert {name for name in connection.introspection.table_names() if "_search_" not in name} == known
