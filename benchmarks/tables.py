"""Time `metricgate curve` on one history as CSV and as Parquet, and print a Markdown table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb

HISTORY = """
    SELECT TIMESTAMP '2025-01-01' + to_seconds(3 * i) AS time,
        'c' || hash(i) % ($rows // 5) AS entity,
        round(hash(i, 1) % 1000000 / 1e6, 6) AS score,
        if(hash(i, 2) % 10 = 0, NULL, (hash(i, 3) % 5000000 / 1e6 < score)::INTEGER) AS label
    FROM range($rows) AS rows(i)
"""


def measured(file: Path) -> tuple[float, float]:
    """Wall seconds, and the peak of resident memory in MB."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "metricgate", "curve", file]
    _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"The command failed on {file.name}.")
    return time.perf_counter() - began, used.ru_maxrss * 1024 / 1e6


def write(files: list[Path], rows: int) -> None:
    for file in files:
        duckdb.connect().execute(f"COPY ({HISTORY}) TO '{file}'", {"rows": rows})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="default: a million")
    parser.add_argument("--rounds", type=int, default=3, help="they take turns; the best counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("history.parquet", "history.csv")]
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write, files, args.rows).result()
        turns = [list(map(measured, files)) for _ in range(args.rounds)]
        best = list(map(min, zip(*turns, strict=True)))
        print(
            "| file | size, MB | seconds | over Parquet | peak memory, MB |\n|---|--:|--:|--:|--:|"
        )
        for file, (seconds, peak) in zip(files, best, strict=True):
            size, ratio = file.stat().st_size / 1e6, seconds / best[0][0]
            print(f"| {file.name} | {size:.0f} | {seconds:.1f} | {ratio:.2f}x | {peak:.0f} |")


if __name__ == "__main__":
    main()
