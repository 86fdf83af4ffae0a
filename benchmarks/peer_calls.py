"""Other fast implementations, each used if it is installed. peers.txt lists them for pip."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

os.environ["POLARS_MAX_THREADS"] = "1"  # like everything else that is timed

NAMES = Path(__file__).with_name("peers.txt").read_text().split()
INSTALLED = [name for name in NAMES if find_spec(name.replace("-", "_"))]


def scors_average_precision(
    y: np.ndarray, scores: np.ndarray, sample_weight: np.ndarray | None = None
) -> float:
    return import_module("scors").average_precision(y.astype(np.uint8), scores, sample_weight)


def scors_roc_auc(
    y: np.ndarray, scores: np.ndarray, sample_weight: np.ndarray | None = None
) -> float:
    return import_module("scors").roc_auc(y.astype(np.uint8), scores, sample_weight)


def polars_average_precision(y: np.ndarray, scores: np.ndarray) -> float:
    return _polars_query("query_binary_metrics", y, scores)["avg_precision"]


def polars_roc_auc(y: np.ndarray, scores: np.ndarray) -> float:
    return _polars_query("query_roc_auc", y, scores)


def _polars_query(name: str, y: np.ndarray, scores: np.ndarray) -> Any:
    frame = import_module("polars").DataFrame({"y": y, "score": scores})
    return frame.select(getattr(import_module("polars_ds"), name)("y", "score")).item()


def scoringrules_crps(y: np.ndarray, members: np.ndarray) -> float:
    return import_module("scoringrules").crps_ensemble(y, members).mean()
