"""Inputs that vary along every axis at once.

A fast function has several paths, chosen by size, dtype, order or content. A check that varies one
thing at a time meets only one of them with each hard feature. Here every two features meet, at
each size that may have a path of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from hypothesis import strategies as st

from ...model.case import PREDICTION, TRUTH, WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ...model.recipe import Recipe, Step
from .. import forms
from ..axes import PLAIN, Axis, Feature, Row, each_once, every_pair, feature
from ..checks import Cases, Check
from ..domain import Domain
from ..domains import steps
from ..groups import GROUPS
from ..option import Option
from ..scope import Scope
from . import enlarged
from .bands import LARGE_ALONE, MIDDLE, bands
from .source_numbers import near_source_numbers

SEEDS = st.integers(0, 2**31 - 1)
CONTAINERS = "interface.containers"  # where one check tries all the forms

_sorted = partial(feature, function=steps.sorted_by)
BY_PREDICTION = [
    _sorted("predictions ascending", column=PREDICTION),
    _sorted("predictions descending", column=PREDICTION, descending=True),
]
ORDER = Axis(
    [
        PLAIN,
        *BY_PREDICTION,
        _sorted("truth ascending", column=TRUTH),
        _sorted("truth descending", column=TRUTH, descending=True),
        _sorted("nearly sorted rows", column=PREDICTION, descending=None, seed=0),
    ]
)
DELIVERY = Axis(
    [
        PLAIN,
        Feature(owners=["interface.lists", CONTAINERS], form=forms.as_typed_list),
        Feature(owners=["interface.series", CONTAINERS], form=forms.as_series_with_own_index),
        Feature(owners=["interface.strided_views", CONTAINERS], form=forms.as_strided_view),
        Feature(owners=["interface.strided_views", CONTAINERS], form=forms.as_reversed_view),
        Feature(owners=["interface.read_only", CONTAINERS], form=forms.as_read_only),
        Feature(owners=["interface.repeated_calls"], earlier=[Step(steps.rotated, {})]),
        Feature(owners=["interface.repeated_calls"], earlier=[Step(steps.edited, {"seed": 0})]),
    ],
    "interface",
)
KINDS_OF_WEIGHTS = {
    "fractional": "weighted_value",
    "whole": "integers_repeat_rows",
    "equal": "weighted_value",
    "mostly equal": "weighted_value",
    "partly zero": "zero_removes",
    "long zero": "zero_removes",
    "wide": "wide_range",
    "tiny": "scale*",
}
WEIGHT_TYPES = ("float32", "float16", "int64", "int32", "uint8", "bool")


def checks(domain: Domain, options: Sequence[Option], is_weighted: bool) -> Iterator[Check]:
    order = ORDER if domain.has_loose_rows else Axis([PLAIN])

    def valid(group: str, scope: Scope) -> Cases:
        if group == "weights" and not scope.setting.takes(WEIGHTS):
            raise NotApplicable(scope.setting.lack_of(WEIGHTS))
        axes = [*_of_options(scope, options), *domain.axes(scope), order, DELIVERY]
        axes += _of_weights(domain) if group == "weights" else []
        varied = [axis for axis in axes if GROUPS.index(axis.group) <= GROUPS.index(group)]
        yield from _combined(scope, domain, [axis.features for axis in varied], group)
        if _may_be_large(scope, group):
            yield from enlarged.small_inputs_enlarged(scope, domain, group)
            if group != "extremes":
                yield from enlarged.after_one_change(scope, options, group == "weights")
            elif domain.has_loose_rows:
                yield from enlarged.sorted_runs(scope)
        if group != "interface":
            yield from near_source_numbers(scope, domain, options, group == "weights")
        if group == "weights" and domain.has_loose_rows and _may_be_large(scope, group):
            yield from _presorted(scope, domain)

    def invalid(scope: Scope) -> Cases:
        # Each bad cell meets each dtype, order, delivery and option, with and without weights.
        axes = [*_of_options(scope, options), *domain.axes(scope)]
        features = [axis.features for axis in axes if axis.group == "interface" or _is_option(axis)]
        features += [order.features, DELIVERY.features]
        bad_cells = list(domain.bad_cells)
        if is_weighted and scope.setting.takes(WEIGHTS):
            features.append([PLAIN, _weights("fractional", domain), _weights("long zero", domain)])
            bad_cells.append(_bad_weight())
        yield from _combined(scope, domain, [*features, bad_cells], "errors")
        if _may_be_large(scope, "errors"):
            yield from enlarged.small_inputs_enlarged(scope, domain, "errors")

    laws = {
        "extremes": "The value is right at each size, for any two kinds of content and order.",
        "interface": "It is right at each size, for any two of content, order, dtype and delivery.",
        "weights": "It is right at each size, for any two of those and of the kinds of weights.",
    }
    for group, law in laws.items():
        if is_weighted or group != "weights":
            yield Check(f"{group}.combined", law, partial(valid, group), Demand.NO_WORSE)
    law = "One bad cell is refused at each size, in each dtype, order and delivery."
    yield Check("errors.combined", law, invalid, Demand.REFUSED)


def _may_be_large(scope: Scope, group: str) -> bool:
    owners = [*LARGE_ALONE, *(["weights.many_rows"] if group == "weights" else [])]
    return all(map(scope.passes, owners))


def _of_options(scope: Scope, options: Sequence[Option]) -> Iterator[Axis]:
    setting = scope.setting
    for option in options:
        owners = [] if option.everywhere else [f"{option.group}.{option.name}"]
        features = [
            Feature(option.prepares(value), owners, options={option.name: value})
            for value in ([] if option.not_judged else setting.choices(option))
        ]
        steps = option.prepares(option.default)
        if (features or steps) and setting.can_leave_out(option):
            owners = [f"interface.default_{option.name}"] if option.everywhere and features else []
            default = {option.name: option.default}
            features.insert(0, Feature(steps, owners, options=default, is_left_out=True))
        if features:
            yield Axis(features)


def _is_option(axis: Axis) -> bool:
    return bool(axis.features[0].options)


def _of_weights(domain: Domain) -> list[Axis]:
    kinds = [_weights(kind, domain) for kind in KINDS_OF_WEIGHTS]
    return [Axis(kinds, "weights"), Axis([PLAIN, *_weight_types()], "weights")]


def _weights(kind: str, domain: Domain) -> Feature:
    owner, labels = f"weights.{KINDS_OF_WEIGHTS[kind]}", domain.labels[:1]
    return feature(f"{kind} weights", steps.weighted, owner, kind=kind, seed=0, labels=labels)


def _weight_types() -> list[Feature]:
    return [
        feature(
            f"{dtype} weights",
            steps.as_type,
            "weights.weight_types",
            column=WEIGHTS,
            dtype=dtype,
            blunt=dtype == "float16",
        )
        for dtype in WEIGHT_TYPES
    ]


def _presorted(scope: Scope, domain: Domain) -> Cases:
    """A path that skips the sort may skip the cast of the weights too. A zero could turn it off."""
    axes = BY_PREDICTION, [_weights("fractional", domain)], _weight_types()
    start = scope.sample(enlarged.large_size(scope))
    for row in scope.some(list(product(*(_usable(scope, features) for features in axes)))):
        yield start.then(*(step for each in row for step in each.steps))


def _bad_weight() -> Feature:
    weights = Step(steps.weighted, {"kind": "fractional", "seed": 0, "labels": ()}, "weights")
    spoiled = steps.bad_cell(WEIGHTS, float("nan"), "errors.invalid_weights")
    return replace(spoiled, steps=[weights, *spoiled.steps])


def _combined(
    scope: Scope,
    domain: Domain,
    axes: Sequence[Sequence[Feature]],
    group: str,
) -> Cases:
    """Small inputs from the domain's strategy, and then each band of sizes."""
    axes = [_usable(scope, features) for features in axes]
    if not all(axes):
        return
    last_is_bad = group == "errors"

    def rows_of(axes: Sequence[Sequence[Feature]], in_pairs: bool) -> Iterator[Row]:
        if not in_pairs:
            return each_once(axes, scope.random)
        return every_pair(axes, scope.random, len(axes) - 1 if last_is_bad else None)

    pool = scope.ordinary(100)
    for _ in scope.times(1 if last_is_bad else 2):
        for row in rows_of(axes, scope.setting.budget != "quick"):
            yield _with_features(scope, replace(scope.pick(pool), options={}), row, last_is_bad)
    for band in bands(scope, domain, is_plain=group == "extremes"):
        sizes = _usable(scope, band.sizes)
        if group == "weights" and not scope.passes("weights.many_rows"):
            sizes = [size for size in sizes if size.start["rows"] <= max(MIDDLE)]
        if not sizes:
            continue
        # One seed for a band, so that its inputs share the work of the first step.
        first = domain.sample(scope, 2).recipe
        assert first, "a sample is made by a recipe"
        first = first.starting_with(seed=scope.draw(SEEDS), **domain.plainest)
        for row in sorted(rows_of([sizes, *axes], band.in_pairs), key=_rows):
            yield _with_features(scope, first, row, last_is_bad)


def _rows(row: Row) -> int:
    return int(row[0].start["rows"])


def _usable(scope: Scope, features: Sequence[Feature]) -> list[Feature]:
    return [each for each in features if all(map(scope.passes, each.owners))]


def _with_features(scope: Scope, start: Case | Recipe, row: Row, last_is_bad: bool) -> Case:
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
    all_steps = [seeded(step) for each in row for step in each.steps]
    earlier = [seeded(step) for each in row for step in each.earlier]
    valid_steps = all_steps[:-1] if last_is_bad else all_steps
    form = next((each.form for each in row if each.form), None)
    return after(*all_steps).delivered(form, after(*valid_steps, *earlier) if earlier else None)
