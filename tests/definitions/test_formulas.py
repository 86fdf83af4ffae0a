"""Each definition agrees with itself in both arithmetics, and tells its conventions and faults."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from metricgate.engine.answering.derived_metric import DerivedMetric
from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.model.case import Case
from metricgate.model.value import WHOLE, excess
from metricgate.oracles.bounds import FLOAT64
from metricgate.properties import definitions, derived
from metricgate.properties.definition import several
from metricgate.properties.definitions._shared import above_and_lower
from metricgate.properties.definitions.text._shared import edits

from .as_functions import as_function, checked

pytestmark = pytest.mark.filterwarnings("ignore")
NAMES = definitions.names()
RIVALS = [
    (name, convention, value)
    for name in NAMES
    for convention, values in definitions.load(name).conventions.items()
    for value in [*values][1:]
]
WRONG = [(name, cause) for name in NAMES for cause in definitions.load(name).wrong]


def cells(*rows):
    return np.fromiter(rows, object)


def test_there_are_32_in_nine_families():
    assert (len(NAMES), len(definitions.FAMILIES)) == (32, 9)
    assert [definitions.load(name).name for name in NAMES] == NAMES


@pytest.mark.parametrize(
    ("name", "columns", "options", "right"),
    [
        ("recall_at_k", (cells([7, 7]), cells({7: 1, 8: 1})), {}, Fraction(1, 2)),
        ("precision_at_k", (cells([7]), cells({7: 1})), {"k": 3}, Fraction(1, 3)),
        ("average_precision_at_k", (cells([9, 7, 8]), cells({7: 1, 8: 1})), {}, Fraction(7, 12)),
        ("ndcg_at_k", (cells([1, 9]), cells({1: 1, 2: 1})), {"k": 2}, 1 / (1 + 1 / np.log2(3))),
        ("expected_calibration_error", ([1, 0], [0.9375, 1.0]), {}, Fraction(15, 32)),
        ("ks_statistic", ([1, 0, 0], [2.0, 2.0, 1.0]), {}, Fraction(1, 2)),
        ("equal_error_rate", ([1, 0, 0], [2.0, 2.0, 1.0]), {}, Fraction(1, 3)),
        ("best_f1", ([1, 0, 1], [3.0, 2.0, 1.0]), {}, Fraction(4, 5)),
        ("tpr_at_fpr", ([1, 0, 1, 0], [4.0, 3.0, 2.0, 1.0]), {"fpr": 0.25}, Fraction(1, 2)),
        ("spearmanr", ([1.0, 1.0, 2.0], [2.0, 2.0, 1.0]), {}, -1),
        ("smape", ([0.0, 1.0], [0.0, 3.0]), {}, Fraction(1, 2)),
        ("mase", ([1.0], [4.0], [0.0, 2.0, 6.0]), {}, 1),
        (
            "population_stability_index",
            ([0.0, 1, 2, 3], [0.0, 9, 9, 9]),
            {"n_bins": 2},
            np.log(3) / 4,
        ),
        ("concordance_index", ([1.0, 1.0, 2.0], [1, 0, 1], [3.0, 3.0, 1.0]), {}, Fraction(3, 4)),
        ("psnr", ([[0.0]], [[255.0]]), {}, 0),
        ("word_error_rate", (cells("a " * 300), cells("b")), {}, 1),
        ("perplexity", ([[0, -100]], [[0.25, 0.25]]), {"ignore_index": -100}, 4),
    ],
)
def test_a_value_that_was_worked_out_apart(name, columns, options, right):
    metric = derived.metric_of(definitions.load(name))
    case = Case(dict(zip(metric.positional, map(np.asarray, columns), strict=True)), options)
    exact = DerivedMetric(metric).exact(case)[WHOLE]
    assert exact == (right if isinstance(right, Fraction) else pytest.approx(right, abs=1e-14))


@pytest.mark.parametrize("name", NAMES)
def test_floats_lie_within_the_bound_of_the_exact_value(name):
    found = definitions.load(name)
    lasts = {convention: [*values][-1] for convention, values in found.conventions.items()}
    for conventions in ({}, lasts):
        oracle, judged = DerivedMetric(derived.metric_of(found, conventions)), 0
        for case in (case for case in Suite(oracle, Options()).ordinary(30) if case.rows <= 20):
            if (bound := oracle.bound(case, FLOAT64)) and (quick := oracle.quick(case)):
                exact = oracle.exact(case)
                assert excess(quick, exact, bound) <= 0.5
                assert not isinstance(exact.get(WHOLE), float) or exact[WHOLE] % 1 == 0
                judged += 1
        assert judged >= 3


@pytest.mark.sampled
@pytest.mark.parametrize("name", NAMES)
def test_the_formula_obeys_its_laws_and_needs_no_flag(name):
    result = checked(name, as_function(name), only=["values", "invariants", "degenerate"])
    assert result.passed, result
    assert any(check.group == "invariants" and check.examples for check in result.checks)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "convention", "value"), RIVALS)
def test_a_rival_convention_passes_and_is_named(name, convention, value):
    function = as_function(name, **{convention: value})
    result = checked(name, function, only=["values", "invariants", "degenerate"])
    assert result.passed, result
    assert result.options.option[convention] == (value,)
    first = next(iter(definitions.load(name).conventions[convention]))
    assert not checked(name, function, option={convention: first}, fail_fast=True).passed


@pytest.mark.slow
@pytest.mark.parametrize(("name", "cause"), WRONG)
def test_a_wrong_formula_is_caught_and_given_its_own_cause(name, cause):
    needs = {
        "low scores": {"sides": 1} if name == "ks_statistic" else {},
        "one rate": {"between": "nearest"},
        "the nearest point is sought": {"between": "nearest"},
    }
    conventions = next((each for start, each in needs.items() if cause.startswith(start)), {})
    function = as_function(name, several(definitions.load(name).wrong[cause])[0], **conventions)
    result = checked(name, function, only="values")
    causes = [check.failure.cause and check.failure.cause.text for check in result.failures]
    assert cause in causes and {*causes} <= {cause, None}, result


def test_edits_are_those_of_the_plain_table():
    def by_table(one, other):
        line = list(range(len(other) + 1))
        for row, item in enumerate(one, 1):
            above, line = line, [row]
            for at, each in enumerate(other):
                line.append(min(line[-1] + 1, above[at + 1] + 1, above[at] + (item != each)))
        return line[-1]

    texts = ["".join(letters) for length in range(5) for letters in product("abc", repeat=length)]
    texts += ["".join(np.random.RandomState(seed).choice([*"abc"], 90)) for seed in range(4)]
    assert all(edits(one, other) == by_table(one, other) for one, other in product(texts, texts))


@pytest.mark.parametrize("levels", [1, 3, 40])
def test_pairs_are_counted_as_by_looking_at_each(levels):
    keys, values = np.random.RandomState(levels).randint(levels, size=(2, 60))
    each = ((keys > keys[:, None]) & (values < values[:, None])).sum(axis=1)
    assert above_and_lower(keys, values).tolist() == each.tolist()
