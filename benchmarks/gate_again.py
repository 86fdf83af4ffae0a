"""Time a gate after a docstring edit beside `gate --checks-only`, on a vendored ROC AUC."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 2


def run(words: str, folder: str) -> str:
    command = [sys.executable, "-m", "metricgate", *words.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def seconds(words: str, folder: str) -> float:
    started = time.perf_counter()
    run(words, folder)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pyproject.toml").write_text(run("vendor roc_auc_score --to k.py", folder))
        run("gate", folder)
        source, turns = Path(folder, "k.py"), []
        for _ in range(ROUNDS):
            source.write_text(source.read_text().replace('    """', '    """Edited. ', 1))
            turns.append([seconds(words, folder) for words in ("gate --checks-only", "gate")])
    checks, gate = map(min, zip(*turns, strict=True))
    print(f"--checks-only: {checks:.1f} s. The gate: {gate:.1f} s, or {gate / checks:.2f}x.")


if __name__ == "__main__":
    main()
