"""The jobs import the model libraries only when they run."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotations.training import queries, services, versions
from factcheck.claims.jobs.handlers import Cancelled, JobFailed, Run, handler
from factcheck.claims.models import ModelVersion
from verifier.systems import TrainingError
from verifier.types import ModelsUnavailable


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (ModelsUnavailable, TrainingError) as error:
        raise JobFailed(str(error)) from error


@handler(queries.TRAIN)
def train_model(run: Run, user_id: int | None, deep: bool, version_id: int | None = None) -> None:
    """The job gains `version_id` when it has made one, for whoever follows it."""
    from annotations.training import runs

    origin = ModelVersion.Origin.ASKED if user_id else ModelVersion.Origin.AUTOMATIC
    with _explained():
        train = runs.fine_tune if deep else runs.refit_head
        version = train(ModelVersion(origin=origin, created_by_id=user_id), run.progress)
    if not run.lease.held().update(arguments=run.job.arguments | {"version_id": version.pk}):
        raise Cancelled
    runs.promote_if_clearly_better(version)
    versions.forget_old_candidates()


@handler(queries.COMPARE)
def compare_model(run: Run, version_id: int) -> None:
    from annotations.training import runs

    if version := ModelVersion.objects.filter(pk=version_id).first():
        with _explained():
            runs.score(version, run.progress)


@handler(queries.UPKEEP)
def keep_up(run: Run) -> None:
    from annotations.training import ordering

    services.train_if_due()
    with _explained():
        ordering.reorder()


@handler(queries.RESCORE)
def rescore(run: Run, after: int) -> None:
    from annotations.training import rescoring

    with _explained():
        rescoring.rescore(after)
