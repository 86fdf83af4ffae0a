"""Time the commands beside `import sklearn.metrics`, and print a Markdown table.

With --beside, each also takes turns with the same command of another install of metricgate,
which is run without -x.
"""

import argparse
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metricgate import kernels
from metricgate.properties import definitions

ROOT = Path(__file__).resolve().parents[1]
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
WRITTEN = ROOT / "tests/definitions/written_blind_1.py"


def of_definitions() -> dict[str, str]:
    """The first right function of each metric that scikit-learn lacks, as people write it."""
    cases = reversed(runpy.run_path(str(WRITTEN))["CASES"])
    firsts = {metric: function.__name__ for function, metric, is_right, _ in cases if is_right}
    return {
        f"check --as {metric}": f"written.py:{firsts[metric]} --as {metric}"
        for metric in definitions.names()
    }


def seconds(python: str, arguments: list[str], folder: Path) -> float:
    started = time.perf_counter()
    ran = subprocess.run([python, *arguments], cwd=folder, capture_output=True, text=True)
    if ran.returncode not in (0, 1):
        raise SystemExit(ran.stderr)
    return time.perf_counter() - started


def row(name: str, words: str, other: str | None, folder: Path | None, rounds: int) -> str:
    """They take turns, and the best time of each counts."""
    command, turns = ["-m", "metricgate", *words.split()], []
    for _ in range(rounds):
        # New folders, so that the first run finds no saved failure and no kept answer.
        with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
            for scratch in (ours, theirs):
                Path(scratch, "wrong.py").write_text(WRONG)
                shutil.copy(WRITTEN, Path(scratch, "written.py"))
            runs = [(sys.executable, each, ours) for each in (BASELINE, command, command)]
            runs += [(other, [word for word in command if word != "-x"], theirs)] if other else []
            turns.append([seconds(*run, folder or Path(scratch)) for *run, scratch in runs])
            report = Path(ours, "out.json")
            inputs = f"{json.loads(report.read_text())['inputs']:,}" if report.exists() else ""
    baseline, first, second, *beside = map(min, zip(*turns, strict=True))
    cells = [name, inputs, f"{first:.2f}", f"{first / baseline:.1f}x", f"{second / baseline:.1f}x"]
    return f"| {' | '.join([*cells, *(f'{first / each:.2f}x' for each in beside)])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the rows whose name holds one")
    parser.add_argument("--beside", metavar="PYTHON", help="the interpreter of the other install")
    parser.add_argument("--rounds", type=int, default=2, help="default: 2")
    args = parser.parse_args()
    shipped = [name for name in kernels.__all__ if name.islower()]
    checks = {f"check {name}": f"metricgate.kernels:{name}" for name in shipped} | {
        "check, a tie fault": "wrong.py:ties_by_row_order --as average_precision_score",
        "check, a missing factor 2": "wrong.py:half --as mean_tweedie_deviance",
    }
    checks |= {f"{name}, -x": f"{words} -x" for name, words in checks.items() if "," in name}
    checks |= of_definitions()
    rows = [(name, f"check {words} --json out.json", None) for name, words in checks.items()]
    rows += [(words, words, ROOT) for words in ("--help", "gate --check")]
    head = ["command", "inputs", "seconds", "over `import sklearn.metrics`", "run again"]
    head += ["over the other install"] * bool(args.beside)
    print(f"| {' | '.join(head)} |\n|---|{'--:|' * (len(head) - 1)}")
    for name, words, folder in rows:
        if not args.words or any(word in name for word in args.words):
            print(row(name, words, args.beside, folder, args.rounds), flush=True)


if __name__ == "__main__":
    main()
