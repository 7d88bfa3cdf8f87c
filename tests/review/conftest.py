import pytest


@pytest.fixture(autouse=True)
def usual_shares(settings):
    """A check joins a sample when a test sets its draw to 0."""
    settings.BLIND_SHARE = settings.SECOND_OPINION_SHARE = 0.1
