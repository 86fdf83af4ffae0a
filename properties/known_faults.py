"""Small inputs on which public code has gone wrong. Each is tried first by the check it names."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ..model.case import Case


class KnownFault(NamedTuple):
    metric: str
    check: str
    case: Case
    right: Any  # a number, "nan" or "ValueError"


@cache
def known_faults() -> list[KnownFault]:
    lines = files(__package__).joinpath("known_faults.jsonl").read_text("utf-8").splitlines()
    return [_read(json.loads(line)) for line in lines]


def _read(row: dict[str, Any]) -> KnownFault:
    case = Case.of(
        np.array(row["y_true"], dtype=row.get("true_dtype")),
        np.array(row["y_pred"], dtype=row.get("pred_dtype", "float64")),
        **{name: row[name] for name in ("power", "sample_weight") if name in row},
    )
    return KnownFault(row["metric"], row["check"], case, row["right"])
