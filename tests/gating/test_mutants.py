"""Which mutants a file has, what is recorded of each, and which only reword a message."""

import pickle
from pathlib import Path
from textwrap import dedent

import pytest

from metricgate.mutation.make.mutants import mutable_functions, mutants_of


@pytest.fixture
def mutants(tmp_path):
    def of(source):
        file = tmp_path / "m.py"
        file.write_text(dedent(source), "utf-8")
        return mutants_of(file, mutable_functions(file))

    return of


def diff(mutant):
    return mutant.change(mutant.file.parent).diff


def giving(found, text):
    """The mutants whose source holds a text that the original does not."""
    chosen = [m for m in found if text in m.source and text not in m.original]
    assert chosen, [diff(mutant) for mutant in found]
    return chosen


@pytest.mark.parametrize(
    ("source", "function", "is_decorated"),
    [
        ("@cache\ndef f(x): return x + 7", "f", True),
        ("async def f(x): return x + 7", "f", False),
        ("def f():\n @np.vectorize\n def g(x): return x + 7", "f", False),
        ("try: import f\nexcept ImportError:\n def f(x): return x + 7", "f", False),
        ("if a:\n with b:\n  def f(x): return x + 7", "f", False),
        ("@dataclass\nclass C:\n def f(x): return x + 7", "C.f", False),
        ("class C:\n @staticmethod\n def f(x): return x + 7", "C.f", False),
        ("class C:\n @property\n def f(x): return x + 7", "C.f", True),
        ("class C:\n class D:\n  def f(x): return x + 7", "C.D.f", False),
        ("class C:\n def __new__(x): return x + 7", "C.__new__", False),
        ("class C(Enum):\n def __init__(x): return x + 7", "C.__init__", False),
        ("from typing import Protocol\nclass C(Protocol):\n def f(x): return x + 7", "C.f", False),
        ("def f(x):  # pragma: no cover, no mutate block\n return x + 7", "f", False),
        ("def f(x):\n # pragma: no mutate start\n return x + 7", "f", False),
        ("def f(x): return len(x[x + 7])", "f", False),
        ("def f(x): return isinstance(x + 7, int)", "f", False),
        ("def f(y=x + 7): pass", "f", False),
    ],
)
def test_code_that_mutmut_skips_is_mutated(mutants, source, function, is_decorated):
    found = mutants(source)
    assert all("x + 7" in diff(mutant).splitlines()[0] for mutant in found)
    [mutant] = giving(found, "x + 8")
    assert mutant.source == source.replace("7", "8")
    assert mutant.function == function
    assert mutable_functions(mutant.file) == {function: is_decorated}


def test_text_in_triple_quotes_is_mutated(mutants):
    assert giving(mutants('def f(x): return x == """a"""'), '"""XXaXX"""')


@pytest.mark.parametrize(
    "source",
    [
        "def f(): 'doc'",
        'def f():\n """doc"""\n def g(): "a" "b"',
        "def f(x: Literal[1]) -> Literal['a']:\n y: Literal[2]",
        "@cache(1)\ndef f():\n @cache(2)\n def g(): pass",
        "def f(x): return len(x), isinstance(x, int)",
        "def f(x=float('inf')): pass",
        "@overload\ndef f(x=1): ...",
    ],
)
def test_what_is_not_mutated(mutants, source):
    assert mutants(source) == []


def test_a_mutant_that_does_not_compile_is_dropped(mutants):
    found = mutants("def f(x):\n match x:\n  case -1: pass")
    assert [diff(mutant) for mutant in found] == ["- case -1: pass\n+ case -2: pass"]


def test_only_the_named_functions_are_mutated(mutants):
    file = mutants("def f(): return 1\ndef g(): return 1")[0].file
    assert [mutant.function for mutant in mutants_of(file, {"g", "missing"})] == ["g"]


def test_a_splice_keeps_the_layout_around_it(mutants):
    source = "class C:\n\tdef f(x):\n\t\ty = 'é'; g(x,  # why\n\t\t\tz)\n\t\treturn~x"
    found = mutants(source)
    assert giving(found, "g(None")[0].source == source.replace("g(x", "g(None")
    assert giving(found, "return x")[0].source == source.replace("~", " ")


def test_diffs_are_those_of_the_first_release(mutants):
    found = mutants("def f(x):\n g(1)  # pragma: no mutate\n x += 1\n g()\n x += 1\n")
    assert diff(found[0]) == "- g(1)  # pragma: no-mutate\n+ g(None)  # pragma: no-mutate"
    assert [diff(mutant) for mutant in giving(found, "x += 2")] == [
        "- x += 1\n+ x += 2",
        "- x += 1\n+ x += 2\n(occurrence 2 of this line)",
    ]


def test_two_defs_of_one_name_share_no_key_and_no_diff(mutants):
    found = mutants("if a:\n def f():\n  return 1\nelse:\n def f():\n  return 1")
    assert len({mutant.key for mutant in found}) == len(set(map(diff, found))) == 2


def test_keys_outlast_comments_docstrings_and_other_functions(mutants):
    before = mutants("def f(x):\n return g(x,\n 1, 1)")
    after = mutants("def e(): return 1\n\ndef f(x):\n 'doc'\n\n return g(x,  # why\n 1, 1)")
    assert [m.key for m in before] == [m.key for m in after if m.function == "f"]
    assert len({mutant.key for mutant in before}) == len(before)


def test_a_mutant_is_plain_data(mutants):
    found = mutants("def f(x): return x + 1")
    assert set(pickle.loads(pickle.dumps(found))) == set(found)
    assert b"libcst" not in pickle.dumps(found)


LINES = """\
@decorated
def f(x, k=10):
    if (x and
            x > 20):
        y = g(x,
              30)
    elif x > 40:
        pass
    @decorated
    def h(z=50):
        return 60
    match x:
        case 70:
            return 80
    if x:
        y = (yield 90)
"""


@pytest.mark.parametrize(
    ("number", "first", "last"),
    [
        (11, 0, -1),
        (21, 3, 4),
        (31, 5, 6),
        (41, 7, 7),
        (51, 9, 10),
        (61, 11, 11),
        (71, 12, 14),
        (81, 14, 14),
        (91, 2, 16),
    ],
)
def test_the_lines_that_must_run(mutants, number, first, last):
    [mutant] = giving(mutants(LINES), str(number))
    assert mutant.lines == range(first, last + 1)


FAIL = "def _fail(text, kind=ValueError):\n raise kind(text)\n"
CHECK = "def check(x, name='x'):\n if x: raise ValueError(f'{name} is bad')\n"


@pytest.mark.parametrize(
    ("above", "body", "text", "rewords"),
    [
        ("", "raise ValueError('a %s' % x) from x", "ValueError(None)", True),
        ("", "m = 'a {}'.format(x); m += '.'; raise ValueError(m)", "m = None", True),
        ("", "m = 'a'; m += '.'; raise ValueError(m)", "m = '.'", True),
        ("", "m: str = 'a'; n = m + x; raise ValueError(n)", "XXaXX", True),
        ("", "e = ValueError('a'); raise e", "ValueError(None)", True),
        ("", "e = ValueError('a'); raise e", "e = None", False),
        ("", "m = 'a'; assert x, m", "m = None", True),
        ("", "m = 'a'\n if m: raise ValueError(m)", "XXaXX", True),
        ("", "m = 'a'\n if m: raise ValueError(m)", "m = None", False),
        ("", "p = []; p.append('a')\n if p: raise ValueError(p)", "append(None)", True),
        ("", "p = []; p.append('a'); print(p); return p", "append(None)", False),
        ("", "n = validate(x); print(n)", "n = None", False),
        ("", "print(x.pop(0))", "pop(1)", False),
        ("", "global m; m = 'a'; print(m)", "m = None", False),
        ("", "logger.error('a %s', x)", "error(None", True),
        ("", "np.log(x, x)", "log(None", False),
        ("", "try: raise Found(1)\n except Found as e: return e.args", "Found(2)", False),
        ("", "try: raise KeyError(1)\n except KeyError as e: raise E(e) from e", "r(2)", True),
        ("", "warnings.warn('a', RuntimeWarning)", "warn(None", True),
        ("", "warnings.warn('a', RuntimeWarning)", "'a', None", False),
        ("", "warnings.warn('a', RuntimeWarning)", "'a', )", False),
        ("", "warnings.warn('a', RuntimeWarning)", "warn(RuntimeWarning)", False),
        ("", "warnings.warn('a', stacklevel=2)", "stacklevel=None", False),
        ("", "w = RuntimeWarning('a'); warnings.warn(w)", "warn(None)", False),
        ("", "warnings.warn(RuntimeWarning('a'))", "Warning(None)", True),
        (FAIL, "_fail('a')", "_fail(None)", True),
        (FAIL, "_fail('a', TypeError)", "'a', None", False),
        (FAIL, "_fail('a', TypeError)", "'a', )", False),
        (CHECK, "check(x, 'y')", "check(x, None)", True),
        (CHECK, "check(x, name='y')", "check(x, )", True),
        (CHECK, "check(x, 'y')", "name='X'", True),
        (CHECK, "check(x, 'y')", "check(None, 'y')", False),
        (CHECK, "check(x, 'y')", "check('y')", False),
        (CHECK + " return name\n", "check(x, 'y')", "check(x, None)", False),
        ("def _e(m): return ValueError(m)\n", "raise _e('a')", "_e(None)", True),
        ("def _m(x): return 'a b'\n", "raise ValueError(_m(x))", "XXa bXX", True),
        ("def _m(x): return 'a b'\n", "return _m(x)", "XXa bXX", False),
        ("from errors import made\n", "raise made(TypeError)", "made(None)", False),
    ],
)
def test_what_only_rewords(mutants, above, body, text, rewords):
    found = giving(mutants(f"{above}def f(x):\n {body}"), text)
    assert {mutant.rewords for mutant in found} == {rewords}


@pytest.mark.parametrize("module", [".checks", "checks"])
def test_a_name_is_followed_into_an_imported_helper(mutants, tmp_path, module):
    Path(tmp_path, "checks.py").write_text(CHECK)
    found = mutants(f"from {module} import check\ndef f(x): check(x, 'y')")
    assert giving(found, "check(x, None)")[0].rewords
    assert not giving(found, "check(None")[0].rewords
