import pytest
import requests
from django.test import Client
from joserfc.jwk import RSAKey

from factcheck.accounts import services
from factcheck.accounts.models import Role, SecondFactor, User
from tests.operations.provider import Provider
from tests.support.browser import accessibility_faults
from tests.support.people import PASSWORD, site


@pytest.fixture
def provider(db, settings):
    with Provider() as server:
        settings.OIDC = {
            "issuer": server.url,
            "client_id": "desk",
            "client_secret": "made-up",
            "name": "Newsroom ID",
        }
        settings.OIDC["role"] = ""
        yield server
        server.shutdown()


def way_back(client, **fields):
    address = client.post("/sign-on/", fields).context["address"]
    return requests.get(address, allow_redirects=False).headers["Location"]


def sign_on(**fields):
    """The name of whoever is then logged in."""
    client = Client()
    client.get(way_back(client, **fields))
    return client.get("/api/v1/account/").json().get("name")


def test_an_invitation_lets_one_person_join_and_come_back(provider, admin):
    secret = services.invite(admin, Role.EDITOR).split("/")[2]

    assert sign_on(invitation=secret) == sign_on() == "night-desk"
    assert User.objects.get(username="night-desk").role == "editor"
    provider.claims["sub"] = "1002"
    assert sign_on(invitation=secret) is None


def test_a_name_at_the_provider_never_takes_over_an_account(provider, admin, settings):
    provider.claims["preferred_username"] = "Admin"
    assert sign_on() is None

    settings.OIDC["role"] = "submitter"
    assert User.objects.get(username=sign_on()).role == "submitter"


def test_someone_connects_it_with_their_password_until_they_are_deactivated(
    provider, reviewer, admin, settings
):
    client = site(reviewer)
    assert client.post("/sign-on/", {"password": "wrong"}).url == "/account/"
    client.get(way_back(client, password=PASSWORD))
    assert sign_on() == "reviewer"

    services.change_person(admin, reviewer, active=False)
    settings.OIDC["role"] = "reviewer"
    assert sign_on() is None


def test_it_does_not_pass_over_the_second_factor(provider, settings):
    settings.OIDC["role"] = "reviewer"
    SecondFactor.objects.create(user=User.objects.get(username=sign_on()), secret="A" * 32, last_step=0)

    assert sign_on() is None


@pytest.mark.parametrize(
    "claims", [{"aud": "other"}, {"iss": "https://other.example"}, {"nonce": "x"}, {"exp": 1}, {}]
)
def test_a_token_that_is_not_for_this_login_is_refused(provider, settings, claims):
    settings.OIDC["role"] = "reviewer"
    provider.claims |= claims
    if not claims:
        provider.signing_key = RSAKey.generate_key(2048)

    assert sign_on() is None
    assert not User.objects.exists()


def test_it_finishes_only_in_the_browser_that_began_it_and_only_on_this_site(provider, settings):
    settings.OIDC["role"] = "reviewer"
    first, second = Client(), Client()
    way_back(second)
    address = way_back(first, next="//elsewhere.example/")

    assert second.get(address).url == "/login/"
    assert first.get(address).url == "/"


@pytest.mark.browser
def test_the_content_policy_lets_a_browser_through(provider, settings, visit):
    settings.OIDC["role"] = "reviewer"
    page = visit(None, "/checks/")
    assert not accessibility_faults(page)

    page.get_by_role("button", name="Continue with Newsroom ID").click()

    page.wait_for_url("**/checks/")
