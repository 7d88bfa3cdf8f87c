"""Everything that happened to a check, as far as one person may see it."""

from dataclasses import dataclass
from datetime import datetime

from annotations.models import Annotation
from annotations.visibility import Seen
from factcheck.accounts.models import User
from factcheck.claims.models import Event, Prediction


@dataclass(frozen=True, slots=True)
class History:
    predictions: list[Prediction]
    annotations: list[Annotation]
    events: list[Event]

    def latest_answers(self) -> dict[int | None, Annotation]:
        """Each person's last answer that was not undone. A file's is under None."""
        undone = {annotation.retracts_id for annotation in self.annotations}
        return {each.author_id: each for each in self.annotations if each.is_answer and each.pk not in undone}

    def entries(self) -> list[tuple[str, datetime, object]]:
        """Each row with its kind and time, oldest first."""
        rows: list[Prediction | Annotation | Event] = [*self.predictions, *self.annotations, *self.events]
        return [
            (type(row).__name__.lower(), row.created_at, row)
            for row in sorted(rows, key=lambda row: row.created_at)
        ]


def history(user: User, seen: Seen) -> History:
    annotations = seen.check.annotations.select_related("author", "imported_from", "retraction").order_by(
        "pk"
    )
    return History(
        predictions=list(seen.check.predictions.order_by("pk")) if seen.sees_prediction else [],
        annotations=list(annotations if seen.sees_answers else annotations.filter(author=user)),
        events=list(seen.check.events.select_related("actor").order_by("pk")),
    )
