"""Show where the time goes in the work that misses a target, and how numpy itself grows."""

import argparse
import cProfile
import pstats
import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
import workloads
from speed import FULL, GROWTH, QUICK, SMALL_ROWS, Effort, best_seconds, print_table

FUNCTIONS_SHOWN = 6
PRIMITIVES = {
    "np.max, one pass": np.max,
    "np.copy, one new array": np.copy,
    "np.log": np.log,
    "np.sort": np.sort,
    "np.argsort": np.argsort,
}


def profile(work: workloads.Workload, rows: int, calls: int) -> Iterator[dict[str, str]]:
    """The functions with the most CPU time of their own, which includes their array operators."""
    call = work.bound(work.ours, work.make_input(rows))
    call()
    with cProfile.Profile(time.process_time) as profiler:
        for _ in range(calls):
            call()
    own: Counter[str] = Counter()
    for (_, _, name), (_, _, seconds, *_) in pstats.Stats(profiler).stats.items():
        own[name] += seconds
    for name, seconds in own.most_common(FUNCTIONS_SHOWN):
        yield {
            "function": re.sub(r"<method '(\w+)' of 'numpy\.(\w+)' objects>", r"\2.\1", name),
            "share": f"{seconds / own.total():.0%}",
        }


def primitive_growth(effort: Effort) -> Iterator[dict[str, str]]:
    columns = [workloads.scored(rows)[1] for rows in (effort.rows, GROWTH * effort.rows)]
    for name, function in PRIMITIVES.items():
        small, large = best_seconds([partial(function, column) for column in columns], effort)
        yield {
            "call": name,
            "ms": f"{small * 1e3:.3g}",
            f"ms at {GROWTH} times the rows": f"{large * 1e3:.3g}",
            "growth": f"{large / small:.1f}x",
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it runs")
    effort = QUICK if parser.parse_args().quick else FULL
    for work, rows, calls in (
        (workloads.AP, effort.rows, 30),
        (workloads.ISOTONIC, SMALL_ROWS, 300),
    ):
        print_table(f"{work.name}, {rows:,} rows", profile(work, rows, calls))
    print_table(f"Bare numpy calls on {effort.rows:,} rows", primitive_growth(effort))


if __name__ == "__main__":
    main()
