"""What counts of a learning curve: a flat table of leaves such as "steps.3.ahead.brier"."""

import math
from typing import Any

import numpy as np

COUNTS = ("rows", "judged", "productive")
CONFUSION = ("tp", "fp", "fn", "tn")
THRESHOLDS = ("threshold", "lowest_cost_threshold")
REPORT = (
    *COUNTS,
    *CONFUSION,
    *THRESHOLDS,
    *("prevalence", "roc", "pr", "brier", "precision", "recall", "f1", "alarm_rate", "lift"),
    *("cost", "lowest_cost"),
)
READING = ("verdict", "since_judged", "train_gain", "ahead_gain", "ahead_gain_margin", "gap")
SHIFT = ("what", "past", "ahead", "margin")
SPELLED_OUT = {
    "true_positives": "tp",
    "false_positives": "fp",
    "false_negatives": "fn",
    "true_negatives": "tn",
}


def view(curve: Any, strict: bool) -> Any:
    """An absent field and None are the same. What is no curve at all becomes text."""
    if isinstance(curve, list) and not strict:
        curve = {"steps": curve}
    if not isinstance(curve, dict) or not isinstance(curve.get("steps"), list):
        return None if curve is None else repr(curve)
    leaves: dict[str, Any] = {"steps": len(curve["steps"])}
    for index, step in enumerate(curve["steps"]):
        leaves |= _under(f"steps.{index}", _strict_step(step) if strict else _lenient_step(step))
    if strict:
        leaves |= _picked(curve, "seen_share", "tied_times")
        leaves |= _under("reading", _picked(curve.get("reading"), *READING))
        moved = _table(curve.get("reading")).get("moved")
        for index, shift in enumerate(moved if isinstance(moved, list) else [moved]):
            leaves |= _under(f"reading.moved.{index}", _picked(shift, *SHIFT))
    return leaves


def _strict_step(step: Any) -> dict[str, Any]:
    leaves = _picked(step, *COUNTS, "held", "refusal", "fit")
    for arm in ("train", "ahead"):
        leaves |= _under(
            arm, _picked(_table(step).get(arm), *REPORT, "brier_margin", "planned_cost")
        )
    return leaves


def _lenient_step(step: Any) -> dict[str, Any]:
    leaves = _picked(step, *COUNTS, "held")
    repeats = {
        "train": {name: leaves.get(name) for name in COUNTS},
        "ahead": {"rows": leaves.get("held")},
    }
    for arm, optional in repeats.items():
        leaves |= _under(arm, _lenient_report(_table(step).get(arm), optional))
    # The wording of a refusal is free. An observation holds False as text.
    if str(_table(step).get("refusal")) not in ("None", "", "False", "[]", "nan"):
        leaves["refusal"] = "given"
    return leaves


def _lenient_report(report: Any, optional: dict[str, Any]) -> dict[str, Any]:
    """`optional` holds the values that say no more than an absent field does."""
    fields: dict[str, Any] = {}
    for group in _table(report).values():  # such as "operating_point", or "counts"
        fields = _table(group) | fields
    fields = {SPELLED_OUT.get(name, name): part for name, part in (fields | _table(report)).items()}
    leaves = {
        name: leaf
        for name, leaf in _picked(fields, *REPORT).items()
        if not (isinstance(leaf, float) and math.isnan(leaf))
        and not (name in THRESHOLDS and leaf == math.inf)
    }
    if "prevalence" not in leaves:
        # With no row to measure, a count or a cost is an empty sum, and no threshold matters.
        optional = optional | dict.fromkeys((*CONFUSION, "cost", "lowest_cost"), 0.0)
        optional |= {name: leaves.get(name) for name in THRESHOLDS}
    if leaves.get("fp") or leaves.get("fn"):
        optional = optional | {"f1": 0.0}  # as a harmonic mean it has no value without a hit
    if leaves.get("fp") == leaves.get("tn") == 0 and isinstance(pr := leaves.get("pr"), float):
        # Positives alone have no ranking to judge, and scikit-learn gives them 1, up to rounding.
        optional = optional | {"pr": pr if abs(pr - 1) < 1e-6 else None}
    return {name: leaf for name, leaf in leaves.items() if leaf != optional.get(name)}


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _picked(value: Any, *names: str) -> dict[str, Any]:
    table = _table(value)
    return {name: _leaf(name, table[name]) for name in names if table.get(name) is not None}


def _leaf(name: str, value: Any) -> Any:
    """Junk becomes text, which can be compared with anything."""
    is_map = name == "fit" and isinstance(value, np.ndarray)
    if isinstance(value, np.ndarray) and value.size == 1:
        return float(value.item())
    return value if is_map or isinstance(value, float | str) else repr(value)


def _under(path: str, leaves: dict[str, Any]) -> dict[str, Any]:
    return {f"{path}.{name}": leaf for name, leaf in leaves.items()}
