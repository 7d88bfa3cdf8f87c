"""Sent inside the transaction that makes the change, so that what a receiver queues commits with it."""

from django.dispatch import Signal

checks_submitted = Signal()  # checks: list[Check]. Imports do not send it.
checks_predicted = Signal()  # checks: list[Check], each with its new `prediction`.
checks_requeued = Signal()  # checks: QuerySet[Check]
verifier_ran = Signal()  # verifier: Verifier, checks: list[Check]. In the worker, after the batch is saved.
checks_ranked = Signal()  # checks: list[Check], whose `review_rank` was set without a new prediction.
model_loaded = Signal()  # In a worker, which from now on answers with the active model.
final_label_changed = Signal()  # check: Check
