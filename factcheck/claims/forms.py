from typing import Any

from django import forms


class TextField(forms.CharField):
    """Text as it was typed. Browsers send each line break as CR LF, which the typist never saw."""

    widget = forms.Textarea

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class UploadForm(forms.Form):
    """The typed fields. The images are read from the request, and `submission` judges all of it."""

    claim = TextField()
    evidence = TextField()
    source_url = forms.URLField(required=False, max_length=2000, assume_scheme="https")
    tags = forms.CharField(required=False, max_length=1000)
    urgent = forms.BooleanField(required=False)
    private = forms.BooleanField(required=False)

    def clean_tags(self) -> list[str]:
        return self.cleaned_data["tags"].split(",")
