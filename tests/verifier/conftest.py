import pytest

from verifier.catalog import Settings


@pytest.fixture(scope="session")
def verifier():
    from factcheck.verifier_setup import configured_settings
    from verifier.pipeline import Verifier

    verifier = Verifier(Settings(profile="standard", device="cpu", cache=configured_settings().cache))
    verifier.prepare()
    return verifier
