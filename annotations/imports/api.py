from django.core.exceptions import ValidationError
from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.inputs import Input
from annotations.imports import services
from annotations.imports.preview import preview_of
from annotations.imports.views import bad_rows_response
from factcheck.accounts.api_view import DeskView
from factcheck.api_schema import PAGING, page_of
from factcheck.claims.models import Import
from factcheck.files.columns import FIELDS

MAPPING_HELP = (
    "The column for each field that was guessed wrongly, or an empty name to leave the field out. "
    f"The fields are {', '.join(FIELDS)}."
)


class MappingInput(Input):
    mapping = serializers.JSONField(required=False, help_text=MAPPING_HELP)

    def validate_mapping(self, value: object) -> dict[str, str]:
        columns = serializers.CharField(allow_blank=True, trim_whitespace=False)
        mapping = serializers.DictField(child=columns).run_validation(value)
        if not mapping.keys() <= FIELDS.keys():
            raise serializers.ValidationError(f"The fields are {', '.join(FIELDS)}.")
        return mapping


class TermsInput(Input):
    private = serializers.BooleanField(required=False, allow_null=True, help_text="Keep it out of datasets.")
    licence = serializers.CharField(required=False, allow_blank=True, max_length=200)


class UploadInput(MappingInput, TermsInput):
    file = serializers.FileField()
    draft = serializers.BooleanField(required=False, help_text="Keep the file for preview, and do not start.")


class ProblemSerializer(serializers.Serializer):
    where = serializers.CharField()
    id = serializers.CharField(allow_blank=True)
    cause = serializers.CharField()


class ImportSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    format = serializers.CharField(allow_blank=True)
    status = serializers.ChoiceField(Import.State.values)
    error = serializers.CharField(source="failure", allow_blank=True)
    summary = serializers.CharField()
    total = serializers.IntegerField(allow_null=True)
    rows_read = serializers.IntegerField()
    added = serializers.IntegerField()
    repeated = serializers.IntegerField()
    labelled = serializers.IntegerField(help_text="Checks that were here, and gained the file's label.")
    bad = serializers.IntegerField()
    problems = ProblemSerializer(many=True, help_text="The first bad rows. `bad-rows/` has them all.")
    notes = serializers.ListField(child=serializers.CharField())
    private = serializers.BooleanField()
    licence = serializers.CharField(allow_blank=True)
    created_by = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()


class PreviewSerializer(serializers.Serializer):
    columns = serializers.ListField(child=serializers.CharField())
    mapping = serializers.DictField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())
    cells = serializers.ListField(child=serializers.ListField(child=serializers.CharField(allow_blank=True)))
    rows = serializers.ListField(child=serializers.DictField(child=serializers.CharField(allow_blank=True)))
    error = serializers.CharField(allow_blank=True)


class Imports(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(ImportSerializer))
    def get(self, request: Request) -> Response:
        """Imports, newest first. `next` is the following page's URL."""
        return self.page(services.imports_visible_to(self.user), ImportSerializer)

    @extend_schema(request={"multipart/form-data": UploadInput}, responses={201: ImportSerializer})
    def post(self, request: Request) -> Response:
        """Upload a file, which a worker then imports."""
        services.require_importer(self.user)  # Before the body is parsed.
        fields = UploadInput.read(request.data)
        file, mapping, draft = fields.pop("file"), fields.pop("mapping", {}), fields.pop("draft", False)
        record = services.receive(self.user, file, mapping=mapping, **fields)
        try:
            if not draft:
                services.start(self.user, record)
        except ValidationError:
            services.discard(self.user, record)
            raise
        location = reverse("api-import", args=[record.pk])
        return Response(ImportSerializer(record).data, 201, headers={"Location": location})


class ImportDetail(DeskView):
    @extend_schema(responses=ImportSerializer)
    def get(self, request: Request, import_id: int) -> Response:
        """An import's progress and its first bad rows."""
        return Response(ImportSerializer(services.find(self.user, import_id)).data)

    @extend_schema(request=TermsInput, responses=ImportSerializer)
    def patch(self, request: Request, import_id: int) -> Response:
        """Mark an import private, or state its licence."""
        services.describe(self.user, services.find(self.user, import_id), **TermsInput.read(request.data))
        return self.get(request, import_id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, import_id: int) -> Response:
        """Discard an import that put nothing on the desk."""
        services.discard(self.user, services.find(self.user, import_id))
        return Response(status=204)


class ImportPreview(DeskView):
    @extend_schema(request=MappingInput, responses=PreviewSerializer)
    def post(self, request: Request, import_id: int) -> Response:
        """The columns, the mapping and the first rows. Nothing is changed."""
        record = services.find(self.user, import_id)
        return Response(
            PreviewSerializer(preview_of(record, MappingInput.read(request.data).get("mapping"))).data
        )


class ImportStart(DeskView):
    @extend_schema(request=MappingInput, responses=ImportSerializer)
    def post(self, request: Request, import_id: int) -> Response:
        """Start a draft, or carry on with an import that was cancelled or failed."""
        record = services.find(self.user, import_id)
        services.start(self.user, record, MappingInput.read(request.data).get("mapping"))
        return Response(ImportSerializer(record).data)


class ImportCancel(DeskView):
    @extend_schema(request=None, responses=ImportSerializer)
    def post(self, request: Request, import_id: int) -> Response:
        """Stop an import. The rows that are in stay in."""
        record = services.find(self.user, import_id)
        services.cancel(self.user, record)
        return Response(ImportSerializer(record).data)


class ImportRefetch(DeskView):
    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, import_id: int) -> Response:
        """Try the import's dead image links again."""
        return Response({"changed": services.refetch(self.user, services.find(self.user, import_id))})


class ImportBadRows(DeskView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, import_id: int) -> FileResponse:
        """The rows that failed, as a CSV file that can be fixed and sent again."""
        return bad_rows_response(services.find(self.user, import_id))
