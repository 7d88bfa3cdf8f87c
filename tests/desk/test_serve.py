"""The desk as real processes. Its models come from an empty folder here, so none load."""

import re
import signal
import stat
import subprocess
import sys

import psutil
import pytest
import requests

from tests.support.desk import wait_for


@pytest.fixture
def desk(new_desk, tmp_path):
    return new_desk(
        FACTCHECK_CACHE=str(tmp_path / "cache"), HF_HOME=str(tmp_path / "hub"), HF_HUB_OFFLINE="1"
    )


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return children if len(children) == 3 else None


def gone(processes):
    return not psutil.wait_procs([p for p in processes if p.is_running() and p.status() != "zombie"], 0.1)[1]


def test_a_first_start_is_private_and_survives_having_no_models(desk):
    server = desk.serve()

    link = wait_for(lambda: re.search(r"http://127.0.0.1:\d+/join/\S+", desk.log))[0]
    assert "Create the admin" in requests.get(link).text
    assert stat.S_IMODE((desk.home / "secret.key").stat().st_mode) == 0o600
    assert stat.S_IMODE(desk.home.stat().st_mode) == 0o700
    assert {c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"} == {
        "127.0.0.1"
    }
    assert requests.get(f"{desk.url}/login/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert "already running" in desk.run("serve", "--port", 0, check=False).stderr

    client = desk.client()
    check = client.post(
        f"{desk.url}/api/v1/checks/", json={"claim": "A claim", "evidence": "A report"}
    ).json()
    wait_for(lambda: "Could not download" in desk.log)
    assert client.get(f"{desk.url}/api/v1/checks/{check['id']}/").json()["status"] == "queued"

    workers = workers_of(server)
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    assert gone(workers)
    assert "Traceback" not in desk.log


def test_workers_are_restarted_and_end_with_their_parent(desk):
    server = desk.serve()
    victim = wait_for(lambda: workers_of(server))[0]

    victim.kill()
    workers = wait_for(lambda: (found := workers_of(server)) and victim not in found and found)
    server.kill()

    wait_for(lambda: gone(workers))


def test_people_and_tokens_come_from_the_command_line(desk):
    added = desk.run("user", "add", "desk-editor", "--role", "editor")

    assert re.fullmatch(r"http://127.0.0.1:8000/join/\S+\n", added.stdout)
    assert re.fullmatch(r"[0-9a-f]{48}\n", desk.run("token", "desk-editor").stdout)
    assert "taken" in desk.run("user", "add", "Desk-Editor", check=False).stderr
    assert desk.run("token", "nobody", check=False).returncode == 1


def test_the_demo_loads_once(desk):
    assert "Added 12" in desk.run("demo").stdout
    assert "already here" in desk.run("demo").stdout


def test_the_site_imports_no_model_library():
    code = (
        "import sys, django; django.setup(); import factcheck.urls;"
        "print({'torch', 'onnxruntime', 'transformers'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
