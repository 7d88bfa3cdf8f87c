"""Python runs this at start when this folder is on PYTHONPATH. It gives models workers the fake model."""

import os
import sys

if "--child" in sys.orig_argv and "models" in sys.orig_argv:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "factcheck.settings"
    django.setup()

    from factcheck.claims.jobs import predictions
    from tests.faults.model import WaitingVerifier

    predictions.load_verifier = lambda *_: WaitingVerifier()
