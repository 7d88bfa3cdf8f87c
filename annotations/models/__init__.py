from annotations.models.exports import Export, Placement, Split
from annotations.models.review import Annotation, Exposure, Origin, Skip, Turn
from annotations.models.webhooks import Delivery, Webhook, WebhookEvent

__all__ = [
    "Annotation",
    "Delivery",
    "Export",
    "Exposure",
    "Origin",
    "Placement",
    "Skip",
    "Split",
    "Turn",
    "Webhook",
    "WebhookEvent",
]
