"""What the API sends. A claim is read through `Dossier`, so nothing hidden can reach a reply."""

from rest_framework import serializers

from annotations.api.serializers import CheckSerializer, ImageUrl
from factcheck.library import leads, publishing
from factcheck.library.dossier import Dossier
from factcheck.library.models import Source, Story, Verdict
from verifier.matching.sameness import Wording


class VerdictSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(Verdict.Value.values, source="value")
    rationale = serializers.CharField()
    url = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()


class LineSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="claim.pk")
    claim = serializers.CharField(source="claim.text", allow_blank=True)
    claim_image = ImageUrl(source="claim.image_id")
    created_at = serializers.DateTimeField(source="claim.created_at")
    status = serializers.ChoiceField(Story.Status.values)
    verdict = VerdictSerializer(allow_null=True)
    count = serializers.IntegerField(source="story.count", allow_null=True, help_text="Null for a submitter.")
    last_at = serializers.DateTimeField(source="story.last_at", allow_null=True)
    owner = serializers.CharField(source="story.owner", allow_null=True)


class InboxSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = LineSerializer(many=True)


class SightingSerializer(serializers.Serializer):
    claim_id = serializers.IntegerField(source="other.claim_id", allow_null=True)
    evidence_id = serializers.IntegerField(source="other.evidence_id", allow_null=True)
    passage = serializers.CharField(allow_blank=True)
    reason = serializers.CharField()
    same_photo = serializers.BooleanField(source="match.same_photo")
    wording = serializers.ChoiceField(["", *Wording], source="match.wording")
    title = serializers.CharField(source="other.evidence.title", allow_null=True)
    rating = serializers.CharField(source="other.evidence.rating", allow_null=True)
    published_on = serializers.DateField(source="other.evidence.published_on", allow_null=True)
    created_at = serializers.DateTimeField(source="other.content.created_at")
    verdict = serializers.CharField(source="other.story.verdict.value", allow_null=True)


class ClaimSerializer(serializers.Serializer):
    searching = serializers.BooleanField(source="is_searching")
    checks = CheckSerializer(many=True)
    conflicts = SightingSerializer(many=True, help_text="The same photo, with a conflicting caption.")
    sightings = SightingSerializer(many=True)
    offers = SightingSerializer(many=True, help_text="Evidence that may fit, and is not checked yet.")
    repeats = serializers.SerializerMethodField(help_text="The ids of the newest repeats.")
    photo = serializers.SerializerMethodField()
    outside_searches = serializers.SerializerMethodField()
    draft_rationale = serializers.SerializerMethodField()
    reply = serializers.SerializerMethodField()

    def get_fields(self) -> dict[str, serializers.Field]:
        line = LineSerializer().get_fields()
        for name, field in line.items():
            field.source = f"line.{field.source or name}"
        return line | super().get_fields()

    def get_repeats(self, dossier: Dossier) -> list[int]:
        return [claim.pk for claim in dossier.repeats]

    def get_photo(self, dossier: Dossier) -> dict[str, str | None]:
        shot = leads.shot_of(dossier.claim)
        return {
            "taken_at": shot.taken_at.isoformat() if shot.taken_at else None,
            "camera": shot.camera or None,
        }

    def get_outside_searches(self, dossier: Dossier) -> dict[str, dict[str, str]]:
        return leads.outside_searches(dossier.claim)

    def get_draft_rationale(self, dossier: Dossier) -> str:
        return publishing.draft_rationale(dossier)

    def get_reply(self, dossier: Dossier) -> str:
        return publishing.reply(dossier)


class EvidenceSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    evidence = serializers.CharField(source="text", allow_blank=True)
    evidence_image = ImageUrl(source="image_id")
    title = serializers.CharField(allow_blank=True)
    url = serializers.CharField(source="link", allow_blank=True)
    publisher = serializers.CharField(allow_blank=True)
    published_on = serializers.DateField(allow_null=True)
    rating = serializers.CharField(allow_blank=True)
    withdrawn = serializers.BooleanField(source="entry.withdrawn", allow_null=True)
    created_at = serializers.DateTimeField()


class LibrarySerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = EvidenceSerializer(many=True)


class SourceSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Source.Kind.values)
    name = serializers.CharField()
    waiting = serializers.BooleanField(source="is_waiting")
    read_at = serializers.DateTimeField(allow_null=True)
    added = serializers.IntegerField()
    known = serializers.IntegerField()
    bad = serializers.IntegerField()
    problems = serializers.JSONField()
    error = serializers.CharField(source="failure", allow_blank=True)
