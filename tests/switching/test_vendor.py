"""`vendor` writes one module that stands alone, and never loses a user's work."""

import ast
import doctest
import importlib.util
import subprocess
import sys
from pathlib import Path

import projects
import pytest

from metricgate import kernels
from metricgate._switch.bundling import module_with, shipped
from metricgate._switch.vendored import has_our_code, is_as_written

OURS = Path(__file__).parents[2] / "pyproject.toml"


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
    ruff("check", "--isolated", "--no-cache")
    ruff("check", "--config", str(OURS), "--no-cache")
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
    assert ran.status == 0 and "no longer holds auc" in ran.err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("roc_auc --to k.py", "Did you mean 'roc_auc_score'"),
        ("ndcg_score --to k.py", "no shipped kernel"),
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


@pytest.mark.slow
def test_the_copy_gates_green_with_its_table_until_its_code_is_edited(cli, write):
    write("pyproject.toml", cli("vendor auc --to shop/k.py").out)
    ran = cli("gate")
    assert ran.status == 0, ran.out
    assert "unedited copy" in projects.verdict(ran) and cli("gate --check").status == 0

    projects.append("shop/k.py", "\nLIMIT = 1\n")
    assert cli("gate --check").status == 1
    ran = cli("gate")
    assert ran.status == 1 and "SURVIVED shop/k.py" in ran.out
