"""A user's file is read for each kind of input that a table can hold."""

import numpy as np
import pytest

ROWS = """
    truth,guess,cat,dog,fox,amount,fitted,x
    cat,cat,0.7,0.2,0.1,3,2.5,0
    dog,fox,0.2,0.3,0.5,1,1.5,0.25
    fox,fox,0.1,0.3,0.6,4,3,0.5
    dog,dog,0.3,0.6,0.1,2,2,0.5
    cat,dog,0.4,0.5,0.1,8,5,1
"""
SCORES = "--prediction cat --prediction dog --prediction fox"
ONLY = "--only values.your_data"


@pytest.fixture
def check(cli, write):
    write("rows.csv", ROWS)

    def run(metric, flags, spoiled=""):
        write(
            "m.py",
            f"from sklearn import metrics\nf = lambda *a, **k: metrics.{metric}(*a, **k){spoiled}",
        )
        return cli(f"check m.py:f --as {metric} {ONLY} {flags}")

    return run


@pytest.mark.parametrize(
    ("metric", "flags"),
    [
        ("f1_score", "--prediction guess"),
        ("r2_score", "--truth amount --prediction fitted"),
        ("log_loss", SCORES),
        pytest.param("roc_auc_score", f"{SCORES} --option multi_class=ovr", marks=pytest.mark.slow),
        pytest.param("auc", "--truth x --prediction fitted", marks=pytest.mark.slow),
        pytest.param("mutual_info_score", "--prediction amount", marks=pytest.mark.slow),
        pytest.param("silhouette_score", SCORES, marks=pytest.mark.slow),
        pytest.param("euclidean_distances", f"--truth cat {SCORES}", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_a_right_function_passes_and_a_spoiled_one_fails(check, metric, flags):
    assert check(metric, f"--data rows.csv {flags}").status == 0
    assert check(metric, f"--data rows.csv {flags}", " + 0.001").status == 1


def test_rankings_come_from_arrays_and_a_flat_table_is_told_so(check):
    np.savez("rows.npz", y_true=[[0, 2, 1], [1, 0, 0]], y_score=[[0.1, 0.5, 0.5], [0.3, 0.2, 0.9]])
    assert check("ndcg_score", "--data rows.npz").status == 0
    ran = check("ndcg_score", f"--data rows.csv --truth amount {SCORES}")
    assert ran.status == 2
    assert "two dimensions" in ran.err
