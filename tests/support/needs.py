import os

import pytest


def require(found, what):
    """Skip for want of a program or server, except in CI, which must have them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
    return found
