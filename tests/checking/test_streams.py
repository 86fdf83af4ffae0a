"""A class is fed in batches, and each usual fault of one is found, shrunk and named."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import projects
import pytest
import sharpness
import streams
from suites import failure_of, quick_result, run_of, run_pasted_test

import metricgate
from metricgate.engine.storage.stored import decoded, encoded
from metricgate.properties.laws import programs

MSE, AUC = "mean_squared_error", "roc_auc_score"
WEIGHTED = {"weighted_batches", "weightless_batches"}
SOURCE = Path(streams.__file__).read_text()
# The check that must find it, a part of its cause, and the most calls that show it.
FAULTS = {
    streams.MeanOfMeans: ("uneven_batches", "the mean of batch means", 4),
    streams.LastBatch: ("single_rows", "only the last batch counts", 4),
    streams.CountsRows: ("weighted_batches", "", 4),
    streams.DividesInPlace: ("compute_twice", "compute() changes the state", 4),
    streams.KeepsItsResult: ("compute_midway", "its result is kept", 5),
    streams.KeptOverAMerge: ("compute_before_merge", "is kept after merge_state()", 7),
    streams.HalfAReset: ("reset", "reset() does not forget", 6),
    streams.AveragesShards: ("merged_shards", "merge_state() does not give the whole", 6),
    streams.MergesTheFirstShard: ("merged_shards", "merge_state() does not give the whole", 8),
    streams.StateOnTheClass: ("separate_instances", "share their state", 7),
    streams.Window: ("many_batches", "how the rows are cut", 0),
    streams.SigmoidIfOutside: ("batch_scales", "a sigmoid is applied to each batch", 4),
    streams.SkipsOneClass: ("one_class_batches", "how the rows are cut", 4),
    streams.KeepsTheBuffer: ("refilled_buffers", "keeps the caller's own buffer", 5),
}


@pytest.mark.parametrize(
    ("kind", "metric", "skipped"),
    [
        (streams.Squares, MSE, set()),
        (streams.OneAtATime, MSE, set()),
        (streams.OfAList, MSE, set()),
        (streams.OfAnyNumber, MSE, set()),
        (streams.OfAPair, MSE, set()),
        (streams.IntoTheFirst, MSE, set()),
        (streams.KerasLike, MSE, WEIGHTED),
        (streams.Area, AUC, {*WEIGHTED, "reset", "merged_shards", "empty_shards"}),
        (partial(streams.KerasLike, name="mine"), MSE, WEIGHTED),
    ],
)
def test_a_right_class_passes_in_each_protocol(kind, metric, skipped):
    result = quick_result(kind, metric, "values", "streaming")
    assert result.passed, result.failures
    not_run = {c.id.partition(".")[2] for c in result.checks if c.status != "pass"}
    assert not_run == skipped


@pytest.mark.parametrize("kind", FAULTS, ids=lambda kind: kind.__name__)
def test_a_fault_is_found_shrunk_and_named(kind):
    check, cause, most_calls = FAULTS[kind]
    is_area = issubclass(kind, streams.Area)
    run = run_of(kind, AUC if is_area else MSE, only=f"streaming.{check}", strict="before" in check)
    [outcome] = run.result().checks
    failure = outcome.failure
    assert outcome.status == "fail"
    assert cause in failure.cause.text
    assert len(failure.calls) <= most_calls
    assert decoded(json.loads(json.dumps(encoded(failure.case)))).key[2:] == failure.case.key[2:]
    test = str(failure.test).replace(f"from streams import {kind.__name__}", "")
    with pytest.raises((AssertionError, ValueError, ZeroDivisionError)):
        run_pasted_test(test, kind, kind.__name__)
    mended = streams.KerasLike if issubclass(kind, streams.KerasLike) else streams.Squares
    run_pasted_test(test, streams.Area if is_area else mended, kind.__name__)


@pytest.mark.parametrize(
    ("right", "kept", "call"),
    [
        (streams.OfAList, slice(1, None), "a = type(a).merge([a, b])"),
        (streams.OfAList, slice(2), "a = type(a).merge([a, b, c])"),
        (streams.OfAnyNumber, slice(2), "a = type(a).merge(a, b, c)"),
        (streams.OfAPair, slice(1), "a = type(a).merge(a, b)"),
    ],
)
def test_a_static_merge_that_loses_a_shard_fails_and_so_does_its_pasted_test(right, kept, call):
    class Loses(right):
        @classmethod
        def summed(cls, shards):
            return super().summed(shards[kept])

    failure = failure_of(Loses, MSE, "streaming.merged_shards")
    assert call in failure.calls
    with pytest.raises((AssertionError, ZeroDivisionError)):
        run_pasted_test(failure.test, Loses)
    run_pasted_test(failure.test, right)


def test_a_merge_of_any_number_of_others_is_given_several():
    class TakesOne(streams.Squares):
        def merge_state(self, *others):
            super().merge_state(others[:1])

    assert "a.merge_state(b, c)" in failure_of(TakesOne, MSE, "streaming.merged_shards").calls


def unsupported(self, other):
    raise RuntimeError("``merge_state`` is not supported for metrics with full_state_update")


def unsupported_for_each(self, others):
    for _ in others:
        raise NotImplementedError


def misspelled(self, other):
    self.total += other.totl


def misspelled_behind_a_guard(self, others):
    if not isinstance(others, list):
        raise RuntimeError("give a list")
    others.totl()


def reworded(self, other):
    try:
        misspelled(self, other)
    except AttributeError as error:
        raise RuntimeError("cannot merge") from error


def refused_by_a_library(self, other):
    np.average([1.0, 2.0], weights=[0, 0])


def only_of_one_size(self, others):
    if any(other.weight != self.weight for other in others):
        raise NotImplementedError("cannot merge")
    streams.Squares.merge_state(self, others)


def only_of_empty_shards(self, other):
    if other.weight:
        raise RuntimeError("cannot merge")


def merged_shards_with(merge):
    kind = type("Mine", (streams.Squares,), {"merge_state": merge})
    return quick_result(kind, MSE, "values.small_inputs", "streaming.merged_shards").checks[-1]


@pytest.mark.parametrize("merge", [unsupported, unsupported_for_each, staticmethod(unsupported)])
def test_a_merge_that_always_refuses_is_skipped(merge):
    check = merged_shards_with(merge)
    assert check.status == "skipped"
    assert "always refuses" in check.reason


@pytest.mark.parametrize(
    "merge",
    [
        misspelled,
        misspelled_behind_a_guard,
        reworded,
        refused_by_a_library,
        only_of_one_size,
        only_of_empty_shards,
    ],
)
def test_a_merge_that_crashes_or_refuses_only_sometimes_fails(merge):
    assert merged_shards_with(merge).status == "fail"


def test_each_law_but_their_mixture_has_a_fault_that_it_finds():
    owned = {f"streaming.{check}" for check, _, _ in FAULTS.values()}
    owned |= {entry.check for entry in sharpness.WRONG}
    assert {check.id for check in programs.every_check} - owned == {"streaming.combined"}


def test_a_fault_that_needs_two_twists_is_found():
    class ResetForgetsNoShard(streams.Squares):
        was_reset = False

        def reset(self):
            self.was_reset = hasattr(self, "total")
            super().reset()

        def merge_state(self, metrics):
            return self if self.was_reset else super().merge_state(metrics)

    result = run_of(ResetForgetsNoShard, MSE, only="streaming").result()
    failing = [check.id for check in result.checks if check.status == "fail"]
    assert failing == ["streaming.combined", "streaming.programs"]


def test_a_value_that_is_wrong_however_it_is_fed_is_no_finding_of_streaming():
    class Halved(streams.Squares):
        def compute(self):
            return super().compute() / 2

    result = quick_result(Halved, MSE, "values", "streaming")
    assert {check.group for check in result.checks if check.status == "fail"} == {"values"}
    test = failure_of(Halved, MSE, "values.small_inputs").test
    with pytest.raises(AssertionError):
        run_pasted_test(test, Halved)
    run_pasted_test(test, streams.Squares)


def test_a_pasted_test_of_a_refusal_takes_it_from_any_call():
    class Careful(streams.Squares):
        def update(self, y_true, y_pred):
            super().update(np.asarray_chkfinite(y_true), np.asarray_chkfinite(y_pred))

    class Careless(streams.Squares):
        pass

    test = failure_of(Careless, MSE, "errors.nan_prediction").test
    with pytest.raises(pytest.fail.Exception):
        run_pasted_test(test, Careless)
    run_pasted_test(test, Careful)


def test_keywords_go_to_the_constructor_and_swap_works():
    options = {"with_": {"unit": 1}, "swap": True, "pick": "loss"}
    result = quick_result(streams.Bare, "mean_pinball_loss", "values", "streaming", **options)
    assert result.passed, result.failures
    assert "alpha" not in result.unjudged
    with pytest.raises(metricgate.CannotRun, match=r"'unit'.*--with"):
        run_of(streams.Bare, "mean_pinball_loss", swap=True)


def test_state_that_outlives_an_instance_is_shown_once_and_as_a_new_process_has_it(cli, write):
    write("mine.py", SOURCE)
    ran = cli(f"check mine:NeverForgets --as {MSE} --only values --json out.json")
    assert ran.status == 1
    assert ran.out.count("\nFAIL ") == 1
    assert "FAIL streaming.separate_instances" in ran.out
    [failure] = [c["failure"] for c in json.loads(Path("out.json").read_text())["checks"][-1:]]
    assert "share their state" in failure["likely_cause"]
    assert failure["calls"][:2] == ["a = NeverForgets()", "b = NeverForgets()"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mine:np.ndarray", "has no `update` and `compute`"),
        ("mine:Squares.compute", "name the class"),
        ("mine:instance", "name the class"),
        ("metricgate.kernels:mean_squared_error --only streaming", "is for a class"),
    ],
)
def test_what_is_no_streaming_class_gets_no_verdict(words, message, cli, write):
    write("mine.py", f"{SOURCE}\ninstance = Squares()\n")
    ran = cli(f"check {words} --as {MSE}")
    assert ran.status == 2
    assert message in ran.err


def test_the_python_api_and_pytest_take_a_class():
    result = metricgate.check(streams.MeanOfMeans, MSE, only="streaming.uneven_batches")
    assert "a.update(" in str(result)
    assert not result
    _, tests = metricgate.parametrize_with_checks(streams.Squares, MSE, only="streaming").args
    assert len(tests) == sum(not check.strict for check in programs.every_check)


def test_a_class_is_gated_and_a_mutant_of_its_merge_is_killed(cli, write):
    source = SOURCE[: SOURCE.index("class OneAtATime")].replace("        return self\n", "")
    write("mine.py", source.replace(", dtype=float", ""))
    table = projects.TABLE.format("mine:Squares", MSE)
    write("pyproject.toml", table.replace('"values"', '"values", "streaming", "*.weighted_value"'))
    ran = cli("gate --json out.json")
    assert ran.status == 0, ran.out
    [kernel] = json.loads(projects.LOCK.read_text())["kernels"]
    assert kernel["functions"]["mine.py:Squares.merge_state"].keys() == {"killed"}
    assert cli("gate --check").status == 0
