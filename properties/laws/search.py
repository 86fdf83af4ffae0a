"""Search for the lines of a function that no other input has reached."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from ...model.case import WEIGHTS
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ..axes import PLAIN, Feature, each_once, feature
from ..check_ids import SEARCH
from ..checks import Cases, Check
from ..column import REALS
from ..domain import Domain
from ..generator import steps
from ..generator.dimensions import MOST_SQUARED, dimensions
from ..generator.handling import of_sized_options, weights
from ..needs import UNREACHED
from ..option import Option
from ..scope import Scope
from .bands import LARGE_ALONE, owner_of
from .combined import axes_up_to
from .combining import plain_recipe, usable, with_features

FEW, MANY = 15, 300  # inputs, if every line has been reached, and if not
SMALL = (2, 3, 5, 8, 20, 50)
MOST_EXACT = 120  # rows. At a larger number of the source, other checks try every two features
LONGEST, MOST_CELLS = 300_000, 1_000_000


def check(domain: Domain, options: Sequence[Option]) -> Check:
    law = "It is right for any number of features at once. Lines that are unreached get many such."
    return Check(SEARCH, law, partial(_cases, domain, options), Demand.NO_WORSE)


def _cases(domain: Domain, options: Sequence[Option], scope: Scope) -> Cases:
    """A fault that another check has found would hide the rest, so its features are left out."""
    if any(map(scope.fails, ("values", "extremes.combined", "interface.combined"))):
        raise NotApplicable("a fault in fewer features would hide what it looks for")
    axes = [axis.features for axis in axes_up_to("interface", scope, domain, options)]
    axes.insert(len(list(filter(_is_of_an_option, axes))), [PLAIN, *_of_numbers(scope, domain)])
    if scope.setting.takes(WEIGHTS) and scope.passes("weights"):
        axes.append([PLAIN, *(weights(kind, domain) for kind in ("fractional", "partly zero"))])
    if not all(axes := [usable(scope, each) for each in axes]):
        return
    sized = [usable(scope, each) for each in of_sized_options(scope, options)]
    whole = [int(number) for number in scope.numbers.values if number >= 2 and number % 1 == 0]
    near = [size for number in whole for size in (number, number + 1, 2 * number + 1)]
    longest = (
        min(LONGEST, max(domain.in_pairs_to, 120)) if all(map(scope.passes, LARGE_ALONE)) else 30
    )
    rows = [size for size in near if size <= longest] or SMALL
    grown = [d for d in dimensions(domain, scope.setting.classes) if scope.passes(owner_of(d))]
    exact = [size for size in whole if max(3, scope.setting.classes or 0) <= size <= MOST_EXACT]
    for size in exact[-len(SMALL) :] if scope.need(UNREACHED) else ():
        for features in each_once([[Feature(start={"rows": size})], *axes], scope.random):
            yield with_features(scope, plain_recipe(scope, domain), (*features[1:], features[0]))
    for turn in scope.times(MANY if scope.need(UNREACHED) else FEW):
        recipe = plain_recipe(scope, domain)
        start = {
            "rows": max(scope.pick(rows if turn % 3 == 0 else SMALL), scope.setting.classes or 0)
        }
        row = [scope.pick([axis[0], scope.pick(axis)]) for axis in axes]
        if grown and turn % 2:
            dimension = scope.pick(grown)
            most = min(dimension.combined_at * 2, MOST_SQUARED, MOST_CELLS // start["rows"])
            size = scope.pick([3, *(size for size in near if 3 <= size <= most)])
            least = 2 * size if dimension.counts_keys else 0
            start |= {"rows": max(start["rows"], least), dimension.name: size}
            recipe = recipe.growing(dimension.name)
            start |= scope.pick(domain.starts(scope))
            row += map(scope.pick, sized)
        yield with_features(scope, recipe, (*row, Feature(start=start)))


def _is_of_an_option(axis: Sequence[Feature]) -> bool:
    return bool(axis[0].options)


def _of_numbers(scope: Scope, domain: Domain) -> Iterator[Feature]:
    """Some cells at a number of the source. Rows that depend on each other would become invalid."""
    if not domain.has_loose_rows:
        return
    numbers = [n for n in scope.numbers.values if n and abs(math.log10(abs(n))) < 4]
    for column in (column for column in domain.columns if column.kind in REALS):
        for number in (n for n in numbers if column.ends[0] < n < column.ends[1]):
            label, name = f"{number:g} in {column.name}", column.name
            yield feature(label, steps.mostly, columns=[name], value=number, share=0.2, seed=0)
