from typing import Any

from factcheck.claims.jobs.handlers import Run, handler
from factcheck.operations import wiping


@handler(wiping.KIND, first_wait=30)
def wipe(run: Run, **arguments: Any) -> None:
    wiping.wipe(**arguments)
    run.lease.held().delete()  # Its arguments say which images were erased.
