"""Codes from an authenticator app (RFC 6238), and the recovery codes that stand in for a lost phone."""

import re
import secrets
import time

import pyotp
from django.core.exceptions import ValidationError
from django.db import transaction

from factcheck.accounts import audit, throttle
from factcheck.accounts.models import SecondFactor, User, digest_of

STEP_SECONDS = 30
RECOVERY_CODES = 8
WRONG = "That code is wrong, or was used already. Try the next one that the app shows."


def is_on(user: User) -> bool:
    return SecondFactor.objects.filter(user=user).exists()


def new_secret() -> str:
    return pyotp.random_base32()


def app_link(user: User, secret: str) -> str:
    return pyotp.TOTP(secret).provisioning_uri(user.username, issuer_name="Factcheck Desk")


@transaction.atomic
def turn_on(user: User, secret: str, code: str) -> list[str]:
    """The code proves that the app has the secret. Returns recovery codes, which cannot be shown again."""
    if not (step := _step_of(secret, _plain(code))):
        raise ValidationError({"code": WRONG})
    codes = [secrets.token_hex(10) for _ in range(RECOVERY_CODES)]
    fields = {"secret": secret, "last_step": step, "recovery_digests": list(map(digest_of, codes))}
    if not SecondFactor.objects.get_or_create(user=user, defaults=fields)[1]:
        raise ValidationError({"code": "Two-factor login is on already. Turn it off first."})
    audit.record(user, audit.Action.ACCESS, "Turned on two-factor login")
    return ["-".join(re.findall(".....", code)) for code in codes]


@transaction.atomic
def turn_off(actor: User | None, user: User) -> None:
    if SecondFactor.objects.filter(user=user).delete()[0]:
        audit.record(actor, audit.Action.ACCESS, f"Turned off two-factor login for {user}")


def verify(user: User, code: str) -> None:
    """Use up a code of either kind, or raise ValidationError."""
    throttle.guess_code(user)
    if not _use(user, _plain(code)):
        audit.record(user, audit.Action.LOGIN_FAILED, "Wrong code")
        raise ValidationError({"code": WRONG})
    throttle.code_was_right(user)


@transaction.atomic
def _use(user: User, code: str) -> bool:
    if not (factor := SecondFactor.objects.select_for_update().filter(user=user).first()):
        return False
    if (step := _step_of(factor.secret, code)) > factor.last_step:
        factor.last_step = step
    elif digest_of(code) in factor.recovery_digests:
        factor.recovery_digests.remove(digest_of(code))
        audit.record(
            user, audit.Action.ACCESS, f"Used a recovery code, leaving {len(factor.recovery_digests)}"
        )
    else:
        return False
    factor.save()
    return True


def _step_of(secret: str, code: str) -> int:
    """When the code is from, allowing a phone's clock to be one step out. 0 if it is wrong."""
    now, hotp = int(time.time()) // STEP_SECONDS, pyotp.HOTP(secret)
    return next((step for step in (now + 1, now, now - 1) if hotp.verify(code, counter=step)), 0)


def _plain(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()
