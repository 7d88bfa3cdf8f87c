import pytest

from tests.faults import hub
from tests.faults.servers import kill
from tests.support.desk import wait_for

pytestmark = pytest.mark.slow_fault


@pytest.mark.parametrize("claim", ["crash", "hang", "hang in native code"])
def test_a_claim_that_always_stops_the_worker_fails_alone(new_rig, claim):
    rig = new_rig(s3=False, FACTCHECK_JOB_STALL_SECONDS="5")
    rig.web = rig.desk.serve("--no-worker")
    _, poison, _ = (rig.submit(text).json()["id"] for text in (None, claim, None))  # These make one batch.
    rig.review()
    kill(rig.processes())

    rig.start().assert_nothing_lost(failed=[poison])

    assert "each of the 5 times" in rig.call("GET", f"checks/{poison}/").json()["error"]
    rig.use()
    rig.assert_nothing_lost(failed=[poison])


@pytest.mark.parametrize("cause", ["kill", "lost connection"])
def test_a_half_finished_download_is_never_taken_for_a_model(new_rig, scratch, cleanup, cause):
    source = cleanup.enter_context(hub.Hub())
    cleanup.callback(source.shutdown)
    cleanup.callback(source.hang_up.set)
    rig = new_rig(
        s3=False,
        FAKE_WEIGHTS_SHA256=hub.SHA256,
        FACTCHECK_CACHE=str(scratch / "cache"),
        HF_ENDPOINT=source.url,
        HF_HOME=str(scratch / "hub"),
        HF_HUB_CACHE=str(scratch / "hub"),
        HF_HUB_OFFLINE="0",
    ).start()
    rig.submit()
    assert source.halfway.wait(120)
    wait_for(lambda: any(path.stat().st_size for path in (scratch / "hub").rglob("*.incomplete")))
    assert rig.count("claims_check WHERE status = 'queued' AND attempts = 0") == 1

    if cause == "kill":
        kill(rig.processes())
    source.hang_up.set()

    rig.start().use()
    rig.assert_nothing_lost()
    assert "status 9" not in rig.desk.log
