"""`vendor` writes one module that stands alone, and never loses a user's work."""

import ast
import doctest
import importlib.util
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import projects
import pytest

from metricgate import kernels
from metricgate._switch.bundling import module_with, shipped
from metricgate._switch.vendored import has_our_code, is_as_written


def ruff(*words):
    done = subprocess.run([sys.executable, "-m", "ruff", *words], capture_output=True, text=True)
    assert not done.returncode, done.stdout + done.stderr


def loaded(path, monkeypatch):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    monkeypatch.setitem(sys.modules, path.stem, module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    return module


def test_each_kernel_alone_and_all_together_pass_ruff_and_their_examples(cli, monkeypatch):
    assert set(shipped()) == set(kernels.__all__) - {"UndefinedMetricWarning"}
    for number, names in enumerate([list(shipped()), *([name] for name in shipped())]):
        assert cli(f"vendor --to k{number}.py", *names).status == 0
        module = loaded(Path(f"k{number}.py"), monkeypatch)
        assert set(module.__all__) - {"UndefinedMetricWarning"} == set(names)
        failed, tried = doctest.testmod(module)
        assert tried and not failed
    ruff("check", "--isolated", "--no-cache", "--select", "F,E9", "--ignore-noqa")
    ruff("check", "--isolated", "--no-cache", "--select", "D,N,B,E,ANN")
    ruff("format", "--isolated", "--check", "--no-cache")


def test_no_two_files_of_the_kernels_define_one_name_or_import_under_another():
    body = ast.parse(module_with(list(shipped()))).body
    names = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names += [
        name.id
        for node in body
        if isinstance(node, ast.Assign | ast.AnnAssign)
        for name in ast.walk(node)
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    ]
    assert len(names) == len(set(names))


def test_it_holds_only_what_is_needed_with_the_licence_and_the_version(cli):
    cli("vendor brier_score_loss --to k.py")
    text = Path("k.py").read_text()
    assert "Permission is hereby granted" in text and "from metricgate 0." in text
    assert "def mean_loss" in text and "def roc_auc_score" not in text
    nodes = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]
    modules = {(getattr(n, "module", "") or n.names[0].name).partition(".")[0] for n in nodes}
    assert modules - sys.stdlib_module_names == {"numpy"}


@pytest.mark.parametrize("edit", ["# a remark\n{}", "{}# a remark\n", "x = 1\n", ""])
def test_a_file_that_it_did_not_write_or_that_was_edited_is_left_alone(cli, edit):
    cli("vendor auc --to k.py")
    Path("k.py").write_text(text := edit.format(Path("k.py").read_text()))
    ran = cli("vendor auc --to k.py")
    assert (ran.status, ran.out, Path("k.py").read_text()) == (2, "", text)
    assert ("was edited" if "{}" in edit else "was not written") in ran.err


def test_its_own_file_is_written_again_also_with_the_line_ends_of_windows(cli):
    cli("vendor auc --to k.py")
    Path("k.py").write_bytes(Path("k.py").read_bytes().replace(b"\n", b"\r\n"))
    ran = cli("vendor r2_score --to k.py")
    assert ran.status == 0 and "with r2_score, auc" in ran.err


def test_running_it_again_keeps_each_kernel_and_adds_no_second_table(cli, write):
    write("pyproject.toml", '[[tool.metricgate.kernel]]\ntarget = "shop.k:f1_score"\n')
    for names in ("auc f1_score", "auc f1_score", "r2_score", "auc"):
        projects.append("pyproject.toml", cli(f"vendor {names} --to shop/k.py").out)
    tables = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["metricgate"]["kernel"]
    targets = [table["target"] for table in tables]
    assert targets == ["shop.k:f1_score", "shop/k.py:auc", "shop/k.py:r2_score"]
    assert all(f"def {name}(" in Path("shop/k.py").read_text() for name in ("auc", "f1_score"))


AREA, NEAR = "auc([0, 1], [0, 1])", "cosine_similarity([[1]])"


@pytest.mark.parametrize(
    ("source", "is_freed"),
    [
        (f"from sklearn.metrics import auc\n{AREA}", True),
        ("from sklearn.metrics import auc as area\narea([0, 1], [0, 1])", True),
        (f"from sklearn.metrics.pairwise import cosine_similarity\n{NEAR}", True),
        (f"from sklearn.metrics import *\n{AREA}", True),
        (f"from sklearn import metrics\nmetrics.{AREA}\ndef f(metrics): metrics.keys()", True),
        (f"from sklearn import metrics\nmetrics.{AREA}\nmetrics.pairwise.{NEAR}", True),
        (f"import sklearn.metrics as skm\nskm.{AREA}", True),
        (f"import os, sklearn.metrics\nsklearn.metrics.{AREA}, os.sep", True),
        ("import sklearn\nsklearn.metrics.auc.__name__", True),
        (f"from sklearn.metrics import auc, max_error\n{AREA}, max_error", False),
        (f"from sklearn.metrics import *\n{AREA}, max_error", False),
        (f"from sklearn import metrics, svm\nmetrics.{AREA}, svm.SVC", False),
        (f"import sklearn.metrics\nsklearn.metrics.{AREA}, sklearn.metrics.max_error", False),
    ],
)
def test_the_printed_edits_make_the_code_use_the_copy(cli, write, source, is_freed):
    write("shop/__init__.py", "")
    write("shop/app.py", source)
    advice = cli("vendor auc cosine_similarity --to shop/k.py").err
    lines = source.splitlines()
    for line, old, new in re.findall(r"app.py:(\d+)\n +- (.*)\n((?: +\+ .*\n)+)", advice):
        assert old in lines[int(line) - 1]
        new = "; ".join(re.findall(r"\+ (.*)", new))
        lines[int(line) - 1] = lines[int(line) - 1].replace(old, new)
    write("shop/app.py", "\n".join(lines))
    assert "sklearn" not in "".join(lines) if is_freed else "sklearn" in lines[0]
    assert ("scikit-learn stays" in advice) != is_freed
    assert "Make these edits" not in cli("vendor auc --to shop/k.py").err or "*" in lines[0]
    stub = "import sys; sys.modules['sklearn'] = None; " * is_freed
    code = f"{stub}import shop.app, sys; assert 'shop.k' in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("roc_auc --to k.py", "Did you mean 'roc_auc_score'"),
        ("max_error --to k.py", "no shipped kernel"),
        ("auc --to my-kernels.py", "that Python can import"),
        ("auc --to pyproject.toml", "that Python can import"),
    ],
)
def test_a_mistake_writes_nothing(cli, words, said):
    ran = cli(f"vendor {words}")
    assert ran.status == 2 and said in ran.err and not list(Path().iterdir())


@pytest.mark.parametrize(
    ("old", "new", "is_ours"), [('"""', '"""Edited. ', True), ("return ", "return -", False)]
)
def test_a_docstring_is_no_edit_of_the_code(cli, old, new, is_ours):
    cli("vendor auc --to k.py")
    path = Path("k.py")
    path.write_text(path.read_text().replace(f"\n    {old}", f"\n    {new}", 1))
    assert not is_as_written(path) and has_our_code(path) == is_ours


def test_the_copy_gates_green_with_its_table_and_is_not_mutated(cli, write):
    write("pyproject.toml", cli("vendor auc --to shop/k.py").out)
    ran = cli("gate")
    assert ran.status == 0, ran.out
    assert "unedited copy" in projects.verdict(ran) and "no mutants" in ran.out
    assert "not mutated again: shop/k.py" in (check := cli("gate --check")).out and not check.status


def test_a_package_around_the_copy_adds_no_limit_for_names_that_are_alike(cli, write):
    write("pyproject.toml", cli("vendor auc --to shop/k.py").out)
    write("shop/__init__.py", "from .data import Shape\n")
    shape = "class Base:\n    def area(self): ...\n\n\nclass Shape(Base):\n    pass\n\n\n"
    write("shop/data.py", shape + "x = name = float = len = [Base, 1]\n")
    projects.append("shop/data.py", "\n\nclass Row:\n    dtype = ndim = int(1.5)\n")
    write("tools.py", "from shop import data\n\ndata.name.append(2)\n")
    projects.append("tools.py", "row = data.Row()\nrow.data.size = 1\n")
    ran = cli("gate")
    assert ran.status == 0 and "data.py" not in ran.out and "tools.py" not in ran.out, ran.out
    assert "NOT MUTATED" not in ran.out and "never ran" not in ran.out


def test_each_step_names_the_calls_that_may_pass_a_sparse_matrix(cli, write):
    use = "from {} import accuracy_score\n\n\ndef f(y, p):\n    return accuracy_score(y, p)\n"
    files = {"near.py": "from scipy import sparse\n" + use, "far.py": use}
    for file, text in files.items():
        write(file, text.format("sklearn.metrics"))
    far, near, *_ = cli("scan").out.splitlines()
    assert "imports scipy.sparse" in near and "imports scipy.sparse" not in far

    ran = cli("vendor accuracy_score --to k.py")
    assert "refuse a sparse matrix: accuracy_score." in ran.err
    write("pyproject.toml", ran.out + 'budget = "quick"\n')
    for file, text in files.items():
        write(file, text.format("k"))
    for command in ("gate", "gate --check"):
        said = " ".join(cli(command).out.split())
        assert "scipy.sparse is imported where it is called, at near.py:6" in said
        assert "it could not be told whether one is passed at far.py:5" in said


@pytest.mark.slow
def test_an_edited_copy_and_code_around_a_copy_are_mutated(cli, write):
    write("pyproject.toml", cli("vendor auc --to shop/k.py").out)
    write("own.py", "from shop import k\n\n\ndef auc(x, y):\n    return k.auc(x, y) * 1\n")
    ran = cli("mutate own.py:auc --budget quick")
    assert ran.status == 1 and "SURVIVED own.py" in ran.out and "SURVIVED shop" not in ran.out

    assert cli("gate").status == 0
    projects.append("shop/k.py", "\nLIMIT = 1\n")
    assert cli("gate --check").status == 1
    ran = cli("gate")
    assert ran.status == 1 and "SURVIVED shop/k.py" in ran.out
