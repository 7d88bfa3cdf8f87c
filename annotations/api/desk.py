"""Images, tags and workers."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.inputs import Input
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.models import Role
from factcheck.api_schema import PAGING, page_of
from factcheck.claims import services
from factcheck.claims.jobs.heartbeat import live_workers
from factcheck.claims.models import Queue, Tag, Worker
from factcheck.claims.queries import image_visible_to
from factcheck.claims.views import image_response


class FlagInput(Input):
    graphic = serializers.BooleanField(help_text="Whether pages blur it until it is clicked.")


class TagSerializer(serializers.Serializer):
    name = serializers.CharField()


class WorkerSerializer(serializers.Serializer):
    queue = serializers.ChoiceField(Queue.values)
    state = serializers.ChoiceField(Worker.State.values)
    message = serializers.CharField(allow_blank=True)
    progress = serializers.FloatField(allow_null=True)


class ImageFile(DeskView):
    @extend_schema(responses={(200, "image/jpeg", "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, sha256: str) -> HttpResponse:
        """The picture at full size, upright and without metadata."""
        return image_response(self.user, sha256, "full")


class ImageFlag(DeskView):
    @extend_schema(responses=FlagInput)
    def get(self, request: Request, sha256: str) -> Response:
        """Whether a picture is flagged as graphic."""
        return Response({"graphic": image_visible_to(self.user, sha256).graphic})

    @extend_schema(request=FlagInput, responses=FlagInput)
    def put(self, request: Request, sha256: str) -> Response:
        """Flag a picture as graphic. Taking the flag off needs a reviewer."""
        image = image_visible_to(self.user, sha256)
        services.flag_graphic(self.user, image, FlagInput.read(request.data)["graphic"])
        return self.get(request, sha256)


class Tags(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(TagSerializer))
    def get(self, request: Request) -> Response:
        """Every tag."""
        self.user.require(Role.REVIEWER, "list the tags")
        return self.page(Tag.objects.all(), TagSerializer)


class Workers(DeskView):
    @extend_schema(responses=page_of(WorkerSerializer))
    def get(self, request: Request) -> Response:
        """The workers that are alive. Checks wait until one on the `models` queue is ready."""
        workers = [worker for queue in Queue for worker in live_workers(queue)]
        return self.paged(WorkerSerializer(workers, many=True).data, None)
