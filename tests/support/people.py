"""One person in each role, and clients that act as them."""

import pytest
from django.test import Client
from rest_framework.test import APIClient

from factcheck.accounts import services
from factcheck.accounts.models import Role

PASSWORD = "plum kettle harbour"


@pytest.fixture
def person(db):
    return lambda name, role="reviewer": services.add_user(name, Role(role), PASSWORD)


@pytest.fixture
def submitter(person):
    return person("submitter", "submitter")


@pytest.fixture
def reviewer(person):
    return person("reviewer")


@pytest.fixture
def colleague(person):
    return person("colleague")


@pytest.fixture
def editor(person):
    return person("editor", "editor")


@pytest.fixture
def admin(person):
    return person("admin", "admin")


def api(user):
    """A client with a real token, which sends JSON unless told `format="multipart"`."""
    client = APIClient(headers={"Authorization": f"Token {services.create_token(user, 'test')}"})
    client.default_format = "json"
    return client


def site(user):
    client = Client()
    client.force_login(user)
    return client
