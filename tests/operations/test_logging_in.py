import re
import time
from datetime import timedelta

import pyotp
import pytest
from django.db.models import F
from django.test import Client

from factcheck.accounts import services, throttle
from factcheck.accounts.models import AuditEntry, Guess, SecondFactor
from tests.support.people import PASSWORD, api, site


def log_in(name="reviewer", password=PASSWORD, address="192.0.2.1", client=None):
    client = client or Client(REMOTE_ADDR=address)
    return client.post("/login/?next=/checks/", {"username": name, "password": password})


def is_in(client):
    return client.get("/account/").status_code == 200


@pytest.fixture
def enrolled(reviewer):
    """The reviewer's next code, and their recovery codes."""
    client = site(reviewer)
    app = pyotp.TOTP(client.get("/account/two-factor/").context["secret"])
    for wrong in ({"code": "000000x", "password": PASSWORD}, {"code": app.now(), "password": "wrong"}):
        client.post("/account/two-factor/", wrong)
        assert not SecondFactor.objects.exists()
    page = client.post("/account/two-factor/", {"code": app.now(), "password": PASSWORD})
    return app.at(time.time() + 30), re.findall(r"(?:\w{5}-){3}\w{5}\b", page.text)


@pytest.mark.parametrize("name", ["reviewer", "nobody"])
def test_guessing_stops_after_five_tries_whether_or_not_the_name_exists(reviewer, name):
    assert [log_in(name.upper(), "wrong").status_code for _ in range(5)] == [200] * 5
    assert log_in(name).status_code == 429
    assert log_in(address="192.0.2.2").status_code == 302

    Guess.objects.update(at=F("at") - timedelta(minutes=16))
    assert log_in().status_code == 302


def test_guesses_from_many_places_do_not_lock_someone_out_of_their_usual_one(reviewer):
    log_in()
    for number in range(throttle.PER_NAME):
        log_in(password="wrong", address=f"198.51.100.{number}")

    assert log_in(address="203.0.113.1").status_code == 429
    assert log_in().status_code == 302


def test_one_network_cannot_try_many_names(reviewer):
    for number in range(throttle.PER_NETWORK):
        log_in(f"name{number}", address=f"2001:db8::{number}")

    assert log_in(address="2001:db8::ffff").status_code == 429


def test_a_token_is_no_way_to_guess_the_password(reviewer):
    client = api(reviewer)
    for old in [*["wrong"] * 5, PASSWORD]:
        reply = client.post(
            "/api/v1/account/password/", {"old_password": old, "new_password": "fig ladder river"}
        )

    assert "Too many" in reply.json()["detail"]


def test_a_password_alone_is_not_enough_and_each_code_works_once(enrolled):
    code, recovery = enrolled
    assert len(recovery) == 8
    for given, works in (
        (code, True),
        (code, False),
        (recovery[0].upper(), True),
        (recovery[0], False),
        ("٣", False),
    ):
        client = Client()
        assert log_in(client=client).url == "/login/code/"
        assert not is_in(client)
        assert client.get("/api/v1/account/").status_code == 401

        reply = client.post("/login/code/", {"code": given})

        assert is_in(client) is works
        assert not works or reply.url == "/checks/"


def test_codes_cannot_be_guessed_by_logging_in_again(enrolled):
    for number, code in enumerate([*["123"] * 5, enrolled[0]]):
        log_in(client=(client := Client(REMOTE_ADDR=f"198.51.100.{number}")))
        reply = client.post("/login/code/", {"code": code})

    assert reply.status_code == 429
    assert not is_in(client)


def test_a_password_link_does_not_pass_over_the_code(enrolled, reviewer, client):
    assert (
        client.post(services.password_link(None, reviewer), {"password": "fig ladder river"}).url
        == "/login/code/"
    )
    assert not is_in(client)


def test_turning_it_off_takes_a_code(enrolled, reviewer):
    for code, remains in (("123456", True), (enrolled[1][0], False)):
        site(reviewer).post("/account/two-factor/", {"turn_off": "true", "code": code})
        assert SecondFactor.objects.exists() is remains


def test_deactivating_ends_logins_tokens_and_a_login_that_was_half_done(enrolled, reviewer, admin):
    session, token = site(reviewer), api(reviewer)
    log_in(client=(halfway := Client()))

    site(admin).post(f"/people/{reviewer.pk}/deactivate/")
    site(admin).post(f"/people/{reviewer.pk}/password-link/")
    halfway.post("/login/code/", {"code": enrolled[0]})

    assert not is_in(session) and not is_in(halfway)
    assert token.get("/api/v1/account/").status_code == 401
    assert not SecondFactor.objects.exists()


def test_the_audit_log_says_who_did_what_and_keeps_no_typed_password(reviewer, admin):
    log_in(password="wrong")
    log_in(PASSWORD, "typed in the wrong box")
    log_in()
    site(admin).post(f"/people/{reviewer.pk}/role/", {"role": "editor"})

    entries = api(admin).get("/api/v1/audit/").json()["results"][3:0:-1]

    assert [(e["person"], e["action"], e["detail"], e["address"]) for e in entries] == [
        ("reviewer", "login_failed", "Wrong password", "192.0.2.1"),
        ("reviewer", "login", "Password", "192.0.2.1"),
        ("admin", "role", "reviewer, from reviewer to editor", "127.0.0.1"),
    ]
    assert PASSWORD not in str([*AuditEntry.objects.values(), *Guess.objects.values()])
    assert len(site(admin).get("/audit/?action=login&person=Reviewer").context["entries"]) == 1
