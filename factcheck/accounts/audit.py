"""The audit log. Record an action inside its transaction, so that neither happens without the other."""

from django.db.models import Q, QuerySet

from factcheck import logs
from factcheck.accounts.models import AuditEntry, Role, User

Action = AuditEntry.Action


def record(actor: User | None, action: AuditEntry.Action, detail: str = "") -> None:
    """`detail` names things by their number or name. It must not quote a claim or a secret."""
    AuditEntry.objects.create(actor=actor, action=action, detail=detail, address=logs.visit.get().address)


def entries(user: User, *, action: str = "", person: str = "") -> QuerySet[AuditEntry]:
    user.require(Role.ADMIN, "read the audit log")
    return AuditEntry.objects.select_related("actor").filter(
        Q(action=action) if action else Q(), Q(actor__username__iexact=person) if person else Q()
    )
