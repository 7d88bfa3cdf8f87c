"""A real desk in processes of its own, driven by its command line."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from urllib.parse import urlsplit

import psycopg2
import pytest
import requests


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Timed out"
        time.sleep(0.1)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Desk:
    def __init__(self, folder, **environment):
        self.folder, self.home, self.processes = folder, folder / "home", []
        self.program = [sys.executable, "-m", "factcheck"]
        self.env = os.environ | {"FACTCHECK_HOME": str(self.home), "DATABASE_URL": ""} | environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *arguments, check=True, input=""):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, cwd=self.folder, input=input, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def serve(self, *options):
        process = self.start("serve", "--port", self.port, *options)
        wait_for(lambda: process.poll() is not None or self.answers())
        assert process.poll() is None, self.log
        return process

    def answers(self):
        try:
            return requests.get(f"{self.url}/healthz", timeout=30).ok
        except requests.ConnectionError:
            return False

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def client(self, name="admin", role="admin"):
        """Add a person, and return a session that carries their token."""
        self.run("user", "add", name, "--role", role)
        session = requests.Session()
        session.headers["Authorization"] = f"Token {self.run('token', name).stdout.strip()}"
        return session

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGINT)
        for process in self.processes:
            process.wait(30)


@pytest.fixture
def new_desk(tmp_path):
    """Make empty desks, on PostgreSQL and Redis when TEST_DATABASE_URL and TEST_BROKER_URL name them."""
    desks, databases = [], []
    server = os.environ.get("TEST_DATABASE_URL")

    def execute(statement):
        connection = psycopg2.connect(server)
        connection.autocommit = True
        connection.cursor().execute(statement)
        connection.close()

    def make(**environment):
        environment.setdefault("CELERY_BROKER_URL", os.environ.get("TEST_BROKER_URL", ""))
        if server and "DATABASE_URL" not in environment:
            databases.append(f"test_desk_{uuid.uuid4().hex}")
            execute(f"CREATE DATABASE {databases[-1]}")
            environment["DATABASE_URL"] = urlsplit(server)._replace(path=f"/{databases[-1]}").geturl()
        (folder := tmp_path / f"desk{len(desks)}").mkdir()
        desks.append(Desk(folder, **environment))
        return desks[-1]

    yield make
    for desk in desks:
        desk.stop()
    for name in databases:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def desk(new_desk):
    return new_desk()
