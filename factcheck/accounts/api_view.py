import json
import re
from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from factcheck import paging
from factcheck.accounts import idempotency
from factcheck.accounts.models import User
from factcheck.config import MAX_ID

_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


class Paging(serializers.Serializer):
    page_size = serializers.IntegerField(default=paging.PAGE_SIZE, min_value=1, max_value=500)


class DeskView(APIView):
    """The base of every API call. Roles are checked by the services that it calls."""

    ticket: idempotency.Ticket | None = None

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def page_size(self) -> int:
        asked = Paging(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return asked.validated_data["page_size"]

    def page(self, rows: QuerySet[Any], item: type[serializers.Serializer]) -> Response:
        """One page of the rows, newest first."""
        found, cursor = paging.page(rows, self.request.query_params.get("cursor"), self.page_size)
        return self.paged(item(found, many=True, context={"request": self.request}).data, cursor)

    def paged(self, results: Any, cursor: str | None) -> Response:
        following = cursor and replace_query_param(self.request.build_absolute_uri(), "cursor", cursor)
        return Response({"next": following, "results": results})

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if any(isinstance(value, int) and value > MAX_ID for value in kwargs.values()):
            raise Http404
        if request.content_type.startswith("application/json"):
            _check_json(request)
        if idempotency.HEADER in request.headers and request.method not in ("GET", "HEAD", "OPTIONS"):
            self.ticket = idempotency.begin(request)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, idempotency.Replay):
            return exc.response
        return super().handle_exception(exc)

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        response = None
        try:
            return (response := super().dispatch(request, *args, **kwargs))
        finally:
            if self.ticket:
                self.ticket.close(response)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Whatever the client accepts, a file is a file and all else is JSON.
        return super().perform_content_negotiation(request, force=True)


def _check_json(request: Request) -> None:
    # Reading the body through Django applies its size limit, which a streaming parser would not.
    body = request.body
    try:
        data = request.data
        if _ESCAPED_SURROGATE.search(body):
            json.dumps(data, ensure_ascii=False).encode()
    except RecursionError:
        raise ParseError("This JSON is nested too deeply.") from None
    except UnicodeEncodeError:
        raise ParseError("This JSON holds half of a surrogate pair, such as an emoji that was cut.") from None
