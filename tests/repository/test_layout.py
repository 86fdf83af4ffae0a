"""No file imports another in a circle, and generic code knows no metric."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from metricgate.properties import check_ids, metrics
from metricgate.properties.laws import any_function, programs

ROOT = Path(__file__).parents[2]
GENERIC = ("model", "engine", "mutation")
EXCUSED = {
    "engine/options.py": {"power"},  # `--powers` is the one flag that is named after an option
    "engine/code/variants.py": {"average"},  # numpy's function
}


def test_no_file_imports_another_in_a_circle_even_for_types():
    graph = grimp.build_graph("metricgate", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "metricgate.model.case" in imports["metricgate.engine.plan.fitting"]
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def keywords_in(source):
    """The words with which code could look an option up, or set it."""
    nodes = list(ast.walk(ast.parse(source)))
    words = {node.value for node in nodes if isinstance(node, ast.Constant)}
    return words | {node.arg for node in nodes if isinstance(node, ast.keyword)}


@pytest.mark.parametrize("folder", GENERIC)
def test_generic_code_names_no_metric_and_no_option(folder):
    options = {option.name for name in metrics.names() for option in metrics.load(name).options}
    options -= {"metric", "weights"}  # also the key of a kernel's table, and a group of checks
    options -= {"shape"}  # also a flag, and an array's
    # An option such as `labels` is also a plain word, which prose may use.
    unmistakable = {*metrics.names(), *(name for name in options if "_" in name)}
    named = {}
    for file in Path(ROOT, folder).rglob("*.py"):
        name, source = file.relative_to(ROOT).as_posix(), file.read_text("utf-8")
        words = unmistakable & set(re.findall(r"\w+", source)) | options & keywords_in(source)
        named[name] = words - EXCUSED.get(name, set())
    assert len(named) > 5
    assert {name: words for name, words in named.items() if words} == {}


def every_check():
    own = (check for name in metrics.names() for check in metrics.load(name).checks)
    return {
        check.id: check for check in (*own, *programs.every_check, *any_function.checks)
    }.values()


@pytest.mark.parametrize("folder", [*GENERIC, "harness"])
def test_generic_code_names_no_check(folder):
    """Its own checks, such as those that gather inputs, are no metric's."""
    files, checks = Path(ROOT, folder).rglob("*.py"), every_check()
    texts = {word for file in files for word in keywords_in(file.read_text("utf-8"))}
    ids = [text for text in texts if isinstance(text, str) and re.fullmatch(r"[\w*]+\.\w+", text)]
    assert [text for text in ids if any(check.matches(text) for check in checks)] == []


def test_each_check_that_the_engine_names_exists():
    named = [v for name, v in vars(check_ids).items() if name.isupper() and "YOUR" not in name]
    patterns = [each for v in named for each in ([v] if isinstance(v, str) else v)]
    patterns = [each + "*" * each.endswith("_") for each in patterns]  # the start of an id
    checks = every_check()
    assert [each for each in patterns if not any(check.matches(each) for check in checks)] == []
