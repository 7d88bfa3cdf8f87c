"""What the API takes. The review page sends the same, through the same calls."""

from typing import Any

from django import forms
from django.core.validators import URLValidator
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from annotations import filters
from factcheck.claims.services import ACTIONS
from factcheck.config import MAX_ID
from verifier.labels import CaptionLabel, ImageRelation, Label

MAX_BATCH = 500  # They are saved in one transaction, for which reviewers' labels wait.


class OneOf(serializers.ChoiceField):
    def __init__(self, values: Any, **options: Any) -> None:
        values = [str(value) for value in values]
        message = f'"{{input}}" is not valid. Choose one of {", ".join(values)}.'
        super().__init__(values, error_messages={"invalid_choice": message}, **options)


class Text(serializers.CharField):
    """Kept exactly as sent."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_blank=True, allow_null=True, trim_whitespace=False, **options)


class FileOrLink(serializers.FileField):
    def __init__(self, **options: Any) -> None:
        help_text = "A file in a multipart request, or an http(s) link for the worker to fetch."
        super().__init__(required=False, allow_null=True, help_text=help_text, **options)

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str):
            return super().to_internal_value(data)
        message = "Send the image as a file in a multipart request, or as an http or https link."
        link = URLValidator(schemes=["http", "https"], message=message)
        return serializers.CharField(allow_blank=True, validators=[link]).run_validation(data) or None


class Ids(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        child = serializers.IntegerField(min_value=1, max_value=MAX_ID)
        super().__init__(child=child, max_length=10_000, **options)


class Input(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for field in fields.values():
            if isinstance(field, serializers.BooleanField):
                # Left out of a form body, it would be read as an unticked box and switch something off.
                field.default_empty_html = serializers.empty
        return fields

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A null means the same as a field left out."""
        return {name: value for name, value in attrs.items() if value is not None}

    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


class SubmissionInput(Input):
    id = Text(max_length=1000, source="external_id", help_text="Your own id. It comes back as `external_id`.")
    external_id = Text(max_length=1000)
    claim = Text()
    claim_image = FileOrLink()
    evidence = Text()
    evidence_image = FileOrLink()
    document = Text(source="evidence", help_text="Factify's name for `evidence`.")
    document_image = FileOrLink(source="evidence_image")
    source_url = serializers.URLField(required=False, allow_blank=True, max_length=2000)
    tags = serializers.ListField(child=serializers.CharField(), required=False, max_length=50)
    urgent = serializers.BooleanField(required=False)
    private = serializers.BooleanField(required=False)
    label = OneOf(  # type: ignore[assignment]
        Label,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Your answer, if you are a reviewer.",
    )
    Category = OneOf(
        Label,
        required=False,
        allow_blank=True,
        allow_null=True,
        source="label",
        help_text="Factify's `label`.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        links = {name for name in ("claim_image", "evidence_image") if isinstance(attrs.get(name), str)}
        return {f"{name}_link" if name in links else name: v for name, v in super().validate(attrs).items()}


class BatchInput(Input):
    checks = serializers.ListField(child=SubmissionInput(), min_length=1, max_length=MAX_BATCH)


class AnswerInput(Input):
    label = OneOf(Label, required=False, allow_blank=True, allow_null=True)  # type: ignore[assignment]
    image_relation = OneOf(
        [ImageRelation.SIMILAR, ImageRelation.DIFFERENT], required=False, allow_blank=True, allow_null=True
    )
    caption = OneOf(CaptionLabel, required=False, allow_blank=True, allow_null=True)
    note = Text(max_length=10_000)
    marks = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        required=False,
        max_length=200,
    )
    seconds = serializers.FloatField(required=False, allow_null=True, min_value=0, max_value=10**7)
    request_key = Text(max_length=64, help_text="Send the same key with a retry, and it is saved once.")


class ImageTextInput(Input):
    claim_ocr = serializers.CharField(allow_blank=True)


class ActionInput(Input):
    action = OneOf(ACTIONS)
    value = Text(max_length=200, help_text="The tag, or the assignee's name.")
    ids = Ids(required=False)
    all = serializers.BooleanField(
        required=False, help_text="In place of `ids`: all that the URL's filters match."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("ids" in attrs) == bool(attrs.get("all")):
            raise serializers.ValidationError({"ids": "Give either `ids`, or `all` as true."})
        return super().validate(attrs)


class ReleaseInput(Input):
    ids = Ids()


def _filter(name: str, field: forms.Field) -> OpenApiParameter:
    choices = [value for value, _ in getattr(field, "choices", ())]
    return OpenApiParameter(name, int if isinstance(field, forms.IntegerField) else str, enum=choices or None)


FILTERS = [_filter(name, field) for name, field in filters.FIELDS.items()]
