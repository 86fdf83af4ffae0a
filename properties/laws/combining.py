"""Make the inputs in which the features of some axes meet, at each size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model.case import Case
from ...model.recipe import Recipe, Step
from ..axes import Feature, Row, each_once, every_pair
from ..checks import Cases
from ..domain import Domain
from ..generator.handling import of_sized_options
from ..scope import Scope
from .bands import MIDDLE, bands

Axes = Sequence[Sequence[Feature]]
SMALL = (7, 8, 12, 30)  # rows of a further form


def combined(
    scope: Scope, domain: Domain, axes: Axes, group: str, is_further: bool = False
) -> Cases:
    """Small inputs, and then each band of sizes. In the group `errors`, the last axis is bad."""
    axes = [usable(scope, features) for features in axes]
    if not all(axes):
        return
    last_is_bad = group == "errors"
    options = () if last_is_bad or is_further else scope.setting.options
    sized = [usable(scope, each) for each in of_sized_options(scope, options)]

    def rows_of(axes: Axes, in_pairs: bool) -> Iterator[Row]:
        if not in_pairs:
            return each_once(axes, scope.random)
        return every_pair(axes, scope.random, len(axes) - 1 if last_is_bad else None)

    pool = [domain.sample(scope, rows) for rows in SMALL * 3] if is_further else scope.ordinary(100)
    for _ in scope.times(1 if last_is_bad or is_further else 2):
        for row in rows_of(axes, scope.setting.budget != "quick"):
            yield with_features(scope, replace(scope.pick(pool), options={}), row, last_is_bad)
    for band in bands(scope, domain, group == "extremes", is_further):
        sizes = usable(scope, band.sizes)
        if group == "weights" and not scope.passes("weights.many_rows"):
            sizes = [size for size in sizes if size.start["rows"] <= max(MIDDLE)]
        if not sizes:
            continue
        # One seed for a band, so that its inputs share the work of the first step.
        first, varied = plain_recipe(scope, domain), axes
        if band.dimension:
            first = first.starting_with(**scope.pick(domain.starts(scope))).growing(band.dimension)
            free = ([f for f in axis if band.dimension not in f.start] for axis in (*axes, *sized))
            varied = list(filter(None, free))
        for row in sorted(rows_of([sizes, *varied], band.in_pairs), key=_rows):
            yield with_features(scope, first, row, last_is_bad)


def plain_recipe(scope: Scope, domain: Domain) -> Recipe:
    recipe = domain.sample(scope, 2).recipe
    assert recipe, "a sample is made by a recipe"
    return recipe.starting_with(**domain.plainest)


def usable(scope: Scope, features: Sequence[Feature]) -> list[Feature]:
    owned = (each for each in features if all(map(scope.passes, each.owners)))
    return [each for each in owned if not any(map(scope.fails, each.unless))]


def with_features(scope: Scope, start: Case | Recipe, row: Row, last_is_bad: bool = False) -> Case:
    def seeded(step: Step) -> Step:
        has_seed = "seed" in step.settings
        return step._replace(settings={**step.settings, "seed": scope.seed()}) if has_seed else step

    def after(*steps: Step) -> Case:
        if isinstance(start, Case):
            return start.then(*steps).given(**options)
        settings = {name: value for each in row for name, value in each.start.items()}
        recipe = Recipe((*start.starting_with(**settings).steps, *steps))
        return Case({}, options).following(recipe)

    options = {k: v for each in row if not each.is_left_out for k, v in each.options.items()}
    prepared = sum(len(each.steps) for each in row if each.options)
    all_steps = [seeded(step) for each in row for step in each.steps]
    all_steps[prepared:prepared] = [step for each in row for step in each.first]
    earlier = [seeded(step) for each in row for step in each.earlier]
    valid_steps = all_steps[:-1] if last_is_bad else all_steps
    case = after(*all_steps)
    for each in (each for each in row if each.sized):
        assert each.sized
        options = {**options, **each.sized(case)}
        case = case.given(**options)
    form = next((each.form for each in row if each.form), None)
    return case.delivered(form, after(*valid_steps, *earlier) if earlier else None)


def _rows(row: Row) -> int:
    return int(row[0].start["rows"])
