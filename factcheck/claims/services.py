"""What people can do to checks that exist, one or many at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from factcheck.accounts.models import Role, User
from factcheck.claims import image_links, search, tags
from factcheck.claims.jobs import broker, leases
from factcheck.claims.models import Check, Claim, Event, Image, Priority, Queue, Status
from factcheck.claims.signals import checks_requeued
from factcheck.config import limits

# Few enough that reviewers' labels get their turn at SQLite's one lock during a large change.
CHUNK = 2000


@dataclass(frozen=True, slots=True)
class Action:
    role: Role
    verb: str
    apply: Callable[[QuerySet[Check], str], str]  # Makes the change, and describes it for the history.


def act(user: User, checks: QuerySet[Check], name: str, value: str = "") -> int:
    """Apply one of ACTIONS, and return to how many checks. Submitters may re-run their own."""
    if not (action := ACTIONS.get(name)):
        raise ValidationError({"action": "Choose what to do."})
    if "\0" in value:
        raise ValidationError({"value": "Null characters are not allowed."})
    user.require(action.role, action.verb)
    ids = list(checks.values_list("pk", flat=True))
    for start in range(0, len(ids), CHUNK):
        chunk = ids[start : start + CHUNK]
        with transaction.atomic():
            description = action.apply(Check.objects.filter(pk__in=chunk), value)
            Event.objects.bulk_create(
                Event(for_check_id=pk, actor=user, description=description) for pk in chunk
            )
    return len(ids)


def requeue(checks: QuerySet[Check], priority: Priority) -> None:
    """Predict these again. One that waits for a linked image goes on waiting."""
    checks.exclude(status=Status.QUEUED, due_at=None).update(**leases.afresh(priority))
    checks_requeued.send(Check, checks=checks)
    broker.announce(Queue.MODELS)


@transaction.atomic
def correct_image_text(user: User, check: Check, text: str) -> None:
    """Replace what was read from the claim's image, and predict again with it."""
    if not user.is_reviewer and check.claim.submitter_id != user.pk:
        raise PermissionDenied("Only reviewers can correct someone else's claim.")
    if not check.claim.image_id:
        raise ValidationError({"claim_ocr": "This claim has no image."})
    if refusal := limits().refusal("claim_characters", len(text), "The text"):
        raise ValidationError({"claim_ocr": refusal})
    checks = check.claim.checks.all()
    with search.reindexing(checks):
        Claim.objects.filter(pk=check.claim_id).update(ocr=text, ocr_given=True)
    requeue(checks, Priority.PERSON)
    Event.objects.create(for_check=check, actor=user, description="corrected the text in the image")


def flag_graphic(user: User, image: Image, graphic: bool) -> None:
    """Anyone can protect others from a picture. Taking the blur off again needs a reviewer."""
    if not graphic:
        user.require(Role.REVIEWER, "unflag an image")
    Image.objects.filter(pk=image.pk).update(graphic=graphic)


def _rerun(checks: QuerySet[Check], _: str) -> str:
    requeue(checks, Priority.PERSON if checks.count() == 1 else Priority.BULK)
    return "ran the models again"


def _tag(checks: QuerySet[Check], name: str) -> str:
    if not (found := tags.tags_named([name])):
        raise ValidationError({"value": "Type the tag."})
    found[0].claims.add(*checks.values_list("claim", flat=True))
    return f"tagged it {found[0]}"


def _untag(checks: QuerySet[Check], name: str) -> str:
    Claim.tags.through.objects.filter(claim__checks__in=checks, tag__name=tags.normal(name)).delete()
    return f"removed the tag {tags.normal(name)}"


def _assign(checks: QuerySet[Check], name: str) -> str:
    assignee = User.objects.filter(username__iexact=name).first()
    if name and not (assignee and assignee.is_reviewer):
        raise ValidationError({"value": f"No active reviewer is called {name}."})
    checks.update(assignee=assignee, leased_to=None)
    return f"assigned it to {assignee or 'nobody'}"


def _set(description: str, checks: QuerySet[Check], _: str, **fields: bool) -> str:
    checks.update(**fields)
    return description


def _set_private(private: bool, checks: QuerySet[Check], _: str) -> str:
    Claim.objects.filter(checks__in=checks).update(private=private)
    return "marked it private" if private else "allowed it in datasets"


ACTIONS = {
    "tag": Action(Role.REVIEWER, "tag checks", _tag),
    "untag": Action(Role.REVIEWER, "tag checks", _untag),
    "rerun": Action(Role.SUBMITTER, "re-run checks", _rerun),
    "refetch": Action(Role.SUBMITTER, "fetch images again", image_links.retry),
    "urgent": Action(Role.REVIEWER, "change urgency", partial(_set, "marked it urgent", urgent=True)),
    "not_urgent": Action(
        Role.REVIEWER, "change urgency", partial(_set, "marked it not urgent", urgent=False)
    ),
    "assign": Action(Role.EDITOR, "assign checks", _assign),
    "archive": Action(Role.EDITOR, "archive checks", partial(_set, "archived it", archived=True)),
    "unarchive": Action(Role.EDITOR, "restore checks", partial(_set, "restored it", archived=False)),
    "private": Action(Role.SUBMITTER, "mark claims private", partial(_set_private, True)),
    "not_private": Action(Role.EDITOR, "allow a private claim in datasets", partial(_set_private, False)),
}
