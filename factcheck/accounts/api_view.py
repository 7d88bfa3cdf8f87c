from typing import Any, cast

from rest_framework.request import Request
from rest_framework.views import APIView

from factcheck.accounts.models import User


class DeskView(APIView):
    """The base of every API call. Roles are checked by the services that it calls."""

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.content_type.startswith("application/json"):
            # Reading the body through Django applies its size limit, which a streaming parser would not.
            request.body  # noqa: B018
