from django.conf import settings
from django.http import HttpRequest


def sign_on(request: HttpRequest) -> dict[str, str]:
    """Gives pages the OpenID provider's name, if there is one."""
    return {"sign_on": settings.OIDC.get("name", "")}
