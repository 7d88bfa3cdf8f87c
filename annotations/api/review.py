from rest_framework.request import Request
from rest_framework.response import Response

from annotations import filters, labelling, queue
from annotations.api.checks import describe
from annotations.api.inputs import AnswerInput
from annotations.api.serializers import AnnotationSerializer
from annotations.history import history
from annotations.queries import open_check, open_leased
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.models import Role


class Next(DeskView):
    def post(self, request: Request) -> Response:
        """Lease your next check: the same one until you answer or skip it. The list's filters apply."""
        body = request.data if isinstance(request.data, dict) else {}
        chosen = filters.parse(body) | filters.parse(request.query_params)
        for seen in open_leased(self.user, queue.lease(self.user, chosen)):
            return Response(describe(request, seen))
        return Response(status=204)


class Skip(DeskView):
    def post(self, request: Request, check_id: int) -> Response:
        """Leave this check to others."""
        queue.skip(self.user, check_id)
        return Response(status=204)

    def delete(self, request: Request, check_id: int) -> Response:
        """Take a skipped check back."""
        queue.take_back(self.user, check_id)
        return Response(status=204)


class Annotations(DeskView):
    def get(self, request: Request, check_id: int) -> Response:
        annotations = history(self.user, open_check(self.user, check_id)).annotations
        return Response({"next": None, "results": AnnotationSerializer(annotations, many=True).data})

    def post(self, request: Request, check_id: int) -> Response:
        """Label a check, with or without a lease. Sending the same answer again saves nothing new."""
        self.user.require(Role.REVIEWER, "label checks")
        annotation, is_new = labelling.annotate(
            self.user, check_id, labelling.Answer(**AnswerInput.read(request.data))
        )
        return Response(AnnotationSerializer(annotation).data, 201 if is_new else 200)


class Retraction(DeskView):
    def post(self, request: Request, check_id: int, annotation_id: int) -> Response:
        """Undo your own annotation."""
        retraction = labelling.retract(self.user, check_id, annotation_id)
        queue.take_back(self.user, check_id)
        return Response(AnnotationSerializer(retraction).data, 201)
