"""A dataset's card. Every figure on it is counted from the rows that were written."""

import re
from collections import Counter
from dataclasses import dataclass, field

from django.template.loader import render_to_string

from annotations.exports.columns import COLUMNS, IMAGE_COLUMNS
from annotations.exports.options import Options
from annotations.exports.rows import Row
from annotations.models import Split
from verifier.labels import CaptionLabel, Label

NO_LICENCE = "not stated"
_FILTERS = {
    "all": "checks without a final label are included",
    "archived": "archived checks are included",
    "import_id": "only one import",
    "tag": "only the tag {}",
    "since": "added on or after {}",
    "until": "added on or before {}",
    "corrected": "only corrected predictions, so these checks are harder than most",
    "blind": "only blind reviews",
    "twice_reviewed": "only checks reviewed twice",
}


@dataclass(slots=True)
class Facts:
    rows: Counter[str] = field(default_factory=Counter)  # By split.
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)  # By label and split.
    origins: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    licences: Counter[str] = field(default_factory=Counter)
    reviewers: set[str] = field(default_factory=set)
    blind: int = 0
    twice: int = 0
    pictured: Counter[str] = field(default_factory=Counter)
    first_day: str = "9999"
    last_day: str = ""

    def add(self, row: Row) -> None:
        self.rows[row["split"]] += 1
        self.labels.update((row[name], row["split"]) for name in ("label", "caption_label"))
        self.origins[row["label_origin"]] += 1
        self.languages[row["language"] or "not known"] += 1
        self.licences[row["licence"] or NO_LICENCE] += 1
        self.pictured.update(name for name in IMAGE_COLUMNS if row[name])
        people = {each["reviewer"] for each in row["annotations"]} - {None}
        self.reviewers |= people
        self.twice += len(people) > 1
        self.blind += any(each["blind"] for each in row["annotations"])
        self.first_day = min(self.first_day, row["created_at"][:10])
        self.last_day = max(self.last_day, row["created_at"][:10], (row["labelled_at"] or "")[:10])

    @property
    def splits(self) -> list[str]:
        return [split for split in Split.values if self.rows[split]]


def data_file(split: str) -> str:
    return f"data/{split}.parquet"


def title(options: Options) -> str:
    return options.name or "fact-checks"


def text(facts: Facts, options: Options) -> str:
    chosen = options.chosen()
    filters = {
        name: words.format(_plain(str(chosen[name]))) for name, words in _FILTERS.items() if name in chosen
    }
    if options.blind and options.twice_reviewed:
        filters["blind"] += " or" + filters.pop("twice_reviewed").removeprefix("only")
    counts = {
        label: [facts.labels[label, split] for split in facts.splits] for label in (*Label, *CaptionLabel)
    }
    context = {
        "title": title(options),
        "facts": facts,
        "total": facts.rows.total(),
        "files": {split: data_file(split) for split in facts.splits if split != Split.EXCLUDED},
        "excluded": facts.rows[Split.EXCLUDED] and data_file(Split.EXCLUDED),
        "sizes": [facts.rows[split] for split in facts.splits],
        "counts": counts,
        "filters": filters.values(),
        "languages": facts.languages.most_common(),
        "licences": [(_plain(licence), count) for licence, count in facts.licences.most_common()],
        "columns": COLUMNS,
    }
    return render_to_string("exports/card.md", context)


def _plain(words: str) -> str:
    """People's words, as text that Markdown leaves alone."""
    return re.sub(r"[\\`*_\[\]<>|&#]", r"\\\g<0>", " ".join(words.split()))
