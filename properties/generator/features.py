"""The axes along which a domain's input varies, and its bad cells. Both follow from its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...model.case import PREDICTION, TRUTH
from ...model.recipe import Step
from ..axes import PLAIN, Axis, Feature, feature
from ..column import (
    AMOUNT,
    BINARY,
    COUNT,
    GRADES,
    GROUP,
    ID_SET,
    IDS,
    KEYS,
    POSITIVE,
    PROBABILITY,
    REALS,
    SCORE,
    SEQUENCES,
    Column,
)
from ..domain import Domain
from ..scope import Scope
from . import keys, reals, sampling, steps

WORDS = {TRUTH: "truth", PREDICTION: "predictions"}
# Code often looks at the first rows, or at a mean, to choose its path for all of them.
PATCHES = Axis(
    [
        PLAIN,
        *(
            replace(
                feature(f"that in {where}", steps.partly, start=start, stop=stop, blunt=True),
                first=[Step(steps.remembered, {})],
            )
            for where, start, stop in (
                ("all but the last rows", 0, 0.98),
                ("the last rows alone", 0.9, 1),
                ("all but the middle rows", 0.52, 1.48),
            )
        ),
    ]
)


def axes(domain: Domain, scope: Scope) -> list[Axis]:
    """In the order of their steps. A feature that no check tries alone is not valid here."""
    setting = scope.setting
    found = every_axis(domain, setting.classes, setting.float32, scope)
    return [axis._replace(features=_valid(domain, scope, axis.features)) for axis in found]


def every_axis(
    domain: Domain,
    classes: int | None = None,
    float32: bool = False,
    scope: Scope | None = None,
) -> list[Axis]:
    own = domain.more_axes(scope) if scope else ()
    if domain.is_inferred:  # only the table shows what its columns may hold
        return list(own)
    found = [
        *_of_content(domain, classes),
        *own,
        *[PATCHES] * bool(scope and domain.has_loose_rows),
    ]
    types = _of_types(domain, classes)
    found += map(_without_integers, types) if domain.is_plain else types
    bits = 64 if scope and scope.plan.others("interface.large_integer_scores") else 52
    found += [
        reals.places(column, float32, bits) for column in _scores(domain) if column.kind == SCORE
    ]
    if amounts := _amounts(domain):
        found.append(reals.scales(amounts, float32))
    counted = {column.dimension for column in domain.columns}
    for axis in dict.fromkeys(c.axis for c in domain.columns if c.axis and c.axis not in counted):
        found.append(_order_in_a_row([c.name for c in domain.columns if c.axis == axis], axis))
    return found


def order(domain: Domain) -> Axis:
    """Of the rows. The first two features sort by the last column."""
    if not domain.has_loose_rows or not (names := domain.sortable[::-1]):
        return Axis([PLAIN])
    features = [
        feature(f"{WORDS.get(name, name)} {way}", steps.sorted_by, column=name, descending=is_down)
        for name in names
        for way, is_down in (("ascending", False), ("descending", True))
    ]
    for group in (c.name for c in domain.columns if c.kind == GROUP and domain.is_named):
        by_group = Step(steps.sorted_by, {"column": group}, f"within each {group}")
        features += [Feature([*features[1].steps, by_group])] * (group in names[1:])
    nearly = feature("nearly sorted rows", steps.sorted_by, column=names[0], seed=0)
    return Axis([PLAIN, *features, nearly])


def bad_cells(domain: Domain, scope: Scope) -> list[Feature]:
    return _valid(domain, scope, [*every_bad_cell(domain), *domain.more_bad_cells])


def every_bad_cell(domain: Domain) -> Iterator[Feature]:
    for column in () if domain.is_inferred else domain.columns:
        name, (low, high) = column.name, column.ends
        if column.kind in KEYS:
            yield steps.bad_cell(name, np.nan, "errors.nan_label", "errors.non_finite_truth")
            yield steps.bad_cell(name, 0.5, "errors.fractional_label")
            if column.kind == BINARY and not column.axis:
                yield steps.bad_cell(name, 7, "errors.not_binary", "errors.third_label")
        elif column.kind not in SEQUENCES:
            is_truth = name == TRUTH
            owner = "errors.non_finite_truth" if is_truth else "errors.nan_prediction"
            yield steps.bad_cell(name, np.nan, owner)
            for value in () if is_truth else (np.inf, -np.inf):
                yield steps.bad_cell(name, value, "errors.infinite_prediction")
            is_share = column.kind == PROBABILITY
            owner = "errors.outside_unit_interval" if is_share else "errors.outside_domain"
            step = 0.5 if is_share else 1
            outside = [low - step, high + step, *[0] * (column.kind == POSITIVE)]
            yield from (steps.bad_cell(name, v, owner) for v in outside if np.isfinite(v))


def _valid(domain: Domain, scope: Scope, features: Sequence[Feature]) -> list[Feature]:
    kept = (each for each in features if not each.owners or scope.plan.others(*each.owners))
    return [replace(each, fits=domain.only_if.get(each.label, each.fits)) for each in kept]


def _of_content(domain: Domain, classes: int | None) -> Iterator[Axis]:
    tables = {column.axis for column in domain.columns}
    for alike in _keys(domain):
        yield from keys.counts(alike[0], alike[0].dimension in tables, classes)
        yield keys.content(alike, alike[0].dimension in tables)
    for column in _scores(domain):
        binary = (c.name for c in domain.columns if c.kind == BINARY and c.axis == column.axis)
        yield from reals.of_scores(column, next(binary, ""))
    if amounts := _amounts(domain):
        shapes, zeros = reals.of_amounts(amounts)
        is_a_pair = len(amounts) > 1 and domain.has_rows
        # A copy of the first must be a value that the last may hold.
        is_a_pair &= amounts[0].ends[0] >= amounts[-1].ends[0]
        is_a_pair &= amounts[0].axis in ("", amounts[-1].axis)
        paired = reals.of_a_pair(amounts[0], amounts[-1]) if is_a_pair else []
        groups = (c.name for c in domain.columns if c.kind == GROUP)
        by_group = [each for group in groups for each in reals.by_group(amounts, group)]
        yield from (Axis([*shapes.features, *paired, *by_group]), zeros)
    for column in domain.columns:
        if column.kind == COUNT:
            yield keys.of_counts(column)
        elif column.kind in SEQUENCES:
            yield sampling.of_sequences(column)
        elif column.kind in REALS and column not in (*amounts, *_scores(domain)):
            yield reals.of_a_range(column)


def _of_types(domain: Domain, classes: int | None) -> Iterator[Axis]:
    tables = {column.axis for column in domain.columns}
    for alike in [*_keys(domain), *([c] for c in domain.columns if c.kind == COUNT)]:
        are_places = bool(alike[0].dimension) and alike[0].dimension in tables
        if alike[0].kind not in (BINARY, COUNT) and not classes:
            # scikit-learn alone says that the cells of a row follow the sorted labels.
            yield from keys.renamings(alike, are_places) * (not (are_places and domain.is_named))
        yield keys.types(alike, may_be_floats=alike[0].kind == BINARY or not domain.is_named)
    if ids := [column.name for column in domain.columns if column.kind in (IDS, ID_SET, GRADES)]:
        yield sampling.of_ids(ids)
    if numbers := [column for column in domain.columns if column.kind in REALS]:
        throughout = numbers if domain.is_named else domain.columns
        yield from reals.types(numbers, [column.name for column in throughout])


def _without_integers(axis: Axis) -> Axis:
    def is_kept(each: Feature) -> bool:
        return not any("int" in step.settings.get("dtype", "") for step in each.steps)

    return axis._replace(features=list(filter(is_kept, axis.features)))


def _order_in_a_row(names: Sequence[str], axis: str) -> Axis:
    features = [
        feature(label, steps.sorted_in_rows, columns=list(names), descending=is_down, rows=rows)
        for label, is_down, rows in (
            (f"{axis} ascending", False, None),
            (f"{axis} descending", True, None),
            (f"the first {axis} ascending", False, 1),
        )
    ]
    return Axis([PLAIN, *features])


def _keys(domain: Domain) -> list[list[Column]]:
    """Columns that are alike are the truth and predictions of one thing, and change together."""
    found: dict[object, list[Column]] = {}
    for column in (column for column in domain.columns if column.kind in KEYS):
        found.setdefault((column.kind, column.axis), []).append(column)
    return list(found.values())


def _scores(domain: Domain) -> list[Column]:
    scores = (c for c in domain.columns if c.kind in (SCORE, PROBABILITY))
    return [c for c in scores if c.ends == Column("", c.kind).ends]


def _amounts(domain: Domain) -> list[Column]:
    return [c for c in domain.columns if c.kind in (AMOUNT, POSITIVE) and c.can_be_scaled]
