"""What the API takes. The pages' forms are read by the same classes."""

from rest_framework import serializers

from annotations.api.inputs import Input, OneOf, Text
from factcheck.config import MAX_ID
from factcheck.library.models import Story, Verdict
from factcheck.library.queries import TRAYS


class PageInput(Input):
    page = serializers.IntegerField(default=1, min_value=1, max_value=1_000_000)


class InboxInput(PageInput):
    show = OneOf(TRAYS, required=False)


class LibraryInput(PageInput):
    q = serializers.CharField(default="", allow_blank=True, max_length=500)


class TriageInput(Input):
    status = OneOf(Story.Status.values, required=False)
    owner = Text(max_length=150, help_text="A reviewer's name, or empty text for nobody.")


class VerdictInput(Input):
    verdict = OneOf(Verdict.Value.values)
    rationale = serializers.CharField(max_length=10_000)
    wording = Text(max_length=20_000, help_text="The claim as it is to be published. By default, its text.")
    url = serializers.RegexField(
        r"^https?://[^\s/]+\S*$",
        required=False,
        allow_blank=True,
        max_length=2000,
        error_messages={"invalid": "Give a whole address, starting with https:// or http://."},
        help_text="Where the fact-check is published.",
    )


class RepeatInput(Input):
    repeats = serializers.IntegerField(min_value=1, max_value=MAX_ID, help_text="The other claim's id.")


class EvidenceInput(Input):
    evidence_id = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    evidence = Text(help_text="New text, or a link to fetch.")
    evidence_image = serializers.FileField(required=False, allow_null=True)


class WithdrawalInput(Input):
    withdrawn = serializers.BooleanField()


class SourceInput(Input):
    """One of the three."""

    file = serializers.FileField(required=False, allow_null=True)
    url = Text(max_length=2000, help_text="A page to fetch once.")
    feed = Text(max_length=2000, help_text="An RSS, Atom or ClaimReview feed to follow.")
