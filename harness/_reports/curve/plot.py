"""A learning curve as a picture: the planned cost, both Brier arms, and the refused steps."""

import math
from pathlib import Path
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..._outputs import PLOT_MARK
from ...kernels._inputs import Array
from ...kernels.curve._report import Costs
from ...kernels.curve._steps import Curve, Step
from .text import HEADLINES, costs_without_a_score

TRAIN, AHEAD, REFUSED = "#0072b2", "#d55e00", "#555555"  # told apart with any colour vision
MOST_DATES = 5


def save(figure: Figure, path: Path) -> None:
    """With the mark by which a later run knows that it may overwrite the file."""
    key = "Software" if path.suffix.lower() == ".png" else "Creator"
    figure.savefig(path, metadata={key: PLOT_MARK})


def draw(
    curve: Curve, source: str, costs: Costs | None = None, times: Array | None = None
) -> Figure:
    planned = [step for step in curve.steps if step.ahead.planned_cost is not None]
    figure = Figure(figsize=(8, 8 if planned else 5), dpi=150, layout="constrained")
    panels = figure.subplots(1 + bool(planned), sharex=True, squeeze=False)[:, 0]
    top, axes = panels[0], panels[-1]
    figure.suptitle(f"Reading: {HEADLINES[curve.reading.verdict]}", fontweight="bold")
    top.set_title(source, fontsize="medium", parse_math=False)
    axes.set_xlabel("Rows of history in the fit, oldest first")
    axes.set_ylabel("Brier score (lower is better)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.3)
    if costs and planned:
        _costs(top, planned, costs)
    if times is not None and curve.steps:
        _dates(top, curve.steps, times)

    if fitted := [step for step in curve.steps if not step.refusal]:
        _arms(axes, fitted)
    else:
        axes.set_yticks([])
        note = "No step has enough labels for a fit."
        axes.text(0.5, 0.5, note, ha="center", backgroundcolor="white", transform=axes.transAxes)
    if refused := [step.rows for step in curve.steps if step.refusal]:
        # A line of full height, since any point would be read as a Brier.
        across = axes.get_xaxis_transform()
        label = "refused: too few labels"
        axes.vlines(refused, 0, 1, color=REFUSED, linestyle="dotted", label=label, transform=across)
    axes.set_xlim(0, 1.03 * max((step.rows for step in curve.steps), default=1))
    if curve.steps:
        figure.legend(
            *axes.get_legend_handles_labels(),
            loc="outside lower center",
            ncols=4,
            frameon=False,
            fontsize="small",
        )
    return figure


def _arms(axes: Axes, steps: list[Step]) -> None:
    rows = [step.rows for step in steps]
    train, ahead, margin = np.array(
        [(step.train.brier, step.ahead.brier, step.ahead.brier_margin) for step in steps], float
    ).T
    axes.plot(rows, train, "s--", color=TRAIN, markersize=4, label="train: the rows of the fit")
    if np.isfinite(ahead).any():
        label = f"ahead: the last {steps[0].held:,} rows"
        axes.plot(rows, ahead, "o-", color=AHEAD, markersize=4, label=label)
    if np.isfinite(margin).any():
        low, high = np.maximum(ahead - margin, 0), ahead + margin
        axes.fill_between(rows, low, high, color=AHEAD, alpha=0.15, label="95% band of ahead")


def _costs(axes: Axes, steps: list[Step], costs: Costs) -> None:
    rows, planned = [step.rows for step in steps], [step.ahead.planned_cost or 0 for step in steps]
    threshold = steps[-1].train.lowest_cost_threshold
    last = "flags nothing" if threshold is None else f"is {threshold:.6g}"
    label = f"at the planned threshold; the last {last}"
    axes.plot(rows, planned, "o-", color=AHEAD, markersize=4, label=label)
    nothing, everything = costs_without_a_score(steps[-1].ahead, costs)
    axes.axhline(nothing, color=REFUSED, linestyle="dashed", label="flagging nothing")
    axes.axhline(everything, color=TRAIN, linestyle="dashdot", label="flagging all")
    axes.set_ylabel("Cost on the window")
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False, fontsize="small")


def _dates(axes: Axes, steps: list[Step], times: Array) -> None:
    """The time of the last row of some of the fits, along the top."""
    rows = sorted({step.rows for step in steps}, reverse=True)
    rows = rows[:: math.ceil(len(rows) / MOST_DATES)]
    moments = times[[*(row - 1 for row in rows), rows[0], -1]]
    if moments.dtype.kind == "M":
        is_long = np.ptp(times) >= np.timedelta64(2 * MOST_DATES, "D")
        unit: Literal["D", "m"] = "D" if is_long else "m"
        labels = [text.replace("T", " ") for text in np.datetime_as_string(moments, unit)]
    else:
        labels = list(map(str, moments))
    top = axes.secondary_xaxis("top")
    top.set_ticks(rows, labels[:-2], fontsize="small")
    top.set_xlabel(
        f"Time of the fit's last row. The window runs from {labels[-2]} to {labels[-1]}.",
        fontsize="small",
    )
