"""What the training calls take and send."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotations.api.inputs import Input
from annotations.training import reports
from factcheck.claims.models import ModelVersion, Status
from factcheck.config import MAX_ID


class ModelUploadInput(Input):
    file = serializers.FileField(help_text="A ZIP of the model's folder.")


class RollbackInput(Input):
    version = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_ID,
        help_text="Refuse unless this version is the active one.",
    )


class TrainingInput(Input):
    deep = serializers.BooleanField(
        default=False, help_text="Fine-tune the text network too. Meant for a GPU."
    )


class PolicyInput(Input):
    auto_train = serializers.BooleanField(required=False, allow_null=True)
    auto_promote = serializers.BooleanField(required=False, allow_null=True)


class LabelChangeSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    rows = serializers.IntegerField()
    before = serializers.FloatField()
    after = serializers.FloatField()


class FlipSerializer(serializers.Serializer):
    check_id = serializers.IntegerField(source="id")
    truth = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()


class ContestSerializer(serializers.Serializer):
    question = serializers.ChoiceField(["label", "caption"])
    rows = serializers.IntegerField()
    before = serializers.FloatField(help_text="The baseline's macro-F1.")
    after = serializers.FloatField(help_text="This version's.")
    low = serializers.FloatField(help_text="With `high`, the 95% interval of `after` less `before`.")
    high = serializers.FloatField()
    beats_chance = serializers.BooleanField()
    labels = LabelChangeSerializer(many=True)
    fixed = serializers.IntegerField()
    broken = serializers.IntegerField()


class ComparisonSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(["better", "worse", "unclear", "too_few"])
    more_labels = serializers.IntegerField(help_text="About how many more it takes to give a verdict.")
    basis = serializers.ChoiceField(["blind", "reviews", "all"])
    checks = serializers.IntegerField()
    blind = serializers.IntegerField()
    imported = serializers.IntegerField()
    training_unknown = serializers.BooleanField(help_text="One of the two may have seen these checks.")
    contests = ContestSerializer(many=True)


class ModelSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(ModelVersion.Kind.values)
    origin = serializers.ChoiceField(ModelVersion.Origin.values)
    profile = serializers.CharField(allow_blank=True)
    options = serializers.DictField()
    data_version = serializers.CharField(allow_blank=True)
    labels = serializers.IntegerField(allow_null=True)
    size = serializers.IntegerField()
    curve = serializers.JSONField(help_text="Pairs of a number of labels and the macro-F1 that they gave.")
    baseline_id = serializers.IntegerField(allow_null=True, help_text="Null for the shipped model.")
    comparison = ComparisonSerializer(allow_null=True)
    error = serializers.CharField(allow_blank=True)
    created_by = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()


class ModelReportSerializer(ModelSerializer):
    flips = serializers.SerializerMethodField(help_text="Checks that the two models answer differently.")

    @extend_schema_field(FlipSerializer(many=True))
    def get_flips(self, version: ModelVersion) -> Any:
        contests = reports.contests(self.context["user"], version)
        return FlipSerializer([flip for contest in contests for flip in contest["flips"]], many=True).data


class TrainingJobSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(Status.values)
    message = serializers.CharField(allow_blank=True)
    progress = serializers.FloatField(allow_null=True)
    error = serializers.CharField(allow_blank=True)
    version_id = serializers.IntegerField(source="arguments.version_id", allow_null=True, default=None)


class TrainingSerializer(serializers.Serializer):
    active_id = serializers.IntegerField(
        source="active.pk", allow_null=True, default=None, help_text="Null for the shipped model."
    )
    auto_train = serializers.BooleanField(source="policy.auto_train")
    auto_promote = serializers.BooleanField(source="policy.auto_promote")
    labels = serializers.IntegerField(source="readiness.labels")
    more_to_train = serializers.IntegerField(source="readiness.more_to_train")
    more_to_compare = serializers.IntegerField(source="readiness.more_to_compare")
    outdated = serializers.IntegerField(help_text="Unreviewed checks that still hold another model's answer.")
    jobs = TrainingJobSerializer(many=True)


class DoubtSerializer(serializers.Serializer):
    check_id = serializers.IntegerField(source="for_check_id")
    given = serializers.CharField(help_text="The doubted answer, on the text, the pictures or the caption.")
    chance = serializers.FloatField(help_text="How likely a model fitted without it finds that answer.")
    likeliest = serializers.CharField()
