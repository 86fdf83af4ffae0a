"""The sizes at which features are combined: usual ones, and those that the source suggests."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..axes import Feature
from ..domain import Domain
from ..scope import Scope

MIDDLE = (1025, 2048, 3001)
LARGE = (100_003, 120_000, 131_072)  # past any limit of a 16-bit type; two are multiples of blocks
OTHERS = (16_384, 20_011, 30_000, 65_537, 150_000)
LARGE_ALONE = ("extremes.block_boundaries", "extremes.large_inputs", "extremes.long_histories")
MOST_ROWS = 5_000_000
COSTLY = 50_000
MOST_THRESHOLDS, MOST_COSTLY_BANDS = 12, 3


class Band(NamedTuple):
    """Sizes that take one path through the function, as far as its source shows."""

    sizes: Sequence[Feature]
    in_pairs: bool  # every two features meet in it; otherwise each feature occurs once


def bands(scope: Scope, domain: Domain, is_plain: bool) -> Iterator[Band]:
    """The smallest first. `is_plain` says that only content and order vary, which costs least."""
    setting, is_quick = scope.setting, scope.setting.budget == "quick"
    thresholds = _apart(scope.numbers.sizes)
    if (extent := domain.extent) and not setting.classes:
        near = [size for size in thresholds if size <= extent.most]
        for sizes, in_pairs in _with_aimed([extent.sizes], near, extent.most):
            starts = ({"rows": extent.rows, extent.setting: size} for size in sizes)
            yield Band([Feature((), [extent.owner], s) for s in starts], in_pairs and not is_quick)
    # Where all the code can be read, its own numbers show where each of its paths begins.
    if scope.numbers.is_whole and not is_plain and setting.budget != "deep":
        usual = [] if thresholds and thresholds[-1] > max(MIDDLE) else [MIDDLE]
        found = [(LARGE, False), *_with_aimed(usual, thresholds, MOST_ROWS)]
        found += [] if usual else [(MIDDLE, False)]
    else:
        found = [(OTHERS, False), *_with_aimed([MIDDLE, LARGE], thresholds, MOST_ROWS)]
    most = math.inf if setting.budget == "deep" else 0 if is_quick else domain.in_pairs_to
    for sizes, in_pairs in sorted(found):
        if not (is_quick and max(sizes) > 2 * max(LARGE)):
            yield Band([_of_rows(rows) for rows in sizes], in_pairs and max(sizes) <= most)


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
