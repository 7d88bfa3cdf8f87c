"""Labels in plain words. Each says what this evidence does, never whether the post is true."""

from dataclasses import dataclass

from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation


@dataclass(frozen=True, slots=True)
class Words:
    value: str
    short: str
    sentence: str
    tone: str  # A colour and an icon, by CSS class.


WORDS = {
    words.value: words
    for words in (
        Words(
            Label.SUPPORT_MULTIMODAL,
            "Supported, pictures match",
            "This evidence supports the claim, and the pictures match",
            "support",
        ),
        Words(
            Label.SUPPORT_TEXT,
            "Supported by the text",
            "The text of this evidence supports the claim",
            "support",
        ),
        Words(
            Label.INSUFFICIENT_MULTIMODAL,
            "Not settled, pictures match",
            "This evidence does not settle the claim, though the pictures match",
            "insufficient",
        ),
        Words(
            Label.INSUFFICIENT_TEXT, "Not settled", "This evidence does not settle the claim", "insufficient"
        ),
        Words(Label.REFUTE, "Contradicted", "This evidence contradicts the claim", "refute"),
        Words(TextRelation.SUPPORT, "Supports", "The passage supports this", "support"),
        Words(
            TextRelation.INSUFFICIENT, "Does not settle", "The passage does not settle this", "insufficient"
        ),
        Words(TextRelation.REFUTE, "Contradicts", "The passage contradicts this", "refute"),
        Words(CaptionLabel.PRISTINE, "Pristine", "The picture belongs with its caption", "support"),
        Words(
            CaptionLabel.OUT_OF_CONTEXT,
            "Out of context",
            "The picture does not belong with its caption",
            "refute",
        ),
        Words(ImageRelation.SIMILAR, "Pictures match", "The pictures match", "plain"),
        Words(ImageRelation.DIFFERENT, "Pictures differ", "The pictures differ", "plain"),
        Words("same_photo", "Same photo", "They look like one photo, perhaps edited", "plain"),
        Words("same_scene", "Same scene", "They look like two photos of one scene", "plain"),
        Words("unrelated", "Unrelated", "They look unrelated", "plain"),
    )
}
LABEL_WORDS = [WORDS[label] for label in Label]
CAPTION_WORDS = [WORDS[label] for label in CaptionLabel]


def caption_fit(out_of_context: float) -> str:
    """On real posts this signal is little better than a hunch, so it is given no number."""
    if out_of_context >= 0.7:
        return "The picture may not show what the text describes"
    if out_of_context <= 0.3:
        return "The picture seems to show what the text describes"
    return "Hard to say whether the picture shows what the text describes"
