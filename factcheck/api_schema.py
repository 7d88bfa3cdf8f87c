"""What the OpenAPI schema says of every call, so that a view states only its own input and reply."""

import re
from functools import cache
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers

from factcheck.accounts import idempotency

# What `DeskView.page` reads.
PAGING = [
    OpenApiParameter("cursor", str, description="Where the page starts. Follow `next`, which holds it."),
    OpenApiParameter("page_size", {"type": "integer", "minimum": 1, "maximum": 500, "default": 30}),
]
_RETRY = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.MAX_LENGTH},
    OpenApiParameter.HEADER,
    description="Any unique text. Send it again with a retry, and the request is carried out once.",
)


class DeskTokenScheme(TokenScheme):
    target_class = "factcheck.accounts.authentication.TokenAuthentication"
    priority = 0


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField(help_text="What went wrong, as a sentence.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), help_text="Each field's problems."
    )


@cache
def page_of(item: type[serializers.Serializer]) -> serializers.Serializer:
    """The schema of a list's reply."""
    fields = {"next": serializers.URLField(allow_null=True), "results": item(many=True)}
    return inline_serializer(f"{item.__name__.removesuffix('Serializer')}Page", fields)


class AutoSchema(openapi.AutoSchema):
    def get_operation_id(self) -> str:
        return "_".join([self.method, *re.findall("[A-Z][a-z]*", type(self.view).__name__)]).lower()

    def get_summary(self) -> str:
        return self._sentences()[0].rstrip(".").replace("`", "")

    def get_description(self) -> str:  # type: ignore[override]
        return self._sentences()[2]

    def get_override_parameters(self) -> list[Any]:
        return [] if self.method == "GET" else [_RETRY]

    def _sentences(self) -> tuple[str, str, str]:
        return " ".join(super().get_description().split()).partition(". ")

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # Every list is an object, with `results`.

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        refusal = self._get_response_for_code(ErrorSerializer, "4XX") | {
            "description": "The request was refused."
        }
        return super()._get_response_bodies(direction) | {"4XX": refusal}
