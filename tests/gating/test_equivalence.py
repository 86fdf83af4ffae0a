"""Each rule of equivalence fires, holds when both versions run, and spares a near miss."""

import ast
import warnings
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from metricgate.kernels import _inputs, learning_curve
from metricgate.mutation.make.equivalence import FLAGS, RULES, SAME_VALUE, SIGNATURES
from metricgate.mutation.make.mutants import mutants_of

HEAD = """\
import typing, warnings
import numpy as np
from numpy import zeros
def own(x, k=1, flag=False, *, scale=-1.0): return x * k * scale if flag else x
def strict(x, flag): return flag is False
"""
INPUTS = [
    np.array([3, 1, 2, 1] * 10),
    np.array([0.5, np.nan, -1, 0.5], np.float32),
    np.array([[True, False], [False, False]]),
    np.array([]),
]
# For each rule: the code, a piece of it, and what the mutant has there.
FIRES = {
    "the argument has its default value": [
        ("np.sort(x, axis=-1)", "axis=-1", ""),
        ("x.clip(1, None)", "None", ""),
        ("own(x, 1)", "1", ""),
        ("own(x, flag=True, scale=-1.0)", "scale=-1.0", ""),
    ],
    "a dtype of None means float64 here": [
        ("x.astype(np.float64)", "np.float64", "None"),
        ("x.astype('float64', copy=False)", "'float64'", "None"),
        ("zeros(2, float)", "float", "None"),
        ("np.ones(2, dtype=float)", "dtype=float", ""),
        ("np.eye(2, dtype=np.double)", "np.double", "None"),
        ("np.identity(2, dtype='f8')", "'f8'", "None"),
        ("np.empty(0, dtype='float')", "'float'", "None"),
    ],
    "float() ignores case": [
        ("float('nan')", "nan", "NAN"),
        ("np.float32('-inf')", "inf", "INF"),
    ],
    "numpy ignores the case of a sort's kind": [
        ("np.argsort(x, kind='mergesort')", "mergesort", "MERGESORT"),
        ("x.argsort(kind='stable')", "stable", "STABLE"),
    ],
    "quicksort is numpy's default": [("np.argsort(x, kind='quicksort')", "'quicksort'", "None")],
    "reshape infers any negative size": [
        ("x.reshape(-1, 1)", "-1", "-2"),
        ("x.reshape((1, -1))", "-1", "-2"),
        ("np.reshape(x, -1)", "-1", "-2"),
    ],
    "the flag is only tested for truth": [
        ("np.unique(x, return_counts=False)", "False", "None"),
        ("own(x, flag=False)", "False", "None"),
        ("found = False; return 1 if not found else 2", "False", "None"),
    ],
    "a range starts at 0 by default": [("list(range(0, len(x)))", "0, ", "")],
    "typing.cast ignores its type": [
        ("typing.cast(list[int], x)", "list[int]", "None"),
        ("typing.cast('Array', x)", "Array", "ARRAY"),
    ],
    "stacklevel only says where a warning is shown": [
        ("warnings.warn('a', stacklevel=2)", "2", "3"),
        ("warnings.warn('a', stacklevel=2)", "stacklevel=2", ""),
    ],
    "UserWarning is the default category": [
        ("warnings.warn('a', UserWarning)", "UserWarning", ""),
        ("warnings.warn('a', category=UserWarning)", "UserWarning", "None"),
    ],
    SAME_VALUE: [("1e300", "1e300", "1e+300")],
}
NEAR_MISSES = [
    ("np.sort(x, axis=0)", "axis=0", ""),
    ("np.concatenate(x, axis=0)", "0", "None"),
    ("own(x, 1, True)", "1, ", ""),
    ("own(x, True)", "True", ""),
    ("own(*x, 1)", "1", ""),
    ("(lambda own: own(x, 1))(strict)", "1", ""),
    ("np.asarray(x, dtype=float)", "float", "None"),
    ("np.sum(x, dtype=float)", "float", "None"),
    ("np.full(2, 1, dtype=float)", "float", "None"),
    ("np.zeros_like(x, dtype=float)", "float", "None"),
    ("x.astype(np.float32)", "np.float32", "None"),
    ("x.astype(float, copy=False)", "float, ", ""),
    ("float = int; return x.astype(float)", "(float)", "(None)"),
    ("import torch as np; return np.ones(2, dtype=float)", "float", "None"),
    ("float('nan')", "nan", "XXnanXX"),
    ("float(x['a'])", "'a'", "'A'"),
    ("x.argsort(kind='stable')", "'stable'", "None"),
    ("np.argsort(x, kind='stable')", "'stable'", "None"),
    ("np.searchsorted(x, x, side='left')", "left", "LEFT"),
    ("x.reshape(-1, 1)", " 1", " 2"),
    ("x.reshape(x.shape[-1], 1)", "-1", "-2"),
    ("x.reshape(3 + -1)", "-1", "-2"),
    ("np.array(x, copy=False)", "False", "None"),
    ("sorted(x, reverse=False)", "False", "None"),
    ("strict(x, False)", "False", "None"),
    ("found = False; return found or None", "False", "None"),
    ("found = False; found |= True; assert found", "False", "None"),
    ("range(0, 9, 2)", "0, ", ""),
    ("range(1, 9)", "1, ", ""),
    ("typing.cast(int, x)", " x", " None"),
    ("warnings.warn('a', stacklevel=2)", "2", "None"),
    ("warnings.warn('a', RuntimeWarning)", "RuntimeWarning", ""),
    ("warnings.warn('a', UserWarning, 2)", "UserWarning, ", ""),
    ("1e3", "1e3", "1001.0"),
]


def source_of(code):
    return f"{HEAD}def f(x): {code if ';' in code else f'return {code}'}\n"


@pytest.fixture
def mutants(tmp_path):
    def of(code):
        Path(tmp_path, "m.py").write_text(source_of(code))
        return mutants_of(tmp_path / "m.py", {"f"})

    return of


def mutant_with(mutants, code, old, new):
    [mutant] = [m for m in mutants(code) if m.source == source_of(code.replace(old, new))]
    return mutant


def conduct(source):
    """What the function returns, raises and warns of, on each input."""
    names, seen = {}, []
    exec(source, names)
    for x in INPUTS:
        with warnings.catch_warnings(record=True, action="always") as warned:
            try:
                seen.append(repr(names["f"](x.copy())))
            except (TypeError, ValueError, IndexError) as error:
                seen.append(type(error))
        seen.append([(warning.category, str(warning.message)) for warning in warned])
    return seen


def assert_same_conduct(mutant):
    original = conduct(mutant.original)
    assert isinstance(original[0], str)
    assert conduct(mutant.source) == original


def test_every_rule_has_examples():
    assert FIRES.keys() == {*RULES, SAME_VALUE}


@pytest.mark.parametrize(
    ("rule", "edit"), [(rule, edit) for rule, edits in FIRES.items() for edit in edits], ids=str
)
def test_a_rule_fires_and_holds(mutants, rule, edit):
    mutant = mutant_with(mutants, *edit)
    assert mutant.equivalent == rule
    assert_same_conduct(mutant)


@pytest.mark.parametrize("edit", NEAR_MISSES, ids=str)
def test_no_rule_fires_on_a_near_miss(mutants, edit):
    assert mutant_with(mutants, *edit).equivalent == ""


@pytest.mark.parametrize(
    "more", ["from other import *", "class C:\n def astype(self, dtype): ...", "float = int"]
)
def test_no_rule_fires_where_a_name_may_mean_something_else(tmp_path, more):
    Path(tmp_path, "m.py").write_text(source_of("x.astype(float)") + more)
    assert [mutant.equivalent for mutant in mutants_of(tmp_path / "m.py", {"f"})] == [""]


def calls_with_a_default():
    """For each default in the table, a call that spells it out by name, and one by position."""
    required = {
        **dict.fromkeys(["zeros", "ones", "identity", "eye"], "2"),
        **dict.fromkeys(["concatenate", "stack"], "[x, x]"),
        **dict.fromkeys(["searchsorted", "isclose", "allclose", "array_equal", "zip"], "x, x"),
        **dict.fromkeys(["reduceat", "digitize"], "x, [0, 1]"),
        **dict.fromkeys(["quantile", "percentile", "linspace"], "x, 0.3"),
        "empty": "0",
    }
    for names, parameters in SIGNATURES.items():
        signature = ast.parse(f"def f({parameters}): ...").body[0].args
        values = [ast.unparse(value) for value in signature.defaults]
        keywords = [
            *zip(signature.args[::-1], signature.defaults[::-1], strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        for name in (name for name in names.split() if name.startswith(("numpy", "builtins"))):
            function = name.replace("numpy.", "np.").removeprefix("builtins.")
            start = f"{function}({required.get(name.rpartition('.')[2], 'x')}, "
            wrap = "list({})" if function in ("zip", "enumerate") else "{}"
            for keyword, value in keywords:
                is_flag = keyword.arg in FLAGS.get(name, ())
                yield wrap.format(f"{start}{keyword.arg}={ast.unparse(value)})")
                yield from [wrap.format(f"{start}{keyword.arg}=False)")] * is_flag
            yield from [wrap.format(f"{start}{', '.join(values)})")] * bool(values)


@pytest.mark.parametrize("code", sorted(set(calls_with_a_default())))
def test_the_tables_agree_with_the_libraries(mutants, code):
    equivalent = [mutant for mutant in mutants(code) if mutant.equivalent]
    assert equivalent
    for mutant in equivalent:
        assert_same_conduct(mutant)


@pytest.mark.parametrize(
    "code",
    [
        "pd.Series(x.ravel()).astype(float)",
        "pd.Series(x.ravel()).convert_dtypes().dropna().astype('float64')",
        "pd.DataFrame(x).astype(np.float64).dtypes",
        "pd.Series(x.ravel()).argsort(kind='stable')",
        "pd.Series(x.ravel()).clip(2, None)",
        "pd.Series(x.ravel()).searchsorted(1, side='left')",
        "pd.Series(x.ravel()).rank(method='average', pct=True)",
        "pd.Series(x.ravel()).rank(ascending=True, pct=True)",
        "pd.DataFrame(x).sort_values(by=0, ascending=True)",
        "stats.rankdata(x, method='average')",
    ],
)
def test_the_rules_hold_for_pandas_and_scipy(mutants, code):
    found = mutants(f"import pandas as pd; from scipy import stats; return {code}")
    [mutant] = [mutant for mutant in found if mutant.equivalent]
    assert_same_conduct(mutant)


def test_unweighted_counts_are_integers():
    y = np.arange(400) % 2
    report = asdict(learning_curve(y, np.linspace(0.1, 0.8, 400) + y / 10))

    def counts(part):
        for name, value in part.items() if isinstance(part, dict) else enumerate(part):
            if name in ("tp", "fp", "fn", "tn"):
                yield value
            elif isinstance(value, dict | list | tuple):
                yield from counts(value)

    assert set(map(type, counts(report))) == {int}


def test_every_mutant_of_the_unit_weights_changes_their_value():
    file = Path(_inputs.__file__)
    found = mutants_of(file, {"non_negative_weights"})
    found = [mutant for mutant in found if "np.full" in mutant.change(file.parent).diff]
    assert found
    for mutant in found:
        source = f"{mutant.source}\ndef f(x): return non_negative_weights(None, x).tolist()"
        assert conduct(source)[0] not in (repr([1] * 40), repr([1.0] * 40))
