from contextlib import nullcontext
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework.fields import IntegerField
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import filters, labelling, visibility
from annotations.api.inputs import (
    FILTERS,
    ActionInput,
    BatchInput,
    ImageTextInput,
    SubmissionInput,
)
from annotations.api.serializers import CheckSerializer, HistorySerializer
from annotations.history import history
from annotations.listing import SORTS, Listing
from annotations.queries import in_full, open_check
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.models import User
from factcheck.api_schema import PAGING, page_of
from factcheck.claims import services, tags
from factcheck.claims.models import Check, Priority
from factcheck.claims.queries import checks_visible_to
from factcheck.claims.submission import Submission, submit

LISTED = Check.objects.select_related("claim", "evidence", "prediction", "assignee")


def describe(request: Request, seen: visibility.Seen) -> dict[str, object]:
    return CheckSerializer(seen, context={"request": request}).data


def describe_all(request: Request, shown: list[visibility.Seen]) -> Any:
    tags.load_names([seen.check.claim for seen in shown])
    return CheckSerializer(shown, many=True, context={"request": request}).data


def _submit(user: User, fields: dict[str, Any], priority: Priority) -> Check:
    images = [fields.pop("claim_image")] if "claim_image" in fields else []
    label = fields.pop("label", "")
    # Only with a label, since a transaction would hold SQLite's lock while the images are inspected.
    with transaction.atomic() if label else nullcontext():
        (check,) = submit(user, Submission(**fields, claim_image=images), priority=priority)
        if label:
            labelling.annotate(user, check.pk, labelling.Answer(label=label))
            check.refresh_from_db()
    return check


class Checks(DeskView):
    @extend_schema(
        parameters=[*FILTERS, OpenApiParameter("sort", str, enum=list(SORTS)), *PAGING],
        responses=page_of(CheckSerializer),
    )
    def get(self, request: Request) -> Response:
        """A page of checks. `next` is the following page's URL."""
        page = Listing(self.user, request.query_params).page(LISTED, self.page_size)
        return self.paged(describe_all(request, page.checks), page.next_cursor)

    @extend_schema(request=SubmissionInput, responses={201: CheckSerializer})
    def post(self, request: Request) -> Response:
        """Submit a claim. The reply comes at once, and the prediction follows."""
        fields = SubmissionInput.read(request.data)
        if len(request.FILES.getlist("claim_image")) > 1:
            raise ValidationError({"claim_image": "Send one image with each request."})
        check = _submit(self.user, fields, Priority.PERSON)
        (seen,) = visibility.show(self.user, [check])
        return Response(
            describe(request, seen), 201, headers={"Location": reverse("api-check", args=[check.pk])}
        )


class CheckBatch(DeskView):
    parser_classes = [JSONParser]

    @extend_schema(request=BatchInput, responses={201: page_of(CheckSerializer)})
    def post(self, request: Request) -> Response:
        """Submit up to 500 claims, with images as links. All are saved, in order, or none is."""
        batch = BatchInput.read(request.data)["checks"]
        ids = []
        problems: dict[str, Any] = {}
        with transaction.atomic():
            for number, fields in enumerate(batch):
                try:
                    ids.append(_submit(self.user, fields, Priority.BULK).pk)
                except ValidationError as error:
                    problems |= {
                        f"checks.{number}.{name}": found for name, found in error.message_dict.items()
                    }
            if problems:
                raise ValidationError(problems)
        shown = visibility.show(self.user, in_full(Check.objects.filter(pk__in=ids).order_by("pk")))
        return Response({"next": None, "results": describe_all(request, shown)}, 201)


class CheckCount(DeskView):
    @extend_schema(parameters=FILTERS, responses=inline_serializer("Count", {"count": IntegerField()}))
    def get(self, request: Request) -> Response:
        """How many checks match the filters."""
        return Response({"count": Listing(self.user, request.query_params).checks.count()})


class CheckDetail(DeskView):
    @extend_schema(responses=CheckSerializer)
    def get(self, request: Request, check_id: int) -> Response:
        """One check. Ask again until its `status` is `done` or `failed`."""
        return Response(describe(request, open_check(self.user, check_id)))

    @extend_schema(request=ImageTextInput, responses=CheckSerializer)
    def patch(self, request: Request, check_id: int) -> Response:
        """Correct the text read from the claim's image, which runs the check again."""
        check = get_object_or_404(checks_visible_to(self.user), pk=check_id)
        services.correct_image_text(self.user, check, ImageTextInput.read(request.data)["claim_ocr"])
        return self.get(request, check_id)


class CheckHistory(DeskView):
    @extend_schema(responses=HistorySerializer)
    def get(self, request: Request, check_id: int) -> Response:
        """Every prediction, annotation and event of a check, as far as you may see them."""
        return Response(HistorySerializer(history(self.user, open_check(self.user, check_id))).data)


class CheckActions(DeskView):
    @extend_schema(
        parameters=FILTERS,
        request=ActionInput,
        responses=inline_serializer("Changed", {"changed": IntegerField()}),
    )
    def post(self, request: Request) -> Response:
        """Tag, assign, re-run or archive many checks."""
        fields = ActionInput.read(request.data)
        if "ids" in fields:
            checks = checks_visible_to(self.user).filter(pk__in=fields["ids"])
        else:
            # A mistyped filter would otherwise change every check on the desk.
            if unknown := request.query_params.keys() - filters.FIELDS.keys():
                raise ValidationError(dict.fromkeys(unknown, "There is no such filter."))
            checks = Listing(self.user, request.query_params, browsing=True).checks
        return Response(
            {"changed": services.act(self.user, checks, fields["action"], fields.get("value", ""))}
        )
