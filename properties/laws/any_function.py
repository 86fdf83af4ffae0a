"""Laws to try on a function of which nothing is known. Those that it obeys are then demanded."""

from itertools import product

import numpy as np

from ...model.case import PREDICTION, TRUTH
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ..check_ids import ROW_ORDER
from ..checks import Cases, Checklist, Pair, Pairs
from ..scope import Scope
from .bands import LARGE, MIDDLE
from .binary import relabelled
from .enlarged import can_grow, repeated
from .every_metric import LARGEST_SIZE

checks = Checklist()  # also beside those of a known metric
of_two_columns, of_binary_truth, of_amounts = Checklist(), Checklist(), Checklist()


@checks.add("extremes", Demand.RIGHT_VALUE)
def replicated_rows(scope: Scope) -> Cases:
    """Very many copies of a few rows give the result of those rows, if a few copies do."""
    if not scope.passed("invariants.replication", Demand.OBEYS):
        raise NotApplicable("it rests on invariants.replication")
    if not scope.setting.names.keys() & {TRUTH} and not scope.passed(ROW_ORDER, Demand.OBEYS):
        raise NotApplicable("it rests on invariants.row_order")  # it may read only the first rows
    cases = [case for case in scope.ordinary(50) if can_grow(case) and case.rows > 2]
    aimed = [size + 1 for size in scope.numbers.sizes[-6:]]
    sizes = [*[*MIDDLE, *LARGE] * 2, *aimed * 3, *LARGEST_SIZE[scope.setting.budget]]
    for case, rows in ((scope.pick(cases), rows) for rows in sizes if cases):
        yield repeated(case, -(-rows // case.rows) * case.rows)


@checks.add("interface", Demand.SAME_PARAMETERS)
def parameters(scope: Scope) -> Cases:
    """Each parameter of the reference is taken too, and no other has its place."""
    return iter(scope.ordinary(10))


@checks.add("interface", Demand.OBEYS)
def nan_rows(scope: Scope) -> Pairs:
    """A row that holds NaN is left out."""
    for case in (case for case in scope.ordinary(30) if case.rows > 2):
        for name in (name for name, values in case.arrays.items() if values.dtype.kind == "f"):
            if all(len(values) == case.rows for values in case.arrays.values()):
                values, row = case.arrays[name].copy(), scope.pick([0, case.rows // 2])
                values[row] = np.nan
                yield Pair(case.take(np.arange(case.rows) != row), case.but(**{name: values}))


@checks.add("interface", Demand.OBEYS)
def ignored_labels(scope: Scope) -> Pairs:
    """A row is left out if its label is the value of an option, such as an `ignore_index`."""
    setting = scope.setting
    values = [
        (o.name, value) for o in setting.options if o.everywhere for value in setting.choices(o)
    ]
    values += [("", value) for value in setting.defaults.values()]
    if not (values := [(name, value) for name, value in values if type(value) is int]):
        raise NotApplicable("no option is a whole number")
    for (option, value), case in product(values, scope.ordinary(30)):
        if all(len(column) == case.rows for column in case.arrays.values()) and case.rows > 2:
            case = case.given(**{option: value}) if option else case
            padded = case.take(np.arange(-2, case.rows + 1) % case.rows)
            for name in (name for name, column in case.arrays.items() if column.dtype == np.int64):
                labels = padded.arrays[name].copy()
                labels[[0, 1, -1]] = value
                yield Pair(case, padded.but(**{name: labels}), variant=f"{option} {value} {name}")


@of_two_columns.add("degenerate", Demand.SAME_CONVENTION)
def one_row(scope: Scope) -> Cases:
    """A single row gives the same result."""
    return (case.take(slice(1)) for case in scope.ordinary(20))


@of_two_columns.add("degenerate", Demand.SAME_CONVENTION)
def constant_truth(scope: Scope) -> Cases:
    """Truth that never varies, such as one class, gives the same result."""
    for case, pick in product(scope.ordinary(20), (np.min, np.max)):
        yield case.but(y_true=np.full_like(case.y_true, np.ceil(pick(case.y_true))))


@of_binary_truth.add("interface", Demand.OBEYS)
def other_labels(scope: Scope) -> Pairs:
    """Labels -1 and 1, or 1 and 2, give the same result as 0 and 1."""
    for case, labels in product(scope.ordinary(10), ((-1, 1), (1, 2))):
        yield Pair(case, relabelled(case, *labels))


@of_amounts.add("values", Demand.RIGHT_VALUE)
def cancelling_errors(scope: Scope) -> Cases:
    """Errors that cancel to nearly 0, and predictions that are nearly right, give the same."""
    for case in [*scope.ordinary(30), scope.sample(1000)]:
        errors = case.y_pred - case.y_true
        yield case.but(y_pred=case.y_pred - errors.mean())
        yield case.but(y_pred=case.y_true + errors * 1e-7)


@of_amounts.add("extremes", Demand.RIGHT_VALUE)
def large_offset(scope: Scope) -> Cases:
    """Values far from 0 keep the digits of their differences."""
    for case, offset in product(scope.ordinary(10), (1e6, 1e9)):
        yield case.but(**{name: case.arrays[name] + offset for name in (TRUTH, PREDICTION)})
