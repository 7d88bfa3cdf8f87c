"""What an export is asked to be. The page, the API and the command all say it in these words."""

from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from annotations.exports.formats import FORMATS
from factcheck.claims.models import Import
from factcheck.config import MAX_ID

DATASET_FORMAT = "huggingface"


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    format: str
    name: str = ""
    all: bool = False
    archived: bool = False
    import_id: int | None = None
    tag: str = ""
    since: date | None = None
    until: date | None = None
    corrected: bool = False
    blind: bool = False
    twice_reviewed: bool = False
    images: bool = True
    splits: bool = False

    def chosen(self) -> dict[str, Any]:
        """As JSON that `parse` reads again."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: str(value) if isinstance(value, date) else value for name, value in values.items() if value
        }


class OptionsForm(forms.Form):
    format = forms.ChoiceField(
        choices=[(name, name) for name in FORMATS],
        error_messages=dict.fromkeys(("required", "invalid_choice"), f"Choose one of {', '.join(FORMATS)}."),
    )
    name = forms.RegexField(
        r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z",
        required=False,
        max_length=80,
        strip=True,
        error_messages={"invalid": "Use letters, digits, dots and dashes in the name, like floods-v1."},
    )
    all = forms.BooleanField(required=False)
    archived = forms.BooleanField(required=False)
    import_id = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    tag = forms.CharField(required=False, max_length=200)
    since = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    until = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    corrected = forms.BooleanField(required=False)
    blind = forms.BooleanField(required=False)
    twice_reviewed = forms.BooleanField(required=False)
    images = forms.BooleanField(required=False)
    splits = forms.BooleanField(required=False)


def parse(data: Any) -> Options:
    if not (form := OptionsForm(data)).is_valid():
        raise ValidationError(form.errors.as_data())
    chosen = form.cleaned_data
    if chosen["name"] and chosen["format"] != DATASET_FORMAT:
        raise ValidationError({"name": f"A named dataset version has the format {DATASET_FORMAT}."})
    if chosen["since"] and chosen["until"] and chosen["since"] > chosen["until"]:
        raise ValidationError({"until": "The last day is before the first."})
    if chosen["import_id"] and not Import.objects.filter(pk=chosen["import_id"]).exists():
        raise ValidationError({"import_id": f"There is no import with the number {chosen['import_id']}."})
    chosen["images"] |= not FORMATS[chosen["format"]].is_table
    chosen["splits"] |= chosen["format"] == DATASET_FORMAT
    return Options(**chosen)
