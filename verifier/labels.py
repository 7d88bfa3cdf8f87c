"""The five Factify labels, and the two questions that they answer."""

from enum import StrEnum


class TextRelation(StrEnum):
    SUPPORT = "support"
    INSUFFICIENT = "insufficient"
    REFUTE = "refute"


class ImageRelation(StrEnum):
    SIMILAR = "similar"
    DIFFERENT = "different"
    NONE = "none"  # A picture is missing, which says nothing about whether they differ.


class CaptionLabel(StrEnum):
    PRISTINE = "pristine"
    OUT_OF_CONTEXT = "out_of_context"


class Label(StrEnum):
    SUPPORT_MULTIMODAL = "Support_Multimodal"
    SUPPORT_TEXT = "Support_Text"
    INSUFFICIENT_MULTIMODAL = "Insufficient_Multimodal"
    INSUFFICIENT_TEXT = "Insufficient_Text"
    REFUTE = "Refute"

    @classmethod
    def compose(cls, text: TextRelation, image: ImageRelation) -> "Label":
        if text is TextRelation.REFUTE:
            return cls.REFUTE
        return cls(f"{text.title()}_{'Multimodal' if image is ImageRelation.SIMILAR else 'Text'}")

    @property
    def text_relation(self) -> TextRelation:
        return TextRelation(self.partition("_")[0].lower())

    def image_relation(self, *, both_pictures: bool) -> ImageRelation | None:
        """What the label says of the pictures. `Refute` leaves that open, and gives None."""
        if not both_pictures:
            return ImageRelation.NONE
        if self is Label.REFUTE:
            return None
        return ImageRelation.SIMILAR if self.endswith("Multimodal") else ImageRelation.DIFFERENT
