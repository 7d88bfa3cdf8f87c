from django.http import HttpRequest

from factcheck.accounts.models import User


class UserRequest(HttpRequest):
    """The type of a request that has passed the login middleware."""

    user: User
