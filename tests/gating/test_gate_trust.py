"""Each way to an undeserved green is closed: of what runs, what is mutated and what is allowed."""

import json
from pathlib import Path

import pytest
from projects import CONFIG, LOCK, TABLE, append, edit, mutation, verdict

DISPATCH = """
{}
    from sklearn.metrics import mean_gamma_deviance as chosen
{}:
    from .m import gamma as chosen

def gamma(y, mu):
    return chosen(y, mu)
"""
WAYS_TO_LOOK = [
    ("try:", "except ImportError"),
    ("import importlib.util\nif importlib.util.find_spec('sklearn'):", "else"),
    (
        "from importlib import metadata\ntry:\n    metadata.version('scikit-learn')",
        "except metadata.PackageNotFoundError",
    ),
]


@pytest.mark.sampled
@pytest.mark.parametrize("way", WAYS_TO_LOOK)
def test_the_fallback_that_will_ship_is_what_is_judged(cli, write, project, way):
    project()
    write("pkg/dispatch.py", DISPATCH.format(*way))
    edit("pyproject.toml", "pkg.m:", "pkg.dispatch:")
    edit("pkg/m.py", "2 *", "3 *")
    ran = cli("gate")
    assert (ran.status, "wrong value" in ran.out, LOCK.exists()) == (1, True, False)


def test_a_right_fallback_is_green_and_is_what_is_mutated(cli, write, project):
    project()
    write("pkg/dispatch.py", DISPATCH.format(*WAYS_TO_LOOK[0]))
    edit("pyproject.toml", "pkg.m:", "pkg.dispatch:")
    ran = cli("gate")
    assert (ran.status, "still needs" in ran.out) == (0, False)
    assert "never ran, though its code may choose it: another chosen" in ran.out
    assert "pkg/helper.py:unit" in json.loads(LOCK.read_text())["kernels"][0]["functions"]


def test_check_runs_without_a_module_and_says_when_it_compares_a_function_with_itself(
    cli, write, project
):
    project()
    write("pkg/dispatch.py", DISPATCH.format(*WAYS_TO_LOOK[0]))
    edit("pkg/m.py", "2 *", "3 *")
    words = "check pkg.dispatch:gamma --as mean_gamma_deviance --only values.power_2"
    ran = cli(words)
    assert (ran.status, "calls the very function" in verdict(ran)) == (0, True)
    ran = cli(f"{words} --without sklearn")
    assert (ran.status, "calls the very function" in ran.out) == (1, False)


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("from sklearn.utils import check_array", "pass"),
        ("", "from sklearn.utils import check_array"),
        ("", "try: import sklearn\n    except ImportError: raise OSError"),
    ],
)
@pytest.mark.slow
def test_a_kernel_that_cannot_run_without_scikit_learn_says_so(cli, project, top, inside):
    project()
    edit("pkg/m.py", "def gamma(y, mu):", f"{top}\ndef gamma(y, mu):\n    {inside}")
    ran = cli("gate")
    assert (ran.status, "still needs scikit-learn" in verdict(ran)) == (0, True), ran.out
    assert "still needs scikit-learn" in LOCK.read_text()
    assert "still needs scikit-learn" in cli("gate --check").out


def test_a_table_can_insist_on_running_without_it(cli, project):
    project('without = "sklearn"')
    edit("pkg/m.py", "import numpy", "import sklearn, numpy")
    ran = cli("gate")
    assert (ran.status, "No module named 'sklearn'" in ran.err) == (2, True)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.metrics import mean_gamma_deviance as gamma",
        "import sklearn.metrics as m\ndef gamma(y, mu):\n    return m.mean_gamma_deviance(y, mu)",
    ],
)
def test_a_kernel_that_calls_its_reference_is_never_green(cli, write, project, source):
    project('waiver = "trust us"')
    write("pkg/m.py", source)
    ran = cli("gate")
    assert (ran.status, "calls the very function" in verdict(ran)) == (1, True)


# As a pool of threads does, it works only in the process that imported it.
UNSAFE_IN_A_FORK = """
import os, signal, threading
HOME = os.getpid()
def query():
    if os.getpid() != HOME:
        {}
"""


@pytest.mark.parametrize(
    "trouble", ["threading.Event().wait()", "os.kill(os.getpid(), signal.SIGSEGV)"]
)
@pytest.mark.slow
def test_trouble_that_comes_of_forking_kills_no_mutant(
    cli, write, project, tmp_path, monkeypatch, trouble
):
    project()
    write("site-packages/pool.py", UNSAFE_IN_A_FORK.format(trouble))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"), prepend=":")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    edit("pkg/m.py", "def gamma(y, mu):", "import pool\ndef gamma(y, mu):\n    pool.query()")
    edit("pkg/m.py", "y / mu", "y / mu * 1")
    assert cli("gate --json out.json").status == 1
    counts = mutation()["counts"]
    assert (counts["survived"], counts["killed"]) == (1, counts["mutants"] - 1)


def test_trouble_that_the_unbroken_copy_has_too_is_no_catch(cli, write, project):
    project()
    # Only a fork has scikit-learn's libraries loaded, and few inputs have this size.
    trap = (
        "import os, sys\ndef trap(y):\n    if 'joblib' in sys.modules and len(y) > 60: os.abort()"
    )
    write("site-packages/lib.py", trap)
    edit(
        "pkg/m.py",
        "import numpy",
        "import sys; sys.path.append('site-packages')\nimport lib, numpy",
    )
    edit("pkg/m.py", "    return 2", "    lib.trap(y)\n    return 1 * 2")
    ran = cli("gate")
    assert (ran.status in (1, 2), LOCK.exists()) == (True, False)
    assert "unbroken copy" in ran.out + ran.err


OWN_DECORATOR = """
def floats(f):
    def wrapper(r):
        return f(r * 1)
    return wrapper
"""


@pytest.mark.parametrize(
    ("helper", "survivor"),
    [
        ("@np.vectorize\ndef unit(r):\n    return r * 1 - np.log(r) - 1", "r / 1"),
        (
            "def unit(r):\n    @np.vectorize\n    def one(x):\n"
            "        return x * 1 - np.log(x) - 1\n    return one(r)",
            "x / 1",
        ),
        (
            "import functools\n@functools.lru_cache\ndef one():\n    return 1 * 1\n"
            "def unit(r):\n    return r - np.log(r) - one()",
            "1 / 1",
        ),
        (  # as numba's parallel ufuncs, it keeps no link to its function
            "def ufunc(f):\n    return np.frompyfunc(f, 1, 1).__call__\ndef unit(r):\n"
            "    return (one(r) if r is None else r - np.log(r) - 1)\n"
            "@ufunc\ndef one(x):\n    return x * 1",
            "x / 1",
        ),
        (f"{OWN_DECORATOR}@floats\ndef unit(r):\n    return r - np.log(r) - 1", "f(r / 1)"),
        (
            "def unit(r):  # pragma: no cover, no mutate block\n    return r * 1 - np.log(r) - 1",
            "r / 1",
        ),
        ("def unit(r):\n    return r - np.log(r) - len(r * 1) / len(r)", "len(r / 1)"),
    ],
)
@pytest.mark.slow
def test_code_that_mutmut_skips_is_mutated(cli, write, project, helper, survivor):
    project()
    write("pkg/helper.py", f"import numpy as np\n{helper}")
    assert cli("gate --json out.json").status == 1
    diffs = [each["diff"] for each in mutation()["mutants"] if each["status"] == "survived"]
    assert any(survivor in diff for diff in diffs), diffs
    assert mutation()["counts"]["killed"] > 8


def test_a_function_that_also_ran_on_import_is_mutated_there_too(cli, write, project):
    project()
    helper = (
        "def one(x):\n    return x + 1\nONE = one(0) ** 2\n"
        "def unit(r):\n    return r - np.log(r) - ONE"
    )
    write("pkg/helper.py", f"import numpy as np\n{helper} if one else 0")
    assert cli("gate --json out.json").status == 1
    left = [each for each in mutation()["mutants"] if each["function"] == "one"]
    assert {each["diff"].splitlines()[-1].split("return ")[1] for each in left} == {"x - 1"}


def test_code_that_ran_and_was_not_mutated_is_named(cli, write, project):
    project()
    helper = (
        "ONE = 1.0\nexec('def log(r): return np.log(r)')\ndef unit(r):\n    return r - log(r) - ONE"
    )
    write("pkg/helper.py", f"import numpy as np\n{helper}")
    ran = cli("gate")
    assert "NOT MUTATED the top-level code of pkg/helper.py that sets ONE" in ran.out
    assert "NOT MUTATED log, which has no source file" in ran.out


@pytest.mark.sampled
@pytest.mark.parametrize(
    "patterns",
    [["*"], ["values"], ["values.*"], ["invariants"], ["values.[a-m]*", "values.[n-z]*"]],
)
def test_allowing_a_whole_group_of_numbers_is_no_green(cli, project, patterns):
    project("[tool.metricgate.kernel.allow]\n" + "".join(f'"{p}" = "upstream"\n' for p in patterns))
    edit("pyproject.toml", '["values"]', '["values", "invariants"]')
    ran = cli("gate")
    assert (ran.status, "is allowed to fail" in verdict(ran)) == (1, True)


def test_the_verdict_and_the_check_state_every_limit(cli, project):
    project('allow = { "errors.nan_prediction" = "validated upstream" }\nwaiver = "jitted"')
    edit("pyproject.toml", '["values"]', '["values", "errors.nan_prediction"]')
    gated, checked = cli("gate"), cli("gate --check")
    assert (gated.status, checked.status) == (0, 0)
    for limit in ("errors.nan_prediction (validated upstream)", "only values", "waived: jitted"):
        assert limit in verdict(gated)
        assert limit in checked.out


def test_an_accepted_mutant_that_an_input_tells_apart_is_shown(cli, project):
    project()
    edit("pkg/m.py", "    return", "    if len(y) == 777:\n        raise OSError\n    return")
    cli("gate --write-accept")
    edit("metricgate.accept.toml", '""', '"equivalent"')
    ran = cli("gate")
    assert (ran.status, "It is not equivalent" in ran.out, "777 rows" in ran.out) == (0, True, True)
    assert "an input tells them apart" in verdict(ran)
    assert "an input tells them apart" in cli("gate --check").out


def test_the_search_tries_the_numbers_of_the_mutant_as_labels(cli, write):
    write("pyproject.toml", TABLE.format("m:brier", "brier_score_loss"))
    write(
        "m.py",
        """
        import numpy as np
        def brier(y, p):
            if not (y.min() >= 0 and all(v < 2**63 for v in y)):
                raise ValueError
            return np.mean(((y > 0) - p) ** 2)
        """,
    )
    cli("gate --json out.json")
    [gap] = [each["gap"] for each in mutation()["mutants"] if "2 * 63" in each["diff"]]
    assert max(gap["input"]["arrays"]["y_true"]["values"]) >= 126


def test_a_changed_check_is_reported_and_can_fail_the_certificate(cli, project, monkeypatch):
    project()
    assert cli("gate").status == 0
    assert "checks have changed" not in cli("gate --check --same-versions").out
    monkeypatch.setattr("metricgate.engine.code.digests.JUDGING", ("model/", "engine/"))
    ran = cli("gate --check")
    assert (ran.status, "checks have changed" in ran.out) == (0, True)
    assert cli("gate --check --same-versions").status == 1
    assert cli("gate --check --same-checks").status == 1
    cli("gate --json out.json")
    assert mutation()["reused"] == 0


def test_a_mutant_of_shared_code_is_left_open_while_another_caller_fails(cli, write, project):
    project(CONFIG.replace("m:gamma", "m:wrong"))
    edit("pkg/helper.py", "r - np", "r * 1 - np")
    append("pkg/m.py", "def wrong(y, mu):\n    return np.mean(unit(y / mu))\n")
    ran = cli("gate --write-accept --json out.json")
    assert (ran.status, mutation()["counts"]["unchecked"]) == (1, 1)
    assert "pkg.m:wrong runs this code too" in ran.out
    assert not Path("metricgate.accept.toml").exists()


def test_a_thread_with_work_of_its_own_is_no_part_of_the_kernel(cli, write, project):
    project()
    write(
        "pkg/__init__.py",
        """
        import threading, time

        def is_outdated():
            return 1 > 2

        def look_for_updates():
            while not is_outdated():
                time.sleep(0.01)

        threading.Thread(target=look_for_updates, daemon=True).start()
        """,
    )
    ran = cli("gate")
    assert ran.status == 0, ran.out
    assert "is_outdated in pkg/__init__.py, which ran in a thread" in ran.out
    assert "__init__" not in str(json.loads(LOCK.read_text())["kernels"][0]["functions"])
