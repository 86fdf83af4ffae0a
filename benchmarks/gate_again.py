"""Time the gate of a vendored ROC AUC: unedited, edited, and again after a docstring edit."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 2


def run(words: str, folder: str) -> str:
    command = [sys.executable, "-m", "metricgate", *words.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode > 1:  # a copy's helpers have lines that only other kernels reach
        raise SystemExit(done.stderr)
    return done.stdout


def seconds(words: str, folder: str) -> float:
    started = time.perf_counter()
    run(words, folder)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pyproject.toml").write_text(run("vendor roc_auc_score --to k.py", folder))
        source, turns = Path(folder, "k.py"), []
        unedited = seconds("gate", folder)
        source.write_text(source.read_text() + "\nEDITED = True\n")
        edited = seconds("gate", folder)
        for _ in range(ROUNDS):
            source.write_text(source.read_text().replace('    """', '    """Edited. ', 1))
            turns.append([seconds(words, folder) for words in ("gate --checks-only", "gate")])
    checks, gate = map(min, zip(*turns, strict=True))
    print(
        f"Unedited: {unedited:.1f} s, or {unedited / edited:.2f}x the {edited:.1f} s once edited."
    )
    print(f"--checks-only: {checks:.1f} s. The gate: {gate:.1f} s, or {gate / checks:.2f}x.")


if __name__ == "__main__":
    main()
