"""PostgreSQL, Redis and an S3 store of the test's own, on loopback, which it may stop and start."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import boto3
import psutil
import psycopg2
from botocore.config import Config

from tests.support.desk import free_port, wait_for
from tests.support.needs import require


def program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return require(shutil.which(name, path=path), f"{name} on PATH")


def family(process):
    try:
        return [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_for(lambda: not any(map(is_alive, processes)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Server:
    user = None

    def __init__(self, folder, *options):
        self.folder, self.options, self.port, self.process = folder, options, free_port(), None
        folder.mkdir(parents=True, exist_ok=True)

    def start(self):
        with open(f"{self.folder}.log", "a") as log:  # noqa: PTH123
            self.process = subprocess.Popen(
                list(map(str, self.command())), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )
        wait_for(self._answers, 120)
        return self

    def _answers(self):
        assert self.process.poll() is None, Path(f"{self.folder}.log").read_text()
        with suppress(Exception):
            self.greet()
            return True

    def kill(self):
        if self.process and self.process.poll() is None:
            kill(family(self.process))
            self.process.wait()


class Postgres(Server):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __init__(self, folder, *options):
        super().__init__(folder, *options)
        self.bin = Path(program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])).parent
        if self.user:
            shutil.chown(folder, self.user)
        if not (folder / "PG_VERSION").exists():
            create = [
                self.bin / "initdb",
                "-D",
                ".",
                "-U",
                "postgres",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-sync",
            ]
            subprocess.run(
                [*create, "--locale=C.UTF-8"], cwd=folder, user=self.user, check=True, capture_output=True
            )
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def command(self):
        return [self.bin / "postgres", "-D", ".", "-h", "127.0.0.1", "-p", self.port, "-k", "", *self.options]

    def greet(self):
        psycopg2.connect(self.url).close()

    def stop(self):
        """Unlike a kill, this frees its shared memory."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(60)


class Redis(Server):
    """It saves nothing, so each start is empty."""

    stop = Server.kill

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            self.port,
            *(self.options or ["--save", ""]),
        ]

    def greet(self):
        socket.create_connection(("127.0.0.1", self.port)).close()


class S3(Server):
    """SeaweedFS, with made-up keys."""

    def __init__(self, folder):
        super().__init__(folder)
        self.ports = {f"{part}.port{kind}": free_port() for part in PARTS for kind in ("", ".grpc")}
        self.ports["s3.port"] = self.port
        self.settings = {
            "FACTCHECK_S3_BUCKET": "desk",
            "FACTCHECK_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up-secret",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        keys = [{"accessKey": "made-up", "secretKey": "made-up-secret"}]
        identity = {"name": "desk", "credentials": keys, "actions": ["Admin", "Read", "List", "Write"]}
        (folder / "keys.json").write_text(json.dumps({"identities": [identity]}))

    def command(self):
        options = self.ports | {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": self.folder,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 100,
            "volume.preStopSeconds": 0,
            "s3.config": "keys.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": self.folder / "s3.sock",
            "filer.localSocket": self.folder / "filer.sock",
        }
        return [program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]

    def client(self):
        return boto3.client(
            "s3",
            endpoint_url=self.settings["FACTCHECK_S3_ENDPOINT"],
            aws_access_key_id="made-up",
            aws_secret_access_key="made-up-secret",
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=5),
        )

    def greet(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        with closing(self.client()) as client:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="desk")
            client.put_object(Bucket="desk", Key="someone-elses", Body=b"Not the desk's.")

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(15)
            self.kill()


PARTS = ("master", "volume", "filer", "s3")
