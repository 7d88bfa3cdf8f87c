import hashlib
from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone


class Image(models.Model):
    """A picture, stored once however many claims use it. `image_store` holds its files."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    lossless = models.BooleanField()  # Whether its copies are PNG, which keeps small print sharp.
    graphic = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.sha256

    @property
    def filename(self) -> str:
        return f"{self.sha256}.{'png' if self.lossless else 'jpg'}"


class Tag(models.Model):
    name = models.CharField(max_length=60, unique=True)

    def __str__(self) -> str:
        return self.name


class Content(models.Model):
    """What a claim and a piece of evidence both are: text, an image, or both."""

    text = models.TextField(blank=True)
    image = models.ForeignKey(Image, models.PROTECT, null=True, related_name="%(class)s_set")
    image_link = models.TextField(blank=True)  # Where the image is to be fetched from, or was.
    image_error = models.TextField(blank=True)  # Why it could not be.
    ocr = models.TextField(blank=True)
    link = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        indexes = [
            models.Index(
                "image", "image_error", condition=models.Q(image_link__gt=""), name="%(class)s_links"
            )
        ]

    @property
    def has_picture(self) -> bool:
        """True also while a linked picture is still to come."""
        return bool(self.image_id or self.image_link)


class Claim(Content):
    # Null for an import, so that whoever ran it can still review its checks blind.
    submitter = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="claims")
    ocr_given = models.BooleanField(default=False)  # By a person or a file, so the models leave it alone.
    language = models.CharField(max_length=8, blank=True)
    group = models.TextField(blank=True)  # The event or topic that an imported file gave.
    private = models.BooleanField(default=False)
    tags = models.ManyToManyField(Tag, related_name="claims")

    def __str__(self) -> str:
        return f"Claim {self.pk}"

    @cached_property
    def tag_names(self) -> list[str]:
        return sorted(tag.name for tag in self.tags.all())

    @property
    def is_captioned(self) -> bool:
        return bool(self.text.strip()) and self.has_picture


class Evidence(Content):
    """Stored once however many checks use it."""

    digest = models.CharField(max_length=64, unique=True)
    title = models.TextField(blank=True)
    publisher = models.TextField(blank=True)
    published_on = models.DateField(null=True)
    rating = models.TextField(blank=True)  # The verdict of a published fact-check, in its own words.

    def __str__(self) -> str:
        return f"Evidence {self.pk}"

    def content_digest(self) -> str:
        picture = self.image_link or self.image_id
        parts = (self.text, picture, self.link, self.title, self.publisher, self.published_on, self.rating)
        return hashlib.sha256("\0".join(str(part or "") for part in parts).encode()).hexdigest()

    @property
    def kind(self) -> str:
        return "fact_check" if self.rating else "document"
