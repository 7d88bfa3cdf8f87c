"""An evaluation's scores as text, or as one HTML page that needs no other file."""

from collections.abc import Callable
from html import escape

from verifier.metrics import Bin, Scores

TITLES = {"five_way": "Five-way label", "text_relation": "Text relation", "caption": "Caption fit"}
STYLE = """
:root { color-scheme: light dark; --ink: #2563eb; --rule: #8884; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--rule); }
.panels { display: flex; flex-wrap: wrap; gap: 1.5rem 3rem; align-items: start; }
.panels > * { max-width: 100%; overflow-x: auto; margin: 0; }
caption, figcaption { font-weight: 600; text-align: left; padding-bottom: .4rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: right; border-bottom: 1px solid var(--rule); }
th { font-weight: 500; } th:first-child { text-align: left; padding-left: 0; }
svg { width: 18rem; font-size: 11px; fill: currentColor; }
"""
Table = list[list[str]]


def _figure(value: float, interval: tuple[float, float] | None = None) -> str:
    return f"{value:.3f}" + (f" ({interval[0]:.3f} to {interval[1]:.3f})" if interval else "")


def _summary(scores: Scores) -> Table:
    table = [
        ["Rows", f"{scores.rows:,}"],
        ["Macro-F1", _figure(scores.macro_f1, scores.macro_f1_interval)],
        ["Accuracy", _figure(scores.accuracy)],
        ["Balanced accuracy", _figure(scores.balanced_accuracy, scores.balanced_accuracy_interval)],
    ]
    if scores.roc_auc is not None:
        table.append(["ROC AUC", _figure(scores.roc_auc, scores.roc_auc_interval)])
    if scores.calibration_error is not None:
        table.append(["Calibration error", _figure(scores.calibration_error)])
    return table


def _per_label(scores: Scores) -> Table:
    return [["Label", "Precision", "Recall", "F1", "Rows"]] + [
        [name, *map(_figure, (each.precision, each.recall, each.f1)), str(each.rows)]
        for name, each in scores.labels.items()
    ]


def _confusion(scores: Scores) -> Table:
    rows = [[truth, *map(str, given.values())] for truth, given in scores.confusion.items()]
    return [["True \\ given", *next(iter(scores.confusion.values()))], *rows]


def as_text(tasks: dict[str, Scores], subject: str) -> str:
    parts = [f"{subject}\nRanges are 95% bootstrap intervals."]
    for task, scores in tasks.items():
        parts.append(f"{TITLES[task]}\n{'=' * len(TITLES[task])}\n{_aligned(_summary(scores), str.ljust)}")
        parts += [_aligned(table(scores)) for table in (_per_label, _confusion)]
    return "\n\n".join(parts)


def _aligned(table: Table, justify: Callable[[str, int], str] = str.rjust) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ([row[0].ljust(widths[0]), *map(justify, row[1:], widths[1:])] for row in table)
    return "\n".join("  ".join(cells).rstrip() for cells in lines)


def as_html(tasks: dict[str, Scores], subject: str) -> str:
    sections = "".join(
        f'<h2>{TITLES[task]}</h2><div class="panels">'
        + _table("Overall", _summary(scores), headed=False)
        + _table("By label", _per_label(scores))
        + _table("Confusion matrix", _confusion(scores), shaded=True)
        + _reliability(scores.calibration)
        + "</div>"
        for task, scores in tasks.items()
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Evaluation</title><style>{STYLE}</style><h1>Evaluation</h1>"
        f"<p>{escape(subject)}. Ranges are 95% bootstrap intervals.</p>{sections}</html>\n"
    )


def _table(caption: str, table: Table, *, headed: bool = True, shaded: bool = False) -> str:
    def row(name: str, *cells: str) -> str:
        total = max(1, sum(map(int, cells))) if shaded else 0
        shades = [
            f' style="background: rgb(37 99 235 / {0.6 * int(c) / total:.2f})"' if shaded else ""
            for c in cells
        ]
        values = "".join(f"<td{shade}>{cell}</td>" for shade, cell in zip(shades, cells, strict=True))
        return f'<tr><th scope="row">{name}</th>{values}</tr>'

    headings = (
        "".join(f'<th scope="col">{name.replace("_", " ")}</th>' for name in table[0]) if headed else ""
    )
    body = "".join(row(*cells) for cells in table[headed:])
    return f"<div><table><caption>{caption}</caption><tr>{headings}</tr>{body}</table></div>"


def _reliability(bins: list[Bin]) -> str:
    """Accuracy against confidence. Honest confidence lies on the diagonal."""
    total = sum(each.rows for each in bins)
    dots = "".join(
        f'<circle cx="{200 * each.confidence:.1f}" cy="{200 - 200 * each.accuracy:.1f}" fill="var(--ink)" '
        f'r="{2 + 10 * (each.rows / total) ** 0.5:.1f}" opacity=".8"><title>{each.rows} rows: '
        f"{each.confidence:.0%} confident, {each.accuracy:.0%} right</title></circle>"
        for each in bins
    )
    ticks = "".join(
        f'<text x="{2 * share}" y="216" text-anchor="middle">{share}%</text>'
        f'<text x="-6" y="{204 - 2 * share}" text-anchor="end">{share}%</text>'
        for share in (0, 50, 100)
    )
    return (
        "<figure><figcaption>Calibration</figcaption>"
        '<svg viewBox="-56 -14 276 252" role="img" aria-label="Accuracy against confidence">'
        f'<path d="M0 0V200H200M0 200L200 0" fill="none" stroke="#888"/>{ticks}{dots}'
        '<text x="100" y="234" text-anchor="middle">Confidence</text>'
        '<text transform="translate(-44 100) rotate(-90)" text-anchor="middle">Answers right</text>'
        "</svg></figure>"
    )
