"""An evaluation as one HTML page: its figures, a calibration plot, and its errors by cause."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from denota.evaluate.evaluation import Evaluation
from denota.evaluate.measures import CALIBRATION_BINS, Figure, confidence_bins
from denota.evaluate.results import Mistake, Result
from denota.formats.write.assets import read_asset

_CONTEXT = 90
_ERRORS_SHOWN = 1000
_HEAD = (
    '<!doctype html><html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Denota evaluation</title>'
)
_MEANINGS = {
    "candidate miss": "the right entity was no candidate",
    "wrong rank": "another candidate won",
    "wrong entity": "the link is to another entity",
    "false NIL": "the name has an entity, and got no link",
    "false link": "the name has no entity, and got a link",
    "name not found": "in raw text, no name was found here",
    "wrong span": "in raw text, the name was found with other bounds",
    "wrong type": "in raw text, the name was found with another type",
    "name not in the gold": "in raw text, a name was found where the gold has none",
    "wrong span, or no name": "in raw text, a link is on no label's exact span",
}


def shown(name: str, figure: Figure) -> tuple[str, str]:
    """A figure and its interval."""
    if np.isnan(figure.value):
        return "–", ""
    digits = 3 if "calibration" in name else 0 if name.startswith(("mean km", "median km", "links at")) else 1
    return f"{figure.value:.{digits}f}", f"{figure.low:.{digits}f}–{figure.high:.{digits}f}"


def html_report(evaluations: Sequence[Evaluation], *, with_errors: bool = True) -> str:
    head = f"{_HEAD}<style>{read_asset('base.css')}{read_asset('evaluation.css')}</style>"
    return head + "".join(part for evaluation in evaluations for part in _section(evaluation, with_errors))


def _section(evaluation: Evaluation, with_errors: bool) -> Iterator[str]:
    yield f"<h1>{escape(evaluation.name)}</h1>"
    yield f"<p>{evaluation.mentions:,} mentions in {evaluation.documents:,} documents, with 95% intervals."
    yield '<div class="top panel"><table><tr><th>measure<th>baseline<th>Denota'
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
        own = [each for each in mistakes if each.cause == cause]
        own.sort(key=lambda each: -(each.confidence or 0))
        is_ranked = own[0].confidence is not None
        yield f'<details class="panel"><summary>{cause}: {count:,} <small>{_MEANINGS[cause]}</small></summary>'
        if count > _ERRORS_SHOWN:
            which = "most confident" if is_ranked else "first"
            yield f"<p>Only the {which} {_ERRORS_SHOWN:,} of these {count:,} are listed."
        yield f"<table><tr><th>in context{', the most confident first' * is_ranked}<th>gold<th>answer"
        yield f"<th>{'confidence' * is_ranked}"
        yield from map(_error_row, own[:_ERRORS_SHOWN])
        yield "</table>"
        if count > _ERRORS_SHOWN:
            yield f"<p>And {count - _ERRORS_SHOWN:,} more."
        yield "</details>"


def _error_row(mistake: Mistake) -> str:
    text, start, end = mistake.text, mistake.start, mistake.end
    before, name, after = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
    context = f"…{escape(before)}<mark>{escape(name)}</mark>{escape(after)}…"
    confidence = "" if mistake.confidence is None else f"{mistake.confidence:.2f}"
    cells = {"gold": mistake.gold, "answer": mistake.answer, "confidence": confidence}
    return f"<tr><td>{context}" + "".join(
        f'<td data-label="{label}">{escape(words)}' for label, words in cells.items()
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
