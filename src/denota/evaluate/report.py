"""An evaluation as one HTML page: its figures, a calibration plot, and its errors by cause."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from denota.evaluate.evaluation import Evaluation
from denota.evaluate.measures import CALIBRATION_BINS, Figure, confidence_bins
from denota.evaluate.results import Mistake, Result

_CONTEXT = 90
_ERRORS_SHOWN = 1000
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; color-scheme: light dark }
table { border-collapse: collapse; margin: 1rem 0 } td, th { padding: .25rem .7rem; text-align: left; vertical-align: top }
tr { border-bottom: 1px solid #8883 } small { opacity: .7 } summary { cursor: pointer; font-weight: 600; padding: .4rem 0 }
.top { display: flex; flex-wrap: wrap; gap: 3rem; align-items: start } svg text { fill: currentColor; font-size: 11px }
"""


def shown(name: str, figure: Figure) -> tuple[str, str]:
    """A figure and its interval."""
    if np.isnan(figure.value):
        return "–", ""
    digits = 3 if "calibration" in name else 0 if name.startswith(("mean km", "median km", "links at")) else 1
    return f"{figure.value:.{digits}f}", f"{figure.low:.{digits}f}–{figure.high:.{digits}f}"


def html_report(evaluations: Sequence[Evaluation], *, with_errors: bool = True) -> str:
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Denota evaluation</title><style>{_STYLE}</style>'
    return head + "".join(part for evaluation in evaluations for part in _section(evaluation, with_errors))


def _section(evaluation: Evaluation, with_errors: bool) -> Iterator[str]:
    yield f"<h1>{escape(evaluation.name)}</h1>"
    yield f"<p>{evaluation.mentions:,} mentions in {evaluation.documents:,} documents, with 95% intervals."
    yield '<div class="top"><table><tr><th>measure<th>baseline<th>Denota'
    for name, figures in evaluation.figures.items():
        yield f"<tr><td>{escape(name)}" + "".join(
            "<td>{} <small>{}</small>".format(*shown(name, each)) for each in figures
        )
    yield f"</table>{_calibration_plot(evaluation.results) if evaluation.results else ''}</div>"
    if evaluation.note:
        yield f"<p>{escape(evaluation.note)}"
    if with_errors:
        yield from _errors(evaluation.mistakes)


def _errors(mistakes: Sequence[Mistake]) -> Iterator[str]:
    for cause, count in Counter(mistake.cause for mistake in mistakes).most_common():
        own = sorted((each for each in mistakes if each.cause == cause), key=lambda each: -each.confidence)
        yield f"<details><summary>{cause}: {count:,}</summary><table>"
        yield "<tr><th>in context, the most confident first<th>gold<th>answer<th>confidence"
        yield from map(_error_row, own[:_ERRORS_SHOWN])
        yield "</table></details>"


def _error_row(mistake: Mistake) -> str:
    text, start, end = mistake.text, mistake.start, mistake.end
    before, name, after = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
    context = f"…{escape(before)}<mark>{escape(name)}</mark>{escape(after)}…"
    return (
        f"<tr><td>{context}<td>{escape(mistake.gold)}<td>{escape(mistake.answer)}<td>{mistake.confidence:.2f}"
    )


def _calibration_plot(results: Sequence[Result]) -> str:
    bins, confidence, right = confidence_bins(results)
    marks = ['<path d="M0 0V300H300M0 300L300 0" fill="none" stroke="#888"/>']
    for tick in range(0, 11, 2):
        marks.append(
            f'<text x="{30 * tick - 7}" y="316">{tick / 10}</text><text x="-26" y="{304 - 30 * tick}">{tick / 10}</text>'
        )
    for inside in (bins == number for number in range(CALIBRATION_BINS)):
        if inside.any():
            x, y, radius = confidence[inside].mean(), right[inside].mean(), 3 + 14 * np.sqrt(inside.mean())
            marks.append(
                f'<circle cx="{300 * x:.0f}" cy="{300 - 300 * y:.0f}" r="{radius:.1f}" fill="#2a7de1" opacity=".75">'
                f"<title>{inside.sum():,} mentions: confidence {x:.2f}, right {y:.2f}</title></circle>"
            )
    labels = '<text x="120" y="334">confidence</text><text transform="rotate(-90)" x="-180" y="-36">share right</text>'
    return f'<svg role="img" aria-label="Calibration" viewBox="-50 -20 375 365" width="375">{"".join(marks)}{labels}</svg>'
