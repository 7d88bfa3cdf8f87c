"""Sets the background work going."""

from typing import Any

from django.conf import settings
from django.dispatch import receiver

from annotations.training import queries
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Priority, Promotion, Queue
from factcheck.claims.signals import checks_predicted, final_label_changed, model_loaded


@receiver([checks_predicted, final_label_changed])
def on_new_knowledge(**_: Any) -> None:
    """One delayed job serves for all that happens until it runs."""
    if not queries.waiting(Queue.TRAIN, queries.UPKEEP).exists():
        wait = settings.TRAINING_UPKEEP_SECONDS
        handlers.enqueue(queries.UPKEEP, queue=Queue.TRAIN, priority=Priority.BACKGROUND, wait=wait)


@receiver(model_loaded)
def on_model_loaded(**_: Any) -> None:
    """Catch what this worker answered with the old model after the promotion."""
    from annotations.training import promotion

    if Promotion.objects.exists():
        promotion.start_rescoring()
