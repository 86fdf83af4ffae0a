"""How much of the error bound a function used, over magnitude and each numeric option."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..engine.results import ErrorSample
from ..model.case import Array, Case

FLOOR, CEILING = 1e-5, 1e16
WITHIN, BEYOND = "#2166ac", "#c62828"


def as_data_url(samples: Sequence[ErrorSample]) -> str:
    sized = [(float(np.abs(each.case.y_pred).max(initial=0)), each) for each in samples]
    if not (sized := [(size, each) for size, each in sized if 0 < size < np.inf]):
        return ""
    shares = np.clip([each.share_of_bound for _, each in sized], FLOOR, CEILING)
    places = {"magnitude: log10 of the largest prediction": np.log10([size for size, _ in sized])}
    places |= _numeric_options([each.case for _, each in sized])
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, len(places), sharey=True, squeeze=False)[0]
    for axes, (label, values) in zip(panels, places.items(), strict=True):
        _scatter(axes, values, shares)
        axes.set(xlabel=label)
    panels[0].set(ylabel="error / bound")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"


def _numeric_options(cases: Sequence[Case]) -> dict[str, Array]:
    """Those that take enough values to be worth a panel."""
    found = {}
    for name in sorted({name for case in cases for name in case.options}):
        given = (case.options.get(name) for case in cases)
        values = np.array([v if isinstance(v, int | float) else np.nan for v in given], dtype=float)
        if len(set(values[np.isfinite(values)])) > 2:
            found[name] = values
    return found


def _scatter(axes: Axes, places: Array, shares: Array) -> None:
    axes.scatter(
        places, shares, s=7, c=np.where(shares > 1, BEYOND, WITHIN).tolist(), alpha=0.5, lw=0
    )
    axes.axhline(1, color=BEYOND, lw=1)
    axes.set(yscale="log", ylim=(FLOOR / 3, max(10, 3 * shares.max())))
    axes.spines[["top", "right"]].set_visible(False)
