"""A project's own inputs as checks, and the entries that are written for them."""

import math
import tomllib
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from suites import each_metric, right_function
from test_expect import AP, precision_with

from metricgate import CannotRun, kernels
from metricgate._gate.config import read_config, read_kernels
from metricgate._running import started
from metricgate.engine.answering.known_metric import KnownMetric
from metricgate.engine.options import Options
from metricgate.engine.plan.example_reading import Examples
from metricgate.engine.plan.example_writing import entry_for
from metricgate.engine.process.runner import InProcess
from metricgate.engine.reproducer.regression import Import
from metricgate.engine.run import Run
from metricgate.model.case import Case
from metricgate.model.observation import Observation
from metricgate.properties import metrics
from metricgate.properties.checks import cases_of

ID = "values.your_examples"
HEAD = "[[tool.metricgate.kernel.example]]\n"
PLAIN = "y_true = [1, 0, 1]\ny_score = [0.9, 0.5, 0.25]\n"
NO_POSITIVES = "y_true = [0, 0, 0]\ny_score = [0.9, 0.5, 0.25]\n"
NOT_A_NUMBER = "y_true = [1, 0]\ny_score = [0.5, nan]\n"


@contextmanager
def running(function, metric, *entries, **options):
    texts = (entry.removeprefix(HEAD) for entry in entries)
    examples = Examples(list(map(tomllib.loads, texts)))
    given = Options.of({"budget": "quick"} | ({"only": ID} if entries else {}) | options)
    with closing(InProcess(function, watch=False)) as runner:
        oracle = KnownMetric(metrics.load(metric))
        yield Run(runner, oracle, given, Import("f", "", "f"), examples=examples)


def statuses(function, *entries, **options):
    with running(function, AP, *entries, **options) as run:
        return {check.id: check.status for check in run.result().checks}


def test_each_is_judged_as_the_reference_would_have_it():
    entries = [PLAIN + 'form = "Series"\ndtype = { y_score = "float32" }', "rows = 777"]
    assert statuses(kernels.average_precision_score, *entries, NO_POSITIVES, NOT_A_NUMBER) == {
        ID: "pass"
    }
    for entry in (*entries, NO_POSITIVES, NOT_A_NUMBER):
        assert statuses(lambda y_true, y_score: 0.125, entry) == {ID: "fail"}


def test_its_own_expectation_is_checked_on_that_very_input():
    entry = NO_POSITIVES + "expect = nan"
    assert statuses(precision_with(math.nan), entry) == {ID: "pass"}
    with running(precision_with(0.0), AP, PLAIN, entry + '\nname = "quiet day"') as run:
        failure = run.result().failures[0].failure
    assert (failure.case.rows, failure.note) == (3, "From example 2 (quiet day).")


def test_one_allowance_or_expectation_covers_it():
    function, name = precision_with(math.nan), "degenerate.no_positives"
    assert statuses(function, NO_POSITIVES) == {ID: "fail"}
    assert statuses(function, NO_POSITIVES, expect={name: "nan"}) == {ID: "pass"}
    covered = statuses(function, PLAIN, NO_POSITIVES, allow={name: "ours"})
    assert covered == {ID: "pass", name: "allowed"}
    assert statuses(lambda y, p: 0.0, PLAIN, allow={"degenerate": "ours"})[ID] == "fail"
    lax = statuses(lambda y, p: 0.0, NOT_A_NUMBER, allow={"errors.nan_prediction": "ours"})
    assert lax == {ID: "skipped", "errors.nan_prediction": "allowed"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (PLAIN + "expect = 0.5", "has a right value, 0.833"),
        (PLAIN + 'expect = "ValueError"', "has a right value"),
        (PLAIN + "expect = true", "expect must be"),
        ("y_true = [1, 0]\ny_pred = [1, 0]", "Unknown key 'y_pred'"),
        ("y_true = [1, 0]", "y_score is missing"),
        ("y_true = 1\ny_score = 1", "must be a list"),
        ('y_true = [1, "a"]\ny_score = [1, 0]', "only numbers, or only text"),
        ("y_true = [[1], [1, 0]]\ny_score = [1, 0]", "y_true is no array"),
        (PLAIN + 'dtype = "float32"', "dtype must be a table"),
        (PLAIN + 'dtype = { y_score = "int8" }', "int8 does not hold"),
        (PLAIN + 'dtype = { y_score = "real" }', "no array of real"),
        (PLAIN + 'form = "tensor"', "Unknown form"),
        (PLAIN + "sample_weight = [1, 2, 3]", "takes no sample_weight"),
        (PLAIN + "pos_label = { a = 1 }", "pos_label must be"),
        ("rows = 1e9", "rows must be"),
        ("rows = 9\ndrawn = { seed = 'x' }", "no input of"),
        ('file = "absent.npz"', "Cannot read absent.npz"),
        (f"file = {__file__!r}", "no npz file"),
    ],
)
def test_a_mistake_names_its_example(entry, message):
    with pytest.raises(CannotRun, match=f"^In example 2: .*{message}"):
        statuses(lambda y_true, y_score: 0.0, PLAIN, entry)


def test_a_file_is_read_from_the_project_and_is_a_catalogue(write, tmp_path):
    table = f'[[tool.metricgate.kernel]]\ntarget = "metricgate.kernels:{AP}"'
    table += '\nonly = "errors.not_binary"'
    write("pyproject.toml", f'{table}\n{HEAD}file = "x.npz"\npos_label = 0')
    assert "example 1: There is no file x.npz" in read_config(tmp_path).mistakes[0].text
    np.savez(tmp_path / "x.npz", y_true=np.arange(900) % 2, y_score=np.arange(900.0))
    [kernel] = read_kernels(tmp_path)
    assert kernel.catalogues == [Path(tmp_path, "x.npz")]
    with started(kernel.candidate, InProcess(kernels.average_precision_score)) as run:
        found = {check.id: check.status for check in run.result().checks}
    assert found == {ID: "pass", "errors.not_binary": "pass"}


@pytest.mark.sampled
@pytest.mark.parametrize("metric", each_metric())
def test_an_entry_reads_back_as_a_check_that_the_original_passes(metric):
    function = right_function(metric)
    with running(function, metric) as run:
        suite = run.suite
        # Those that are left out run the other checks to choose their inputs.
        checks = [c for c in suite.checks if not c.id.endswith(("combined", "many_rows"))]
        cases = [cases_of(item)[-1] for check in checks for item in run.items(check)[-1:]]
        cases = [case for case in cases if case.size <= 200 and not case.delivery.before]
        entries = [entry_for(run, case, run.trial.ask(case)) for case in cases]
        large = next(
            filter(
                run.trial.has_bound,
                suite.fitted(map(suite.plan.scope("search").sample, [777] * 20)),
            )
        )
        compact = entry_for(run, large, run.trial.ask(large))
    share = 0.85 if metric == "class_likelihood_ratios" else 0.9  # 25 of its 29 have an entry
    assert sum(map(bool, entries)) >= share * len(cases) > 10
    assert "rows = 777" in compact
    assert len(compact) < 400
    written = [*filter(None, entries), compact]
    with running(function, metric, *written, seed=1) as run:
        [outcome] = run.result().checks
    assert (outcome.status, outcome.examples) == ("pass", len(written))


def test_an_entry_states_a_departure_and_is_not_switched_off_by_its_allowance():
    function, case = precision_with(math.nan), Case.of([0, 0], [0.5, 0.25])
    allow = {"degenerate.no_positives": "ours"}
    with running(function, AP, allow=allow) as run:
        original = run.trial.ask(case)
        entry = entry_for(run, case, original)
        assert entry_for(run, case, original, mutant=original) == ""
        assert entry_for(run, Case.of([1, 0], [0.5, 0.25]), Observation(0.125)) == ""
    assert entry == f"{HEAD}y_true = [0, 0]\ny_score = [0.5, 0.25]\nexpect = nan"
    assert statuses(function, entry, allow=allow) == {ID: "pass"}
    assert statuses(precision_with(0.0), entry, allow=allow) == {ID: "fail"}
