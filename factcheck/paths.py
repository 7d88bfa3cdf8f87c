from functools import cache

from django.urls import reverse

# Fits a route's number and its SHA-256 alike.
PLACEHOLDER = "1" * 64


def path_of(route: str, key: int | str, *rest: str) -> str:
    """`reverse` for a row's id or hash. A list calls it for every row, where resolving would show."""
    return _pattern(route, *rest).replace(PLACEHOLDER, str(key))


@cache
def _pattern(route: str, *rest: str) -> str:
    return reverse(route, args=[PLACEHOLDER, *rest])
