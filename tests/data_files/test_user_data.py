import json
from pathlib import Path

import candidates
import numpy as np
import pytest

TREE = str(Path(__file__).parents[1] / "data" / "tree_scores.csv")
AP = "check m.py:ap --as average_precision_score --only values.your_data --json out.json"


def checks():
    return {check["id"]: check for check in json.loads(Path("out.json").read_text())["checks"]}


def test_a_mismatch_is_cut_down_to_a_few_rows(cli, write):
    write("m.py", candidates.TIES_BY_ROW_ORDER)
    ran = cli(f"{AP} --data", TREE)
    assert ran.status == 1
    assert checks()["values.your_data"]["failure"]["size"] <= 4
    assert "tree_scores.csv" in ran.out


def test_the_whole_and_each_group_are_compared(cli, write):
    write("m.py", candidates.RIGHT)
    assert cli(f"{AP} --group FOLD --truth Y_TRUE --data", TREE).status == 0
    assert checks()["values.your_data"]["examples"] == 5


def test_a_group_without_positives_falls_under_that_allowance(cli, write):
    write("m.py", candidates.NAN_WITHOUT_POSITIVES)
    write("d.csv", "Report\n\nLabel;Score;Shop\n1;0,9;a\n0;0,2;a\n0;0,4;b\n0;0,5;b\n")
    words = f"{AP} --data d.csv --group shop"
    assert cli(words).status == 1
    assert cli(f"{words} --allow degenerate.no_positives=ours").status == 0


def test_string_labels_need_a_positive_one(cli, write):
    write("m.py", candidates.RIGHT)
    write("d.csv", "label,score,w\nspam,0.9,1\nham,0.2,2\nham,0.95,1\n")
    assert cli(f"{AP} --data d.csv").status == 2
    assert cli(f"{AP} --data d.csv --pos-label spam --weight w").status == 0


def test_a_bad_cell_is_named(cli, write):
    write("m.py", candidates.RIGHT)
    write("d.csv", "label,score\n1,0.9\n0,oops\n")
    ran = cli(f"{AP} --data d.csv")
    assert ran.status == 2
    assert "row 3, column 'score'" in ran.err


def test_a_third_label_is_named_with_its_row(cli, write):
    write("m.py", candidates.RIGHT)
    write("d.csv", "label,score\nspam,0.9\nham,0.2\nhamm,0.3\nspam,0.5\nham,0.1\n")
    ran = cli(f"{AP} --data d.csv --pos-label spam")
    assert ran.status == 2
    assert "row 4, column 'label'" in ran.err
    assert "third label" in ran.err


@pytest.mark.parametrize(
    ("metric", "examples"),
    [("crps_ensemble", 1), ("mean_poisson_deviance", 1), ("mean_tweedie_deviance", 3)],
)
def test_an_ensemble_in_an_npz_file(cli, metric, examples):
    np.savez("d.npz", y_true=[0.0, 2.0], y_pred=[[1.0, 2.0, 3.0], [2.0, 2.5, 0.5]])
    words = f"check metricgate.kernels:{metric} --only values.your_data --json out.json"
    assert cli(f"{words} --data d.npz").status == 0
    assert checks()["values.your_data"]["examples"] == examples
