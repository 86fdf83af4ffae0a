"""`scan` finds each use of scikit-learn, and says what can take its place."""

import inspect
import json
import tomllib
from pathlib import Path

import pytest

from metricgate import kernels
from metricgate._switch.shaking import shipped
from metricgate._switch.uses import REFUSED

F1, AUC = "f1_score", "roc_auc_score"
FOUND = {
    "from sklearn.metrics import f1_score\nf1_score(y, p)": [(2, F1)],
    "from sklearn.metrics import f1_score as f\n\nf(y, p)\nf(p, y)": [(3, F1), (4, F1)],
    "import sklearn.metrics\nsklearn.metrics.f1_score(y, p)": [(2, F1)],
    "import sklearn.metrics as m\nm.f1_score(y, p)": [(2, F1)],
    "import sklearn as sk\nsk.metrics.f1_score(y, p)": [(2, F1)],
    "from sklearn import metrics\nscorers = {'f': metrics.f1_score}": [(2, F1)],
    "from sklearn.metrics import *\nf1_score(y, p)\nprint(1)": [(2, F1)],
    "from sklearn.metrics._ranking import roc_auc_score\nroc_auc_score(y, p)": [(2, AUC)],
    "def f():\n    from sklearn.metrics import f1_score\n    return f1_score(y, p)": [(3, F1)],
    "def f():\n    return m.f1_score(y, p)\nfrom sklearn import metrics as m": [(2, F1)],
    "def f():\n    global m\n    import sklearn.metrics as m\ndef g():\n    m.f1_score()": [
        (5, F1)
    ],
    "try:\n    from sklearn.metrics import auc\nexcept E:\n    auc = None\nauc(x, y)": [(5, "auc")],
    "from sklearn import metrics\nscore = metrics.f1_score\nscore(y, p)": [(3, F1)],
    "from sklearn import metrics\nself.score = metrics.f1_score": [(2, F1)],
    "import importlib\nm = importlib.import_module('sklearn.metrics')\nm.f1_score()": [(3, F1)],
    "from sklearn import metrics\ngetattr(metrics, 'f1_score')(y, p)": [(2, F1)],
    "from sklearn import metrics\ngetattr(metrics, name)(y, p)": [(2, "sklearn.metrics")],
    "from sklearn.metrics import f1_score": [(1, F1)],
    "import sklearn": [(1, "sklearn")],
    "import sklearn.svm\nimport sklearn.metrics\nsklearn.metrics.auc()": [(1, "svm"), (3, "auc")],
    "from sklearn.metrics import auc\nauc = auc(x, y)\nprint(auc)": [(2, "auc")],
    "from sklearn.metrics import auc\ndef f(auc):\n    return auc(1)": [(1, "auc")],
    "from sklearn.metrics import auc\ndef f(auc=auc):\n    return 1": [(2, "auc")],
    "from sklearn.metrics import auc\n[auc for auc in ()]": [(1, "auc")],
    "from sklearn.metrics import auc\nclass C:\n auc = 1\n def f(s):\n  auc()": [(5, "auc")],
    "def f():\n    from sklearn.metrics import auc\ndef g():\n    auc(x, y)": [(2, "auc")],
    "from mine import f1_score\nf1_score(y, p)  # sklearn.metrics\n'sklearn.metrics.auc'": [],
    "import sklearn_extra\nfrom .sklearn import auc\nsklearn_extra.auc(auc)": [],
}
STATUSES = {
    "metrics.f1_score(y, p, average='macro', zero_division=0)": "kernel",
    "metrics.roc_auc_score(y, p, multi_class='ovr', sample_weight=w)": "kernel",
    "metrics.roc_auc_score(y, p, multi_class='ovo')": "check",
    "metrics.roc_auc_score(y, p, max_fpr=0.1)": "check",
    "metrics.f1_score(y, p, average='samples')": "check",
    "metrics.f1_score(y, p, average=chosen)": "check",
    "metrics.f1_score(y, p, **options)": "check",
    "partial(metrics.roc_auc_score, max_fpr=0.1)(y, p)": "check",
    "partial(metrics.roc_auc_score, max_fpr=0.1)": "check",
    "metrics.ndcg_score(y, p)": "check",
    "metrics.cluster.adjusted_rand_score(y, p)": "check",
    "metrics.make_scorer(own)": "other",
    "metrics.RocCurveDisplay.from_predictions(y, p)": "other",
}


def scanned(cli, *paths):
    ran = cli("scan --json uses.json", *paths)
    assert ran.status == 0
    return ran, json.loads(Path("uses.json").read_text())


def notebook(*cells):
    cells = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
    return json.dumps({"nbformat": 4, "cells": cells})


@pytest.mark.parametrize(("source", "expected"), FOUND.items())
def test_each_use_is_found_once_with_its_line(cli, write, source, expected):
    write("m.py", source)
    assert [(use["line"], use["name"]) for use in scanned(cli)[1]["uses"]] == expected


@pytest.mark.parametrize(("call", "status"), STATUSES.items())
def test_a_call_has_a_kernel_only_if_that_takes_its_options(cli, write, call, status):
    write("m.py", f"from functools import partial\nfrom sklearn import metrics\n{call}")
    assert [use["status"] for use in scanned(cli)[1]["uses"]] == [status]


@pytest.mark.parametrize(("option", "value"), REFUSED.items())
def test_what_scan_takes_for_refused_is_refused_by_every_kernel(option, value):
    functions = [getattr(kernels, name) for name in shipped()]
    taking = [each for each in functions if option in inspect.signature(each).parameters]
    assert taking
    for kernel in taking:
        scores = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
        second = scores if kernel is kernels.roc_auc_score else [0, 1, 2]
        beta = {"beta": 2} if kernel is kernels.fbeta_score else {}
        given = beta | ({"multi_class": "ovr"} if kernel is kernels.roc_auc_score else {})
        kernel([0, 1, 2], second, **given, average="macro")
        with pytest.raises(ValueError):
            kernel([0, 1, 2], second, **given | {option: value})


def test_a_use_is_followed_through_the_projects_own_modules(cli, write):
    write("shop/__init__.py", "")
    write("shop/compat.py", "from sklearn.metrics import f1_score as f1\nfrom .report import *")
    write("shop/report.py", "from .compat import *\n\nf1(y, p, average='macro')")
    use = {"file": "shop/report.py", "line": 3, "name": F1, "status": "kernel"}
    assert use | {"options": {"average": "'macro'"}} in scanned(cli)[1]["uses"]


def test_a_notebook_is_read_past_its_magics_and_its_broken_cells(cli, write):
    cells = [
        ("markdown", "from sklearn.svm import SVC"),
        ("code", "%matplotlib inline\n!pip install x\nfrom sklearn.metrics import auc, f1_score"),
        ("code", "%%bash\nauc(x, y)"),
        ("code", "def broken(:"),
        ("code", "%%time\nfiles = !ls\n%timeit -n 3 auc(x, y)\nf1_score?"),
    ]
    write("n.ipynb", notebook(*cells))
    ran, found = scanned(cli)
    places = [(use["cell"], use["line"], use["name"]) for use in found["uses"]]
    assert places == [(2, 3, F1), (5, 3, "auc")]
    assert "NOT READ n.ipynb: cell 4, line 1" in ran.out


def test_files_that_do_not_parse_are_named_and_nothing_is_run(cli, write):
    write("good.py", "open('ran', 'w')\nfrom sklearn.metrics import auc\nauc(x, y)")
    Path("latin.py").write_bytes(b"# coding: latin-1\n# \xe9\nimport sklearn\n")
    broken = {"a.py": "print 1", "b.py": "\0", "c.ipynb": "{", "d.ipynb": '{"cells": [1]}'}
    for name, text in (broken | {"e.py": "(" * 10**4}).items():
        write(name, text)
    write("env/pyvenv.cfg", "")
    write("env/lib/theirs.py", "import sklearn")
    ran, found = scanned(cli)
    assert [use["file"] for use in found["uses"]] == ["good.py", "latin.py"]
    assert [each["file"] for each in found["unread"]] == [*broken, "e.py"]
    assert all(f"NOT READ {name}" in ran.out for name in broken)
    assert not Path("ran").exists()


def test_it_ends_with_a_vendor_command_that_prints_the_same_tables(cli, write):
    write("src/shop/__init__.py", "from sklearn.metrics import auc, ndcg_score, r2_score")
    out = scanned(cli, "src")[0].out
    [command] = [line.split() for line in out.splitlines() if "metricgate vendor" in line]
    assert command[2:] == ["auc", "r2_score", "--to", "src/shop/metric_kernels.py"]
    assert tomllib.loads(out[out.index("[[tool") :]) == tomllib.loads(cli("", *command[1:]).out)


def test_a_missing_path_and_a_report_over_a_source_file_are_refused(cli, write):
    source = write("m.py", "import sklearn")
    assert cli("scan absent").status == cli("scan --json m.py").status == 2
    assert source.read_text() == "import sklearn"


def test_with_no_use_the_json_is_an_empty_list(cli):
    assert scanned(cli)[1] == {"schema": 1, "uses": []}
