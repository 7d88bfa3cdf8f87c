from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.inputs import Input, OneOf
from annotations.models import WebhookEvent
from annotations.webhooks import services
from factcheck.accounts.api_view import DeskView
from factcheck.api_schema import PAGING, page_of


class WebhookInput(Input):
    url = serializers.URLField(max_length=services.MAX_URL, help_text="A public address.")
    events = serializers.ListField(child=OneOf(WebhookEvent), default=WebhookEvent.values, min_length=1)


class WebhookActionInput(Input):
    action = OneOf(services.ACTIONS, help_text="`resume` also sends the failed messages again.")


class WebhookSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    url = serializers.CharField()
    events = serializers.ListField(child=serializers.ChoiceField(WebhookEvent.values))
    paused = serializers.BooleanField()
    waiting = serializers.IntegerField()
    failed = serializers.IntegerField()
    last_error = serializers.CharField(allow_null=True)
    delivered_at = serializers.DateTimeField(allow_null=True)


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="Verifies the signatures. Shown only now.")


class Webhooks(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(WebhookSerializer))
    def get(self, request: Request) -> Response:
        """The webhooks, and how their messages fare. For admins."""
        return self.page(services.webhooks(self.user), WebhookSerializer)

    @extend_schema(request=WebhookInput, responses={201: NewWebhookSerializer})
    def post(self, request: Request) -> Response:
        """Add a webhook."""
        fields = WebhookInput.read(request.data)
        return Response(
            NewWebhookSerializer(services.add(self.user, fields["url"], fields["events"])).data, 201
        )


class WebhookDetail(DeskView):
    @extend_schema(responses=WebhookSerializer)
    def get(self, request: Request, webhook_id: int) -> Response:
        """One webhook."""
        return Response(WebhookSerializer(services.find(self.user, webhook_id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, webhook_id: int) -> Response:
        """Remove a webhook, with its unsent messages."""
        services.remove(self.user, webhook_id)
        return Response(status=204)


class WebhookActions(DeskView):
    @extend_schema(request=WebhookActionInput, responses=WebhookSerializer)
    def post(self, request: Request, webhook_id: int) -> Response:
        """Send a test message, pause or resume."""
        services.ACTIONS[WebhookActionInput.read(request.data)["action"]](self.user, webhook_id)
        return Response(WebhookSerializer(services.find(self.user, webhook_id)).data)
