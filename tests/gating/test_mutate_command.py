from pathlib import Path

import psutil
import pytest
from projects import HELPER, mutation

from metricgate.mutation.make.rewording import only_rewords

MUTATE = "--as mean_gamma_deviance --budget quick --only values --json out.json"
GAMMA = """
import numpy as np

def gamma(y, mu):
    {}
    return 2 * np.mean(y / mu - np.log(y / mu) - 1)
"""


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("folder", "target"), [("pkg", "pkg.m:gamma"), ("src/pkg", "src/pkg/m.py:gamma")]
)
def test_called_helpers_are_mutated_and_no_file_is_touched(cli, write, folder, target):
    write(f"{folder}/__init__.py", "")
    write(f"{folder}/m.py", "from . import h\ndef gamma(y, mu):\n    return h.mean(y / mu)")
    helper = "import numpy as np\ndef mean(r):\n    return 2 * np.mean(r - np.log(r) - 1)\n"
    write(f"{folder}/h.py", helper + "def unused(x):\n    return x + 1")
    before = files_in(folder)
    ran = cli(f"mutate {target} {MUTATE}")
    assert ran.status == 0
    assert mutation()["counts"]["killed"] == mutation()["counts"]["mutants"] == 9
    assert {p: b for p, b in files_in(folder).items() if p.suffix == ".py"} == before
    assert not psutil.Process().children()


def test_an_equivalent_survivor_is_not_distinguished_and_a_pragma_excuses_nothing(cli, write):
    write("m.py", GAMMA.format("y = y * 1  # pragma: no mutate"))
    ran = cli(f"mutate m.py:gamma {MUTATE}")
    assert ran.status == 1
    assert "SURVIVED m.py:4 in gamma\n  - y = y * 1 " in ran.out
    assert "Not distinguished" in ran.out
    assert "equivalent" not in ran.out


def test_a_survivor_that_an_input_tells_apart_is_a_gap(cli, write):
    write(
        "m.py",
        GAMMA.format("if len(y) == 777:\n        return gamma(np.tile(y, 2), np.tile(mu, 2))"),
    )
    ran = cli(f"mutate m.py:gamma {MUTATE}")
    assert "A gap in the checks" in ran.out
    assert "777 rows" in ran.out


def test_rewordings_and_timeouts_are_counted_apart(cli, write):
    body = "while len(y) == 0:\n        pass\n    assert len(y), 'no rows'"
    write("m.py", GAMMA.format(body))
    cli(f"mutate m.py:gamma {MUTATE}")
    counts = mutation()["counts"]
    assert (counts["reworded"], counts["timeout"], counts["survived"]) == (2, 2, 0)


def test_a_mutant_that_breaks_the_import_is_no_kill(cli, write):
    write("m.py", GAMMA.format("pass") + "assert gamma(np.ones(1), np.ones(1)) == 0")
    assert cli(f"mutate m.py:gamma {MUTATE}").status == 1
    assert mutation()["counts"]["unchecked"] > 0


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("source", "why"),
    [
        (
            "import numpy as n\ngamma = lambda y, m: 2 * n.mean(y / m - n.log(y / m) - 1)",
            "top-level",
        ),
        ("from sklearn.metrics import mean_gamma_deviance as gamma", "no Python source"),
    ],
)
def test_code_out_of_reach_gives_no_verdict(cli, write, source, why):
    write("m.py", source)
    ran = cli(f"mutate m.py:gamma {MUTATE}")
    assert (ran.status, ran.out) == (2, "")
    assert why in ran.err


THROUGH = "import numpy as np\n{}\ndef gamma(y, mu):\n    {}\n    return 2 * np.mean({}(y / mu))"


@pytest.mark.parametrize(
    ("top", "inside", "unit"),
    [
        ("T = {1: lambda r: r - np.log(r) - 1}", "pass", "T[1]"),
        (
            "def make():\n    return lambda r: r - np.log(r) - 1\nclass C:\n    f = make()",
            "0",
            "C.f",
        ),
        ("", "from wrapped import unit", "unit"),
    ],
)
def test_a_helper_out_of_reach_is_named_and_is_not_green(cli, write, top, inside, unit):
    write("wrapped.py", "import numpy as np\nunit = lambda r: r - np.log(r) - 1")
    write("m.py", THROUGH.format(top, inside, unit))
    ran = cli(f"mutate m.py:gamma {MUTATE}")
    assert (ran.status, "NOT MUTATED" in ran.out) == (1, True)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("top", "fallback"),
    [
        ("", "from spare import big; return big(y)"),
        ("import ns.spare", "return ns.spare.big(y)"),
        ("class C:\n    def big(self, y):\n        return y + 1", "return C().big(y)"),
    ],
)
def test_a_helper_that_no_input_reaches_is_mutated_too(cli, write, top, fallback):
    for name in ("spare.py", "ns/spare.py"):
        write(name, "def big(y):\n    return y + 1")
    write("m.py", THROUGH.format(HELPER + top, f"if y is None: {fallback}", "unit"))
    assert "+ return y - 1" in cli(f"mutate m.py:gamma {MUTATE}").out


def test_identical_lines_have_different_diffs(cli, write):
    write("m.py", GAMMA.format("y = y * 1\n    y = y * 1"))
    cli(f"mutate m.py:gamma {MUTATE}")
    assert len({mutant["diff"] for mutant in mutation()["mutants"]}) == 2


def test_nothing_is_mutated_while_a_check_fails(cli, write):
    write("m.py", GAMMA.format("mu = 2 * mu"))
    ran = cli(f"mutate m.py:gamma {MUTATE}")
    assert ran.status == 1
    assert "Nothing was mutated" in ran.out


@pytest.mark.parametrize(
    ("old", "new", "rewords"),
    [
        ("raise ValueError('a')", "raise ValueError(None)", True),
        ("m = 'a'; raise ValueError(m)", "m = 'XXaXX'; raise ValueError(m)", True),
        ("warnings.warn('a', stacklevel=2)", "warnings.warn('a', stacklevel=3)", True),
        ("m = 1; warnings.warn(m); return m", "m = 2; warnings.warn(m); return m", False),
        ("return x.sort(kind='stable')", "return x.sort(kind='STABLE')", False),
        ("assert x > 0, 'a'", "assert x >= 0, 'a'", False),
    ],
)
def test_what_counts_as_rewording(old, new, rewords):
    assert only_rewords(f"def f(x): {old}", f"def f(x): {new}") == rewords
