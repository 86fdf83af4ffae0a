"""A learning curve as strict JSON. What cannot be measured is left out."""

import json
from dataclasses import asdict
from typing import Any

from ..._tables.history import History
from ...kernels.curve._steps import Curve, Step

SCHEMA = 1


def render(curve: Curve, method: str, shape: str, history: History) -> str:
    document = {
        "schema": SCHEMA,
        "method": method,
        "shape": shape,
        "columns": history.columns,
        "newest_first": history.was_newest_first or None,
        "steps": [_step(step) for step in curve.steps],
        "reading": _present(asdict(curve.reading)),
        "seen_share": curve.seen_share,
        "tied_times": curve.tied_times,
    }
    return json.dumps(_present(document), indent=2, allow_nan=False) + "\n"


def _step(step: Step) -> dict[str, Any]:
    return _present(
        {
            "rows": step.rows,
            "judged": step.judged,
            "productive": step.productive,
            "held": step.held,
            "refusal": step.refusal,
            "train": _present(asdict(step.train)),
            "ahead": _present(asdict(step.ahead)),
        }
    )


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
