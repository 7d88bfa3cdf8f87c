"""The API's description of itself."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from factcheck.accounts.api_view import DeskView


@cache
def schema() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


class Schema(DeskView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(schema())


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")
