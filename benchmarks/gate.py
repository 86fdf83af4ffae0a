"""Time the gate of `make verify` beside another checkout's, and print a Markdown table.

Each runs once, in a copy of its committed files, with the reports that `make verify` writes.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
REPORTS = ["--markdown", "verify.md", "--html", "verify.html"]


def seconds(python: Path | str, folder: Path, *flags: str) -> float:
    started = time.perf_counter()
    command = [python, "-m", "metricgate", "gate", *flags, *REPORTS]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if ran.returncode:
        raise SystemExit(ran.stdout + ran.stderr)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout in which `make lint` has run")
    other = parser.parse_args().other.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        for checkout, copy in ((ROOT, ours), (other, theirs)):
            subprocess.run(["git", "clone", "-q", checkout, copy], check=True)
        times = {"the other checkout": seconds(other / ".venv/bin/python", theirs)}
        times["`--fresh`"] = seconds(sys.executable, ours, "--fresh")
        times["nothing changed"] = seconds(sys.executable, ours)
    print("| run | seconds | over the other checkout |\n|---|--:|--:|")
    for name, taken in times.items():
        print(f"| {name} | {taken:.0f} | {taken / times['the other checkout']:.2f}x |")


if __name__ == "__main__":
    main()
