"""Inputs that vary along every axis at once.

A fast function has several paths, chosen by size, dtype, order or content. A check that varies one
thing at a time meets only one of them with each hard feature. Here every two features meet, at
each size that may have a path of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ...model.case import WEIGHTS
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ...model.recipe import Step
from ..axes import PLAIN, Axis
from ..checks import Cases, Check
from ..domain import Domain
from ..generator import features, handling, steps
from ..groups import GROUPS
from ..option import Option
from ..scope import Scope
from . import enlarged, sizes
from .bands import LARGE_ALONE
from .combining import combined, usable
from .source_numbers import near_source_numbers

LAWS = {
    "extremes": "The value is right at each size, for any two kinds of content and order.",
    "interface": "It is right at each size, for any two of content, order, dtype and delivery.",
    "weights": "It is right at each size, for any two of those and of the kinds of weights.",
}


def checks(domain: Domain, options: Sequence[Option], is_weighted: bool) -> Iterator[Check]:
    for group, law in LAWS.items():
        if is_weighted or group != "weights":
            cases = partial(_valid, domain, options, group)
            yield Check(f"{group}.combined", law, cases, Demand.NO_WORSE)
    law = "One bad cell is refused at each size, in each dtype, order and delivery."
    yield Check("errors.combined", law, partial(_invalid, domain, options), Demand.REFUSED)


def axes_up_to(group: str, scope: Scope, domain: Domain, options: Sequence[Option]) -> list[Axis]:
    axes = [*handling.of_options(scope, options), *features.axes(domain, scope)]
    axes += [features.order(domain), *[handling.delivery(domain)] * (not domain.is_inferred)]
    axes += handling.of_weights(domain) if group == "weights" else []
    return [axis for axis in axes if GROUPS.index(axis.group) <= GROUPS.index(group)]


def _valid(domain: Domain, options: Sequence[Option], group: str, scope: Scope) -> Cases:
    if group == "weights" and not scope.setting.takes(WEIGHTS):
        raise NotApplicable(scope.setting.lack_of(WEIGHTS))
    axes = axes_up_to(group, scope, domain, options)
    yield from combined(scope, domain, [axis.features for axis in axes], group)
    is_sortable = domain.has_loose_rows and domain.sortable
    if _may_be_large(scope, group):
        yield from enlarged.small_inputs_enlarged(scope, domain, group)
        if group != "extremes":
            yield from enlarged.after_one_change(scope, options, group == "weights")
        elif is_sortable:
            yield from enlarged.sorted_runs(scope, domain.sortable[-1])
    if group != "interface":
        yield from near_source_numbers(scope, domain, options, group == "weights")
    if group == "extremes" and _may_be_large(scope, group):
        yield from sizes.past_the_numbers(domain, scope)
    if group == "weights" and is_sortable and _may_be_large(scope, group):
        yield from _presorted(scope, domain)


def _invalid(domain: Domain, options: Sequence[Option], scope: Scope) -> Cases:
    """Each bad cell meets each dtype, order, delivery and option, with and without weights."""
    own = [axis for axis in features.axes(domain, scope) if axis.group == "interface"]
    axes = [*handling.of_options(scope, options), *own, features.order(domain)]
    varied = [axis.features for axis in (*axes, handling.delivery(domain))]
    bad_cells = features.bad_cells(domain, scope)
    if scope.setting.takes(WEIGHTS):
        varied.append([PLAIN, *(handling.weights(k, domain) for k in ("fractional", "long zero"))])
        weights = Step(steps.weighted, {"kind": "fractional", "seed": 0, "labels": ()}, "weights")
        spoiled = steps.bad_cell(WEIGHTS, float("nan"), "errors.invalid_weights")
        bad_cells.append(replace(spoiled, steps=[weights, *spoiled.steps]))
    yield from combined(scope, domain, [*varied, bad_cells], "errors")
    if _may_be_large(scope, "errors"):
        yield from enlarged.small_inputs_enlarged(scope, domain, "errors")


def _may_be_large(scope: Scope, group: str) -> bool:
    owners = [*LARGE_ALONE, *(["weights.many_rows"] if group == "weights" else [])]
    return all(map(scope.passes, owners))


def _presorted(scope: Scope, domain: Domain) -> Cases:
    """A path that skips the sort may skip the cast of the weights too. A zero could turn it off."""
    orders, types = features.order(domain).features[1:3], handling.weight_types()
    axes = orders, [handling.weights("fractional", domain)], types
    start = scope.sample(enlarged.large_size(scope))
    for row in scope.some(list(product(*(usable(scope, each) for each in axes)))):
        yield start.then(*(step for each in row for step in each.steps))
