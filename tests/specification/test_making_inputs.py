"""The seed alone decides the inputs, and any seed gives some."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from suites import each_metric, oracle_of

from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.model.case import Case
from metricgate.model.recipe import Step
from metricgate.properties.checks import cases_of
from metricgate.properties.domains.rankings import GRADED
from metricgate.properties.domains.samples import positive_amounts
from metricgate.properties.generator import features, handling, steps


def digests(metric, seed=0):
    suite = Suite(oracle_of(metric, strict=True), Options(strict=True, seed=seed))
    items = (item for check in suite.checks for item in suite.items(check))
    return [case.digest.hex() for item in items for case in cases_of(item)]


def digests_in_a_process(metric, hash_seed):
    program = f"from test_making_inputs import digests; print(*digests({metric!r}))"
    command = [sys.executable, "-c", program]
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": ".."}
    return subprocess.check_output(command, env=environment, cwd=Path(__file__).parent).split()


@pytest.mark.parametrize(
    "metric", ["average_precision_score", pytest.param("f1_score", marks=pytest.mark.slow)]
)
@pytest.mark.slow
def test_the_inputs_do_not_depend_on_how_python_hashes_text(metric):
    one, other = (digests_in_a_process(metric, hash_seed) for hash_seed in "12")
    assert len(one) > 1000 and one == other


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("metric", each_metric())
def test_each_seed_gives_its_own_inputs(metric):
    assert digests(metric, seed=0) != digests(metric, seed=1)


@pytest.mark.parametrize("seed", range(6))
def test_any_order_or_earlier_call_of_one_row_is_that_row(seed):
    row = {"y_true": np.array([[0, 1]]), "y_pred": np.array([[0.25, 0.5]])}
    for feature in (*features.order(GRADED).features, *handling.delivery(GRADED).features):
        for step in (*feature.steps, *feature.earlier):
            seeded = {name: seed if name == "seed" else v for name, v in step.settings.items()}
            np.testing.assert_equal(step.function(row, **seeded), row)


@pytest.mark.filterwarnings("error")
def test_a_large_input_that_overflows_is_made_without_a_warning():
    huge = Case.made_by(positive_amounts, rows=6000, seed=0, size=1e9)
    assert np.isinf(huge.then(Step(steps.all_as_type, {"dtype": "float16"})).y_true).all()
