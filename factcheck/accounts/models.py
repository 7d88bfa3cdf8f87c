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


class SecondFactor(models.Model):
    """A person's authenticator app. Logging in asks for its code whenever this row exists."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="second_factor")
    secret = models.CharField(max_length=64)
    last_step = models.BigIntegerField()  # The 30-second step of the last code used, so none works twice.
    recovery_digests = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Second factor of {self.user}"


class Identity(models.Model):
    """Who a person is to an OpenID provider. Never found by name or address, which can change hands."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("issuer", "subject", name="identity_is_one_person")]

    def __str__(self) -> str:
        return f"{self.user} at {self.issuer}"


class Guess(models.Model):
    """A recent try at a password or a code, that has not led to a login."""

    target = models.CharField(max_length=64, db_index=True)  # A digest: people type passwords as names.
    network = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Guess from {self.network}"


class AuditEntry(models.Model):
    """Something that an admin may need to account for. Never changed, and never holds a claim's content."""

    class Action(models.TextChoices):
        LOGIN = "login", "Logged in"
        LOGIN_FAILED = "login_failed", "Failed login"
        PERSON = "person", "Added a person"
        ROLE = "role", "Changed a role"
        ACCESS = "access", "Changed access"
        TOKEN = "token", "Changed a token"
        EXPORT = "export", "Exported"
        WEBHOOK = "webhook", "Changed a webhook"
        PROMOTION = "promotion", "Changed the model"
        ERASURE = "erasure", "Erased"
        BACKUP = "backup", "Backed up"
        RESTORE = "restore", "Restored"

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=16, choices=Action)
    detail = models.TextField(blank=True)
    address = models.CharField(max_length=64, blank=True)  # Blank for the command line and for workers.

    class Meta:
        indexes = [models.Index("action", "id", name="audit_by_action")]

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.detail}"
