"""docker-compose.yml, as Compose reads it. Its commands then run as local processes, with no containers."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from tests.faults.rig import ROOT, Rig
from tests.faults.servers import S3, Postgres, Redis, program
from tests.support.desk import free_port, wait_for

pytestmark = pytest.mark.slow_fault

PASSWORDS = {"POSTGRES_PASSWORD": "made-up-1", "BROKER_PASSWORD": "made-up-2"}


def config(folder, **environment):
    (folder / "compose.yml").write_bytes((ROOT / "docker-compose.yml").read_bytes())  # Away from any .env.
    command = [program("docker-compose"), "--profile", "gpu", "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def services(tmp_path):
    return json.loads(config(tmp_path, **PASSWORDS).stdout)["services"]


def test_there_is_no_default_password_and_only_the_site_has_a_port(tmp_path, services):
    assert "fill in its passwords" in config(tmp_path).stderr
    assert {name: each["ports"][0]["host_ip"] for name, each in services.items() if "ports" in each} == {
        "web": "127.0.0.1"
    }
    assert [name for name, each in services.items() if "healthcheck" not in each] == ["migrate"]
    assert services["worker-gpu"]["deploy"]["resources"]["reservations"]["devices"][0]["count"] == 1


def test_its_commands_make_a_working_desk(services, scratch, cleanup):
    database = Postgres(scratch / "postgres", *services["database"]["command"][1:])
    broker = Redis(scratch / "redis", *services["broker"]["command"][1:])
    bucket, port = S3(scratch / "s3"), free_port()
    for server in (database, broker, bucket):
        cleanup.callback(server.stop)
        server.start()
    with closing(psycopg2.connect(database.url)) as connection:  # As the image does on its first start.
        connection.autocommit = True
        connection.cursor().execute("CREATE USER factcheck SUPERUSER")
        connection.cursor().execute("CREATE DATABASE factcheck OWNER factcheck")

    def local(text):
        names = {"@database": "@127.0.0.1", "@broker": "@127.0.0.1", "0.0.0.0": "127.0.0.1"}
        for old, new in names.items():
            text = text.replace(old, new)
        ports = {"5432": database.port, "6379": broker.port, "8000": port}
        return re.sub("|".join(ports), lambda found: str(ports[found[0]]), text)

    settings = {name: local(value) for name, value in services["web"]["environment"].items()}
    path = os.pathsep.join([str(Path(sys.executable).parent), str(database.bin), os.environ["PATH"]])
    settings |= bucket.settings | {"PATH": path, "FACTCHECK_HOME": str(scratch / "data")}

    def succeeds(command, **environment):
        return not subprocess.run(
            list(map(local, command)), env=os.environ | settings | environment
        ).returncode

    assert succeeds(services["migrate"]["command"])
    assert not succeeds(services["worker-io"]["healthcheck"]["test"][1:])
    rig = Rig(scratch, **settings)
    cleanup.callback(rig.close)
    rig.desk.url, rig.database = f"http://127.0.0.1:{port}", database
    rig.web, *rig.workers = (
        rig.desk.start(*map(local, services[name]["command"][1:]))
        for name in ("web", "worker-io", "worker-cpu")
    )
    wait_for(rig.desk.answers)
    rig.use()
    rig.assert_nothing_lost()
    for name in ("database", "broker", "web", "worker-io", "worker-cpu"):
        assert succeeds(services[name]["healthcheck"]["test"][1:], **services["broker"]["environment"]), name
    assert not (scratch / "data/files").exists()

    rig.desk.run("backup", scratch / "backup.zip")
    rig.submit(image=True)
    rig.close()
    wait_for(lambda: not rig.count("claims_worker WHERE seen_at > now() - interval '15 seconds'"))
    rig.desk.run("restore", "--overwrite", scratch / "backup.zip")
    keys = {each["Key"] for each in bucket.client().list_objects_v2(Bucket="desk")["Contents"]}
    assert len(keys - {"someone-elses"}) == rig.count("claims_image") == len(rig.pictures) - 1
    assert "someone-elses" in keys
