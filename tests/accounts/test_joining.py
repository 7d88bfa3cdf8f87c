import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from factcheck.accounts import services
from factcheck.accounts.models import Invitation, Token, User
from tests.support.people import PASSWORD, api, site


def secret_on(response):
    return re.search(r'id="secret" value="([^"]+)"', response.text)[1]


def join(link, name="newcomer", password=PASSWORD):
    return Client().post(link, {"username": name, "password": password})


def test_the_setup_link_creates_the_admin_once(db):
    link = services.setup_link()

    assert join(link).status_code == 302
    assert join(link, "second").status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("newcomer", "admin")]
    assert services.setup_link() is None


def test_the_setup_link_dies_when_an_admin_is_made_another_way(person):
    link = services.setup_link()
    person("admin", "admin")

    assert join(link).status_code == 404


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [
        ("new", "password", "too common"),
        ("ADMIN", PASSWORD, "taken"),
        ("two words", PASSWORD, "valid username"),
    ],
)
def test_a_refused_form_does_not_use_up_the_invitation(admin, name, password, message):
    link = secret_on(site(admin).post("/people/invitations/", {"role": "editor"}))

    assert message in join(link, name, password).text
    assert join(link).status_code == 302
    assert User.objects.get(username="newcomer").role == "editor"


def test_an_old_invitation_is_refused(admin):
    link = services.invite(admin, "reviewer")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert join(link).status_code == 404


def test_a_password_link_sets_the_password_and_ends_old_logins(admin, reviewer):
    old_login = site(reviewer)
    link = secret_on(site(admin).post(f"/people/{reviewer.pk}/password-link/"))

    join(link, "ignored", "a brand new phrase")

    assert old_login.get("/checks/").status_code == 302
    assert Client().login(username="Reviewer", password="a brand new phrase")


def test_deactivating_ends_logins_and_tokens_for_good(admin, reviewer):
    login, script = site(reviewer), api(reviewer)

    site(admin).post(f"/people/{reviewer.pk}/deactivate/")
    assert script.get("/api/v1/checks/").status_code == 401
    site(admin).post(f"/people/{reviewer.pk}/password-link/")

    assert login.get("/checks/").status_code == 302
    assert script.get("/api/v1/checks/").status_code == 401


def test_the_last_admin_cannot_step_down(admin):
    response = site(admin).post(f"/people/{admin.pk}/role/", {"role": "editor"}, follow=True)

    assert "only admin" in response.text
    assert User.objects.get().role == "admin"


def test_only_admins_manage_people(editor, reviewer):
    client = site(editor)

    assert client.get("/people/").status_code == 403
    for path in (
        "invitations",
        f"{reviewer.pk}/role",
        f"{reviewer.pk}/deactivate",
        f"{reviewer.pk}/password-link",
    ):
        assert client.post(f"/people/{path}/", {"role": "admin"}).status_code == 403


def test_a_token_is_stored_hashed_and_only_its_owner_revokes_it(reviewer, colleague):
    secret = secret_on(site(reviewer).post("/account/tokens/", {"name": "script"}))
    script, token = Client(headers={"Authorization": f"Token {secret}"}), Token.objects.get()

    site(colleague).post(f"/account/tokens/{token.pk}/revoke/")
    assert script.get("/api/v1/checks/").status_code == 200
    site(reviewer).post(f"/account/tokens/{token.pk}/revoke/")

    assert script.get("/api/v1/checks/").status_code == 401
    assert secret not in token.digest
