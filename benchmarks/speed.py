"""Time the kernels beside scikit-learn, and print Markdown tables. A missed target is no error."""

import argparse
import math
import os
import platform
import re
import time
import tracemalloc
from collections.abc import Iterable
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

import numpy as np
import peer_calls
import workloads
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits
from workloads import Call, Workload

SMALL_ROWS = 100
GROWTH = 10


class Effort(NamedTuple):
    rows: int
    rounds: int
    turn_seconds: float


FULL = Effort(rows=1_000_000, rounds=5, turn_seconds=0.1)
QUICK = Effort(rows=2_000, rounds=1, turn_seconds=0.0)


def best_seconds(calls: list[Call], effort: Effort) -> np.ndarray:
    """The least CPU time of each call. They take turns, so that a busy spell slows them all."""
    with threadpool_limits(1):  # an idle BLAS thread spins, which would count as CPU time
        rounds = [[best_of_turn(call, effort) for call in calls] for _ in range(effort.rounds)]
    return np.min(rounds, axis=0)


def best_of_turn(call: Call, effort: Effort) -> float:
    """Repeat a quick call, since its first run pays for the cache that the last turn left cold."""
    times, end = [], time.process_time() + effort.turn_seconds
    while not times or time.process_time() < end:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(call: Call) -> float:
    """What the call allocates at its peak, beyond its input."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def agree(work: Workload, answer: ArrayLike, other: ArrayLike) -> bool:
    if isinstance(answer, tuple):  # whose parts may differ in length
        answer, other = np.hstack(answer), np.hstack(other)
    return np.allclose(answer, other, rtol=work.tolerance, atol=work.tolerance)


def comparison(work: Workload, rows: int, effort: Effort) -> dict[str, str]:
    given = work.make_input(rows)
    ours, baseline = work.bound(work.ours, given), work.bound(work.baseline, given)
    answer = ours()
    if not agree(work, answer, baseline()):
        raise SystemExit(f"{work.name}: the kernel and its baseline disagree on {rows} rows.")
    peers = {
        name: work.bound(function, given)
        for name, function in work.peers.items()
        if name in peer_calls.INSTALLED
    }
    right = {name: call for name, call in peers.items() if agree(work, answer, call())}

    sort = [partial(np.sort, given[1])] * work.ranks
    our_time, base_time, *others = best_seconds([ours, baseline, *right.values(), *sort], effort)
    peer_times, sorts = others[: len(right)], our_time / others[-1] if sort else None
    notes = [f"{name} {base_time / t:.1f}x" for name, t in zip(right, peer_times, strict=True)]
    notes += [f"{name} gives another answer" for name in peers if name not in right]
    our_peak, base_peak = peak_megabytes(ours), peak_megabytes(baseline)
    speed_up, share = base_time / our_time, our_peak / base_peak
    return {
        "work": work.name,
        "ms": f"{our_time * 1e3:.4g}",
        "baseline ms": f"{base_time * 1e3:.4g}",
        "speed-up (target)": f"{speed_up:.1f}x{at_least(speed_up, work.target)}",
        "one sort, ms": f"{others[-1] * 1e3:.4g}" if sorts else "",
        "sorts (target)": f"{sorts:.1f}{at_most(sorts, work.sorts_target)}" if sorts else "",
        "MB": f"{our_peak:.3g}",
        "memory share (target)": f"{share:.2f}{at_most(share, work.memory_target)}",
        "peers' speed-up": ", ".join(notes),
    }


def scaling(work: Workload, rows: int, effort: Effort) -> dict[str, str]:
    small, large = (work.bound(work.ours, work.make_input(n)) for n in (rows, GROWTH * rows))
    small_time, large_time = best_seconds([small, large], effort)
    small_peak, large_peak = peak_megabytes(small), peak_megabytes(large)
    slower, larger = large_time / small_time, large_peak / small_peak
    n_log_n = GROWTH * math.log(GROWTH * rows) / math.log(rows)
    return {
        "work": work.name,
        "ms": f"{large_time * 1e3:.0f}",
        "time growth (n log n)": f"{slower:.1f}x{at_most(round(slower, 1), round(n_log_n, 1))}",
        "MB": f"{large_peak:.1f}",
        "memory growth (n)": f"{larger:.1f}x{at_most(round(larger, 1), GROWTH)}",
    }


def at_least(figure: float, target: float | None) -> str:
    return "" if target is None else f" ({target}{'' if figure >= target else ', MISSED'})"


def at_most(figure: float, target: float | None) -> str:
    return "" if target is None else f" ({target}{'' if figure <= target else ', MISSED'})"


def print_table(title: str, lines: Iterable[dict[str, str]]) -> None:
    print(f"\n## {title}\n")
    for index, line in enumerate(lines):
        if index == 0:
            print("|", " | ".join(line), "|")
            print("|---" * len(line) + "|")
        print("|", " | ".join(line.values()), "|", flush=True)


def print_setting() -> None:
    libraries = [f"{name} {version(name)}" for name in ("numpy", "scikit-learn")]
    print(f"Python {platform.python_version()}, {', '.join(libraries)}, {os.cpu_count()} cores")
    for name in peer_calls.NAMES:
        print(f"peer {name}: {version(name) if name in peer_calls.INSTALLED else 'absent'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it runs")
    parser.add_argument("--only", default="", help="a pattern for the work of the first table")
    args = parser.parse_args()
    effort = QUICK if args.quick else FULL
    rows = effort.rows

    print_setting()
    if effort is QUICK:
        print("A quick run: the targets are set for the full sizes, so these figures mean little.")
    chosen = (work for work in workloads.LARGE if re.search(args.only, work.name))
    print_table(f"{rows:,} rows", (comparison(work, rows, effort) for work in chosen))
    if args.only:
        return
    print_table(
        f"{SMALL_ROWS} rows", (comparison(work, SMALL_ROWS, effort) for work in workloads.SMALL)
    )
    print_table(
        f"From {rows:,} to {GROWTH * rows:,} rows",
        (scaling(work, rows, effort) for work in workloads.SCALED),
    )


if __name__ == "__main__":
    main()
