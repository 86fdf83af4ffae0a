"""Each command and helper works for a metric that scikit-learn lacks."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from metricgate.properties import definitions

RETRIEVAL = """
def recall(relevant_ids, ranked_ids, k):
    return len(set(ranked_ids[:k]) & relevant_ids) / len(relevant_ids) if relevant_ids else 0.0

def twice(relevant_ids, ranked_ids, k):
    hits = sum(each in relevant_ids for each in ranked_ids[:k])
    return hits / len(relevant_ids) if relevant_ids else 0.0

def of_the_first(relevant_ids, ranked_ids, k):
    return recall(relevant_ids, ranked_ids[:1], k)

def precision(retrieved, relevant, k):
    top = retrieved[:k]
    return len(set(top) & relevant) / len(top)
"""
FORECASTS = """
import numpy as np

def wape(y_true, y_pred):
    return np.abs(y_true - y_pred).sum() / np.abs(y_true).sum()

def mase(y_true, y_pred, y_train):
    return np.abs(y_true - y_pred).mean() / np.abs(np.diff(y_train)).mean()

class Pooled:
    def __init__(self):
        self.errors = self.total = 0.0
    def update(self, y_true, y_pred):
        self.errors += np.abs(y_true - y_pred).sum()
        self.total += np.abs(y_true).sum()
    def compute(self):
        return self.errors / self.total

class ByBatch:
    def __init__(self):
        self.values = []
    def update(self, y_true, y_pred):
        self.values.append(wape(y_true, y_pred))
    def compute(self):
        return np.mean(self.values)
"""
TABLE = """
[[tool.metricgate.kernel]]
target = "mine:precision"
metric = "precision_at_k"
budget = "quick"
"""
LONG = "query,doc,grade,score\nq1,a,0,0.9\nq1,b,2,0.5\nq1,c,1,\nq2,a,1,0.25\nq2,d,0,0.75\n"
RUN = "q1 Q0 a 1 0.9 x\nq1 Q0 b 2 0.5 x\nq2 Q0 d 1 0.75 x\nq2 Q0 a 2 0.25 x\n"
QRELS = "q1 0 a 0\nq1 0 b 2\nq1 0 c 1\nq2 0 a 1\n"
QUICK = "--budget quick --contract kernel"


@pytest.fixture(autouse=True)
def mine(write):
    write("mine.py", RETRIEVAL + FORECASTS)


def words(ran):
    return " ".join(ran.out.split())


def test_the_verdict_names_the_convention_and_an_option_demands_one(cli):
    command = f"check mine.py:precision --as precision_at_k --only values {QUICK}"
    ran = cli(command)
    assert ran.status == 0 and "number returned" in words(ran) and "trec_eval has" in words(ran)
    assert cli(f"{command} --option divisor=k -x").status == 1


def test_the_regression_test_of_a_failure_fails_until_it_is_mended(cli, write):
    ran = cli(f"check mine.py:twice --as recall_at_k -x {QUICK}")
    assert ran.status == 1 and "repeat" in words(ran)
    [test] = Path(".metricgate").glob("test_*.py")
    command = [sys.executable, "-B", "-m", "pytest", "-q", str(test)]
    assert subprocess.run(command, capture_output=True).returncode == 1
    write("mine.py", RETRIEVAL + "\ntwice = recall\n")
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_the_gate_needs_the_convention_written(cli, write):
    write("pyproject.toml", TABLE)
    ran = cli("gate")
    assert ran.status == 2 and "divisor=returned" in ran.err
    write("pyproject.toml", TABLE + 'option = {divisor = "returned"}\n')
    ran = cli("gate")
    assert ran.status == 0, ran
    assert cli("gate --check").status == 0


def test_mutants_are_killed(cli):
    ran = cli(f"mutate mine.py:recall --as recall_at_k {QUICK} --json out.json")
    assert ran.status == 0, ran
    assert json.loads(Path("out.json").read_text())["mutation"]["counts"]["killed"] >= 3


@pytest.mark.parametrize(("name", "status"), [("Pooled", 0), ("ByBatch", 1)])
def test_a_class_is_checked_in_batches(cli, name, status):
    ran = cli(f"check mine.py:{name} --as wape -x {QUICK}")
    assert ran.status == status, ran


@pytest.mark.parametrize("data", ["long.csv", "run.txt --qrels qrels.txt"])
@pytest.mark.parametrize(("name", "status"), [("recall", 0), ("of_the_first", 1)])
def test_rankings_are_read_from_files(cli, write, data, name, status):
    for file, text in {"long.csv": LONG, "run.txt": RUN, "qrels.txt": QRELS}.items():
        write(file, text)
    ran = cli(f"check mine.py:{name} --as recall_at_k --only values.your_data --data {data}")
    assert ran.status == status, ran


def test_a_run_without_its_judgements_is_refused(cli, write):
    write("run.txt", RUN)
    ran = cli("check mine.py:recall --as recall_at_k --data run.txt")
    assert ran.status == 2 and "--qrels" in ran.err


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("recall --as recall_at_k", LONG.replace("0.25", "(0.25)")),
        ("mase --as mase", "y_true,y_pred,y_train\n3,4,1\n,,2\n(0.25),5,4\n"),
    ],
)
def test_where_cells_may_be_empty_the_bad_one_is_named(cli, write, target, text):
    write("bad.csv", text)
    ran = cli(f"check mine.py:{target} --only values.your_data --data bad.csv")
    assert ran.status == 2 and "'(0.25)' is not a finite number" in ran.err


def test_a_history_may_be_longer_than_the_forecast(cli, write):
    write("sales.csv", "y_true,y_pred,y_train\n3,4,1\n5,5,2\n,,4\n,,3\n")
    ran = cli("check mine.py:mase --as mase --only values.your_data --data sales.csv")
    assert ran.status == 0, ran


def test_pytest_gets_a_test_for_each_check(write, tmp_path):
    text = """
        import metricgate, mine

        @metricgate.parametrize_with_checks(mine.{0}, "recall_at_k", only="values", budget="quick")
        def test_{0}(check):
            check()
    """
    command = [sys.executable, "-m", "pytest", "-qx"]
    for name, status in (("recall", 0), ("twice", 1)):
        test = write(f"test_{name}.py", text.format(name))
        ran = subprocess.run([*command, test.name], cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == status, ran.stdout


def test_scikit_learn_is_not_imported(tmp_path):
    code = (
        "import sys, metricgate, mine\n"
        "assert metricgate.check(mine.wape, 'wape', isolate=False, budget='quick').passed\n"
        "assert 'sklearn' not in sys.modules"
    )
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert ran.returncode == 0, ran


def test_list_has_each(cli):
    ran = cli("list")
    assert all(name in ran.out for name in definitions.names())


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("mrr", "reciprocal_rank"),
        ("ece", "expected_calibration_error"),
        ("wer", "word_error_rate"),
        ("c_index", "concordance_index"),
    ],
)
def test_a_usual_alias_is_suggested(cli, alias, name):
    ran = cli(f"check mine.py:recall --as {alias}")
    assert ran.status == 2 and name in ran.err
