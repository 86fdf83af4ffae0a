"""For each wrong kernel of the corpora, the share of seeds that catch it, as a Markdown table.

A kernel that names the check which must catch it is run on that check alone.
"""

import argparse
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
corpora = import_module("corpora")
NAMES = ("corpus", "families", "fast_paths")
ENTRIES = [(name, entry) for name in NAMES for entry in import_module(name).WRONG]


def is_caught(place: int, seed: int) -> bool:
    _, entry = ENTRIES[place]
    warnings.simplefilter("ignore")
    if only := getattr(entry, "only", None) or getattr(entry, "check", None):
        return not corpora.checked(entry, only=only, seed=seed, fail_fast=True).passed
    return bool(corpora.has_a_wrong_number(entry, seed=seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="default: 5")
    seeds = parser.parse_args().seeds
    with ProcessPoolExecutor() as pool:
        runs = product(range(len(ENTRIES)), range(seeds))
        caught = pool.map(is_caught, *zip(*runs, strict=True))
        print("| corpus | wrong kernel | seeds that catch it |\n|---|---|--:|")
        for name, entry in ENTRIES:
            count = sum(next(caught) for _ in range(seeds))
            print(f"| {name} | {entry} | {count}/{seeds} |", flush=True)


if __name__ == "__main__":
    main()
