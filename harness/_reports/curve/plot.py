"""A learning curve as a picture: both Brier arms, the ahead arm's band, and the refused steps."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...kernels.curve._steps import Curve, Step
from .text import HEADLINES

TRAIN, AHEAD, REFUSED = "#0072b2", "#d55e00", "#555555"  # told apart with any colour vision


def draw(curve: Curve, source: str) -> Figure:
    figure = Figure(figsize=(8, 5), dpi=150, layout="constrained")
    axes = figure.subplots()
    figure.suptitle(f"Reading: {HEADLINES[curve.reading.verdict]}", fontweight="bold")
    axes.set_title(source, fontsize="medium", parse_math=False)
    axes.set_xlabel("Rows of history in the fit, oldest first")
    axes.set_ylabel("Brier score (lower is better)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)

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
        figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize="small")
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
