"""With the real torch, torchmetrics, torcheval, Keras and River. `make torch` runs this."""

import json
from pathlib import Path

import pytest
from suites import failure_of, quick_result, run_of, run_pasted_test

import metricgate

torch = pytest.importorskip("torch")
MSE = "mean_squared_error"
AUROC = "check torchmetrics.classification:BinaryAUROC --as roc_auc_score"


def test_binary_auroc_gives_0_for_two_batches_whose_area_is_1(cli):
    ran = cli(f"{AUROC} --swap --arrays torch --only streaming.batch_scales --json out.json")
    [check] = json.loads(Path("out.json").read_text())["checks"]
    failure = check["failure"]
    assert ran.status == 1
    assert failure["calls"][1:3] == ["a.update([0.9], [0])", "a.update([2.0], [1])"]
    assert (failure["yours"]["value"], failure["exact"]) == (0, 1)
    assert "sigmoid" in failure["likely_cause"]
    with pytest.raises(AssertionError):
        run_pasted_test(failure["regression_test"], None)


def test_without_the_flags_it_says_which_to_pass(cli):
    ran = cli(f"{AUROC} --only values.tied_scores")
    assert ran.status == 1
    assert "with the predictions first, given tensors" in " ".join(ran.out.split())
    assert "--swap" in ran.out and "--arrays torch" in ran.out


@pytest.mark.parametrize("library", ["torchmetrics", "torcheval.metrics"])
def test_mean_squared_error_passes_in_float32(library, cli):
    flags = "--arrays torch --float32 --only values --only streaming --budget quick --json out.json"
    ran = cli(f"check {library}:MeanSquaredError --as {MSE} {flags}")
    assert ran.status == 0, ran.out
    checks = {c["id"]: c["status"] for c in json.loads(Path("out.json").read_text())["checks"]}
    assert checks["streaming.merged_shards"] == checks["streaming.reset"] == "pass"


@pytest.mark.parametrize(("is_full", "status"), [(None, "skipped"), (False, "pass")])
def test_a_subclass_merges_only_if_it_sets_full_state_update(is_full, status):
    import torchmetrics

    class Mine(torchmetrics.MeanSquaredError):
        full_state_update = is_full

    result = quick_result(
        Mine, MSE, "values.small_inputs", "*.merged_shards", arrays="torch", float32=True
    )
    assert result.checks[-1].status == status


def test_torchmetrics_keeps_a_result_over_a_merge(cli):
    flags = "--arrays torch --float32 --strict --only streaming.compute_before_merge"
    ran = cli(f"check torchmetrics:MeanSquaredError --as {MSE} {flags}")
    assert "the result of compute() is kept after merge_state()" in ran.out


def of_tensors(y_true, y_pred):
    return (y_pred.double().requires_grad_() - y_true).square().mean()


def test_a_tensor_with_a_gradient_is_read_back_and_other_containers_are_skipped():
    only = ["values", "*.lists", "*.longdouble", "*.strided_views", "*.inputs_untouched"]
    result = quick_result(of_tensors, MSE, *only, arrays="torch")
    assert result.passed, result.failures
    assert {check.id for check in result.checks if check.reason} == {
        "interface.lists",
        "interface.longdouble",
    }
    with pytest.raises(metricgate.CannotRun, match=r"Say --arrays torch\."):
        run_of(of_tensors, MSE)


def test_a_tensor_that_is_changed_is_found():
    def in_place(y_true, y_pred):
        return y_pred.sub_(y_true).square().mean()

    test = failure_of(in_place, MSE, "interface.inputs_untouched", arrays="torch").test
    with pytest.raises(AssertionError):
        run_pasted_test(test, in_place)
    run_pasted_test(test, lambda y, p: (y - p).square().mean())


def test_either_side_of_a_comparison_may_be_the_one_that_needs_tensors():
    def of_arrays(y, p):
        return ((y - p) ** 2).mean()

    settings = {"inputs": "amounts", "only": "values", "budget": "quick", "isolate": False}
    assert metricgate.check(of_arrays, against=of_tensors, **settings)
    assert metricgate.check(of_tensors, against=of_arrays, arrays="torch", **settings)
    assert not metricgate.check(lambda y, p: 2 * of_arrays(y, p), against=of_tensors, **settings)


@pytest.mark.parametrize(
    ("target", "flags"),
    [("river.metrics:MSE", ""), ("keras.metrics:MeanSquaredError", "--arrays column --float32")],
)
def test_a_class_of_another_protocol_passes_with_no_adapter(target, flags, cli):
    only = "--only values.small_inputs --only *.uneven_batches --only *.compute_midway"
    ran = cli(f"check {target} --as {MSE} {flags} {only} --budget quick")
    assert ran.status == 0 and "Checks: 3 passed" in ran.out, ran.out
