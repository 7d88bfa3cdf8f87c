"""Gives every queued check on the desk in FACTCHECK_HOME a made-up prediction, so that pages can be timed.

Label Studio's benchmark loads such predictions with its tasks. Run this only on a scratch desk.
"""

import os
import random

import django


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "factcheck.settings"
    django.setup()
    from factcheck.claims.jobs import leases, predictions
    from factcheck.claims.models import Check
    from verifier.labels import Label
    from verifier.types import Finding, Result

    def made_up(check: Check) -> Result:
        label, confidence = list(Label)[check.pk % 5], random.Random(check.pk).random()
        passage = check.evidence.text[600:750] if check.evidence else ""
        return Result(
            model_version="synthetic",
            label=label,
            confidence=confidence,
            probabilities={other: confidence if other is label else (1 - confidence) / 4 for other in Label},
            text_relation=label.text_relation,
            findings=(
                Finding(
                    part=check.claim.text, passage=passage, start=600, end=750, stance=label.text_relation
                ),
            ),
            features={f"feature_{number}": confidence for number in range(20)},
        )

    while lease := leases.take(Check.objects.all(), 500):
        predictions.record(
            lease, {check: made_up(check) for check in lease.held().select_related("claim", "evidence")}
        )


if __name__ == "__main__":
    main()
