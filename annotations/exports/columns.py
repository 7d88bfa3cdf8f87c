"""The columns of an export, in order, each with its type and meaning."""

from typing import Literal, NamedTuple


class Column(NamedTuple):
    kind: Literal["text", "integer", "number", "image", "texts", "annotations"]
    meaning: str


COLUMNS = {
    "id": Column("text", "The id that the check's file or sender gave it, exactly as given."),
    "check_id": Column("integer", "The desk's own id."),
    "claim": Column("text", "The text of the post."),
    "claim_image": Column("image", "The post's picture, upright and without metadata."),
    "evidence": Column("text", "The text of the document that the claim is set against."),
    "evidence_image": Column("image", "The document's picture, upright and without metadata."),
    "label": Column("text", "The final label, one of Factify's five. Never a prediction."),
    "text_relation": Column("text", "What the label says of the text: support, insufficient or refute."),
    "image_relation": Column(
        "text", "similar or different; none if a picture is missing; empty if nobody said."
    ),
    "caption_label": Column("text", "The final label of the claim's picture: pristine or out_of_context."),
    "label_origin": Column("text", "Where the final label comes from: review, decision or import."),
    "review_state": Column("text", "open, second (awaits a second opinion), disputed or settled."),
    "marked_sentences": Column("texts", "The sentences marked by those who gave the final label."),
    "claim_ocr": Column("text", "The text in the claim's picture."),
    "evidence_ocr": Column("text", "The text in the evidence's picture."),
    "language": Column("text", "The claim's language as an ISO 639-1 code, where it could be told."),
    "source_url": Column("text", "The link to the post."),
    "tags": Column("texts", "The claim's tags."),
    "group": Column("text", "The event or topic that an imported file gave."),
    "evidence_kind": Column("text", "document, or fact_check if it has a published rating."),
    "pairing": Column("text", "How the claim came to be set against this evidence."),
    "evidence_title": Column("text", "The document's title."),
    "evidence_url": Column("text", "The link to the document."),
    "evidence_publisher": Column("text", "Who published the document."),
    "evidence_date": Column("text", "The day on which the document was published."),
    "evidence_rating": Column("text", "A published fact-check's verdict, in its own words."),
    "licence": Column("text", "The licence that the check's import stated."),
    "created_at": Column("text", "When the check came to the desk, in UTC."),
    "labelled_at": Column("text", "When the final label was last given, in UTC."),
    "annotations": Column("annotations", "Each answer that was not undone, oldest first, under a pseudonym."),
    "prediction": Column("text", "The newest label from the models."),
    "prediction_confidence": Column("number", "The models' confidence in it, from 0 to 1."),
    "prediction_text_relation": Column("text", "What the models made of the text."),
    "prediction_image_relation": Column("text", "What the models made of the two pictures."),
    "prediction_out_of_context": Column("number", "The probability that the picture is out of context."),
    "prediction_passage": Column("text", "The passage that decided the prediction."),
    "prediction_model": Column("text", "The model version that made the prediction."),
    "split": Column("text", "train, validation, test or excluded."),
}
IMAGE_COLUMNS = ("claim_image", "evidence_image")
