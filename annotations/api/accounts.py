"""One's own account, and the admin's people."""

from django.core.exceptions import ValidationError
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.inputs import Input, OneOf
from factcheck.accounts import services
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.forms import PasswordChangeForm
from factcheck.accounts.models import Role, digest_of
from factcheck.api_schema import PAGING, page_of


class PersonSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(source="username")
    role = serializers.ChoiceField(Role.values)
    active = serializers.BooleanField(source="is_active")
    last_login = serializers.DateTimeField(allow_null=True)


class MeSerializer(PersonSerializer):
    blur_images = serializers.BooleanField()


class TokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    last_used_on = serializers.DateField(allow_null=True)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown only now.")


class InvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    role = serializers.CharField(allow_blank=True)
    password_of = serializers.CharField(source="user", allow_null=True)
    expires_at = serializers.DateTimeField()


class LinkSerializer(serializers.Serializer):
    link = serializers.URLField(help_text="Shown only now. It works once, within a week.")


class PreferencesInput(Input):
    blur_images = serializers.BooleanField(required=False)


class PasswordInput(Input):
    old_password = serializers.CharField(trim_whitespace=False, max_length=1000)
    new_password = serializers.CharField(trim_whitespace=False, max_length=1000)


class TokenInput(Input):
    name = serializers.CharField(max_length=80)


class PersonInput(Input):
    role = OneOf(Role, required=False)
    active = serializers.BooleanField(required=False)


class InvitationInput(Input):
    role = OneOf(Role)


class Me(DeskView):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """Who you are."""
        return Response(MeSerializer(self.user).data)

    @extend_schema(request=PreferencesInput, responses=MeSerializer)
    def patch(self, request: Request) -> Response:
        """Change your preferences."""
        self.user.blur_images = PreferencesInput.read(request.data).get("blur_images", self.user.blur_images)
        self.user.save(update_fields=["blur_images"])
        return self.get(request)


class Password(DeskView):
    @extend_schema(request=PasswordInput, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. Your logins end, and your tokens go on working."""
        fields = PasswordInput.read(request.data)
        form = PasswordChangeForm(
            self.user, fields | dict.fromkeys(("new_password1", "new_password2"), fields["new_password"])
        )
        if not form.is_valid():
            raise ValidationError(
                {name.rstrip("12"): errors for name, errors in form.errors.as_data().items()}
            )
        form.save()
        return Response(status=204)


class Tokens(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(TokenSerializer))
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        return self.page(self.user.tokens.all(), TokenSerializer)

    @extend_schema(request=TokenInput, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token, which has your role."""
        secret = services.create_token(self.user, TokenInput.read(request.data)["name"])
        token = self.user.tokens.get(digest=digest_of(secret))
        return Response({**TokenSerializer(token).data, "token": secret}, 201)


class TokenDetail(DeskView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke one of your tokens."""
        if not services.revoke_token(self.user, token_id):
            raise Http404
        return Response(status=204)


class People(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(PersonSerializer))
    def get(self, request: Request) -> Response:
        """Everyone on the desk. For admins."""
        return self.page(services.people(self.user), PersonSerializer)


class PersonDetail(DeskView):
    @extend_schema(request=PersonInput, responses=PersonSerializer)
    def patch(self, request: Request, user_id: int) -> Response:
        """Change someone's role, or deactivate them. Once active again, they need a password link."""
        person = get_object_or_404(services.people(self.user), pk=user_id)
        services.change_person(self.user, person, **PersonInput.read(request.data))
        return Response(PersonSerializer(person).data)


class PasswordLink(DeskView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, user_id: int) -> Response:
        """Make a link with which someone sets their password."""
        person = get_object_or_404(services.people(self.user), pk=user_id)
        return Response({"link": request.build_absolute_uri(services.password_link(self.user, person))}, 201)


class Invitations(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(InvitationSerializer))
    def get(self, request: Request) -> Response:
        """The invitations and password links that still work. For admins."""
        return self.page(services.invitations(self.user), InvitationSerializer)

    @extend_schema(request=InvitationInput, responses={201: LinkSerializer})
    def post(self, request: Request) -> Response:
        """Make a link with which one person can join."""
        path = services.invite(self.user, Role(InvitationInput.read(request.data)["role"]))
        return Response({"link": request.build_absolute_uri(path)}, 201)


class InvitationDetail(DeskView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, invitation_id: int) -> Response:
        """Withdraw a link."""
        if not services.withdraw_invitation(self.user, invitation_id):
            raise Http404
        return Response(status=204)
