"""Wrong formulas, each written in terms of the right one.

One list does two jobs: it names the likely cause of a failure, and the tests run each of its
formulas as a function that must be caught and blamed rightly. They meet long input, so none may
compare every pair of rows.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product, starmap
from typing import Any

import numpy as np

from ..model.case import PREDICTION, TRUTH, WEIGHTS, Case
from ..model.cause import Cause, Hint, by_design, option_hint
from .option import Option, same_value

Right = Callable[[Case], Any]
Formula = Callable[[Right, Case], Any]
# A cause, and its formula or each of the ways in which it is written. A cause with no hints
# may be given as its text.
WrongFormulas = Mapping[Cause | str, Formula | Sequence[Formula]]
# A cause that has too many spellings to list, and how to tell it: given the shrunk input, and a way
# to ask whether the function is right on another.
Symptoms = Mapping[str, Callable[[Case, Callable[[Case], bool]], bool]]

FLOORS = (*(10.0**-digits for digits in (*range(3, 17), 20, 30)), 2.0**-23, 2.0**-52)
JUST_PAST = 1.3


def listed(wrong: WrongFormulas) -> list[tuple[Cause, Formula]]:
    return [
        (Cause(cause) if isinstance(cause, str) else cause, formula)
        for cause, formulas in wrong.items()
        for formula in ([formulas] if callable(formulas) else formulas)
    ]


def _cast(dtype: str) -> Formula:
    return lambda right, case: right(case.each_array(lambda rows: rows.astype(dtype).astype(float)))


OF_REAL_INPUT: WrongFormulas = {
    by_design("input is cast to float32.", Hint("float32", True)): _cast("float32"),
    "input is cast to float16.": _cast("float16"),
}
OF_WEIGHTS: WrongFormulas = {
    f"{WEIGHTS} is ignored.": lambda right, case: right(case.without(WEIGHTS))
}
SUMMED: WrongFormulas = {
    "the rows are summed, not averaged.": lambda right, case: right(case) * case.weights.sum()
}
PERCENT: WrongFormulas = {
    "the result is in percent. It is a fraction.": lambda right, case: 100 * right(case)
}
BY_THE_ROWS: WrongFormulas = {
    "the weighted sum is divided by the rows, not by the total weight.": (
        lambda right, case: right(case) * case.weights.mean()
    ),
}
OF_A_MEAN: WrongFormulas = {
    **SUMMED,
    **BY_THE_ROWS,
    **OF_WEIGHTS,
    **OF_REAL_INPUT,
}


OF_ANY_METRIC: WrongFormulas = {
    "the sign is flipped.": lambda right, case: -right(case),
    "the result is 1 minus the right one.": lambda right, case: 1 - right(case),
}


def _of_result(*changes: Callable[[Any], Any]) -> list[Formula]:
    return [lambda right, case, change=change: change(right(case)) for change in changes]  # type: ignore[misc]


OF_A_RESULT: WrongFormulas = {
    "the result is clamped: one below 0 is raised to 0.": _of_result(lambda x: np.maximum(x, 0)),
    "the result is clamped: one above 1 is lowered to 1.": _of_result(lambda x: np.minimum(x, 1)),
    "the result loses its sign.": _of_result(np.abs),
    "a result below one half is mirrored.": _of_result(lambda x: np.maximum(x, 1 - x)),
    "the result is rounded.": _of_result(*(partial(np.round, decimals=n) for n in range(2, 9))),
    "the result is the square of the right one.": _of_result(np.square),
    "the result is the root of the right one.": _of_result(np.sqrt),
    "the result is half the right one.": _of_result(lambda x: x / 2),
    "the result is twice the right one.": _of_result(lambda x: 2.0 * x),
    **PERCENT,
    **BY_THE_ROWS,
    "the sum is divided by one less than the rows.": (
        lambda right, case: right(case) * case.rows / (case.rows - 1)
    ),
    "the last row is left out.": lambda right, case: right(case.take(slice(-1))),
    "the first row is left out.": lambda right, case: right(case.take(slice(1, None))),
}
USUAL_CHUNKS = (*(2**power for power in range(4, 18)), *(10**power for power in range(1, 6)))
USUAL_BUCKETS = (10, 20, 50, 100, 200, 256, 1000, 1024, 4096, 10_000, 65_536)
MOST_CHUNKS = 40


def in_chunks(rows: int, sizes: Sequence[int]) -> WrongFormulas:
    """`sizes` are the numbers in the function's source, and `rows` those of its failure."""

    def results(right: Right, case: Case, size: int) -> tuple[list[Any], list[float]]:
        chunks = [case.take(slice(start, start + size)) for start in range(0, case.rows, size)]
        return list(map(right, chunks)), [chunk.weights.sum() for chunk in chunks]

    def mean(size: int, is_weighted: bool) -> Formula:
        def formula(right: Right, case: Case) -> Any:
            values, weights = results(right, case, size)
            return np.average(values, axis=0, weights=weights if is_weighted else None)

        return formula

    def without_the_rest(size: int) -> Formula:
        return lambda right, case: right(case.take(slice(case.rows // size * size or None)))

    fitting = [size for size in {*sizes, *USUAL_CHUNKS} if size < rows <= MOST_CHUNKS * size]
    return {
        "the result is a mean of the results of chunks. Keep sums, and divide at the end.": [
            mean(size, is_weighted) for size in fitting for is_weighted in (False, True)
        ],
        "the rows after the last whole chunk are dropped.": list(map(without_the_rest, fitting)),
    }


def in_buckets(sizes: Sequence[int]) -> WrongFormulas:
    def bucketed(count: int, cut: Callable[[Any], Any], is_scaled: bool) -> Formula:
        def formula(right: Right, case: Case) -> Any:
            scores = 1.0 * case.y_pred
            scores = (scores - scores.min()) / (np.ptp(scores) or 1) if is_scaled else scores
            top = count - 1 if cut is np.floor else count
            return right(case.but(y_pred=np.clip(cut(scores * count), 0, top) / count))

        return formula

    counts = sorted({count for size in sizes[-6:] or USUAL_BUCKETS for count in (size, size - 1)})
    ways = product(counts, (np.floor, np.ceil), (False, True))
    return {
        "predictions are put into buckets, which merges close ones.": list(starmap(bucketed, ways))
    }


def both(one: Formula, other: Formula) -> Formula:
    return lambda right, case: one(lambda inner: other(right, inner), case)


def clipping(subject: str, *names: str, ceiling: float = np.inf, remedy: str = "") -> WrongFormulas:
    def clipped(floor: float) -> Formula:
        return lambda right, case: right(
            case.but(**{name: np.clip(case.arrays[name], floor, ceiling - floor) for name in names})
        )

    return {f"{subject} clipped at a small floor.{remedy}": [clipped(floor) for floor in FLOORS]}


def wrapping(*names: str) -> Symptoms:
    """Of these columns, which hold amounts."""

    def is_right_as_floats(case: Case, is_right: Callable[[Case], bool]) -> bool:
        whole = {
            name: v for name, v in case.arrays.items() if name in names and v.dtype.kind in "iu"
        }
        return bool(whole) and is_right(case.but(**{k: v.astype(float) for k, v in whole.items()}))

    cause = "integers are computed in their own type, where they wrap or are cut. Cast to float."
    return {cause: is_right_as_floats}


INTEGERS_WRAP = wrapping(TRUTH, PREDICTION)


def overflowing(subject: str, counters: Callable[[Case], Sequence[float]]) -> Symptoms:
    """Shrinking finds the fewest rows that fail, so a counter has then only just wrapped."""

    def is_just_past(case: Case, is_right: Callable[[Case], bool]) -> bool:
        pairs = product(counters(case) if case.recipe else (), (2**63, 2**64))
        return any(limit <= counter < JUST_PAST * limit for counter, limit in pairs)

    return {f"{subject} overflows a 64-bit integer. Compute it in floats.": is_just_past}


def of_option(
    metric: str, option: Option, case: Case, is_taken: bool, is_idle: bool = True
) -> WrongFormulas:
    """The right formula, at another value than was asked for. If `is_idle`, no value has effect."""

    def at(value: Any) -> Formula:
        return lambda right, case: right(case.given(**{option.name: value}))

    name, asked = option.name, case.options.get(option.name, option.default)
    wrong: dict[Cause | str, Formula] = {}
    for value in (option.default, *option.values):
        is_ignored = is_taken and is_idle and same_value(value, option.default)
        if is_ignored and not same_value(value, asked):
            wrong[f"{name} is ignored."] = at(value)
        elif not same_value(value, asked):
            cause = Cause(f"This is {metric} with {name}={value!r}.", (option_hint(name, value),))
            if is_taken:
                when = f"at {name}={asked!r}" if name in case.options else f"without {name}"
                cause = Cause(f"{when} it computes {name}={value!r}.")
            wrong[cause] = at(value)
    return wrong
