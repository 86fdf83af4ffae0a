"""`scan` finds each use of scikit-learn, and says what can take its place."""

import inspect
import json
import resource
import subprocess
import sys
import tomllib
import warnings
from pathlib import Path

import numpy as np
import pytest
import sklearn.metrics
from scipy.sparse import csr_array, issparse

from metricgate import kernels
from metricgate._switch import refusals
from metricgate._switch.bundling import shipped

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
    "from sklearn.metrics import auc\nT = {'a': auc}\nT['a'](x, y)": [(2, "auc"), (3, "auc")],
    "from sklearn.metrics import auc\nT = [(1, auc)]\nT[-1][1](x, y)": [(2, "auc"), (3, "auc")],
    "from sklearn.metrics import auc\nT = dict(a=auc, b=1)\nT.get('b')()": [(2, "auc")],
    "from sklearn.metrics import auc\npartial(mine, auc)(x, y)": [(2, "auc")],
    "from sklearn.metrics import auc\nprint(auc.__name__)": [(2, "auc")],
    "from mine import *\nfrom sklearn.metrics import *\nauc(x, y)": [(3, "auc")],
    "def auc(): ...\nfrom sklearn.metrics import *\nauc(x, y)": [(3, "auc")],
    "from sklearn.metrics import *\ndef auc(): ...\nauc(x, y)": [(1, "sklearn.metrics")],
    "from mine import f1_score\nf1_score(y, p)  # sklearn.metrics\n'sklearn.metrics.auc'": [],
    "import sklearn_extra\nfrom .sklearn import auc\nsklearn_extra.auc(auc)": [],
}
COVERED, UNTOLD = "covered", "could not tell"  # the two meanings of the status "kernel"
STATUSES = {
    "metrics.f1_score(y, p, zero_division=0, pos_label='spam')": COVERED,
    "metrics.mean_squared_error(y, p, sample_weight=None)": COVERED,
    "metrics.confusion_matrix(y, p, **{'normalize': 'all'})": COVERED,
    "metrics.accuracy_score([0, 1], np.array([1, 1], dtype=np.int8))": COVERED,
    "partial(metrics.f1_score, [0, 1, 2], average='macro')([0, 1, 1])": COVERED,
    "metrics.f1_score(y, p, average='macro', zero_division=0)": UNTOLD,
    "metrics.roc_auc_score(y, p, multi_class='ovr', sample_weight=w)": UNTOLD,
    "metrics.mean_squared_error(y, p, sample_weight=w)": UNTOLD,
    "metrics.log_loss([0, 1], p)": COVERED,
    "metrics.r2_score(1, 2)": UNTOLD,
    "run(metrics.r2_score)": UNTOLD,
    "partial(metrics.r2_score, force_finite=False)": UNTOLD,
    "metrics.accuracy_score([[1, 0], [0, 1]], [[1, 0], [1, 1]])": COVERED,
    "metrics.log_loss(np.array([[0, 1], [1, 0]]), [[.2, .8], [.6, .4]])": COVERED,
    "metrics.roc_auc_score(y, p, multi_class='ovo', max_fpr=1, average=chosen)": COVERED,
    "metrics.f1_score(y, p, average='samples')": UNTOLD,
    "metrics.pairwise.cosine_similarity(y, p)": UNTOLD,
    "metrics.auc([0, 1], [0, float('nan')])": "check",
    "metrics.log_loss(y, **dict(y_pred=p))": "check",
    "metrics.log_loss(y, y_pred=p)": "check",
    "metrics.f1_score(y, p, **options)": "check",
    "partial(metrics.log_loss, y_pred=p)(y)": "check",
    "partial(metrics.log_loss, y_pred=p)": "check",
    "metrics.max_error(y, p)": "check",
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
    ran, found = scanned(cli)
    [use] = found["uses"]
    assert use["status"] == ("kernel" if status in (COVERED, UNTOLD) else status)
    assert (COVERED in ran.out) == (status == COVERED)
    assert ("metricgate vendor" in ran.out) == (status in (COVERED, UNTOLD))
    if status == UNTOLD:
        assert UNTOLD in use["why"] and ran.out.count(UNTOLD) == 2  # its line and the summary


def test_a_call_through_a_table_of_another_module_has_its_options_read(cli, write):
    write("table.py", "from sklearn.metrics import log_loss\nMETRICS = {'a': log_loss}")
    write("use.py", "import table\ntable.METRICS['a']([0, 1], y_pred=[0.1, 0.9])")
    ran, found = scanned(cli)
    assert [use["status"] for use in found["uses"]] == ["kernel", "check"]
    assert "takes no y_pred" in ran.out and COVERED not in ran.out


def test_an_option_that_only_the_kernel_refuses_is_found_by_trying_it(cli, write, monkeypatch):
    monkeypatch.setattr(kernels, "r2_score", lambda *data, force_finite: 1 / force_finite)
    write("m.py", "from sklearn.metrics import r2_score\nr2_score(y, p, force_finite=False)")
    assert [use["status"] for use in scanned(cli)[1]["uses"]] == ["check"]


SHARES = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
TAGS = [[1, 0, 1], [0, 1, 1], [1, 1, 0]]
FORMS = [
    (set(), (TAGS, TAGS)),
    (set(), (np.eye(3, dtype=int), SHARES)),
    (set(), ([0, 1, 2], SHARES)),
    (set(), ([0, 1, 2], [0, 1, 1])),
    (set(), ([0, 1, 1], [[0.2, 0.8], [0.6, 0.4], [0.5, 0.5]])),
    ({refusals.SPARSE}, (csr_array(TAGS), csr_array(TAGS))),
    ({refusals.NOT_FINITE}, ([0, 1, 2], [0, np.nan, 1])),
    (set(), refusals.ORDINARY),
    (set(), ([[1], [2], [2]], [[1], [2], [1]])),
]
OPTIONS = [
    {},
    {"average": "macro"},
    {"average": "binary"},
    {"average": None},
    {"average": "samples"},
    {"multi_class": "ovr"},
    {"multi_class": "ovo"},
    {"pos_label": 1},
]


def home_of(name):
    return next((m for m in (sklearn.metrics, sklearn.metrics.pairwise) if hasattr(m, name)), None)


def only_scikit_learn_takes(name, data, options):
    def takes(library):
        try:
            with warnings.catch_warnings(action="ignore"):
                getattr(library, name)(
                    *(each if issparse(each) else np.array(each) for each in data),
                    **options,
                    **({"beta": 2} if "fbeta" in name else {}),
                )
        except (TypeError, ValueError):
            return False
        return True

    return takes(home_of(name)) and not takes(kernels)


@pytest.mark.parametrize("name", list(filter(home_of, shipped())))
def test_the_data_that_scan_takes_for_refused_is_what_the_kernel_refuses(name):
    taken, said, seen = inspect.signature(getattr(kernels, name)).parameters.keys(), set(), set()
    for options in (each for each in OPTIONS if each.keys() <= taken):
        forms = set(refusals.refused_data(name, options))
        refused = [kinds for kinds, data in FORMS if only_scikit_learn_takes(name, data, options)]
        assert all(kinds & forms for kinds in refused), options
        said, seen = said | forms, seen.union(*refused)
    assert said <= seen
    if "sample_weight" in taken:
        weighted = {"sample_weight": [2, -1, 3]}
        rows = (refusals.ORDINARY, ([1, 2, 2], [1, 2, 1]))
        is_refused = any(only_scikit_learn_takes(name, data, weighted) for data in rows)
        assert is_refused == (refusals.NEGATIVE_WEIGHT in refusals.refused_data(name, weighted))


def test_a_use_is_followed_through_the_projects_own_modules(cli, write):
    write("shop/__init__.py", "")
    write("shop/compat.py", "from sklearn.metrics import f1_score as f1\nfrom .report import *")
    write("shop/report.py", "from .compat import *\n\nf1(y, p, average='binary')")
    use = {"file": "shop/report.py", "line": 3, "name": F1, "status": "kernel"}
    assert use | {"options": {"average": "'binary'"}} in scanned(cli)[1]["uses"]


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


IMPORT = "from sklearn.metrics import auc"
CELLS = {
    f"%%writefile -a m.py\n{IMPORT}\nauc(x, y)": 3,
    f"%%python\n{IMPORT}\nauc(x, y)": 3,
    f"%%script python3\n{IMPORT}\nauc(x, y)": 3,
    f"\n%%px --local\n%%time\n!ls\n{IMPORT}\nauc(x, y)": 6,
    f"%%timeit {IMPORT}\nauc(x, y)": 2,
    f"%%timeit -n 1 -r2 {IMPORT}; x = 1\nauc(x, y)": 2,
    f"%px {IMPORT}\n%lprun -f mine auc(x, y)": 2,
    f"{IMPORT}\nfor x in xs:\n    auc = %time auc(x, y)": 3,
}


@pytest.mark.parametrize(("cell", "line"), CELLS.items())
def test_the_python_under_any_magic_is_read(cli, write, cell, line):
    write("n.ipynb", notebook(("code", "!pip install sklearn"), ("code", cell)))
    found = scanned(cli)[1]
    assert [(use["cell"], use["line"], use["name"]) for use in found["uses"]] == [(2, line, "auc")]
    assert "unread" not in found


def test_a_file_that_a_cell_writes_hides_no_name_of_the_notebook(cli, write):
    cells = [IMPORT, "%%writefile m.py\ndef auc(): ...", "auc(x, y)"]
    write("n.ipynb", notebook(*(("code", cell) for cell in cells)))
    assert [use["cell"] for use in scanned(cli)[1]["uses"]] == [3]


@pytest.mark.parametrize(
    "cell",
    [
        "%%bash\npython -c 'import sklearn'",
        "!pip install x && python -c 'import sklearn'",
        f"%%cython\n{IMPORT}\ncdef int n",
        "%run -m sklearn.metrics",
    ],
)
def test_what_is_no_python_and_mentions_the_library_is_named(cli, write, cell):
    write("n.ipynb", notebook(("code", "%%sql\nselect 1 from t"), ("code", cell)))
    ran, found = scanned(cli)
    assert len(found["unread"]) == 1
    assert "NOT READ n.ipynb: cell 2" in ran.out and "No use" not in ran.out


def test_links_are_followed_once_each(cli, write):
    for name in ("common/x.py", "lone.py", "project/shop/own.py"):
        write(name, f"{IMPORT}\nauc(x, y)")
    links = {
        "project/shop/common": "../../common",
        "project/shop/common_again": "../../common",
        "project/shop/lone.py": "../../lone.py",
        "project/a_shop": "shop",
        "project/a.py": "shop/own.py",
        "project/shop/up": "..",
        "common/back": "../project",
    }
    for link, target in links.items():
        Path(link).symlink_to(target)
    found = scanned(cli, "project")[1]
    files = [use["file"].removeprefix("project/shop/") for use in found["uses"]]
    assert files == ["own.py", "common/x.py", "lone.py"]
    assert "unread" not in found


@pytest.mark.parametrize(("link", "target"), [("a.py", "gone"), ("b", "b"), ("up", "..")])
def test_a_link_that_is_not_followed_is_named(cli, write, link, target):
    write("project/m.py", "")
    Path("project", link).symlink_to(target)
    out = scanned(cli, "project")[0].out
    assert f"NOT READ project/{link}" in out and "No use" not in out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to the limit")
@pytest.mark.parametrize(
    ("item", "expected"),
    [("1,", "m.py:3"), ("[0.5, -1e3],", "m.py:3"), ("x,", "not enough memory")],
)
def test_a_long_list_is_read_in_little_memory_or_memory_is_blamed(write, item, expected):
    file = write("m.py", f"{IMPORT}\nX = [{item * (4 * 10**6 // len(item))}]\nauc(x, y)")
    ran = subprocess.run(
        [sys.executable, "-m", "metricgate", "scan", file],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 * 10**6,) * 2),
        capture_output=True,
        text=True,
    )
    assert expected in ran.stdout, ran.stderr


def test_deep_nesting_is_not_blamed_on_memory(cli, write):
    write("m.py", "-" * 10**4 + "1")
    assert "nested too deeply" in scanned(cli)[0].out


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


def test_it_ends_with_a_vendor_command_that_adds_the_tables(cli, write):
    write("src/shop/__init__.py", "from sklearn.metrics import auc, max_error, r2_score")
    out = scanned(cli, "src")[0].out
    [command] = [line.split() for line in out.splitlines() if "metricgate vendor" in line]
    file = "src/shop/metric_kernels.py"
    assert command[2:] == ["auc", "r2_score", "--to", file, ">>", "pyproject.toml"]
    tables = tomllib.loads(cli("", *command[1:-2]).out)["tool"]["metricgate"]["kernel"]
    assert [table["target"] for table in tables] == [f"{file}:auc", f"{file}:r2_score"]


def test_a_missing_path_and_a_report_over_a_source_file_are_refused(cli, write):
    source = write("m.py", "import sklearn")
    assert cli("scan absent").status == cli("scan --json m.py").status == 2
    assert source.read_text() == "import sklearn"


def test_with_no_use_the_json_is_an_empty_list(cli):
    assert scanned(cli)[1] == {"schema": 1, "uses": []}


@pytest.mark.parametrize(
    ("call", "is_covered"),
    [
        ("root_mean_squared_error(y, p, multioutput=[1.0])", False),
        ("root_mean_squared_error(y, p, multioutput=[0.3, 0.7])", True),
        ("confusion_matrix(y, p, labels=['0', '1'])", False),
        ("confusion_matrix(y, p, labels=[0, 1, 2])", True),
    ],
)
def test_a_list_that_the_kernel_refuses_on_some_data_is_in_doubt(cli, write, call, is_covered):
    write("app.py", f"from sklearn import metrics\nmetrics.{call}\n")
    assert ("could not tell" not in cli("scan app.py").out) == is_covered
