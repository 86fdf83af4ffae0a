"""`metricgate vectors`, and the runners of the examples."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import duckdb
import msgspec
import numpy as np
import pytest

from metricgate._vectors import model, spelling
from metricgate.model.errors import NotApplicable

from .reading import parsed, passes, written

pytestmark = pytest.mark.filterwarnings("ignore")
ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/vectors"
OWN = """
    from metricgate import define_metric

    def span(amounts):
        return max(amounts) - min(amounts)

    SPAN = define_metric(
        "span", span, columns={"amounts": "amount"}, wrong={"0 is the least.": lambda amounts: max(amounts)}
    )
"""  # noqa: E501


@pytest.fixture
def roc_auc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roc_auc.json").write_text(json.dumps(written("roc_auc_score", "kernel")))


@pytest.mark.parametrize(("kernel", "status"), [("roc_auc", 0), ("roc_auc_by_row_order", 1)])
def test_node_tells_a_right_roc_auc_from_a_wrong_one(roc_auc, kernel, status):
    command = ["node", EXAMPLES / "run.mjs", "roc_auc.json", EXAMPLES / f"{kernel}.mjs"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == status and "vectors pass" in ran.stdout, ran
    assert ("tied scores are ranked by row order" in ran.stdout) == bool(status)


def test_duckdb_does_too(roc_auc):
    right = (EXAMPLES / "roc_auc.sql").read_text()
    assert duckdb.sql(right).fetchall() == []
    assert duckdb.sql(right.replace("- 1) / 2 AS place", "- 1) * 0 AS place")).fetchall()


def test_some_vectors_are_long_and_some_only_a_convention():
    vectors = written("roc_auc_score", "kernel")["vectors"]
    rows = [len(vector["inputs"]["y_true"]) * vector["repeats"] for vector in vectors]
    assert max(rows) >= 250_000 and not any(vector["refused"] for vector in vectors)
    conventions = [v for v in vectors if v["convention"] and len(v["inputs"]) == 2]
    assert "NaN" in [vector["value"] for vector in conventions]


def test_a_metric_of_your_own_gives_the_same_bytes_until_it_changes(cli, write):
    write("own.py", OWN)
    assert cli("vectors own.py:SPAN --to span.json --seed 3").status == 0
    first = Path("span.json").read_bytes()
    file = parsed(first)
    assert all(passes(np.ptp, file, vector) for vector in file["vectors"])
    exposing = [vector for vector in file["vectors"] if vector["exposes"] == "0 is the least."]
    assert exposing and not any(passes(max, file, vector) for vector in exposing)

    file["vectors"][0]["value"] = 123.5
    Path("span.json").write_text(json.dumps(file, indent=2))
    ran = cli("vectors --check span.json")
    assert ran.status == 1 and "Vectors that differ: 1. Missing: 0." in ran.out
    subprocess.run([sys.executable, "-m", *shlex.split(ran.out.splitlines()[-1])], check=True)
    assert Path("span.json").read_bytes() == first
    Path("span.json").write_text(json.dumps(parsed(first), indent=2))
    assert cli("vectors --check span.json").status == 0


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("metric", "option", "where", "found"),
    [
        ("mean_pinball_loss", "alpha=0.9", "options", {"alpha": 0.9}),
        ("wape", "scale=100", "conventions", {"scale": 100}),
    ],
)
def test_an_option_narrows_the_vectors_or_chooses_a_convention(metric, option, where, found):
    file = written(metric, "kernel", (option,))
    assert all(found.items() <= {**file, **v}[where].items() for v in file["vectors"])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("auroc --to new.json", "roc_auc_score"),
        ("--to new.json", "Name a metric"),
        ("wape --to new.json --option scale=7", "scale"),
        ("wape --to new.json --option size=7", "size"),
        ("wape --to new.json --seed -1", "seed"),
        ("wape --to notes.json", "would overwrite"),
        ("--check notes.json", "no file of vectors"),
        ("--check absent.json", "no file"),
        ("--check notes.json --seed 0", "from the file"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(cli, write, words, said):
    notes = write("notes.json", '{"schema": 1, "mine": true}')
    ran = cli(f"vectors {words}")
    assert ran.status == 2 and said in ran.err, ran
    assert "mine" in notes.read_text() and not Path("new.json").exists()


def test_numbers_that_json_cannot_hold_are_text():
    assert spelling.column(np.array([2**53 - 1, 2**53 + 1])) == [str(2**53 - 1), str(2**53 + 1)]
    assert spelling.column(np.array([np.nan, -np.inf, 1e300])) == ["NaN", "-Infinity", 1e300]
    for ambiguous in (np.array(["NaN"]), np.fromiter([[2**60]], object)):
        with pytest.raises(NotApplicable):
            spelling.column(ambiguous)


def test_the_json_schema_is_that_of_the_model():
    stored = json.loads((ROOT / "docs/vectors.schema.json").read_text())
    del stored["$schema"]
    assert stored == msgspec.json.schema(model.Vectors)
