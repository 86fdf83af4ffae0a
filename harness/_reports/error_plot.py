"""How much of the error bound a function used, over magnitude and power."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..engine.results import ErrorSample
from ..model.case import Array

FLOOR, CEILING = 1e-5, 1e16
WITHIN, BEYOND = "#2166ac", "#c62828"


def as_data_url(samples: Sequence[ErrorSample]) -> str:
    samples = [sample for sample in samples if 0 < sample.magnitude < np.inf]
    if not samples:
        return ""
    shares = np.clip([sample.share_of_bound for sample in samples], FLOOR, CEILING)
    powers = np.array([sample.power for sample in samples], dtype=float)
    has_powers = len(set(powers[np.isfinite(powers)])) > 1
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    axes = figure.subplots(1, 1 + has_powers, sharey=True, squeeze=False)[0]
    _scatter(axes[0], np.log10([sample.magnitude for sample in samples]), shares)
    axes[0].set(xlabel="magnitude: log10 of the largest prediction", ylabel="error / bound")
    if has_powers:
        _scatter(axes[1], powers, shares)
        axes[1].set(xlabel="power")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"


def _scatter(axes: Axes, places: Array, shares: Array) -> None:
    axes.scatter(
        places, shares, s=7, c=np.where(shares > 1, BEYOND, WITHIN).tolist(), alpha=0.5, lw=0
    )
    axes.axhline(1, color=BEYOND, lw=1)
    axes.set(yscale="log", ylim=(FLOOR / 3, max(10, 3 * shares.max())))
    axes.spines[["top", "right"]].set_visible(False)
