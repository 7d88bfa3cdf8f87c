from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.inputs import Input, OneOf
from factcheck.accounts import audit
from factcheck.accounts.api_view import DeskView
from factcheck.api_schema import PAGING, page_of
from factcheck.operations import erasing, health


class HealthSerializer(serializers.Serializer):
    part = serializers.CharField()
    level = serializers.ChoiceField([level.value for level in health.Level])
    detail = serializers.CharField()
    fix = serializers.CharField(allow_blank=True)


class AuditEntrySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    person = serializers.CharField(source="actor", allow_null=True)
    action = serializers.ChoiceField(audit.Action.values)
    detail = serializers.CharField(allow_blank=True)
    address = serializers.CharField(allow_blank=True)


class AuditQuery(Input):
    action = OneOf(audit.Action, required=False)
    person = serializers.CharField(required=False, max_length=150)


class EraseInput(Input):
    copies = serializers.BooleanField(default=False, help_text="Also claims with the same text or image.")


class ErasedSerializer(serializers.Serializer):
    claims = serializers.ListField(child=serializers.IntegerField())


class DeskStatus(DeskView):
    @extend_schema(responses=page_of(HealthSerializer))
    def get(self, request: Request) -> Response:
        """Whether each part of the desk works. For admins."""
        return self.paged(HealthSerializer(health.findings_for(self.user), many=True).data, None)


class AuditLog(DeskView):
    @extend_schema(parameters=[AuditQuery, *PAGING], responses=page_of(AuditEntrySerializer))
    def get(self, request: Request) -> Response:
        """The audit log, newest first. For admins."""
        return self.page(
            audit.entries(self.user, **AuditQuery.read(request.query_params)), AuditEntrySerializer
        )


class ClaimErasure(DeskView):
    @extend_schema(request=EraseInput, responses=ErasedSerializer)
    def post(self, request: Request, claim_id: int) -> Response:
        """Erase a claim for good, with its checks, labels and images. For admins."""
        return Response({"claims": erasing.erase(self.user, claim_id, **EraseInput.read(request.data))})
