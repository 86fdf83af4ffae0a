"""Checks that take the small inputs of passing checks, and hand them over in another way."""

from collections.abc import Callable, Iterable
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from ...model.case import WEIGHTS, Array, Case, Form
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from .. import forms
from ..checks import Cases, Checklist
from ..further import last_rows
from ..scope import Scope
from .weighted import fractions

GROUPS = ("values", "interface", "weights")
OF_VALUES = (Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT)
MOST_CELLS, MOST_INPUTS, FEW = 100, 50, 20

ONE_ROW = "interface.table_of_one_row"
OF_TABLES = ("interface.data_frames", "interface.lists_of_rows", "interface.memory_order", ONE_ROW)

# Each with the check of its nearest kin. If that fails, it would only repeat the failure.
OTHER_CONTAINERS = {
    forms.as_tuple: "interface.lists",
    forms.as_masked: "interface.read_only",
    forms.as_index: "interface.series",
    forms.as_nullable: "interface.series",
}

of_options, of_tables, of_columns, of_weights, of_indicators = (Checklist() for _ in range(5))


def _candidates(scope: Scope) -> list[Case]:
    passed = [check for group in GROUPS for check in scope.passed(group, *OF_VALUES)]
    small = (case for case in scope.judged_by(*OF_VALUES, among=passed) if case.size <= MOST_CELLS)
    return [case for case in small if not any(case.delivery)]


def _reused(scope: Scope, suits: Callable[[Case], bool]) -> list[Case]:
    return _varied(scope, filter(suits, _candidates(scope)))


def _varied(scope: Scope, cases: Iterable[Case], most: int = MOST_INPUTS) -> list[Case]:
    """The largest of each kind first, since on the smallest many mistakes give the right value."""
    kinds: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: -case.size):
        kinds.setdefault(_kind(case), []).append(case)
    shuffled = sorted(kinds.values(), key=lambda _: scope.seed())
    in_turn = filter(None, chain(*zip_longest(*shuffled)))
    return list(islice(in_turn, len(scope.times(most))))


def _kind(case: Case) -> str:
    widths = {name: [min(n, 3) for n in rows.shape[1:]] for name, rows in case.arrays.items()}
    options = {k: len(v) if isinstance(v, list) else v for k, v in case.options.items()}
    return repr((widths, options))


def _tables(scope: Scope) -> list[Case]:
    """Draws reach the function as a table only if it takes ensembles."""

    def has_a_table(case: Case) -> bool:
        handed = case if scope.setting.takes_ensembles else case.flat()
        return any(rows.ndim == 2 for rows in handed.arrays.values())

    return list(filter(has_a_table, _candidates(scope)))


def _mixed(
    scope: Scope, form: Form, trait: Callable[[Any], object], cases: Iterable[Case]
) -> Cases:
    """For a form that goes by the values: some inputs for each way in which it treats them."""
    kinds: dict[tuple[object, ...], list[Case]] = {}

    def treatment(case: Case) -> tuple[object, ...]:
        return tuple(trait(form(values)) for values in islice(case.arrays.values(), 2))

    for case in _varied(scope, cases, 5 * MOST_INPUTS):
        kinds.setdefault(treatment(case), []).append(case)
    for alike in kinds.values():
        yield from (case.delivered(form) for case in _varied(scope, alike)[: FEW // 2])


def _weights_may_move(scope: Scope, case: Case) -> bool:
    return WEIGHTS not in case.arrays or scope.passes("weights.weight_types")


def _tables_as(scope: Scope, owner: str, *containers: Form) -> Cases:
    """`owner` tries such a container on vectors. If it fails, this would only repeat it."""
    for case in _varied(scope, _tables(scope)) if scope.passes(owner) else ():
        if _weights_may_move(scope, case):
            yield from map(case.delivered, containers)


@of_options.add("interface", Demand.RIGHT_IF_ANSWERED)
def numpy_options(scope: Scope) -> Cases:
    """Options as numpy values, such as a classifier's `classes_`, are refused or act the same."""
    cases = _reused(scope, lambda case: any(v is not None for v in case.options.values()))
    return (case.delivered(forms.with_numpy_options) for case in cases)


@of_columns.add("interface", Demand.RIGHT_IF_ANSWERED)
def other_containers(scope: Scope) -> Cases:
    """Tuples, masked arrays, an Index, nullable Series and mixes are refused or give the same."""
    suited = [case for case in _candidates(scope) if _weights_may_move(scope, case)]
    cases = _varied(scope, suited)[:FEW]
    for form, owner in OTHER_CONTAINERS.items():
        yield from (case.delivered(form) for case in cases if scope.passes(owner))
    if scope.passes("interface.series"):
        yield from _mixed(scope, forms.as_pandas_or_array, type, suited)


@of_weights.add("weights", Demand.RIGHT_IF_ANSWERED)
def partly_negative(scope: Scope) -> Cases:
    """A negative weight that takes back half of a row is refused, or counts with its sign."""
    cases = _reused(scope, lambda case: WEIGHTS not in case.arrays)[:FEW]
    for case in cases if scope.passes("weights.weighted_value") else ():
        weights, row = fractions(scope, case), scope.random.randint(case.rows)
        twice = case.take(np.append(np.arange(case.rows), row))
        yield twice.but(sample_weight=np.append(weights, -weights[row] / 2))


@of_indicators.add("interface", Demand.RIGHT_IF_ANSWERED)
def signed_indicators(scope: Scope) -> Cases:
    """Indicators of -1 and 1 are refused, or give the number of 0 and 1, or the reference's."""

    def is_indicator(values: Array) -> bool:
        return values.dtype.kind == "i" and values.ndim == 2 and values.shape[1] > 1

    if not (cases := _reused(scope, lambda case: is_indicator(case.y_true))):
        raise NotApplicable("the function refuses those of 0 and 1, or gets them wrong")
    for case in cases[:FEW]:
        tables = {name: values for name, values in case.arrays.items() if is_indicator(values)}
        yield case.but(**{name: 2 * values - 1 for name, values in tables.items()})


@of_tables.add("interface", Demand.RIGHT_IF_ANSWERED)
def data_frames(scope: Scope) -> Cases:
    """Data frames are refused or give the same number. Columns pair up by position, not by name."""
    return _tables_as(scope, "interface.series", forms.as_frame)


@of_tables.add("interface", Demand.RIGHT_IF_ANSWERED)
def lists_of_rows(scope: Scope) -> Cases:
    """A list of rows, each a list or an array, is refused or gives the same number."""
    return _tables_as(scope, "interface.lists", forms.as_list, forms.as_list_of_rows)


@of_tables.add("interface", Demand.RIGHT_IF_ANSWERED)
def memory_order(scope: Scope) -> Cases:
    """A table in Fortran order, also beside one in C order, is refused or gives the same number."""
    return _mixed(scope, forms.with_either_memory_order, np.isfortran, _tables(scope))


@of_tables.add("interface", Demand.RIGHT_IF_ANSWERED)
def table_of_one_row(scope: Scope) -> Cases:
    """A table of one row is refused or read as one row, and not as a vector of several."""
    return last_rows(_varied(scope, _tables(scope)))
