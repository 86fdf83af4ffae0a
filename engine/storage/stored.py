"""Inputs as JSON, for reports and for the failures that are tried again next time."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ...model.case import DRAW, PREDICTION, Array, Case, Delivery
from ...model.feeding import Action, Feeding
from ...model.frame import Frame
from ...properties import forms
from ..files import write_atomically
from ..reproducer.literals import dtype_name

SCHEMA = 1
KEPT_A_CHECK = 5
LARGEST_SAVED = 20_000


def plain(value: Any) -> Any:
    """Strict JSON has no NaN or infinity, so they become text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.astype(np.float64) if value.dtype.kind == "f" else value
        return plain((value.astype(str) if value.dtype.kind in "cmMS" else value).tolist())
    if isinstance(value, Frame):
        return repr(value)
    if isinstance(value, Mapping):
        return {name: plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    if isinstance(value, float | Fraction):
        return float(value) if math.isfinite(value) else repr(value)
    return value if value is None or isinstance(value, str | int) else repr(value)


def encoded(case: Case) -> dict[str, Any]:
    form, before, feeding = case.delivery
    return {
        "arrays": {
            name: {"dtype": dtype_name(rows), "shape": list(rows.shape), "values": _cells(rows)}
            | {"axes": list(case.axes_of(name))}
            for name, rows in case.arrays.items()
        },
        "settings": {
            name: {"float": repr(value)}
            if type(value) is float and not math.isfinite(value)
            else plain(value)
            for name, value in case.options.items()
        },
        "ensemble": case.has_axis(DRAW),
        "form": form and form.__name__,
        "before": before and encoded(before),
        "read_at": plain(case.read_at),
        "says": case.says,
    } | ({"feeding": _feeding(feeding)} if feeding else {})


def _cells(rows: Array) -> Any:
    """JSON would turn the keys of a dict into text."""
    has_dicts = rows.dtype == object and all(isinstance(cell, dict) for cell in rows)
    return plain([{"items": [*cell.items()]} for cell in rows] if has_dicts else rows)


def _array(stored: Mapping[str, Any]) -> Array:
    values = stored["values"]
    if stored["dtype"] == "object" and len(stored["shape"]) == 1:
        cells = (dict(cell["items"]) if isinstance(cell, dict) else cell for cell in values)
        return np.fromiter(cells, object)
    return np.array(values, dtype=stored["dtype"]).reshape(stored["shape"])


def _feeding(feeding: Feeding) -> Any:
    return plain({k: v for k, v in feeding._asdict().items() if v or k != "program"})


def decoded(stored: Mapping[str, Any]) -> Case:
    arrays = {name: _array(rows) for name, rows in stored["arrays"].items()}
    options = {
        name: float(value["float"]) if isinstance(value, dict) and "float" in value else value
        for name, value in stored["settings"].items()
    }
    axes = {name: tuple(rows["axes"]) for name, rows in stored["arrays"].items() if "axes" in rows}
    form, before = stored["form"], stored["before"]
    feeding = stored.get("feeding")
    actions = feeding.get("program", ()) if feeding else ()
    program = [Action(what, on, tuple(given), *rest) for what, on, given, *rest in actions]
    feeding = feeding and Feeding(tuple(feeding["cuts"]), tuple(feeding["twists"]), tuple(program))
    case = Case(
        arrays,
        options,
        axes,
        Delivery(form and getattr(forms, form), before and decoded(before), feeding),
        read_at=tuple(float(at) if isinstance(at, str) else at for at in stored["read_at"]),
        says=stored["says"],
    )
    return case.with_axis(PREDICTION, DRAW) if stored["ensemble"] else case


class SavedFailures:
    """The failing inputs of one target, by check."""

    def __init__(self, folder: Path, target: str, metric: str) -> None:
        self.folder, self.about = folder, {"target": target, "metric": metric}
        name = hashlib.sha256(f"{target} {metric}".encode()).hexdigest()[:12]
        self.path = folder / "failures" / f"{metric}-{name}.json"
        self.problem = ""
        self.cases: dict[str, list[Case]] = {}
        try:
            self.cases = self._read()
        except FileNotFoundError:
            pass
        except (AttributeError, LookupError, OSError, TypeError, ValueError):
            self.problem = f"Cannot read the saved failures in {self.path}. Mend or delete it."

    def add(self, failing: Sequence[tuple[str, Case]]) -> None:
        failing = [(check, case) for check, case in failing if _can_be_saved(case)]
        if self.problem or not failing:
            return
        for check, case in failing:
            older = [other for other in self.cases.get(check, []) if other.key != case.key]
            self.cases[check] = [case, *older][:KEPT_A_CHECK]
        failures = {check: list(map(encoded, cases)) for check, cases in self.cases.items()}
        document = {"schema": SCHEMA, **self.about, "failures": failures}
        try:
            write_atomically(self.path, json.dumps(document))
            write_atomically(self.folder / ".gitignore", "*\n")  # it may hold rows of users' data
        except OSError as error:
            self.problem = f"The failing inputs could not be saved: {error}"

    def _read(self) -> dict[str, list[Case]]:
        document = json.loads(self.path.read_bytes())
        if document["schema"] != SCHEMA:
            raise ValueError("written by a later release")
        return {check: list(map(decoded, cases)) for check, cases in document["failures"].items()}


def _can_be_saved(case: Case) -> bool:
    objects = (values for values in case.outline.values() if values.dtype == object)
    if any(isinstance(cell, set) for values in objects for cell in values.flat):
        return False
    try:
        return case.size <= LARGEST_SAVED and repr(encoded(decoded(encoded(case)))) == repr(
            encoded(case)
        )
    except ValueError:  # rows of unequal length
        return False
