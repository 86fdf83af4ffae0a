"""Time the commands beside `import sklearn.metrics`, and print a Markdown table."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metricgate.properties import metrics

ROOT = Path(__file__).resolve().parents[1]
ROUNDS = 3
BASELINE = ["-c", "import sklearn.metrics"]
WRONG = """
import numpy as np
from metricgate.kernels import mean_tweedie_deviance

def ties_by_row_order(y_true, y_score):
    hits = np.asarray(y_true)[np.argsort(-np.asarray(y_score))] == 1
    return (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].mean()

def half(y_true, y_pred, power, sample_weight=None):
    return mean_tweedie_deviance(y_true, y_pred, power=power, sample_weight=sample_weight) / 2
"""


def seconds(arguments: list[str], folder: Path) -> float:
    started = time.perf_counter()
    ran = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    if ran.returncode not in (0, 1):
        raise SystemExit(ran.stderr)
    return time.perf_counter() - started


def row(name: str, words: str, folder: Path | None = None) -> str:
    """The two take turns, and the best time of each counts."""
    command = ["-m", "metricgate", *words.split()]
    turns = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as scratch:  # so that no failure is saved for next time
            report = Path(scratch, "out.json")
            Path(scratch, "wrong.py").write_text(WRONG)
            place = folder or Path(scratch)
            turns.append((seconds(command, place), seconds(BASELINE, place)))
            inputs = f"{json.loads(report.read_text())['inputs']:,}" if report.exists() else ""
    ours, baseline = map(min, zip(*turns, strict=True))
    return f"| {name} | {inputs} | {ours:.2f} | {ours / baseline:.1f}x |"


def main() -> None:
    checks = {f"check {name}": f"metricgate.kernels:{name}" for name in metrics.names()} | {
        "check, a tie fault": "wrong.py:ties_by_row_order --as average_precision_score",
        "check, a missing factor 2": "wrong.py:half --as mean_tweedie_deviance",
    }
    print("| command | inputs | seconds | over `import sklearn.metrics` |\n|---|--:|--:|--:|")
    for name, words in checks.items():
        print(row(name, f"check {words} --json out.json"), flush=True)
    for words in ("--help", "gate --check"):
        print(row(words, words, ROOT))


if __name__ == "__main__":
    main()
