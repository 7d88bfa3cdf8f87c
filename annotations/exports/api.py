from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.inputs import Input, OneOf
from annotations.exports import selection, services
from annotations.exports.formats import FORMATS
from annotations.exports.options import parse
from annotations.models import Export
from factcheck.accounts.api_view import DeskView
from factcheck.api_schema import PAGING, page_of
from factcheck.claims.models import Status
from factcheck.config import MAX_ID


def _flag(meaning: str) -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text=meaning)


class ExportInput(Input):
    format = OneOf(FORMATS)
    name = serializers.CharField(required=False, help_text="Keep it as a frozen version. For `huggingface`.")
    all = _flag("Add checks without a final label.")
    archived = _flag("Add archived checks.")
    import_id = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    tag = serializers.CharField(required=False)
    since = serializers.DateField(required=False, help_text="The first day on which a check was added.")
    until = serializers.DateField(required=False, help_text="The last such day.")
    corrected = _flag("Only checks where a reviewer corrected the prediction.")
    blind = _flag("Only labels given without sight of the prediction.")
    twice_reviewed = _flag("Only checks answered by two people. With `blind`, either will do.")
    images = _flag("Make `jsonl`, `csv` or `xlsx` a ZIP with the images. The others always are.")
    splits = _flag("Split into train, validation and test, as `huggingface` always is.")


class ExportSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(allow_blank=True)
    format = serializers.CharField()
    options = serializers.DictField()
    status = serializers.ChoiceField([*Status.values, "withdrawn"])
    progress = serializers.FloatField(source="job.progress", allow_null=True)
    error = serializers.SerializerMethodField(help_text="Why it failed, or was withdrawn.")
    rows = serializers.IntegerField(allow_null=True)
    size = serializers.IntegerField(allow_null=True)
    sha256 = serializers.CharField(allow_blank=True)
    download = serializers.SerializerMethodField(help_text="The file's URL, once the status is `done`.")
    created_by = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()

    def get_error(self, export: Export) -> str:
        return export.withdrawn or (export.job.error if export.job else "")

    def get_download(self, export: Export) -> str | None:
        path = reverse("api-export-file", args=[export.pk])
        return self.context["request"].build_absolute_uri(path) if export.file else None


class SelectionSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    left_out = serializers.ListField(child=serializers.CharField())


def _describe(request: Request, export: Export) -> dict[str, Any]:
    return ExportSerializer(export, context={"request": request}).data


class Exports(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(ExportSerializer))
    def get(self, request: Request) -> Response:
        """Dataset versions, and the last day's other exports. For editors."""
        return self.page(services.exports(self.user), ExportSerializer)

    @extend_schema(request=ExportInput, responses={201: ExportSerializer})
    def post(self, request: Request) -> Response:
        """Make an export. A small one is `done` at once. For a large one, ask until it is."""
        services.require_editor(self.user)
        export = services.start(self.user, parse(ExportInput.read(request.data)))
        return Response(
            _describe(request, export), 201, headers={"Location": reverse("api-export", args=[export.pk])}
        )


class ExportCount(DeskView):
    @extend_schema(parameters=[ExportInput], responses=SelectionSerializer)
    def get(self, request: Request) -> Response:
        """How many checks an export would hold."""
        services.require_editor(self.user)
        options = parse(ExportInput.read(request.query_params))
        return Response(selection.summary(options))


class ExportDetail(DeskView):
    @extend_schema(responses=ExportSerializer)
    def get(self, request: Request, export_id: int) -> Response:
        """An export's progress."""
        return Response(_describe(request, get_object_or_404(services.exports(self.user), pk=export_id)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, export_id: int) -> Response:
        """Cancel or delete an export, or withdraw a dataset version."""
        services.remove(self.user, export_id)
        return Response(status=204)


class ExportFile(DeskView):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, export_id: int) -> FileResponse:
        """Download an export. You can then no longer review its checks blind."""
        return services.download(self.user, export_id)
