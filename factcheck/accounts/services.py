"""What people can do to accounts. An `actor` of None is whoever has the server's command line."""

import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from factcheck.accounts import audit, two_factor
from factcheck.accounts.models import Invitation, Role, Token, User, digest_of

LINK_LIFETIME = timedelta(days=7)


def require_admin(actor: User | None) -> None:
    if actor:
        actor.require(Role.ADMIN, "manage people")


def people(actor: User | None) -> QuerySet[User]:
    require_admin(actor)
    return User.objects.order_by("-is_active", "username")


@transaction.atomic
def add_user(name: str, role: Role, password: str | None = None, *, by: User | None = None) -> User:
    user = User(username=name, role=role)
    _set_password(user, password)
    user.full_clean()
    user.save()
    audit.record(by, audit.Action.PERSON, f"{user}, as {role}")
    if role is Role.ADMIN and password:
        _setup_links().delete()
    return user


@transaction.atomic
def change_person(
    actor: User | None, user: User, *, role: Role | None = None, active: bool | None = None
) -> None:
    require_admin(actor)
    admins = list(User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True))
    if role and role != user.role:
        audit.record(actor, audit.Action.ROLE, f"{user}, from {user.role} to {role}")
    if active not in (None, user.is_active):
        audit.record(actor, audit.Action.ACCESS, f"{'Reactivated' if active else 'Deactivated'} {user}")
    user.role = role or user.role
    user.is_active = user.is_active if active is None else active
    if admins == [user] and not user.is_admin:
        raise ValidationError(f"{user} is the only admin. Make someone else an admin first.")
    if not user.is_admin:
        user.invitations.all().delete()
    if not user.is_active:
        # Changing the password is what ends their logins, also if they are later let back in.
        user.set_unusable_password()
        user.tokens.all().delete()
        user.password_links.all().delete()
        two_factor.turn_off(actor, user)
    user.save()


def create_token(user: User, name: str) -> str:
    """Return the token. It cannot be shown again."""
    secret = secrets.token_hex(24)
    token = user.tokens.create(name=name, digest=digest_of(secret))
    audit.record(user, audit.Action.TOKEN, f"Made token {token.pk}")
    return secret


def revoke_token(user: User, token_id: int) -> bool:
    if revoked := Token.objects.filter(user=user, pk=token_id).delete()[0] > 0:
        audit.record(user, audit.Action.TOKEN, f"Revoked token {token_id}")
    return revoked


def invite(actor: User | None, role: Role) -> str:
    """Return the path of a link with which one person can join."""
    require_admin(actor)
    if actor:
        audit.record(actor, audit.Action.ACCESS, f"Invited someone as {role}")
    return _new_link(role=role, created_by=actor)


def invitations(actor: User) -> QuerySet[Invitation]:
    require_admin(actor)
    return _live_links().select_related("user", "created_by").order_by("expires_at")


def withdraw_invitation(actor: User, invitation_id: int) -> bool:
    return invitations(actor).filter(pk=invitation_id).delete()[0] > 0


def password_link(actor: User | None, user: User) -> str:
    """Return the path of a link that sets this person's password. Earlier ones stop working."""
    require_admin(actor)
    if not user.is_active:
        raise ValidationError(f"{user} is deactivated. Reactivate them first.")
    user.password_links.all().delete()
    audit.record(actor, audit.Action.ACCESS, f"Made a password link for {user}")
    return _new_link(user=user, created_by=actor)


def setup_link() -> str | None:
    """Return the path of a new link that creates the first admin, unless an admin can already log in."""
    _setup_links().delete()
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    if any(admin.has_usable_password() or admin.identities.exists() for admin in admins):
        return None
    return invite(None, Role.ADMIN)


def find_link(secret: str) -> Invitation | None:
    return _live_links().filter(digest=digest_of(secret)).first()


@transaction.atomic
def accept_link(link: Invitation, name: str, password: str | None) -> User:
    if not Invitation.objects.filter(pk=link.pk).delete()[0]:
        raise ValidationError("This link was used a moment ago.")
    if link.user is None:
        return add_user(name, Role(link.role), password, by=link.created_by)
    _set_password(link.user, password)
    link.user.save(update_fields=["password"])
    link.user.identities.all().delete()  # A reset takes the account back from whoever connected one.
    if link.user.is_admin:
        _setup_links().delete()
    return link.user


def _set_password(user: User, password: str | None) -> None:
    if password is not None:
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise ValidationError({"password": error.messages}) from None
    user.set_password(password)


def _live_links() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def _setup_links() -> QuerySet[Invitation]:
    return Invitation.objects.filter(created_by=None, user=None)


def _new_link(**fields: object) -> str:
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest_of(secret), expires_at=timezone.now() + LINK_LIFETIME, **fields)
    return reverse("join", args=[secret])
