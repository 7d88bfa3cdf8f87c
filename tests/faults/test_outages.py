import os
from contextlib import suppress
from pathlib import Path

import pytest

from tests.faults.rig import rows
from tests.faults.servers import kill
from tests.support.desk import wait_for


@pytest.mark.team_only
def test_work_goes_on_while_the_broker_is_stopped_and_after_it_comes_back_empty(rig):
    rig.use()

    rig.broker.kill()
    rig.assert_nothing_lost()
    rig.use()
    rig.broker.start()

    rig.await_progress()
    rig.assert_nothing_lost()
    assert set(rig.replies) <= {200, 201, 204}


@pytest.mark.team_only
@pytest.mark.parametrize("how", [pytest.param("stop", marks=pytest.mark.slow_fault), "kill"])
def test_the_database_is_restarted(rig, how):
    rig.use()
    wait_for(lambda: rig.count("claims_worker WHERE queue = 'models' AND state = 'ready'") == 2)
    kept, replaced = rig.model_workers()

    getattr(rig.database, how)()
    kill([replaced])
    wait_for(lambda: rig.replies[503] > 3 and "_prepare failed" in rig.desk.log)
    running = {kept, *rig.model_workers()}  # One of them started during the outage.
    assert not rig.desk.answers()
    rig.database.start()

    rig.await_progress()
    rig.assert_nothing_lost()
    assert len(running) == 2
    assert running == set(rig.model_workers())


@pytest.mark.slow_fault
def test_checks_wait_for_the_storage_without_using_up_their_attempts(new_rig):
    rig = new_rig()
    rig.web = rig.desk.serve("--no-worker")
    waiting = [rig.submit(image=True).json()["id"] for _ in range(3)]
    kill(rig.processes())
    files = Path(rig.desk.env["FACTCHECK_HOME"], "files")

    if rig.bucket:
        rig.bucket.stop()
    else:
        files.rename(files.with_name("away"))
        files.touch()
    rig.start()
    wait_for(lambda: rig.desk.log.count("will wait") > 5)
    refused = rig.submit(image=True)
    assert refused.status_code == 503
    assert "storage" in refused.json()["detail"]
    assert "fault   Storage" in rig.desk.run("doctor", check=False).stdout
    if rig.bucket:
        rig.bucket.start()
    else:
        files.unlink()
        files.with_name("away").rename(files)

    rig.use()
    rig.assert_nothing_lost()
    assert rows(rig.desk, f"SELECT max(attempts) FROM claims_check WHERE id <= {max(waiting)}") == [(1,)]


@pytest.mark.slow_fault
def test_a_full_disk_refuses_new_work_and_loses_none(small_disk, new_rig):
    rig = new_rig(small_disk, s3=False).start()
    rig.use()

    with (small_disk / "ballast").open("wb", buffering=0) as ballast:

        def fill():
            with suppress(OSError):
                while True:
                    os.write(ballast.fileno(), bytes(65536))

        wait_for(lambda: fill() or rig.replies[503] > 12)
    (small_disk / "ballast").unlink()
    if rig.database and rig.database.process.poll() is not None:
        rig.database.start()  # PostgreSQL stops itself when it cannot write its log.

    rig.await_progress()
    rig.assert_nothing_lost()
