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
NAMES = ("corpus", "families", "fast_paths", "sharpness")
ENTRIES = [(name, entry) for name in NAMES for entry in import_module(name).WRONG]


def is_caught(place: int, seed: int) -> bool:
    _, entry = ENTRIES[place]
    warnings.simplefilter("ignore")
    if only := getattr(entry, "only", None) or getattr(entry, "check", None):
        return not corpora.checked(entry, only=only, seed=seed, fail_fast=True).passed
    return bool(corpora.has_a_wrong_number(entry, seed=seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="try only the kernels whose name holds one")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5), help="default: 0 to 4")
    args = parser.parse_args()
    names = [str(entry) for _, entry in ENTRIES]
    places = [at for at, name in enumerate(names) if any(w in name for w in args.words or [""])]
    with ProcessPoolExecutor() as pool:
        caught = pool.map(is_caught, *zip(*product(places, args.seeds), strict=True))
        print("| corpus | wrong kernel | seeds that catch it |\n|---|---|--:|")
        for name, entry in (ENTRIES[place] for place in places):
            count = sum(next(caught) for _ in args.seeds)
            print(f"| {name} | {entry} | {count}/{len(args.seeds)} |", flush=True)


if __name__ == "__main__":
    main()
