from django.utils import timezone
from rest_framework import authentication, exceptions

from factcheck.accounts.models import Token, User, digest_of


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        try:
            token = Token.objects.select_related("user").get(digest=digest_of(key), user__is_active=True)
        except Token.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown, or was revoked.") from None
        # To the day, so that reading the API does not write on every call.
        if token.last_used_on != (today := timezone.localdate()):
            Token.objects.filter(pk=token.pk).update(last_used_on=today)
        return token.user, token
