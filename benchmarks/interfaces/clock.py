"""Makes a request or runs a command, and reports how long it took."""

import os
import time
from typing import Any

import requests

from tests.support.desk import Desk


def report(feature: str, interface: str, what: str, seconds: float, remark: str = "") -> None:
    amount = f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
    print(f"| {feature} | {interface} | {what} | {amount} | {remark} |", flush=True)


def timed(desk: Desk, *arguments: object) -> tuple[float, float]:
    """A command's seconds from start to exit, and its peak memory in MB, or this process's if more."""
    began = time.perf_counter()
    _, status, usage = os.wait4(desk.start(*arguments).pid, 0)
    desk.processes.pop()
    if status:
        raise SystemExit(desk.log[-2000:])
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def run(desk: Desk, feature: str, *arguments: object) -> None:
    seconds, _ = timed(desk, *arguments)
    what = " ".join(getattr(argument, "name", str(argument)) for argument in arguments)
    report(feature, "command", what, seconds)


class Caller:
    """An admin, with a token for the API and a login for pages."""

    def __init__(self, desk: Desk) -> None:
        from factcheck.accounts.models import Role, User
        from factcheck.accounts.services import create_token
        from tests.support.people import site

        self.desk = desk
        self.user, _ = User.objects.get_or_create(username="admin", role=Role.ADMIN)
        self.api, self.pages = requests.Session(), requests.Session()
        self.api.trust_env = self.pages.trust_env = False
        self.api.headers["Authorization"] = f"Token {create_token(self.user, 'benchmark')}"
        self.pages.cookies.update({name: cookie.value for name, cookie in site(self.user).cookies.items()})
        self.pages.headers["X-CSRFToken"] = self("GET", "/new/").cookies["factcheck_csrf"]

    def __call__(self, method: str, path: str, fields: Any = None, **options: Any) -> requests.Response:
        by_api = path.startswith("/api/")
        options["json" if by_api and "files" not in options else "data"] = fields
        reply = (self.api if by_api else self.pages).request(
            method, self.desk.url + path, allow_redirects=False, timeout=600, **options
        )
        if not reply.ok or "/login/" in reply.headers.get("Location", ""):
            raise SystemExit(f"{method} {path}: {reply.status_code} {reply.text[:300]}")
        return reply
