from dataclasses import asdict

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.dashboard.figures import figures
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.http import UserRequest


@require_safe
def dashboard(request: UserRequest) -> HttpResponse:
    found = figures(request.user)
    context = {
        "figures": found,
        "answers": sum(day.answers for day in found.throughput),
        "busiest_day": max(day.answers for day in found.throughput),
        "labelled": sum(found.label_mix.values()),
        "fullest_cell": max(count for row in found.model.confusion.values() for count in row.values()),
    }
    return render(request, "dashboard/dashboard.html", context)


class Dashboard(DeskView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """The dashboard's figures. Each estimate has its 95% interval and its count."""
        return Response(asdict(figures(self.user)))
