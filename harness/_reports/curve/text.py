"""A learning curve as plain text: the table of steps, then the reading."""

import textwrap
from itertools import groupby

from ..._tables.history import History
from ...kernels.curve._drift import CALIBRATION, PREVALENCE, RANKING, Shift
from ...kernels.curve._reading import (
    DRIFT,
    FLAT,
    LEAST_TO_STALL,
    LIMIT,
    MEMORISING,
    MORE_LABELS,
    TOO_LITTLE_EVIDENCE,
)
from ...kernels.curve._report import Costs, Report
from ...kernels.curve._steps import LEAST_JUDGED, LEAST_OF_A_CLASS, Curve, Step

WIDTH = 96
ABSENT = "-"
HEADLINES = {
    MORE_LABELS: "more labels should help",
    MEMORISING: "memorising",
    DRIFT: "drift",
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
NEWEST_FIRST = "The times only go down, so the file was read from its end."
MOVED = {  # what it is, and how to write it
    PREVALENCE: ("The share of positives", ".2%"),
    RANKING: ("The ranking, as ROC,", ".3f"),
    CALIBRATION: ("The calibration, as the share of positives less the predicted share,", "z.2%"),
}
OF_DRIFT = (
    "Each change is from the nearer half of the past. The window differs from both, so more "
    "labels of the old kind will not help. Find out what changed, and refit on the rows since."
)
MAY_BE_A_LEAK = "A scorer that was trained on all of the past would look the same."


def render(curve: Curve, method: str, history: History, costs: Costs | None) -> str:
    used = ", ".join(
        role if name == role else f"{role} = {name!r}" for role, name in history.columns.items()
    )
    title = f"Learning curve, {method} calibration. Columns: {used}."
    blocks = [_wrap(title, *[NEWEST_FIRST] * history.was_newest_first)]
    if steps := curve.steps:
        blocks.append(_window(steps[0]))
        if costs and steps[-1].ahead.cost is not None:
            blocks += [_table([_cost_row(step, costs) for step in steps]), _costs(steps[-1])]
        blocks += [_table(list(map(_row, steps))), _refusals(steps), _leaks(curve)]
    reading = curve.reading
    said = _drift(reading.moved) if reading.moved else [_explanation(curve)]
    blocks.append(_wrap(f"Reading: {HEADLINES[reading.verdict]}.", *said))
    return "\n\n".join(filter(None, blocks))


def costs_without_a_score(window: Report, costs: Costs) -> tuple[float, float]:
    """Of flagging nothing, and of flagging all."""
    positives, negatives = (
        (a or 0) + (b or 0) for a, b in ((window.tp, window.fn), (window.fp, window.tn))
    )
    return costs.miss * positives, costs.false_alarm * negatives


def _wrap(*paragraphs: str) -> str:
    return "\n".join(textwrap.fill(paragraph, WIDTH) for paragraph in paragraphs)


def _figure(value: float | None, spec: str = ".4f") -> str:
    return ABSENT if value is None else format(value, spec)


def _window(step: Step) -> str:
    """ROC and PR are given once, since a column of them would look like a curve."""
    ahead = step.ahead
    return _wrap(
        f"Prefetcher window: the last {ahead.rows:,} rows, {ahead.judged:,} judged, "
        f"{ahead.productive:,} positive ({_figure(ahead.prevalence, '.2%')}). "
        f"ROC {_figure(ahead.roc)}, PR {_figure(ahead.pr)}.",
        "These two rank the raw scores and are the same at every step. Only Brier shows learning.",
    )


def _table(rows: list[dict[tuple[str, str], str]]) -> str:
    columns = [[*heading, *(row[heading] for row in rows)] for heading in rows[0]]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def _row(step: Step) -> dict[tuple[str, str], str]:
    return {
        ("", "rows"): f"{step.rows:,}",
        ("", "judged"): f"{step.judged:,}",
        ("", "productive"): f"{step.productive:,}",
        ("train", "prevalence"): _figure(step.train.prevalence, ".2%"),
        ("train", "ROC"): _figure(step.train.roc),
        ("train", "Brier"): "refused" if step.refusal else _figure(step.train.brier),
        ("ahead", "Brier"): "refused" if step.refusal else _figure(step.ahead.brier),
        ("95%", "+/-"): _figure(step.ahead.brier_margin),
        ("", "threshold"): _figure(step.ahead.threshold, ".6g"),
        ("ahead", "precision"): _figure(step.ahead.precision, ".3f"),
        ("ahead", "recall"): _figure(step.ahead.recall, ".3f"),
    }


def _cost_row(step: Step, costs: Costs) -> dict[tuple[str, str], str]:
    nothing, everything = costs_without_a_score(step.ahead, costs)
    return {
        ("", "rows"): f"{step.rows:,}",
        ("planned", "threshold"): _figure(step.train.lowest_cost_threshold, ".6g"),
        ("planned", "cost"): _amount(step.ahead.planned_cost),
        ("flagging", "nothing"): _amount(nothing),
        ("flagging", "all"): _amount(everything),
        ("flagging from", "probability 0.5"): "refused"
        if step.refusal
        else _amount(step.ahead.cost),
    }


def _amount(cost: float | None) -> str:
    return _figure(cost, ",.0f" if cost and 1e6 <= cost < 1e15 else ",.6g")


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
    return _wrap(
        "Each cost is on the window. The planned threshold was the cheapest on the rows before it.",
        f"In hindsight, the lowest cost on the window is {_amount(lowest)}, {where}.",
    )


def _leaks(curve: Curve) -> str:
    lines = []
    if curve.seen_share is not None:
        lines.append(f"Window rows whose entity was seen before the cut: {curve.seen_share:.1%}.")
    if curve.tied_times is not None:
        lines.append(f"Window rows with the same time as a row before the cut: {curve.tied_times}.")
    return _wrap(*lines)


def _drift(moved: tuple[Shift, ...]) -> list[str]:
    lines = []
    for each in moved:
        what, spec = MOVED[each.what]
        lines.append(
            f"{what} went from {each.past:{spec}} to {each.ahead:{spec}}: "
            f"a change of {each.ahead - each.past:+{spec}} +/- {each.margin:{spec}}."
        )
    [first, *others] = moved
    may_leak = first.what == RANKING and first.ahead < first.past and not others
    return [*lines, f"{OF_DRIFT} {MAY_BE_A_LEAK}" if may_leak else OF_DRIFT]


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
        "level with train. Fewer --steps make the window larger."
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
