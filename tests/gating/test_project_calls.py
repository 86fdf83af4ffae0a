"""`calls_to` finds a project's own calls to a function, however they reach it."""

import ast
import json
import subprocess
import sys

import numpy as np
import pytest

from metricgate._switch import importing
from metricgate._switch.calls import Sources, calls_to, literal

F1 = "shop.metrics.f1"
SHOP = {
    "shop/__init__.py": "from .metrics import f1 as score",
    "shop/metrics.py": """
        def f1(y, p): ...
        class Scores:
            @staticmethod
            def f1(y, p): ...
        class More(Scores): ...
    """,
    "shop/table.py": "from . import score\nTABLE = {'all': [len, score]}",
    "shop/stars.py": "from shop.metrics import *",
    "shop/bound.py": "import functools, shop.metrics as m\nhalf = functools.partial(m.f1, 1, k=2)",
    "other.py": "def f1(y, p): ...",
    "private.py": "__all__ = ['g']\ndef f1(y, p): ...",
}
IMPORT = "from shop.metrics import f1\n"


@pytest.fixture
def found(tmp_path, write):
    def find(files, *names):
        for name, text in files.items():
            write(name, text)
        calls, unread = calls_to(Sources(tmp_path), names)
        assert unread == []
        return calls

    return find


@pytest.fixture
def in_shop(found):
    def find(source, *names):
        calls = found(SHOP | {"shop/use.py": source}, *(names or [F1]))
        return [call for call in calls if call.place.startswith("shop/use.py")]

    return find


def written(call):
    return [*map(ast.unparse, call.arguments)], {
        k: ast.unparse(v) for k, v in call.keywords.items()
    }


@pytest.mark.parametrize("name", [F1, "shop.score", "shop.stars.f1"])
@pytest.mark.parametrize(
    "source",
    [
        IMPORT + "f1(y, p)",
        "import shop.metrics\nshop.metrics.f1(y, p)",
        "import shop\nshop.score(y, p)",
        "from . import metrics as m\ngetattr(m, 'f1')(y, p)",
        "from .stars import *; from private import *\nf1(y, p)",
        "from other import *; from .stars import *\nf1(y, p)",
        "from .table import TABLE as T\nT['all'][1](y, p)",
        "from .bound import half\nhalf(p)",
        "def g():\n    from shop import score as s; t = s; return t(y, p)",
        "if a: from shop import score\nelse: from other import f1 as score; score(y, p)",
    ],
)
def test_a_call_is_found_under_any_name(in_shop, name, source):
    assert [call[:3] for call in in_shop(source, name)] == [(name, "shop/use.py:2", True)]


@pytest.mark.parametrize(
    "source",
    [
        IMPORT,
        "from other import f1\nf1(y, p)",
        "from .stars import *\nfrom other import *\nf1(y, p)",
        IMPORT + "def g(f1): f1(y, p)",
        IMPORT + "def f1(): ...\nf1()",
        "from .table import TABLE\nTABLE['all'][0](y)",
        "from .metrics import Scores\nScores.f1(y, p)",
        "import measures\nmeasures.f1(y, p)",
    ],
)
def test_a_mere_import_and_a_namesake_are_no_call(in_shop, source):
    assert in_shop(source) == []


def test_a_script_inside_a_package_imports_its_neighbour_by_name(in_shop):
    assert [call.is_traced for call in in_shop("from metrics import f1\nf1(y, p)")] == [True]


def test_a_neighbour_does_not_hide_a_library_of_its_name(found):
    name = "sklearn.metrics.f1_score"
    use = "from sklearn.metrics import f1_score\nf1_score(y, p)"
    assert len(found(SHOP | {"shop/sklearn.py": "", "shop/use.py": use}, name)) == 1


def test_a_bare_reference_is_not_called(in_shop):
    assert [call.is_called for call in in_shop(IMPORT + "run(f1)\nf1(y, p)")] == [False, True]


@pytest.mark.parametrize(
    "call",
    [
        "Scores.f1(y, p)",
        "More.f1(y, p)",
        "s = More(); s.f1(y, p)",
        "class C(More):\n def g(self): self.f1()",
    ],
)
def test_a_method_is_found(in_shop, call):
    [each] = in_shop(f"from .metrics import *\n{call}\nf1(y, p)", "shop.metrics.Scores.f1")
    assert each.is_called


def test_a_partial_is_a_function_of_its_own(in_shop):
    source = IMPORT + "from .bound import half\nf1(y, p)\nhalf(p, j=3)"
    [of_half] = in_shop(source, "shop.bound.half")
    assert written(of_half) == (["p"], {"j": "3"})
    assert written(in_shop(source)[1]) == (["1", "p"], {"k": "2", "j": "3"})


def test_mappings_are_spelled_out_where_they_can_be(in_shop):
    [call] = in_shop(IMPORT + "f1(*[y], *rest, **{'a': 1, **dict(b=2)}, **more)")
    assert written(call) == (["y", "*rest"], {"a": "1", "b": "2", "**": "more"})


@pytest.mark.parametrize(
    ("source", "may_raise"),
    [
        ("with pytest.raises(ValueError):\n    f1()", True),
        ("with self.assertRaisesRegex(E, 'x'):\n    if a: f1()", True),
        ("self.assertRaises(E, lambda: f1())", True),
        ("try: f1()\nexcept (KeyError, TypeError): pass", True),
        ("with suppress(TypeError): f1()", True),
        ("try: f1()\nexcept TypeError: raise RuntimeError", False),
        ("try: f1()\nexcept Exception: pass", False),
        ("try: pass\nexcept TypeError: f1()", False),
        ("try:\n    def g(): f1()\nexcept TypeError: pass", False),
        ("with open(x): f1()", False),
    ],
)
def test_a_call_may_raise_where_that_is_expected(in_shop, source, may_raise):
    assert [call.may_raise for call in in_shop(IMPORT + source)] == [may_raise]


DEFINED = "def f(): ...\n"


@pytest.mark.parametrize(
    ("name", "files", "place"),
    [
        ("k.f", {"k.py": DEFINED + "def g(): f()"}, "k.py:2"),
        (
            "p.k.f",
            {"src/p/__init__.py": "", "src/p/k.py": DEFINED, "tests/t.py": "import p.k; p.k.f()"},
            "tests/t.py:1",
        ),
        (
            "ns.a.k.f",
            {"ns/a/k.py": DEFINED, "ns/b/u.py": "from ..a.k import f; f()"},
            "ns/b/u.py:1",
        ),
        (
            "ns.k.f",
            {"one/ns/k.py": DEFINED, "two/ns/u.py": "import ns.k; ns.k.f()"},
            "two/ns/u.py:1",
        ),
        ("k.f", {"scripts/k.py": DEFINED, "scripts/u.py": "import k; k.f()"}, "scripts/u.py:1"),
        (
            "a.k.f",
            {
                f"{d}/{n}": t
                for d in "ab"
                for n, t in [("k.py", DEFINED), ("u.py", "import k; k.f()")]
            },
            "a/u.py:1",
        ),
        (
            "p.f.f",
            {"p/__init__.py": "from .f import f", "p/f.py": DEFINED, "u.py": "import p; p.f()"},
            "u.py:1",
        ),
        ("p._fast.f", {"p/__init__.py": "from ._fast import f\nf()"}, "p/__init__.py:2"),
        ("installed.f", {"u.py": "from installed import *\nf()"}, "u.py:2"),
        (
            "sklearn.metrics.auc",
            {"u.py": "from sklearn.metrics._ranking import auc\nauc()"},
            "u.py:2",
        ),
    ],
)
def test_any_layout_is_followed(found, name, files, place):
    assert [call.place for call in found(files, name)] == [place]


def test_a_linked_package_is_one_module_under_both_names(found, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/common").symlink_to("../common")
    files = {"common/k.py": DEFINED, "u.py": "from shop.common.k import f; f()"}
    assert [call.place for call in found(files, "common.k.f")] == ["u.py:1"]


def test_a_notebook_is_read_and_copies_are_not(found):
    call = "import k\nk.f()"
    cells = json.dumps({"cells": [{"cell_type": "code", "source": call}]})
    copies = dict.fromkeys(["build/lib/u.py", "dist/u.py", "mutants/u.py", ".tox/u.py"], call)
    files = {"k.py": DEFINED, "n.ipynb": cells, "p/build/__init__.py": call} | copies
    places = [call.place for call in found(files, "k.f")]
    assert places == ["n.ipynb:cell 1:2", "p/build/__init__.py:2"]


def test_only_what_may_hold_a_call_is_parsed_or_named_as_unread(tmp_path, write, monkeypatch):
    parsed, read = [], importing.read
    monkeypatch.setattr(importing, "read", lambda file: parsed.append(file.name) or read(file))
    write("k.py", "import helper\ndef kernel(): helper.g()")
    write("helper.py", "print 1")
    write("old.py", "print kernel()")
    assert [each.file for each in calls_to(Sources(tmp_path), ["k.kernel"])[1]] == ["old.py"]
    assert parsed == ["k.py", "old.py"]


def test_it_imports_neither_numpy_nor_scikit_learn(tmp_path, write):
    write("u.py", "from sklearn.metrics import auc\nauc([0, 1], [0, 1])")
    script = """if True:
        import pathlib, sys
        from metricgate._switch.calls import Sources, calls_to, literal
        [call], _ = calls_to(Sources(pathlib.Path()), ["sklearn.metrics.auc"])
        assert literal(call.arguments[0]) == [0, 1]
        assert not {"numpy", "sklearn"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "text",
    [
        "[1, -2.5, None]",
        "{'a': (1,)}",
        "-np.inf",
        "np.array([[1]], dtype=np.float32)",
        "np.asarray([1], bool)",
    ],
)
def test_a_literal_has_its_value(text):
    assert repr(literal(ast.parse(text, mode="eval").body)) == repr(eval(text, {"np": np}))


@pytest.mark.parametrize(
    "text",
    [
        "y",
        "[*y]",
        "{**y}",
        "{[]: 1}",
        "-'a'",
        "...",
        "np.load('x')",
        "np.array([1], np.load)",
        "np.array([[1], 2])",
    ],
)
def test_anything_else_is_a_value_error(text):
    with pytest.raises(ValueError):
        literal(ast.parse(text, mode="eval").body)
