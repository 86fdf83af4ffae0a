"""Each dimension of the input alone, at usual sizes and at those that the source suggests."""

from collections.abc import Iterator
from functools import partial

from ...model.case import WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ...model.recipe import Step
from ..checks import Cases, Check
from ..column import ENTRIES
from ..domain import Domain
from ..generator import features, steps
from ..generator.dimensions import USUAL, Dimension, derived, dimensions
from ..scope import Scope
from .bands import FURTHEST_AIM, MOST_ROWS, owner_of
from .every_metric import LARGEST_SIZE


def checks(domain: Domain) -> Iterator[Check]:
    for dimension in dimensions(domain):
        law = f"The result is right with many {dimension.name}, and past each number in the source."
        cases = partial(of_dimension, domain, dimension)
        yield Check(owner_of(dimension), law, cases, Demand.RIGHT_VALUE)


def of_dimension(domain: Domain, dimension: Dimension, scope: Scope) -> Cases:
    if dimension not in dimensions(domain, scope.setting.classes):
        raise NotApplicable("the function has a fixed number of classes")
    shapes = list(dimension.shapes(scope.numbers, domain.most_rows))
    is_quick = scope.setting.budget == "quick"
    for size, rows in (
        [shape for shape in shapes if shape[0] <= USUAL[-2]][1::3] if is_quick else shapes
    ):
        for start in domain.starts(scope):
            case = grown(domain, scope, dimension, size, rows, **start)
            for _ in range(2):  # one value of an option may leave no more than two classes
                yield (with_options := scope.with_options(case))
            yield from _with_sized_options(scope, with_options)
            if dimension.name == ENTRIES:  # a long cell against a short one
                axes = features.axes(domain, scope)
                short = (f for axis in axes for f in axis.features if "one entry" in f.label)
                yield from (with_options.then(*each.steps) for each in short)


def grown(
    domain: Domain, scope: Scope, dimension: Dimension, size: int, rows: int, **start: object
) -> Case:
    case = domain.sample(scope, 2)
    assert case.recipe, "a sample is made by a recipe"
    recipe = case.recipe.starting_with(**{**start, "rows": rows, dimension.name: size})
    return case.following(recipe.growing(dimension.name))


def past_the_numbers(domain: Domain, scope: Scope) -> Cases:
    """The rows that a budget of bytes or of pairs holds may be more than any other input has."""
    is_bounded = domain.most_rows < MOST_ROWS
    least = domain.most_rows if is_bounded else max(LARGEST_SIZE["default"])
    most = min(FURTHEST_AIM * domain.most_rows, MOST_ROWS)
    for rows in derived(scope.numbers, least, most) if scope.setting.budget != "quick" else ():
        yield (case := scope.sample(rows))
        if scope.setting.takes(WEIGHTS) and scope.passes("weights.weighted_value"):
            yield case.then(Step(steps.weighted, {"kind": "fractional", "seed": 0}, "weights"))


def _with_sized_options(scope: Scope, case: Case) -> Cases:
    for option in scope.setting.sized_among(scope.setting.options):
        if scope.passes(f"{option.group}.{option.name}"):
            assert option.sized
            yield case.given(**{option.name: option.sized(case, scope.numbers)[0]})
