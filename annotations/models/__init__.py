from annotations.models.exports import Export, Placement, Split
from annotations.models.review import Annotation, Exposure, Origin, Skip, Turn
from annotations.models.training import Doubt, TrainingPolicy
from annotations.models.webhooks import Delivery, Webhook, WebhookEvent

__all__ = [
    "Annotation",
    "Delivery",
    "Doubt",
    "Export",
    "Exposure",
    "Origin",
    "Placement",
    "Skip",
    "Split",
    "TrainingPolicy",
    "Turn",
    "Webhook",
    "WebhookEvent",
]
