"""The sizes at which features are combined: usual ones, and those that the source suggests."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..axes import Feature
from ..domain import Domain
from ..generator.dimensions import FEW_CELLS, MOST_SQUARED, Dimension, dimensions
from ..scope import Scope

MIDDLE = (1025, 2048, 3001)
LARGE = (100_003, 120_000, 131_072)  # past any limit of a 16-bit type; two are multiples of blocks
OTHERS = (16_384, 20_011, 30_000, 65_537, 150_000)
LARGE_ALONE = ("extremes.block_boundaries", "extremes.large_inputs", "extremes.long_histories")
OF_A_TABLE = (35_003, 70_001)
MOST_ROWS = 5_000_000
FURTHEST_AIM = 10  # times a domain's usual limit on rows, for a number in the function's source
COSTLY = 50_000
MOST_THRESHOLDS, MOST_COSTLY_BANDS = 12, 3


class Band(NamedTuple):
    """Sizes that take one path through the function, as far as its source shows."""

    sizes: Sequence[Feature]
    in_pairs: bool  # every two features meet in it; otherwise each feature occurs once
    dimension: str = ""  # the one that is large, if it is not the rows


def bands(scope: Scope, domain: Domain, is_plain: bool, is_further: bool = False) -> Iterator[Band]:
    """The smallest first. `is_plain` says that only content and order vary, which costs least."""
    budget, limit = scope.setting.budget, scope.setting.max_rows
    thresholds = _apart(
        sorted({*scope.numbers.sizes, *[limit or 0] * (3 < (limit or 0) < MOST_ROWS)})
    )
    is_quick = budget == "quick"
    # Where all the code can be read, its own numbers show where each of its paths begins.
    is_read = scope.numbers.is_whole and budget != "deep"
    has_one_path = is_read and not thresholds
    for dimension in (
        dimensions(domain, scope.setting.classes)
        if is_plain or not (is_further and has_one_path)
        else ()
    ):
        yield from _of_dimension(scope, domain, dimension, is_plain, is_further)
    most = math.inf if budget == "deep" else 0 if is_quick else domain.in_pairs_to
    usual: list[tuple[int, ...]] = [MIDDLE, LARGE]
    once: list[tuple[int, ...]] = [OTHERS]
    if is_further and budget != "deep":
        usual, once = [], [MIDDLE, *[OF_A_TABLE] * is_plain]
    elif is_read and not (is_plain and thresholds):
        is_below = has_one_path or thresholds[-1] > max(MIDDLE)
        usual = [] if is_below and not is_plain else [MIDDLE]
        once = [LARGE, *[MIDDLE] * (not usual)]
    once += [sizes for sizes in usual if max(sizes) > most]
    aimed = _with_aimed([sizes for sizes in usual if max(sizes) <= most], thresholds, MOST_ROWS)
    for sizes, in_pairs in sorted([*((sizes, False) for sizes in once), *aimed]):
        if not (is_quick and max(sizes) > 2 * max(LARGE)):
            # A path that the source shows is worth more time than one that it may not have.
            is_affordable = max(sizes) <= FURTHEST_AIM * most
            yield Band([_of_rows(rows) for rows in sizes], in_pairs and is_affordable)


def owner_of(dimension: Dimension) -> str:
    return f"extremes.many_{dimension.name}"


def _of_dimension(
    scope: Scope, domain: Domain, dimension: Dimension, is_plain: bool, is_further: bool
) -> Iterator[Band]:
    """Past its last threshold. Code that is right up to one is mostly wrong all the way beyond."""
    near = [size for size in dimension.thresholds(scope.numbers) if size < MOST_SQUARED]
    aimed = [min(size + size // 8 + 1, dimension.most) for size in near[-2:]]
    for size in sorted({dimension.combined_at, *aimed}):
        rows = int(min(dimension.rows_for(size), domain.most_rows))
        # A path may ask for many of both.
        more = [2 * n for n in near if rows <= n <= min(domain.most_rows / 2, FEW_CELLS / size)]
        owners = [] if is_further else [owner_of(dimension)]
        starts = [
            Feature((), owners, {"rows": n, dimension.name: size}) for n in (rows, *more[-1:])
        ]
        is_worth_it = is_plain or (size in aimed[-1:] and not is_further)
        yield Band(starts, is_worth_it and scope.setting.budget != "quick", dimension.name)


def past_every_threshold(scope: Scope) -> list[int]:
    """A few numbers of rows at which to try one feature alone."""
    if not scope.passes("extremes.large_inputs"):
        return []
    aimed = [size + 1 for size in scope.numbers.sizes if size >= LARGE[0]]
    return list(scope.some([MIDDLE[0], LARGE[0], *aimed[-1:]]))


def _of_rows(rows: int) -> Feature:
    owner = "extremes.large_inputs" if rows > min(OTHERS) else "extremes.block_boundaries"
    return Feature(owners=[owner, "extremes.long_histories"], start={"rows": rows})


def _apart(sizes: Sequence[int]) -> list[int]:
    """Neighbours such as 255 and 256 are one threshold. Of too many, the largest count."""
    return [size for size in sizes if size + 1 not in sizes][-MOST_THRESHOLDS:]


def _with_aimed(
    usual: Sequence[tuple[int, ...]], thresholds: Sequence[int], most: int
) -> Iterator[tuple[tuple[int, ...], bool]]:
    """Adds the edges of each threshold, and a band for each stretch that holds no usual one."""
    yield from ((sizes, True) for sizes in usual)
    costly = 0
    for low, high in pairwise([*thresholds, 2 * most]):
        yield tuple(size for size in (low - 1, low, low + 1, 2 * low) if size <= most + 1), False
        if not any(low < min(sizes) and max(sizes) < high for sizes in usual):
            costly += low >= COSTLY
            inside = {low + 1, min(low + low // 8, high - 1)}
            yield tuple(sorted(inside)), costly <= MOST_COSTLY_BANDS
