"""Fetch a link that a user gave: public http(s) addresses only, within a time and a size."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import requests
import urllib3
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from factcheck.config import MB, limits
from verifier.images import ImageError

MAX_REDIRECTS = 8
USER_AGENT = "Mozilla/5.0 (compatible; FactcheckDesk)"

Outcome = TypeVar("Outcome")


class FetchError(Exception):
    """The link gave nothing usable. `temporary` says whether a later try may do better."""

    def __init__(self, message: str, *, temporary: bool = False) -> None:
        super().__init__(message)
        self.temporary = temporary


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str  # After redirects.
    content_type: str
    body: bytes


def guarded_session() -> requests.Session:
    """Resolves each host once, refuses a private address, and connects to the address that it checked."""
    seconds = limits().fetch_seconds
    session = HTTPSession(
        Config(
            ip_filter_enable=True,
            ip_filter_allow_loopback_ips=False,
            never_redirect=False,
            default_timeout=(seconds, seconds),
            user_agent_override=USER_AGENT,
        )
    )
    # A proxy would resolve the host again, and .netrc would lend this machine's passwords to a link.
    session.trust_env = False
    session.max_redirects = MAX_REDIRECTS
    return session


def fetch(url: str, *, limit: str = "fetch_mb") -> Fetched:
    """Get the body, which may be as large as the field of `Limits` that `limit` names."""
    deadline = time.monotonic() + limits().fetch_seconds
    return _in_time(lambda: _fetch(url, limit, deadline))


def post(url: str, body: bytes, headers: dict[str, str]) -> None:
    """Send the body, or raise FetchError. No redirect is followed, and the reply is not read."""

    def send() -> None:
        # Closing the reply at once keeps Requests from reading the body of a redirect.
        hooks = {"response": lambda response, **_: response.close()}
        with _explained(), guarded_session() as session:
            reply = session.post(url, body, headers=headers, stream=True, allow_redirects=False, hooks=hooks)
        if (status := reply.status_code) >= 300:
            raise FetchError(f"The site answered with status {status}.", temporary=status != 410)

    _in_time(send)


def _in_time(request: Callable[[], Outcome]) -> Outcome:
    outcome: Future[Outcome] = Future()

    def run() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:
            outcome.set_exception(error)

    # Socket timeouts bound neither a slow resolver nor headers that arrive a byte at a time.
    threading.Thread(target=run, daemon=True).start()
    try:
        return outcome.result(limits().fetch_seconds)
    except TimeoutError:
        raise _too_slow() from None


def fetch_image(url: str) -> bytes:
    try:
        return fetch(url, limit="image_mb").body
    except FetchError as error:
        raise ImageError(f"The image at {url} could not be fetched. {error}") from error


def _fetch(url: str, limit: str, deadline: float) -> Fetched:
    def on_response(response: requests.Response, **_: Any) -> None:
        # Requests would read the body of a redirect, however long.
        if response.is_redirect:
            response.close()
        if time.monotonic() > deadline:
            raise _too_slow()

    with (
        _explained(),
        guarded_session() as session,
        session.get(url, stream=True, hooks={"response": on_response}) as response,
    ):
        if (status := response.status_code) != 200:
            raise FetchError(
                f"The site answered with status {status}.", temporary=status == 429 or status >= 500
            )
        return Fetched(
            response.url, response.headers.get("Content-Type", ""), _body(response, limit, deadline)
        )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InvalidIPAddress:
        raise FetchError("The link leads to a private address, and only public ones are fetched.") from None
    except requests.TooManyRedirects:
        raise FetchError(f"The link redirects more than {MAX_REDIRECTS} times.") from None
    except requests.exceptions.SSLError:
        raise FetchError("The site's secure connection could not be verified.") from None
    except (requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise _too_slow() from None
    except ValueError:
        raise FetchError("The link does not lead to a valid http or https address.") from None
    except (OSError, urllib3.exceptions.HTTPError):
        raise FetchError("The site could not be reached, or broke off.", temporary=True) from None


def _body(response: requests.Response, limit: str, deadline: float) -> bytes:
    def check(size: int) -> None:
        if refusal := limits().refusal(limit, size / MB, "The download"):
            raise FetchError(refusal)
        if time.monotonic() > deadline:
            raise _too_slow()

    if (stated := response.headers.get("Content-Length", "")).isdecimal():
        check(int(stated[:20]))
    body = bytearray()
    while chunk := response.raw.read1(1 << 16, decode_content=True):
        body += chunk
        check(len(body))
    return bytes(body)


def _too_slow() -> FetchError:
    refusal = limits().refusal("fetch_seconds", float("inf"), "The time that the site took")
    return FetchError(str(refusal), temporary=True)
