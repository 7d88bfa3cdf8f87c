from django.db import models
from django.db.models import Q

from factcheck.claims.models import Claim, Evidence, Image, Leasable
from factcheck.library.models.sources import Source
from factcheck.library.models.stories import Story
from verifier.matching.ratings import searchable


class Entry(Leasable):
    """A claim's or a piece of evidence's place in the index. The row is also the job of indexing it."""

    claim = models.OneToOneField(Claim, models.CASCADE, null=True, related_name="entry")
    evidence = models.OneToOneField(Evidence, models.CASCADE, null=True, related_name="entry")
    fingerprint = models.CharField(max_length=16, blank=True)  # Of the content, when it was last queued.

    story = models.ForeignKey(Story, models.PROTECT, null=True, related_name="entries")
    searched_at = models.DateTimeField(null=True)

    # Evidence with a source was put in the library on purpose, and is there for every claim.
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="entries")
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(claim__isnull=False, story__isnull=False, evidence=None)
                | Q(claim=None, story=None, evidence__isnull=False),
                name="entry_is_a_claim_in_a_story_or_evidence",
            )
        ]
        indexes = [
            # With its last two columns, the backlog is counted from the index alone.
            models.Index(
                "priority",
                "id",
                "claim",
                "due_at",
                condition=Q(due_at__isnull=False),
                name="entries_to_index",
            )
        ]

    def __str__(self) -> str:
        return str(self.content)

    @property
    def content(self) -> Claim | Evidence:
        content = self.claim if self.claim_id else self.evidence
        assert content
        return content

    @property
    def words(self) -> str:
        content = self.content
        text = searchable(content.title, content.text) if isinstance(content, Evidence) else content.text
        return f"{text}\n{content.ocr}".strip()


class Revision(models.Model):
    """One row. Whoever changes the index or a story locks it, so numbers are committed in order."""

    number = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.number)

    @classmethod
    def take(cls) -> int:
        """Call this inside a transaction."""
        row, _ = cls.objects.select_for_update().get_or_create(pk=1)
        row.number += 1
        row.save()
        return row.number


class Encoded(models.Model):
    """What each worker loads into its index."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="encoded")
    version = models.CharField(max_length=16)
    revision = models.BigIntegerField(db_index=True)
    data = models.BinaryField()  # Empty for a repeat, which is found through the claim that it repeats.

    def __str__(self) -> str:
        return f"Encoding of entry {self.pk}"


class PictureVector(models.Model):
    """Kept from the prediction or the indexing that first needed it."""

    image = models.OneToOneField(Image, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=16)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Vector of {self.pk}"


class Match(models.Model):
    """What the latest search for a claim found: another claim, or evidence."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="matches")
    other = models.ForeignKey(Entry, models.CASCADE, related_name="matched_by")
    score = models.FloatField()
    confident = models.BooleanField()
    same_photo = models.BooleanField()
    similar_picture = models.BooleanField()
    wording = models.CharField(max_length=8, blank=True)  # A `Wording`, where the two were compared.
    passage = models.TextField(blank=True)  # The other's words that were compared or found.

    def __str__(self) -> str:
        return f"{self.entry} matches {self.other}"
