from django.core.exceptions import ValidationError
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotations import listing, visibility
from annotations.api.inputs import ActionInput, ImageTextInput, PageInput, SubmissionInput
from annotations.api.serializers import CheckSerializer, HistorySerializer
from annotations.history import history
from annotations.queries import in_full, open_check
from factcheck.accounts.api_view import DeskView
from factcheck.claims import services
from factcheck.claims.queries import checks_visible_to
from factcheck.claims.submission import Submission, submit
from factcheck.claims.views import image_response


def describe(request: Request, seen: visibility.Seen) -> dict[str, object]:
    return CheckSerializer(seen, context={"request": request}).data


class Checks(DeskView):
    def get(self, request: Request) -> Response:
        """A page of checks. `next` is the following page's URL."""
        size = PageInput.read(request.query_params).get("page_size", listing.PAGE_SIZE)
        checks = in_full(listing.matching(self.user, request.query_params))
        page = listing.page(self.user, checks, request.query_params, size=size)
        prefetch_related_objects([seen.check.claim for seen in page.checks], "tags")
        following = page.next_cursor and replace_query_param(
            request.build_absolute_uri(), "cursor", page.next_cursor
        )
        return Response(
            {
                "next": following,
                "results": CheckSerializer(page.checks, many=True, context={"request": request}).data,
            }
        )

    def post(self, request: Request) -> Response:
        """Submit a claim. The reply comes at once, and the prediction follows."""
        fields = SubmissionInput.read(request.data)
        images = [fields.pop("claim_image")] if "claim_image" in fields else []
        if len(request.FILES.getlist("claim_image")) > 1:
            raise ValidationError({"claim_image": "Send one image with each request."})
        (check,) = submit(self.user, Submission(**fields, claim_image=images))
        (seen,) = visibility.show(self.user, [check])
        return Response(
            describe(request, seen), 201, headers={"Location": reverse("api-check", args=[check.pk])}
        )


class CheckDetail(DeskView):
    def get(self, request: Request, check_id: int) -> Response:
        return Response(describe(request, open_check(self.user, check_id)))

    def patch(self, request: Request, check_id: int) -> Response:
        """Correct the text read from the claim's image, which runs the check again."""
        check = get_object_or_404(checks_visible_to(self.user), pk=check_id)
        services.correct_image_text(self.user, check, ImageTextInput.read(request.data)["claim_ocr"])
        return self.get(request, check_id)


class CheckHistory(DeskView):
    def get(self, request: Request, check_id: int) -> Response:
        return Response(HistorySerializer(history(self.user, open_check(self.user, check_id))).data)


class CheckActions(DeskView):
    def post(self, request: Request) -> Response:
        """Tag, assign, re-run or archive many checks."""
        fields = ActionInput.read(request.data)
        checks = checks_visible_to(self.user).filter(pk__in=fields["ids"])
        return Response(
            {"changed": services.act(self.user, checks, fields["action"], fields.get("value", ""))}
        )


class ImageFile(DeskView):
    def get(self, request: Request, sha256: str) -> HttpResponse:
        """The picture at full size, upright and without metadata."""
        return image_response(self.user, sha256, "full")
