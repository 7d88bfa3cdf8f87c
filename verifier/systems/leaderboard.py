"""Scores trained systems on the same rows, and times them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from verifier.metrics import Scores
from verifier.pipeline import Verifier
from verifier.systems import FACTIFY_SCORES
from verifier.systems.cache import FeatureCache
from verifier.systems.card import Card, Member, weights_file
from verifier.systems.examples import Rows, chunks
from verifier.systems.trained import Trained

COLUMNS = (
    *("system", "macro_f1", "macro_f1_low", "macro_f1_high", "accuracy", "rows", "published_factify_f1"),
    *("ms_per_claim", "cpu_ms_per_claim", "device", "backbones"),
)


@dataclass(frozen=True, slots=True)
class Entry:
    member: Member
    scores: Scores
    seconds: float  # For each claim.
    cpu_seconds: float
    device: str

    def cells(self) -> list[object]:
        scores, member = self.scores, self.member
        return [
            member.system,
            *(round(value, 4) for value in (scores.macro_f1, *scores.macro_f1_interval, scores.accuracy)),
            scores.rows,
            FACTIFY_SCORES.get(member.system),
            round(1000 * self.seconds),
            round(1000 * self.cpu_seconds),
            self.device,
            "; ".join(member.substitutions) or "the paper's",
        ]


def assess(folder: Path, rows: Rows, desk: Verifier, cache: FeatureCache, timed_rows: int) -> Entry:
    """The score is over all rows. The cost is over `timed_rows` of them, with nothing cached."""
    member = Card.load(folder).members[0]
    trained = Trained.load(member, folder / weights_file(0), desk, cache)
    chances: list[dict[str, float]] = []
    for batch in chunks(rows, 128):
        desk.models.progress(f"{member.system}: scoring", len(chances) / len(rows))
        chances += trained.chances(batch)
    scores = trained.score(rows, chances)
    trained.network.kit.release()
    desk.models.progress(f"{member.system}: timing", None)
    trained = Trained.load(member, folder / weights_file(0), desk).ready()
    sample = rows[:: max(1, len(rows) // timed_rows)][:timed_rows]
    wall, cpu = time.perf_counter(), time.process_time()
    trained.chances(sample)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return Entry(member, scores, wall / len(sample), cpu / len(sample), trained.network.kit.device)


def as_markdown(entries: Sequence[Entry]) -> str:
    lines = [
        "| System | Macro-F1 | 95% interval | Published, on Factify | ms a claim | CPU ms | Backbones |",
        "|---|--:|--:|--:|--:|--:|---|",
    ]
    for entry in entries:
        name, f1, low, high, _, _, published, wall, cpu, _, backbones = entry.cells()
        paper = f"{published:.3f}" if published else ""
        lines.append(f"| {name} | {f1:.3f} | {low:.3f}–{high:.3f} | {paper} | {wall} | {cpu} | {backbones} |")
    return "\n".join(lines) + "\n"
