"""Each dimension of the input alone, at usual sizes and at those that the source suggests."""

from collections.abc import Iterator
from functools import partial

from ...model.case import WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ...model.recipe import Step
from ..axes import Feature
from ..checks import Cases, Check
from ..domain import Domain
from ..generator import features, steps
from ..generator.dimensions import USUAL, Dimension, derived, dimensions
from ..scope import Scope
from .bands import FURTHEST_AIM, MOST_ROWS, owner_of
from .combining import usable, with_features
from .every_metric import LARGEST_SIZE


def checks(domain: Domain) -> Iterator[Check]:
    for dimension in dimensions(domain):
        law = f"The result is right with many {dimension.name}, and past each number in the source."
        cases = partial(of_dimension, domain, dimension)
        yield Check(owner_of(dimension), law, cases, Demand.RIGHT_VALUE)


def of_dimension(domain: Domain, dimension: Dimension, scope: Scope) -> Cases:
    if dimension not in dimensions(domain, scope.setting.classes):
        raise NotApplicable("the function has a fixed number of classes")
    for start in domain.starts(scope):
        for case in along(domain, dimension, scope, **start):
            yield (with_options := scope.with_options(case))
            yield from _with_sized_options(scope, with_options)
            if (
                case.recipe
                and not case.recipe.steps[-1].label
                and case.recipe.grown[dimension.name] >= USUAL[-1]
            ):
                yield from _with_each_option(scope, case)


def along(domain: Domain, dimension: Dimension, scope: Scope, **start: object) -> Cases:
    """Each size is also tried with the features that show a fault in a single cell.

    The largest that the source suggests is too costly for pairs, so it meets each kind of content.
    """
    shapes = list(dimension.shapes(scope.numbers, domain.most_rows))
    if scope.setting.budget == "quick":
        shapes = [shape for shape in shapes if shape[0] <= USUAL[-2]][1::3]
    of_most_cells = list(dimension.of_budgets(scope.numbers, domain.most_rows))[-1:]
    has_paths = scope.numbers.sizes or scope.numbers.limits or not scope.numbers.is_whole
    content = _content(domain, scope)
    sharp = [each for each in content if each.is_sharp]
    for size, rows in shapes:
        yield (case := grown(domain, scope, dimension, size, rows, **start))
        is_furthest = (size == max(shapes)[0] and has_paths) or (size, rows) in of_most_cells
        yield from (
            with_features(scope, case, (each,)) for each in (content if is_furthest else sharp)
        )


def _content(domain: Domain, scope: Scope) -> list[Feature]:
    axes = (axis for axis in features.axes(domain, scope) if axis.group == "extremes")
    found = [f for axis in axes for f in axis.features if f.steps and not (f.first or f.fits)]
    return usable(scope, found)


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
    sizes = derived(scope.numbers, least, most) if scope.setting.budget != "quick" else []
    for each in _content(domain, scope) if sizes and is_bounded else ():
        yield with_features(scope, scope.sample(sizes[0]), (each,))
    for rows in sizes:
        yield (case := scope.sample(rows))
        if scope.setting.takes(WEIGHTS) and scope.passes("weights.weighted_value"):
            yield case.then(Step(steps.weighted, {"kind": "fractional", "seed": 0}, "weights"))


def _with_sized_options(scope: Scope, case: Case) -> Cases:
    for option in scope.setting.sized_among(scope.setting.options):
        if scope.passes(f"{option.group}.{option.name}"):
            assert option.sized
            yield case.given(**{option.name: option.sized(case, scope.numbers)[0]})


def _with_each_option(scope: Scope, case: Case) -> Cases:
    for option in (each for each in scope.setting.options if not (each.not_judged or each.sized)):
        if scope.passes(f"{option.group}.{option.name}"):
            plain = scope.with_options(case)
            for sized in scope.setting.sized_among(scope.setting.options):  # it may cut a row short
                plain = plain.without(sized.name)
            yield from (option.set(plain, value) for value in scope.setting.choices(option)[:3])
