import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.faults.rig import Rig
from tests.faults.servers import S3, Postgres, Redis
from tests.support.needs import require


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def scratch(cleanup):
    """Unlike tmp_path, a folder that PostgreSQL's user can enter."""
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="faults-")))
    folder.chmod(0o755)
    return folder


@pytest.fixture
def small_disk(scratch, cleanup):
    require(os.geteuid() == 0, "root, to mount a small disk")
    (disk := scratch / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", disk], check=True)
    cleanup.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
    return disk


@pytest.fixture
def new_rig(setup, scratch, cleanup, request):
    """A team keeps its images in S3 in the whole suite, and in a shared folder in the quick one."""

    def running(server):
        cleanup.callback(server.stop)
        return server.start()

    def make(disk=scratch, *, s3=request.config.option.all_faults, **settings):
        if setup == "team":
            settings["database"] = running(Postgres(disk / "postgres"))
            settings["broker"] = running(Redis(scratch / "redis"))
            settings["bucket"] = running(S3(scratch / "s3")) if s3 else None
        rig = Rig(scratch, FACTCHECK_HOME=str(disk / "home"), **settings)
        cleanup.callback(rig.close)
        return rig

    return make


@pytest.fixture
def rig(new_rig):
    return new_rig().start()
