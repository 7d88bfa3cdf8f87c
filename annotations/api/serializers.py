"""What the API sends. Checks are read through `Seen`, so nothing hidden can reach a reply."""

from typing import Any

from rest_framework import serializers

from annotations.api.reply import Reply
from annotations.models import Origin
from factcheck.claims.models import ReviewState, Status
from factcheck.paths import path_of
from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation


class OptionalChoice(serializers.ChoiceField):
    """The database's empty text is null here."""

    def __init__(self, values: Any, **options: Any) -> None:
        super().__init__([str(value) for value in values], allow_null=True, **options)

    def to_representation(self, value: Any) -> Any:
        return value or None


class ImageUrl(serializers.URLField):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, default=None, **options)

    def to_representation(self, value: str) -> str:
        return self.represent(value, self.context)

    def represent(self, value: str, context: Any) -> str:
        return context["request"].build_absolute_uri(path_of("api-image", value))


class PredictionSerializer(Reply):
    id = serializers.IntegerField()
    label = OptionalChoice(Label)  # type: ignore[assignment]
    confidence = serializers.FloatField(allow_null=True)
    unsure = serializers.BooleanField(source="said.unsure", default=False)
    probabilities = serializers.DictField(child=serializers.FloatField())
    text_relation = OptionalChoice(TextRelation, source="said.text_relation", default=None)
    image_relation = OptionalChoice(ImageRelation, source="said.image_relation", default=None)
    pictures = OptionalChoice(["same_photo", "same_scene", "unrelated"], source="said.pictures", default=None)
    out_of_context = serializers.FloatField(source="said.out_of_context", allow_null=True, default=None)
    passage = serializers.CharField(allow_blank=True)
    findings = serializers.JSONField()
    notes = serializers.JSONField(source="said.notes", default=list)
    features = serializers.JSONField()
    model_version = serializers.CharField()
    created_at = serializers.DateTimeField()


class AnnotationSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    check_id = serializers.IntegerField(source="for_check_id")
    origin = serializers.ChoiceField(Origin.values)
    author = serializers.CharField(allow_null=True)
    retracts = serializers.IntegerField(source="retracts_id", allow_null=True)
    label = OptionalChoice(Label)  # type: ignore[assignment]
    image_relation = OptionalChoice(ImageRelation)
    caption = OptionalChoice(CaptionLabel)
    note = serializers.CharField(allow_blank=True)
    marks = serializers.JSONField()
    saw_prediction = serializers.BooleanField()
    seconds = serializers.FloatField(allow_null=True)
    created_at = serializers.DateTimeField()


class CheckSerializer(Reply):
    id = serializers.IntegerField(source="check.pk")
    external_id = serializers.CharField(source="check.external_id", allow_blank=True)
    claim_id = serializers.IntegerField(source="check.claim_id")
    pairing = serializers.CharField(source="check.pairing", help_text="submitted, imported, found or chosen")
    status = serializers.ChoiceField(Status.values, source="check.status")
    error = serializers.CharField(source="check.error", allow_blank=True)
    claim = serializers.CharField(source="check.claim.text", allow_blank=True)
    claim_image = ImageUrl(source="check.claim.image_id")
    claim_ocr = serializers.CharField(source="check.claim.ocr", allow_blank=True)
    source_url = serializers.CharField(source="check.claim.link", allow_blank=True)
    evidence = serializers.CharField(source="check.evidence.text", allow_blank=True, default="")
    evidence_image = ImageUrl(source="check.evidence.image_id")
    claim_image_error = serializers.CharField(source="check.claim.image_error", allow_blank=True)
    evidence_image_error = serializers.CharField(
        source="check.evidence.image_error", allow_blank=True, default=""
    )
    prediction = PredictionSerializer(allow_null=True)
    blind = serializers.BooleanField(help_text="True while the prediction is withheld from you.")
    final_label = OptionalChoice(Label)
    final_caption = OptionalChoice(CaptionLabel)
    review = serializers.ChoiceField(ReviewState.values, source="check.review_state")
    tags = serializers.ListField(child=serializers.CharField(), source="check.claim.tag_names")
    assignee = serializers.CharField(source="check.assignee", allow_null=True)
    urgent = serializers.BooleanField(source="check.urgent")
    archived = serializers.BooleanField(source="check.archived")
    private = serializers.BooleanField(source="check.claim.private")
    import_id = serializers.IntegerField(source="check.imported_from_id", allow_null=True)
    created_at = serializers.DateTimeField(source="check.created_at")


class EventSerializer(serializers.Serializer):
    actor = serializers.CharField(allow_null=True)
    description = serializers.CharField()
    created_at = serializers.DateTimeField()


class HistorySerializer(serializers.Serializer):
    predictions = PredictionSerializer(many=True)
    annotations = AnnotationSerializer(many=True)
    events = EventSerializer(many=True)
