"""A learning curve as plain text: the table of steps, then the reading."""

import textwrap
from itertools import groupby

from ...kernels.curve._reading import (
    FLAT,
    LEAST_TO_STALL,
    LIMIT,
    MEMORISING,
    MORE_LABELS,
    TOO_LITTLE_EVIDENCE,
)
from ...kernels.curve._steps import LEAST_JUDGED, LEAST_OF_A_CLASS, Curve, Step

WIDTH = 96
ABSENT = "-"
HEADLINES = {
    MORE_LABELS: "more labels should help",
    MEMORISING: "memorising",
    LIMIT: "the limit of these scores",
    TOO_LITTLE_EVIDENCE: "too little evidence",
}
ADVICE = {
    MORE_LABELS: f"The fall is clearly more than {FLAT:.0%}, so the calibration is still learning.",
    MEMORISING: (
        "The train Brier falls while the ahead Brier has stopped. More labels will not help: "
        "change the method, and check whether the scorer has seen the labels that it is fitted on."
    ),
    LIMIT: (
        "The ahead Brier is flat and level with train. More labels will not improve the "
        "calibration; better scores might."
    ),
}


def render(curve: Curve, method: str, columns: dict[str, str]) -> str:
    used = ", ".join(
        role if name == role else f"{role} = {name!r}" for role, name in columns.items()
    )
    blocks = [_wrap(f"Learning curve, {method} calibration. Columns: {used}.")]
    if curve.steps:
        blocks += [_window(curve.steps[0]), _table(curve.steps), _refusals(curve.steps)]
        blocks += [_costs(curve.steps[-1]), _leaks(curve)]
    blocks.append(_wrap(f"Reading: {HEADLINES[curve.reading.verdict]}.", _explanation(curve)))
    return "\n\n".join(filter(None, blocks))


def _wrap(*paragraphs: str) -> str:
    return "\n".join(textwrap.fill(paragraph, WIDTH) for paragraph in paragraphs)


def _figure(value: float | None, spec: str = ".4f") -> str:
    return ABSENT if value is None else format(value, spec)


def _window(step: Step) -> str:
    """ROC and PR are given once, since a column of them would look like a curve."""
    ahead = step.ahead
    return _wrap(
        f"Ahead window: the last {ahead.rows:,} rows, {ahead.judged:,} judged, "
        f"{ahead.productive:,} positive. ROC {_figure(ahead.roc)}, PR {_figure(ahead.pr)}.",
        "These two rank the raw scores and are the same at every step. Only Brier shows learning.",
    )


def _table(steps: list[Step]) -> str:
    rows = [_row(step) for step in steps]
    columns = [[*heading, *(row[heading] for row in rows)] for heading in rows[0]]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def _row(step: Step) -> dict[tuple[str, str], str]:
    row = {
        ("", "rows"): f"{step.rows:,}",
        ("", "judged"): f"{step.judged:,}",
        ("", "productive"): f"{step.productive:,}",
        ("train", "Brier"): "refused" if step.refusal else _figure(step.train.brier),
        ("ahead", "Brier"): "refused" if step.refusal else _figure(step.ahead.brier),
        ("95%", "+/-"): _figure(step.ahead.brier_margin),
        ("", "threshold"): _figure(step.ahead.threshold, ".6g"),
        ("ahead", "precision"): _figure(step.ahead.precision, ".3f"),
        ("ahead", "recall"): _figure(step.ahead.recall, ".3f"),
    }
    if step.ahead.cost is not None:
        row["ahead", "cost"] = f"{step.ahead.cost:.6g}"
    return row


def _refusals(steps: list[Step]) -> str:
    lines = []
    for refusal, group in groupby(steps, key=lambda step: step.refusal):
        if refusal:
            first, *others = (f"{step.rows:,}" for step in group)
            rows = f"{first} to {others[-1]}" if others else first
            lines.append(f"No fit on {rows} rows: {refusal}.")
    return _wrap(*lines)


def _costs(last: Step) -> str:
    lowest, threshold = last.ahead.lowest_cost, last.ahead.lowest_cost_threshold
    if lowest is None:
        return ""
    where = "by flagging nothing" if threshold is None else f"at threshold {threshold:.6g}"
    return _wrap(f"In hindsight, the lowest cost on the window is {lowest:.6g}, {where}.")


def _leaks(curve: Curve) -> str:
    lines = []
    if curve.seen_share is not None:
        lines.append(f"Window rows whose entity was seen before the cut: {curve.seen_share:.1%}.")
    if curve.tied_times is not None:
        lines.append(f"Window rows with the same time as a row before the cut: {curve.tied_times}.")
    return _wrap(*lines)


def _explanation(curve: Curve) -> str:
    reading = curve.reading
    if reading.ahead_gain is None or reading.gap is None:
        return _why_no_comparison(curve.steps)
    judged = curve.steps[-1].judged
    evidence = (
        f"From {reading.since_judged:,} to {judged:,} labels, the ahead Brier "
        f"{'fell' if reading.ahead_gain > 0 else 'rose'} by {abs(reading.ahead_gain):.4f} "
        f"+/- {reading.ahead_gain_margin:.4f}. It ends {abs(reading.gap):.4f} "
        f"{'above' if reading.gap > 0 else 'below'} train."
    )
    if reading.verdict in ADVICE:
        return f"{evidence} {ADVICE[reading.verdict]}"
    if judged < LEAST_TO_STALL:
        return (
            f"{evidence} That is no clear fall, and it takes {LEAST_TO_STALL} labels to show "
            "that a fit has stopped improving."
        )
    return (
        f"{evidence} That shows neither a clear fall of {FLAT:.0%} nor a curve that has settled "
        "level with train. Fewer --steps make the window larger; also look for drift."
    )


def _why_no_comparison(steps: list[Step]) -> str:
    if not steps:
        return "A curve needs at least 2 rows."
    if steps[-1].refusal:
        return "No step has enough labels for a fit. Judge more rows."
    if steps[-1].ahead.brier_margin is None:
        return (
            f"The window needs {LEAST_JUDGED} judged rows and {LEAST_OF_A_CLASS} of each class. "
            "Judge more of the latest rows, or make the window larger with fewer --steps."
        )
    return (
        "The last fit is compared with one on at most half as many labels, and there is none. "
        "Judge more of the early rows, or use more --steps."
    )
