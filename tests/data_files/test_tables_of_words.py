"""What `check --data` hands to the function, for tables as people save and type them."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import log_loss

from metricgate._candidate import DataFile
from metricgate._tables.history import read_history
from metricgate._tables.inputs import read_data
from metricgate.engine.answering.known_metric import KnownMetric
from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.model.errors import CannotRun
from metricgate.properties import metrics


@pytest.fixture
def read(tmp_path):
    """The input that a metric gets from the text of a file."""

    def case(text, metric="accuracy_score", options=None, **columns):
        (path := tmp_path / "d.csv").write_text(text, "utf-8")
        suite = Suite(KnownMetric(metrics.load(metric)), Options.of(options or {}))
        return read_data(DataFile(path, **columns), suite)[0].whole

    return case


def lists(case):
    return case.y_true.tolist(), case.y_pred.tolist()


# The header

ROWS = "cat,dog\ndog,dog\ncat,cat\n"
SAVED = {
    "clean": f"y_true,y_pred\n{ROWS}",
    "titles": f"Pets, by kind, in May\nModel,forest\n\ny_true,y_pred\n{ROWS}",
    "a title of the same names": "Label, prediction\nMay\nlabel;prediction\n"
    + ROWS.replace(",", ";"),
    "two headers": f"Truth,Prediction\ny_true,y_pred\n{ROWS}",
    "index": ",y_true,y_pred\na,cat,dog\nb,dog,dog\nc,cat,cat\n",
    "commas in notes": "y;note;y_pred\ncat;a, b, c, d;dog\ndog;e, f, g, h;dog\ncat;i, j, k, l;cat",
    "spaces and quotes": '"y_true",  "y_pred"\n cat , "dog"\n"dog",dog\u00a0\ncat,\u200bcat\n',
    "names in other columns": "y_true,y_pred,of,by\n" + ROWS.replace("\n", ",label,score\n"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_of_words_gives_every_row(read, text):
    assert lists(read(text)) == (["cat", "dog", "cat"], ["dog", "dog", "cat"])


def test_labels_may_be_spelled_like_the_names_of_columns(read):
    assert lists(read("y,y_pred\ny,n\nn,y\ny,y\n")) == (["y", "n", "y"], ["n", "y", "y"])
    grades = read("A,B\nB,A\nA,A\nA,B\nB,B\n", truth="A", prediction=["B"])
    assert lists(grades) == (["B", "A", "A", "B"], ["A", "A", "B", "B"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"actual,guess\n{ROWS}", "'actual', 'guess'"),
        ("actual,guess\ny,n\nn,n\n", "'actual', 'guess'"),
        ("Pets,,\nYear,2025,\n,actual,guess\na,cat,dog\n", "'actual', 'guess'"),
        ("actual;guess\ncat;a, b, c\ndog;d\n", "'actual', 'guess'"),
        ("kind,0,1\nant,0.5,0.5\nbee,0.2,0.8\n", "'kind', '0', '1'"),
    ],
)
def test_without_the_names_that_are_needed_the_columns_are_listed(read, text, names):
    with pytest.raises(CannotRun, match=names):
        read(text)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (f"y_true,y_pred\n{ROWS}y_true,y_pred\n1,1\n", 5),
        (f"y_true,y_pred\n{ROWS}\n Y_Pred,Y_True\n{ROWS}", 6),
        (f'y_true,y_pred\n{ROWS}\ufeff"y_true","y_pred"\n{ROWS}', 5),
        (f"y_true,y_pred\n{ROWS}label,prediction\n{ROWS}", 5),
        ("y_true,y_pred\n" + ROWS * 500 + "y_true,y_pred\n", 1502),
        ("y,y_pred\ny,n\nn,n\ny,y_pred\ny,y\n", 4),
        ("id,y_true,y_pred\n1,cat,dog\ny_true,y_pred,id\ncat,cat,2\n", 3),
        (",y_true,y_pred\n0,cat,dog\n1,y_true,y_pred\n2,cat,cat\n", 3),
        ("y_true,y_pred\n+,+\n-,+\ny_true,y_pred\na,a\n", 4),
        ("y_true,y_pred\n" * 3, 2),
    ],
    ids=range(10),
)
def test_a_second_header_is_no_row_of_labels(read, text, row):
    with pytest.raises(CannotRun, match=f"row {row}: names the columns again"):
        read(text)


@pytest.mark.parametrize("above", ["cat,dog\n", "actual,guess\nfox,dog\n"])
def test_words_above_the_header_do_not_vanish(read, above):
    with pytest.raises(CannotRun, match=r"row \d: looks like data"):
        read(f"{above}y_true,y_pred\n{ROWS}")


@pytest.mark.parametrize("note", ["x" * 5_000_000, '"' + "x, y\n" * 2_000_000 + '"'], ids=len)
def test_a_cell_may_be_of_any_size(read, note):
    case = read(f"y_true,note,y_pred\ncat,a,dog\ndog,{note},dog\ncat,b,cat\n")
    assert lists(case) == (["cat", "dog", "cat"], ["dog", "dog", "cat"])


# Labels


@pytest.mark.parametrize(
    ("rows", "truth", "predicted"),
    [
        ("True,false\nFALSE,0\n", [1, 0], [0, 0]),
        ("None,None\nmild,None\nNA,None\n", ["None", "mild", "NA"], ["None"] * 3),
        ("1,1\nother,2\n2,None\n", ["1", "other", "2"], ["1", "2", "None"]),
        ("true,true\nmaybe,false\n", ["true", "maybe"], ["true", "false"]),
        ("caf\u00e9,cafe\u0301\na  b,a\u00a0b\n", ["caf\u00e9", "a b"], ["caf\u00e9", "a b"]),
        ("1.1,1.10\nx,x\n", ["1.1", "x"], ["1.10", "x"]),
    ],
)
def test_both_columns_are_read_as_labels_of_one_kind(read, rows, truth, predicted):
    assert lists(read(f"y_true,y_pred\n{rows}")) == (truth, predicted)


@pytest.mark.parametrize(
    ("one", "other"),
    [("cat", "Cat"), ("cat", "'cat'"), ("caf\u00e9", "cafe"), ("1", "1.0"), ("true", "TRUE")],
)
def test_two_spellings_of_what_may_be_one_class_are_refused(read, one, other):
    with pytest.raises(CannotRun, match=f"row 3, column 'y_pred': .{other}. may be .* '{one}'"):
        read(f"y_true,y_pred\n{one},dog\ndog,{other}\n")


def test_labels_that_a_program_stored_are_taken_as_they_are(tmp_path):
    np.savez(path := tmp_path / "d.npz", y_true=["a", "A"], y_pred=["A", "A"])
    suite = Suite(KnownMetric(metrics.load("accuracy_score")), Options())
    assert lists(read_data(DataFile(path), suite)[0].whole) == (["a", "A"], ["A", "A"])


@pytest.mark.parametrize("rows", ["cat,0\ndog,1\n", "yes,True\nno,False\n", "1,0.9\n0,0.2\n"])
def test_columns_with_no_label_in_common_are_refused(read, rows):
    with pytest.raises(CannotRun, match="no label in common"):
        read(f"y_true,y_pred\n{rows}")


def test_two_partitions_need_share_no_spelling(read):
    assert lists(read("y,y_pred\nA,a\nB,b\n", "rand_score")) == (["A", "B"], ["a", "b"])
    assert lists(read("y,y_pred\nA,0\nB,1\n", "rand_score")) == (["A", "B"], ["0", "1"])


@pytest.mark.parametrize(
    ("labels", "typed", "meant"),
    [
        (("True", "False"), "True", 1),
        (("TRUE", "FALSE"), "false", 0),
        (("1.0", "2.0"), "2.0", 2),
        (("Spam", "Ham"), "spam", "Spam"),
        (("caf\u00e9", "tea"), "cafe\u0301", "caf\u00e9"),
    ],
)
def test_the_positive_label_may_be_typed_in_any_of_its_spellings(read, labels, typed, meant):
    text = "y,score\n{},0.9\n{},0.2\n".format(*labels)
    assert read(text, "average_precision_score", pos_label=typed).options["pos_label"] == meant


# One column in two roles


@pytest.mark.parametrize(
    "columns",
    [
        {"truth": "y", "prediction": ["y"]},
        {"truth": "Y ", "prediction": ["score", "y"]},
        {"prediction": ["Y"]},
        {"truth": "SCORE"},
        {"weight": "y"},
    ],
)
def test_one_column_cannot_have_two_roles(read, columns):
    with pytest.raises(CannotRun, match="is both"):
        read("y,score\n1,2\n3,5\n", "mean_absolute_error", **columns)


@pytest.mark.parametrize("chosen", [{"score": "Label"}, {"label": "score"}, {"score": "weight"}])
def test_nor_can_it_in_a_history(tmp_path, chosen):
    (path := tmp_path / "h.csv").write_text("score,label,weight\n1,1,1\n0,0,2\n")
    with pytest.raises(CannotRun, match="is both"):
        read_history(path, dict.fromkeys(("score", "label", "weight")) | chosen, None)


def test_rows_may_be_grouped_by_their_truth_and_points_compared_with_themselves(read):
    assert read(SAVED["clean"], group="y_true").rows == 3
    points = read("a,b\n1,2\n3,5\n", "euclidean_distances", truth="A", prediction=["a", "b"])
    assert lists(points) == ([[1, 2], [3, 5]],) * 2


# Totals

SALES = "shop,y,y_pred\na,3,2.5\nb,1,1.5\nc,4,3\nd,2,2\n"


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        (f"{SALES},10,9\n", "r2_score"),
        (f"{SALES}Insgesamt,10,9\n\n,,\n", "r2_score"),
        (f"{SALES}Grand Total:,12,11\n", "r2_score"),
        (f"{SALES}Average,2.5,2.25\n", "r2_score"),
        ("y,y_pred\n-3,0.5\n1,-1.25\n4.5,3\n2.5,2.25\n", "r2_score"),
        ("id,y,score\na,1,0.5\nb,0,0.25\nTOTAL,1,0.75\n", "roc_auc_score"),
        ("y,y_pred\nTrue,True\nTrue,False\nFalse,True\nTrue,True\n3,3\n", "accuracy_score"),
        (f"y,y_pred\n{ROWS}Total,3\n", "accuracy_score"),
        ("y,y_pred\n1,0\n0,1\nTotal,1\n", "accuracy_score"),
        ("id,y,y_pred\na,cat,dog\nb,dog,dog\nTotal,2,2\n", "accuracy_score"),
    ],
    ids=range(10),
)
def test_a_last_row_of_totals_is_named(read, text, metric):
    row = text.rstrip(",\n").count("\n") + 1
    with pytest.raises(CannotRun, match=f"row {row}: looks like a row of totals"):
        read(text, metric)


def test_a_row_of_totals_is_no_unjudged_row_of_a_history(tmp_path):
    (path := tmp_path / "h.csv").write_text("score,label\n" + "0.5,1\n0.25,0\n" * 4 + "3,\n")
    with pytest.raises(CannotRun, match="row 10: looks like a row of totals"):
        read_history(path, dict.fromkeys(("score", "label")), None)


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        ("y,y_pred\n1,1\n2,2\n3,3\n", "r2_score"),
        (f"{SALES}e,10,4\n", "r2_score"),
        ("y,y_pred\n" + "0,0\n" * 20 + "1,1\n1,1\n", "accuracy_score"),
        ("y,y_pred\n" + "1,1\n-1,-1\n" * 9 + "1,1\n1,1\n", "accuracy_score"),
        ("y,score\n0,0.1\n0,0.2\n1,0.3\n1,0.6\n", "roc_auc_score"),
        ("y,y_pred\npartial,total\npartial,partial\ntotal,total\n", "accuracy_score"),
        ("y,y_pred\npartial,none\nnone,none\ntotal,partial\n", "accuracy_score"),
        ("y,score\npartial,0.1\npartial,0.3\ntotal,0.9\n", "roc_auc_score"),
        ("firm,y,score\nBP,1,0.5\nShell,0,0.25\nTotal,0,0.7\n", "roc_auc_score"),
        ("rating,y,y_pred\naverage,1,2\ngood,3,5\naverage,7,6\n", "r2_score"),
    ],
    ids=range(10),
)
def test_an_ordinary_last_row_is_data(read, text, metric):
    assert read(text, metric).rows == text.count("\n") - 1


# A column for each class


def scores(read, classes, names, metric="log_loss", **more):
    """Each row gives 0.7 to the column at its own place."""
    chances = np.where(np.eye(len(classes)), 0.7, 0.3 / (len(classes) - 1))
    rows = [[each, *map(str, row)] for each, row in zip(classes, chances, strict=True)]
    text = "\n".join(map(",".join, [["label", *names], *rows]))
    return read(text, metric, prediction=names, **more)


@pytest.mark.parametrize(
    ("classes", "names"),
    [
        ("VF F M L", "VF F M L"),
        ("VF F M L", ".pred_VF .pred_F .pred_M .pred_L"),
        ("dog cat fox", "p_Dog prob_cat P(fox)"),
        ("cow cat", "pcow pcat"),
        ("spam not-spam", "p_spam p_not_spam"),
        ("C++ C C#", "p_C++ p_C p_C#"),
        ("10 2 -2", "p10 p2 p-2"),
        ("True False", "p_true p_false"),
        ("ant bee cat", "0 1 2"),
        ("ant bee cat", "w v u"),
        ("ant bee cat", "ant bee other"),
        ("0 1 2", "p1 p2 p3"),
        ("1 2 3", "p0 p1 p2"),
        ("x y z", "y_score_0 y_score_1 y_score_2"),
    ],
)
def test_each_class_gets_its_own_column(read, classes, names):
    case = scores(read, classes.split(), names.split())
    assert log_loss(case.y_true, case.y_pred) == pytest.approx(-np.log(0.7))


@pytest.mark.parametrize(
    ("metric", "classes"), [("roc_auc_score", "c a b"), ("brier_score_loss", "spam ham")]
)
def test_so_it_does_for_a_metric_that_is_usually_binary(read, metric, classes):
    case = scores(read, classes.split(), classes.split(), metric)
    assert case.has_axis("class")
    assert log_loss(case.y_true, case.y_pred) == pytest.approx(-np.log(0.7))


@pytest.mark.parametrize(
    ("classes", "names"),
    [("dog cat fox", "dog cat other"), ("ant cat dog", "cat dog fox"), ("0 1 2", "p3 p1 p2")],
)
def test_names_that_pair_only_some_classes_and_against_the_order_are_refused(read, classes, names):
    with pytest.raises(CannotRun, match="cannot tell which column"):
        scores(read, classes.split(), names.split())


def test_a_single_score_that_is_named_for_the_negative_class_is_refused(read):
    text = "y,p_cat,p_dog\ncat,0.75,0.25\ndog,0.5,0.5\n"
    assert read(text, "log_loss", prediction=["p_dog"]).y_pred.tolist() == [0.25, 0.5]
    assert read(text, "brier_score_loss", prediction=["p_cat"], pos_label="cat").rows == 2
    with pytest.raises(CannotRun, match="named for the class 'cat'"):
        read(text, "log_loss", prediction=["p_cat"])


# The kernel contract

KERNEL = {"contract": "kernel"}


def test_for_a_kernel_the_labels_are_numbered_from_0(read):
    assert lists(read("y,y_pred\ndog,fox\ncat,cat\n", options=KERNEL)) == ([1, 0], [2, 0])
    assert lists(read("y,y_pred\n1,-1\n-1,-1\n", options=KERNEL)) == ([1, 0], [0, 0])
    assert lists(read("y,y_pred\n1,3\n3,3\n", options=KERNEL)) == ([1, 3], [3, 3])
    case = scores(read, ["b", "c", "a"], ["b", "c", "a"], options=KERNEL)
    assert case.y_true.tolist() == case.y_pred.argmax(axis=1).tolist() == [1, 2, 0]


def test_a_kernel_gets_the_positive_label_as_1(cli, write):
    write("d.csv", "y,score\nfraud,0.75\nlegit,0.25\n")
    write("m.py", "def f(y, p): return 0.0625 if y.tolist() == [1, 0] else 9.0")
    words = "check m.py:f --as brier_score_loss --only values.your_data --contract kernel"
    assert cli(f"{words} --data d.csv --pos-label fraud").status == 0
    ran = cli(f"{words} --data d.csv --pos-label legit")
    assert ran.status == 1
    assert "numbered from 0" in " ".join(ran.out.split())


def test_data_outside_the_kernel_contract_is_told_what_that_takes(cli):
    np.savez("d.npz", y_true=[0, 1], y_score=np.float32([0.25, 0.5]))
    Path("d.csv").write_text(SAVED["clean"])
    words = "--only values.your_data --contract kernel"
    for more in ("roc_auc_score --data d.npz", "f1_score --data d.csv --option pos_label=cat"):
        ran = cli(f"check metricgate.kernels:{more} {words}")
        assert ran.status == 2
        assert "--contract drop-in" in ran.err
