"""The domain of columns that a user names. All of it follows from their kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from ...model.outcome import Demand
from ..axes import Feature
from ..checks import Cases, Check, Checklist
from ..column import CLASSES, GROUP, LABEL, Column
from ..domain import Domain
from ..generator import features, sampling
from ..laws import any_function, every_metric
from ..laws.combining import with_features
from ..scope import Scope
from .class_labels import MOST_CLASSES

CONTENT = "extremes.kinds_of_content"  # tries the features that have no check of their own
UNTRIED = ("interface.float16",)  # a plain formula overflows in it
WIDTHS, OF_IMAGES = (2, 3, 5), (4, 6, 9)  # cells of a row. Those can be cut into lines
MOST_SEQUENCES = 3100  # rows, since text and lists are made one by one
checks = Checklist(
    every_metric.checks.without("interface.columns", "*.byte_order", "*.unequal_lengths"),
    any_function.of_two_columns.only("degenerate.one_row"),
)
several = Checklist()


@checks.add("values", Demand.RIGHT_VALUE)
def ordinary_rows(scope: Scope) -> Cases:
    """Ordinary columns give the right result."""
    yield from (*scope.ordinary(300), *map(scope.sample, scope.some([200, 300, 600] * 2)))


@checks.add("degenerate", Demand.SAME_CONVENTION)
def constant_column(scope: Scope) -> Cases:
    """A column that never varies gives the same result."""
    for case in scope.ordinary(10):
        for name, values in case.arrays.items():
            yield from (case.but(**{name: values[[row] * case.rows]}) for row in (0, -1))


@several.add("errors", Demand.REFUSED)
def unequal_lengths(scope: Scope) -> Cases:
    """Columns of unequal length are refused."""
    for case, rows in product(map(scope.sample, (3, 40)), (slice(-1), slice(1))):
        yield from (case.but(**{name: values[rows]}) for name, values in case.arrays.items())


def _string_labels(names: Sequence[str], scope: Scope) -> Cases:
    for case in scope.ordinary(20):
        yield case.but(**{name: np.char.add("k", case.arrays[name].astype(str)) for name in names})


def domain_of(columns: Sequence[Column], is_plain: bool = False) -> Domain:
    has_classes = any(CLASSES in (column.dimension, column.axis) for column in columns)
    domain = Domain(
        columns,
        Checklist(checks, several if len(columns) > 1 else ()),
        partial(sampling.sample, columns, OF_IMAGES if is_plain else WIDTHS),
        plainest={"decimals": 15},
        classes=range(2, MOST_CLASSES + 1) if has_classes else range(0),
        is_named=True,
        is_plain=is_plain,
    )
    if domain.has_sequences:
        domain = replace(domain, most_rows=MOST_SEQUENCES, in_pairs_to=120)
        domain = replace(domain, checks=domain.checks.without("extremes.large_inputs"))
    domain.checks.extend(_alone(domain))
    are_places = any(column.axis == CLASSES for column in columns)
    kinds = (GROUP,) if are_places else (GROUP, LABEL)
    if keys := [column.name for column in columns if column.kind in kinds]:
        law, cases = "Labels and groups may be text.", partial(_string_labels, keys)
        domain.checks.extend([Check("interface.string_labels", law, cases, Demand.RIGHT_VALUE)])
    return domain


def _alone(domain: Domain) -> Iterator[Check]:
    """A check for each owner of a feature or of a bad cell."""

    def owned(float32: bool = False, classes: int | None = None) -> dict[str, list[Feature]]:
        axes = features.every_axis(domain, classes, float32)
        found: dict[str, list[Feature]] = {}
        for each in [
            *(f for axis in axes for f in axis.features),
            *features.every_bad_cell(domain),
        ]:
            found.setdefault([*each.owners, CONTENT][0], []).extend([each] * bool(each.steps))
        return found

    def cases(owner: str, scope: Scope) -> Cases:
        own = owned(scope.setting.float32, scope.setting.classes).get(owner, ())
        for case, each in product([*scope.ordinary(16), scope.sample(300)], own):
            yield with_features(scope, case, (each,))

    for owner, own in owned().items():
        if own and owner not in UNTRIED:
            labels = ", ".join(dict.fromkeys(each.label for each in own))
            is_bad = owner.startswith("errors.")
            law = f"These are refused: {labels}." if is_bad else f"It is right with {labels}."
            demand = Demand.REFUSED if is_bad else Demand.RIGHT_VALUE
            yield Check(owner, law, partial(cases, owner), demand)
