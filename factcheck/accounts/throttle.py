"""Limits guessing, without letting a stranger lock someone out of their own desk."""

import ipaddress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from factcheck import logs
from factcheck.accounts.models import AuditEntry, Guess, User

WINDOW = timedelta(minutes=15)
PER_NAME_AND_NETWORK = 5
PER_NAME = 25
PER_NETWORK = 50
CODES_PER_PERSON = 5
REFUSAL = "Too many wrong tries. Wait 15 minutes, or ask an admin for a link that sets a new password."


def guess_password(name: str) -> None:
    """Call this before looking at the password. Raises ValidationError past a limit."""
    guess = _note(f"password {name.upper()}")
    at_name = Guess.objects.filter(target=guess.target)
    if (
        at_name.filter(network=guess.network).count() > PER_NAME_AND_NETWORK
        or Guess.objects.filter(network=guess.network).count() > PER_NETWORK
        or (at_name.count() > PER_NAME and not _has_logged_in_from_here(name))
    ):
        _refuse(guess)


def guess_code(user: User) -> None:
    """From anywhere, since whoever is asked for a code has the password already."""
    guess = _note(f"code {user.pk}")
    if Guess.objects.filter(target=guess.target).count() > CODES_PER_PERSON:
        _refuse(guess)


def begin_sign_on() -> None:
    """Each start stores a session, so a stranger may not start them without end."""
    guess = _note("single sign-on")
    if Guess.objects.filter(network=guess.network).count() > PER_NETWORK:
        _refuse(guess)


def sign_on_finished() -> None:
    _guesses("single sign-on").filter(network=_network()).delete()


def password_was_right(user: User) -> None:
    _guesses(f"password {user.username.upper()}").filter(network=_network()).delete()


def code_was_right(user: User) -> None:
    _guesses(f"code {user.pk}").delete()


def _note(target: str) -> Guess:
    """Written before it is counted, so that guesses sent all at once count against each other."""
    Guess.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    return Guess.objects.create(target=_digest(target), network=_network())


def _refuse(guess: Guess) -> None:
    guess.delete()
    raise ValidationError(REFUSAL, code="throttled")


def _guesses(target: str) -> QuerySet[Guess]:
    return Guess.objects.filter(target=_digest(target))


def _digest(target: str) -> str:
    # Databases differ on which letters are the same but for case. Folding both ways covers them all.
    return salted_hmac("guess", target.casefold(), algorithm="sha256").hexdigest()


def _network() -> str:
    """One IPv6 customer has a whole /64 to send from."""
    try:
        address = ipaddress.IPv6Address(logs.visit.get().address)
    except ValueError:
        return logs.visit.get().address
    return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))


def _has_logged_in_from_here(name: str) -> bool:
    logins = AuditEntry.objects.filter(action=AuditEntry.Action.LOGIN, actor__username__iexact=name)
    return logins.filter(address=logs.visit.get().address).exists()
