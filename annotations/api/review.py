from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework.fields import IntegerField
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import filters, labelling, queue
from annotations.api.checks import describe
from annotations.api.inputs import FILTERS, AnswerInput, ReleaseInput
from annotations.api.serializers import AnnotationSerializer, CheckSerializer
from annotations.history import history
from annotations.queries import open_check, open_leased
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.models import Role
from factcheck.api_schema import page_of


class Next(DeskView):
    @extend_schema(parameters=FILTERS, request=None, responses={200: CheckSerializer, 204: None})
    def post(self, request: Request) -> Response:
        """Lease your next check: the same one until you answer or skip it. The list's filters apply."""
        body = request.data if isinstance(request.data, dict) else {}
        chosen = filters.parse(body) | filters.parse(request.query_params)
        for seen in open_leased(self.user, queue.lease(self.user, chosen)):
            return Response(describe(request, seen))
        return Response(status=204)


class Queue(DeskView):
    @extend_schema(
        parameters=FILTERS,
        responses=inline_serializer("Queue", {"waiting": IntegerField(), "skipped": IntegerField()}),
    )
    def get(self, request: Request) -> Response:
        """How many checks wait for you, and how many you have skipped."""
        waiting = queue.count_waiting(self.user, filters.parse(request.query_params))
        return Response({"waiting": waiting, "skipped": queue.skipped_by(self.user).count()})


class Release(DeskView):
    @extend_schema(request=ReleaseInput, responses={204: None})
    def post(self, request: Request) -> Response:
        """Give leased checks back without skipping them."""
        queue.release(self.user, ReleaseInput.read(request.data)["ids"])
        return Response(status=204)


class Skipped(DeskView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Take back every check that you skipped."""
        queue.skipped_by(self.user).delete()
        return Response(status=204)


class Skip(DeskView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, check_id: int) -> Response:
        """Leave this check to others."""
        queue.skip(self.user, check_id)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, check_id: int) -> Response:
        """Take a skipped check back."""
        queue.take_back(self.user, check_id)
        return Response(status=204)


class Annotations(DeskView):
    @extend_schema(responses=page_of(AnnotationSerializer))
    def get(self, request: Request, check_id: int) -> Response:
        """A check's annotations, as far as you may see them."""
        annotations = history(self.user, open_check(self.user, check_id)).annotations
        return self.paged(AnnotationSerializer(annotations, many=True).data, None)

    @extend_schema(request=AnswerInput, responses={200: AnnotationSerializer, 201: AnnotationSerializer})
    def post(self, request: Request, check_id: int) -> Response:
        """Label a check, with or without a lease. Sending the same answer again saves nothing new."""
        self.user.require(Role.REVIEWER, "label checks")
        annotation, is_new = labelling.annotate(
            self.user, check_id, labelling.Answer(**AnswerInput.read(request.data))
        )
        return Response(AnnotationSerializer(annotation).data, 201 if is_new else 200)


class Retraction(DeskView):
    @extend_schema(request=None, responses={201: AnnotationSerializer})
    def post(self, request: Request, check_id: int, annotation_id: int) -> Response:
        """Undo your own annotation."""
        retraction = labelling.retract(self.user, check_id, annotation_id)
        queue.take_back(self.user, check_id)
        return Response(AnnotationSerializer(retraction).data, 201)
