import random
import time

import psutil

from tests.faults.servers import is_alive, kill
from tests.support.desk import wait_for


def test_kills_at_random_moments_lose_nothing(rig, request):
    chance = random.Random(9)
    victims = (
        ["worker", "web", "everything"] * 7 if request.config.option.all_faults else ["worker", "everything"]
    )
    chance.shuffle(victims)
    rig.use()

    for victim in victims:
        time.sleep(chance.uniform(0, 1))
        before = rig.processes()
        if victim == "worker":
            kill([chance.choice(wait_for(rig.model_workers))])
        elif victim == "everything":
            kill(before)
        else:
            orphans = psutil.Process(rig.web.pid).children()
            rig.web.kill()
            rig.web.wait()
            wait_for(lambda orphans=orphans: not any(map(is_alive, orphans)))
        rig.start().await_progress()

    rig.assert_nothing_lost()


def test_of_two_starts_on_one_new_data_folder_one_serves(new_rig, setup):
    rig = new_rig(s3=False)
    rig.desk.env["FACTCHECK_HOME"] += "-new"
    options = ["--no-worker"] if setup == "team" else []
    starts = [rig.desk.start("serve", "--port", rig.desk.port, *options) for _ in range(2)]

    (loser,) = wait_for(lambda: [start for start in starts if start.poll() is not None])
    (rig.web,) = set(starts) - {loser}
    wait_for(rig.desk.answers)

    assert loser.returncode == 1
    assert "already running" in rig.desk.log
    rig.client = rig.desk.client("second")
    rig.start().use()
    rig.assert_nothing_lost()
