import hashlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Role(models.TextChoices):
    """Each role includes the ones before it."""

    SUBMITTER = "submitter"
    REVIEWER = "reviewer"
    EDITOR = "editor"
    ADMIN = "admin"


RANKS = {role: rank for rank, role in enumerate(Role.values)}


def new_pseudonym() -> str:
    return f"reviewer-{secrets.token_hex(4)}"


def digest_of(secret: str) -> str:
    """Tokens and links are stored only as digests. They are random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField("name", max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=16, choices=Role, default=Role.SUBMITTER)
    is_active = models.BooleanField(default=True)
    blur_images = models.BooleanField("Blur every image until I click it", default=False)
    pseudonym = models.CharField(max_length=32, default=new_pseudonym, unique=True, editable=False)
    joined_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="user_role_is_known"),
            models.UniqueConstraint(
                Lower("username"),
                name="user_name_is_used_once",
                violation_error_message="That name is taken.",
            ),
        ]

    def has_role(self, role: Role) -> bool:
        return self.is_active and RANKS[self.role] >= RANKS[role]

    def require(self, role: Role, action: str) -> None:
        """Refuse unless this person has the role. `action` ends the sentence "Only editors can…"."""
        if not self.has_role(role):
            raise PermissionDenied(f"Only {role}s can {action}. Your role is {self.role}.")

    @property
    def is_reviewer(self) -> bool:
        return self.has_role(Role.REVIEWER)

    @property
    def is_editor(self) -> bool:
        return self.has_role(Role.EDITOR)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class Token(models.Model):
    """A key to the API, with its owner's role."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """A link that works once: to join with `role` or, if it has a `user`, to set their password."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=16, choices=Role, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="password_links")
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user or self.role}"


class Receipt(models.Model):
    """A request that came with an Idempotency-Key, and its reply once there is one."""

    key = models.CharField(max_length=64, primary_key=True)  # A digest of the sender and their key.
    request = models.CharField(max_length=64)
    reply = models.TextField(blank=True)  # Encrypted. See `idempotency`.
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
