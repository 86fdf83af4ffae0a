"""`metricgate curve`, as a user runs it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pytest

from metricgate import kernels
from metricgate._cli import main
from metricgate._reports.curve import plot as curve_plot
from metricgate.kernels import learning_curve
from metricgate.kernels.curve._report import Costs

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "history.csv"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def curve(capsys):
    """Run the command on a path or on the text of a file, and give what it printed, unwrapped."""

    def run(history, *options, status=0):
        if isinstance(history, str):
            Path("history.csv").write_text(history, encoding="utf-8")
            history = "history.csv"
        assert main(["curve", str(history), *options]) == status
        printed = capsys.readouterr()
        assert "Traceback" not in printed.err
        return " ".join((printed.err if status else printed.out).split())

    return run


@pytest.fixture
def report(curve):
    def run(history, *options):
        curve(history, *options, "--json", "out.json")
        return json.loads(Path("out.json").read_text(), parse_constant=pytest.fail)

    return run


def example_arrays():
    scores, labels = np.genfromtxt(EXAMPLE, delimiter=",", skip_header=1, usecols=(2, 3)).T
    return labels, scores


def test_the_example_is_what_its_script_prints():
    script = [sys.executable, ROOT / "benchmarks" / "simulated_histories.py"]
    assert subprocess.check_output(script, text=True) == EXAMPLE.read_text()


def test_the_example_prints_refusals_leaks_and_a_reading(curve):
    printed = curve(EXAMPLE)
    assert "No fit on 200 rows: needs" in printed
    assert "entity was seen before the cut" in printed
    assert "Reading: more labels should help." in printed


def test_roc_and_pr_are_printed_once_and_not_as_a_curve(curve):
    printed = curve(EXAMPLE)
    roc = learning_curve(*example_arrays()).steps[0].ahead.roc
    assert printed.count(f"{roc:.4f}") == 1
    assert "the same at every step" in printed


@pytest.mark.parametrize("method", ["isotonic", "platt"])
def test_json_holds_the_unrounded_fields_and_leaves_out_absent_ones(report, method):
    costs = ["--miss-cost", "5", "--false-alarm-cost", "1"]
    written = report(EXAMPLE, "--method", method, "--steps", "20", "--shape", "v2", *costs)
    expected = learning_curve(
        *example_arrays(), method=method, steps=20, miss_cost=5, false_alarm_cost=1
    )
    assert (written["schema"], written["method"], written["shape"]) == (1, method, "v2")
    assert written["reading"]["verdict"] == expected.reading.verdict
    for step, wanted in zip(written["steps"], expected.steps, strict=True):
        assert (step["rows"], step["held"]) == (wanted.rows, wanted.held)
        assert step.get("refusal") == wanted.refusal
        assert step["ahead"].get("brier") == wanted.ahead.brier
        assert step["train"]["lowest_cost"] == wanted.train.lowest_cost
    assert "brier" not in written["steps"][0]["ahead"]
    assert "null" not in json.dumps(written)


def test_a_spreadsheet_export_and_parquet_give_the_same_curve(report):
    rows = [line.split(",") for line in EXAMPLE.read_text().splitlines()[1:]]
    lines = [
        f"{day[8:]}.{day[5:7]}.{day[:4]};{entity};{score.replace('.', ',')};{label}"
        for day, entity, score, label in rows
    ]
    export = "\n".join(["\ufeffAlerts, 2025;;;", ";;;", "Time;Entity;SCORE; Label", *lines, ";;;"])
    duckdb.connect().execute("COPY (FROM read_csv(?)) TO 'h.parquet'", [str(EXAMPLE)])
    assert report(export) == report(Path("h.parquet")) == report(EXAMPLE)


def test_columns_are_chosen_by_option(report):
    history = "p,y,w,who\n1,1,3,a\n-1,0,1,\n1,1,1,a\n1,0,1,\n"
    options = ["--score", "P", "--label", "y", "--weight", "w", "--entity", "who", "--steps", "1"]
    written = report(history, *options)
    assert written["steps"][0]["train"]["prevalence"] == 0.75
    assert written["seen_share"] == 0.5  # two empty ids are not one entity


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_cost_that_overflows_is_not_printed(curve):
    costs = ["--miss-cost", "1e308", "--false-alarm-cost", "1e308"]
    assert "range of float64" in curve(EXAMPLE, *costs, status=2)


def test_an_empty_entity_column_does_not_claim_that_none_was_seen(report):
    assert "seen_share" not in report("score,label,entity\n1,1,\n2,0,\n")


def test_ambiguous_dates_run_once_their_order_is_given(curve):
    history = "time,score,label\n02/01/2025,1,1\n01/02/2025,2,0\n"
    assert "--date-order dmy or mdy" in curve(history, status=2)
    assert "Reading" in curve(history, "--date-order", "dmy")
    assert "read from its end" in curve(history, "--date-order", "mdy")


@pytest.mark.parametrize(
    ("history", "options", "message"),
    [
        ("Title\ntime,score,label\n5,1,1\n\n4,1,0\n6,1,0\n", [], "row 5, column 'time'"),
        ("time,score,label\n5,1,1\n4,1,0\n6,1,0\n", [], "'4' is earlier than '5' in row 2"),
        ("time,score,label\n5,1,1\n4,1,0\n6,1,0\n3,1,0\n", [], "'6' is later than '4' in row 3"),
        ("score,label\n1,1\n1,2\n", [], "row 3, column 'label': '2' is not a label"),
        ("score,label\n1,1\n,0\n", [], "row 3, column 'score': an empty cell"),
        ("score,label,weight\n1,1,1\n1,0,-1\n", [], "row 3, column 'weight': '-1' is negative"),
        ("score,label,weight\n1,1,0\n", [], "every weight is 0"),
        ("[red]p,label\n1,1\n", [], "Its columns are '[red]p', 'label'"),
        ("score,label\n1,1\n", ["--time", "day"], "no column named 'day'"),
        ("score,label\n1,1\n", ["--miss-cost", "1"], "Give both"),
        ("score,label\n1,1\n", ["--steps", "1001"], "the limit is 1000"),
        ("score,label\n1,1\n", ["--plot", "curve"], "ends in one of .png"),
        ("score,label\n1,1\n", ["--json", "no/such.json"], "a folder that exists"),
        ("score,label\n1,1\n", ["--json", "a.png", "--plot", "a.png"], "would overwrite"),
    ],
)
def test_bad_input_gets_its_cause(curve, history, options, message):
    assert message in curve(history, *options, status=2)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("option", ["--json", "--plot"])
def test_no_output_overwrites_the_history(curve, option, link):
    history = Path(shutil.copy(EXAMPLE, "mine.csv"))
    link(Path("other.png"), history)
    assert "would overwrite an input" in curve(history, option, "other.png", status=2)
    assert history.read_bytes() == EXAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,1\n", "at least 2 rows"),
        ("1,\n" * 50, "No step has enough labels"),
        ("1,1\n0,0\n" * 50 + "1,\n" * 10, "The window needs 20 judged rows"),
        ("1,\n" * 190 + "1,1\n0,0\n" * 25, "at most half as many labels"),
        ("1,1\n0,0\n" * 110, "it takes 300 labels"),
    ],
    ids=["one row", "no labels", "unjudged window", "one fit", "few labels"],
)
def test_too_little_evidence_says_what_is_lacking_and_still_plots(curve, rows, message):
    printed = curve("score,label\n" + rows, "--plot", "curve.svg")
    assert "Reading: too little evidence." in printed
    assert message in printed
    assert "too little evidence" in Path("curve.svg").read_text()


def test_a_file_name_is_not_read_as_mathtext(curve):
    curve(Path(shutil.copy(EXAMPLE, "$x^$.csv")), "--plot", "curve.png")
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_plot_has_both_arms_the_band_and_the_refused_steps():
    result = learning_curve(*example_arrays())
    [axes] = curve_plot.draw(result, "example").axes
    train, ahead = axes.lines
    band, refused = axes.collections
    fitted = [step for step in result.steps if step.fit]
    assert list(train.get_ydata()) == [step.train.brier for step in fitted]
    assert list(ahead.get_ydata()) == [step.ahead.brier for step in fitted]
    top = max(step.ahead.brier + step.ahead.brier_margin for step in fitted)
    assert band.get_paths()[0].vertices[:, 1].max() == top
    assert [segment[0, 0] for segment in refused.get_segments()] == [200]


def payments(rows=30_000, attack=True):
    """From day 300 of 365 there is a new kind of fraud, which the score does not see."""
    random, days = np.random.RandomState(7), np.arange(rows) * 365 // rows
    known = random.rand(rows) < 0.025
    labels = known | ((random.rand(rows) < 0.03 * attack) & (days >= 300))
    scores = (random.randn(rows) + 2.2 * known).round(3)
    dates = np.datetime64("2025-01-01") + days
    return "time,score,label\n" + "".join(
        map("{},{},{:d}\n".format, dates, scores, labels.tolist())
    )


def test_an_attack_is_read_as_drift_with_what_moved_and_a_steady_year_is_not(curve, report):
    reading = report(payments())["reading"]
    moved = {shift["what"]: shift for shift in reading["moved"]}
    assert (reading["verdict"], list(moved)) == ("drift", ["prevalence", "ranking", "calibration"])
    assert moved["ranking"]["ahead"] < moved["ranking"]["past"] - moved["ranking"]["margin"]
    assert "Reading: drift. The share of positives went from " in curve(payments())
    assert "moved" not in report(payments(attack=False))["reading"]


def test_the_planned_cost_is_that_of_the_cheapest_threshold_of_the_past(curve, report):
    history = "score,label\n1,0\n2,1\n3,0\n4,1\n" + "1,1\n2,0\n3,1\n0,0\n"
    options = ["--steps", "1", "--miss-cost", "200", "--false-alarm-cost", "5"]
    [step] = report(history, *options)["steps"]
    assert step["train"]["lowest_cost_threshold"] == 2 and "planned_cost" not in step["train"]
    assert (step["ahead"]["planned_cost"], step["ahead"]["lowest_cost"]) == (205, 5)
    printed = curve(history, *options)
    assert printed.index("nothing all probability 0.5 4 2 205 400 10") < printed.index("+/-")


def test_a_file_with_the_newest_row_first_gives_the_same_curve_and_says_so(curve, report):
    head, *rows = EXAMPLE.read_text().splitlines()
    backwards = "\n".join([head, *reversed(rows)])
    assert report(backwards) == report(EXAMPLE) | {"newest_first": True}
    assert "read from its end" in curve(backwards) and "its end" not in curve(EXAMPLE)


def test_the_plot_leads_with_the_costs_and_has_the_dates():
    labels, scores = [0, 1] * 45, [0.2, 0.8] * 45
    times = np.datetime64("2025-01-01") + np.arange(90)
    found = learning_curve(labels, scores, steps=2, miss_cost=200, false_alarm_cost=5)
    top = curve_plot.draw(found, "a title", Costs(200, 5), times).axes[0]
    assert [line.get_ydata()[-1] for line in top.lines] == [0, 15 * 200, 15 * 5]
    [dates] = top.child_axes
    assert {label.get_text() for label in dates.get_xticklabels()} == {"2025-01-30", "2025-03-01"}


def test_running_out_of_memory_is_a_clear_message(curve, monkeypatch):
    monkeypatch.setattr(kernels, "learning_curve", lambda **_: bytes(2**60))
    assert "ran out of memory" in curve(EXAMPLE, status=2)
