"""The certificate vouches only for what ran, and `gate --check` looks at what a kernel does."""

import json
import os
import py_compile
import shutil
import sys
from pathlib import Path

import pytest
from projects import LOCK, append, edit, mutation

TABLE = """
[[tool.metricgate.kernel]]
target = "shop.errors:mean_absolute_error"
contract = "kernel"
budget = "quick"
only = "values"
"""
KERNEL = """
import numpy as np
{}

def mean_absolute_error(y_true, y_pred):
    return mean(np.abs(y_true - y_pred))
"""
MEDIAN = "from numpy import median as mean\n"
OPTIONAL = "try:\n    from {} import mean\nexcept ImportError:\n    from numpy import mean"
WAIVER = 'waiver = "it is tested elsewhere"\n'


@pytest.fixture
def shop(cli, write):
    def make(head="from numpy import mean", more=""):
        write("pyproject.toml", TABLE + more)
        write("shop/__init__.py", "")
        write("shop/errors.py", KERNEL.format(head))

    return make


@pytest.fixture
def library(write, tmp_path_factory, monkeypatch):
    """A folder outside the project from which modules can be imported."""
    folder = tmp_path_factory.mktemp("outside") / "site-packages"
    folder.mkdir()
    monkeypatch.setenv("PYTHONPATH", f"{folder}{os.pathsep}{os.environ.get('PYTHONPATH', '')}")
    monkeypatch.syspath_prepend(folder)
    return folder


FOUND_LATER = {
    "by name": """
import importlib
try:
    mean = importlib.import_module("shop._" + "fast").mean
except ImportError:
    mean = np.mean
""",
    "by pattern": """
import glob, runpy
found = glob.glob("shop/*/../_f*.py") + glob.glob("sho?/_fas" + "t.py")
mean = runpy.run_path(found[0])["mean"] if found else np.mean
""",
}


@pytest.mark.parametrize("way", FOUND_LATER)
def test_a_new_file_that_the_kernel_finds_voids_it(cli, shop, write, way):
    shop(FOUND_LATER[way])
    assert cli("gate").status == cli("gate --check").status == 0
    write("shop/_fast.py", MEDIAN)
    assert cli("gate --check").status == 1
    write("shop/_fast.py", "from numpy import mean\n")  # right, but nobody has gated it
    assert cli("gate --check").status == 1


def test_a_result_that_moves_voids_it_whatever_moved_it(cli, shop, library):
    (library / "means.py").write_text("from numpy import mean\n")
    shop("from means import mean")
    assert cli("gate").status == cli("gate --check").status == 0
    (library / "means.py").write_text("import numpy\nmean = lambda x: numpy.mean(x[::-1]) + 0\n")
    assert cli("gate --check").status == 0
    (library / "means.py").write_text("import numpy\nmean = lambda x: numpy.mean(x) * 1.000001\n")
    ran = cli("gate --check")
    assert ran.status == 1 and "recorded calls otherwise" in ran.out
    shutil.rmtree(library)
    ran = cli("gate --check")
    assert ran.status == 0 and "only its hashes were compared" in ran.out


def test_a_path_for_large_input_is_among_the_recorded_calls(cli, shop, library):
    (library / "means.py").write_text("from numpy import mean\n")
    shop("from means import mean")
    edit("pyproject.toml", '"values"', '["values", "extremes.combined"]')
    assert cli("gate").status == 0
    wrong = "import numpy\nmean = lambda x: numpy.mean(x) if len(x) < 500 else numpy.median(x)\n"
    (library / "means.py").write_text(wrong)
    assert cli("gate --check").status == 1


def test_in_another_environment_the_checks_run_again(cli, shop, monkeypatch):
    shop("import os\nFAST = os.getenv('SHOP_FAST')\nmean = eval(FAST or 'np.mean')")
    ran = cli("gate")
    assert ran.status == 0 and "reads the environment: SHOP_FAST" in ran.out
    assert "run again" not in cli("gate --check").out
    monkeypatch.setenv("SHOP_FAST", "np.average")
    ran = cli("gate --check")
    assert ran.status == 0 and "its checks were run again" in ran.out
    monkeypatch.setenv("SHOP_FAST", "lambda x: np.mean(x[:100])")  # no recorded call is so long
    ran = cli("gate --check")
    assert ran.status == 1 and "fails values." in ran.out


def test_a_fate_does_not_outlive_a_variable_that_the_kernel_reads(cli, shop, monkeypatch):
    shop("import os\nUNIT = float(os.environ.get('UNIT', 1))\nmean = np.mean")
    edit("shop/errors.py", "y_pred))", "y_pred) / UNIT) * UNIT")
    monkeypatch.setenv("UNIT", "2")
    assert cli("gate").status == 0
    monkeypatch.setenv("UNRELATED", "2")
    assert cli("gate --json out.json").status == 0 < mutation()["reused"]
    monkeypatch.delenv("UNIT")
    assert cli("gate").status == 1


def test_a_backend_that_could_not_be_imported_needs_sources_and_a_waiver(cli, shop, write, library):
    write("shop/_fast.py", "from means import mean\n")
    for more in ("", WAIVER, 'sources = "shop/_fast.py"\n'):
        shop(OPTIONAL.format("shop._fast"), more)
        ran = cli("gate")
        assert ran.status == 1 and "shop/_fast.py could not be imported" in ran.out
    append("pyproject.toml", WAIVER)
    assert cli("gate").status == cli("gate --check").status == 0
    (library / "means.py").write_text("from numpy import mean\n")
    ran = cli("gate --check")
    assert ran.status == 1 and "now loads shop/_fast.py" in ran.out


def test_a_backend_that_needs_scikit_learn_does_not_ship_and_needs_no_waiver(cli, shop, write):
    write("shop/_old.py", "import sklearn.metrics\nfrom numpy import mean\n")
    shop(OPTIONAL.format("shop._old"))
    assert cli("gate").status == 0


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("head", "named"),
    [
        (OPTIONAL.format("means"), "ran without what it looks for: means"),
        (
            "import importlib\nmean = importlib.import_module(np.__name__).mean",
            "another module at shop/errors.py:3",
        ),
        (
            "class A:\n    of = staticmethod(np.mean)\nclass B:\n    def of(self, x): pass\n"
            "WAYS = {3: A, 4: B}\nmean = WAYS[int(np.pi)]().of",
            "B in shop/errors.py, another mean in shop/errors.py",
        ),
        ("NAME = 'mean'\nmean = getattr(np, NAME)", "another mean in shop/errors.py"),
        ("mean = np.mean\nif np.pi < 3:\n    from ._fast import mean", "errors.py, shop/_fast.py"),
        ("def _fast(x): pass\nmean = _fast if np.pi < 3 else np.mean", "_fast in shop/errors.py"),
        ("mean = {3: np.mean}.get(int(np.pi), np.max)", "another mean in shop/errors.py"),
        (
            "WAYS = {'a': np.mean, 'b': np.max}\nWAY = 'a'\ndef mean(x): return WAYS[WAY](x)",
            "perhaps an entry of WAYS in shop/errors.py",
        ),
        (
            "WAYS = {'linux': np.mean, 'win32': np.max}\nWAY = 'linux'\n"
            "def mean(x):\n    way = WAY.lower()\n    return WAYS.get(way)(x)",
            "perhaps an entry of WAYS in shop/errors.py",
        ),
        (
            "import functools\n@functools.singledispatch\ndef mean(x): return np.mean(x)\n"
            "mean.register(tuple, np.max)",
            "perhaps an entry of mean in shop/errors.py",
        ),
        (
            "WAYS = {}\nWAYS[np.ndarray] = np.mean\nWAYS[tuple] = np.max\n"
            "def mean(x): return WAYS[type(x)](x)",
            "perhaps an entry of WAYS in shop/errors.py",
        ),
        (
            "WAYS = [np.max, np.mean]\nmean = next(w for w in WAYS if w([0, 2]) == 1)",
            "another mean in shop/errors.py",
        ),
        (
            "class Way: ...\nclass Plain(Way): mean = np.mean\n"
            "mean = [way for way in Way.__subclasses__()][-1].mean",
            "another mean in shop/errors.py",
        ),
        (
            "FAST = False\ndef mean(x):\n    if FAST: return x.max()\n    return np.mean(x)",
            "perhaps a part of shop/errors.py:4",
        ),
        (
            "FAST = False\ndef mean(x): return (np.mean, np.max)[FAST](x)",
            "perhaps a part of shop/errors.py:3",
        ),
        (
            "WAY = 0\ndef mean(x):\n    ways = [np.mean, np.max]\n    return ways[WAY](x)",
            "perhaps a part of shop/errors.py:4",
        ),
        ("mean = getattr(np, 'mean', np.max)", "another mean in shop/errors.py"),
        ("mean = np.mean if np.pi > 3 else np.max", "another mean in shop/errors.py"),
        (OPTIONAL.format("numpy.ma"), "another mean in shop/errors.py"),
    ],
)
def test_code_that_could_take_the_place_of_what_ran_is_a_limit(cli, shop, write, head, named):
    write("shop/_fast.py", MEDIAN)
    shop(head)
    assert named in cli("gate").out and named in cli("gate --check").out


def test_bytecode_that_python_would_run_in_place_of_the_source_gives_no_verdict(cli, shop):
    def compile_unchecked():
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile("shop/errors.py", invalidation_mode=mode)

    shop("from numpy import median as mean")
    compile_unchecked()
    shop()
    ran = cli("gate")
    assert ran.status == 2 and "compiled from an older errors.py" in ran.err
    compile_unchecked()
    assert cli("gate").status == 0


def test_a_call_by_name_to_a_kernel_with_crossed_names_is_red(cli, write):
    table = '[[tool.metricgate.kernel]]\ntarget = "k:mean_gamma_deviance"\ncontract = "kernel"\n'
    write("pyproject.toml", table + 'only = ["values"]\nbudget = "quick"')
    ratio = "y_pred / y_true"
    body = f"2 * np.mean({ratio} - np.log({ratio}) - 1)"
    write("k.py", f"import numpy as np\ndef mean_gamma_deviance(y_pred, y_true): return {body}")
    write("app.py", "import k\nk.mean_gamma_deviance(y_true=y, y_pred=p)")
    ran = cli("gate")
    assert ran.status == 1 and "app.py:2 passes y_true by name" in ran.out


IN_A_CHILD = {
    "for each call": """
import subprocess
def mean(x):
    return float(subprocess.check_output(["awk", "-f", "mean.awk"], text=True, input=lines(x)))
""",
    "for all calls": """
import os
to, back = os.pipe(), os.pipe()
ends = [(os.POSIX_SPAWN_DUP2, to[0], 0), (os.POSIX_SPAWN_DUP2, back[1], 1)]
os.posix_spawn(PYTHON, [PYTHON, "-u", "mean.py"], {}, file_actions=ends)
def mean(x):
    os.write(to[1], f"{x.sum()} {x.size}\\n".encode())
    return float(os.read(back[0], 99))
""",
}


@pytest.mark.parametrize("way", [pytest.param(w, marks=pytest.mark.slow) for w in IN_A_CHILD])
def test_work_in_a_child_process_needs_sources_and_a_waiver(cli, shop, write, way):
    write("mean.awk", '{ sum += $1 } END { printf "%.17g", sum / NR }')
    # In one write, since the kernel reads each answer at once.
    answer = "print(f'{float(a) / int(b)}\\n', end='')"
    write("mean.py", f"while True:\n    a, b = input().split()\n    {answer}\n")
    head = f"PYTHON = {sys.executable!r}\ndef lines(x): return '\\n'.join(map(repr, x.tolist()))"
    shop(head + IN_A_CHILD[way], WAIVER)
    ran = cli("gate")
    assert ran.status == 1 and "hands work to another process" in ran.out
    shop(head + IN_A_CHILD[way], 'sources = "mean.*"\n')
    assert "and there is no waiver" in cli("gate").out


def test_a_program_that_only_the_import_runs_needs_no_waiver(cli, shop, write):
    shop()
    write("shop/__init__.py", "import subprocess\nVERSION = subprocess.check_output('date')\n")
    assert cli("gate").status == 0


def test_it_holds_none_of_the_users_data(cli, shop, write):
    write("d.csv", "y_true,y_pred\n" + "0.918273645,1\n" * 8)
    shop(more='data = "d.csv"\n')
    assert cli("gate").status == 0
    [entry] = json.loads(LOCK.read_text())["kernels"]
    assert len(entry["calls"]) > 2 and "918273645" not in LOCK.read_text()


def test_a_call_that_passes_what_the_kernel_does_not_take_is_red(cli, shop, write):
    shop()
    old = "from sklearn.metrics import mean_absolute_error as mae\nmae(1, 2, sample_weight=3)\n"
    write("shop/report.py", old)
    limit = "sklearn.metrics.mean_absolute_error at shop/report.py:2, which passes sample_weight"
    for ran in (cli("gate"), cli("gate --check")):
        assert ran.status == 0 and limit in ran.out
    edit("shop/report.py", "sklearn.metrics", ".errors")
    for ran in (cli("gate --check"), cli("gate")):
        assert ran.status == 1 and "shop/report.py:2 passes sample_weight" in ran.out
    assert not Path(LOCK).exists()
    write("shop/report.py", "from . import errors\nerrors.mean_absolute_error(1, 2, **{}.copy())\n")
    ran = cli("gate")
    assert ran.status == 0 and "could not be told which are passed at shop/report.py:2" in ran.out


def test_a_name_that_the_kernel_s_module_lacks_is_a_limit(cli, shop, write):
    shop()
    write(
        "shop/use.py", "from . import errors as metrics\nmetrics.mean, metrics.np, metrics.__file__"
    )
    assert "does not define" not in cli("gate").out
    append("shop/use.py", "\nmetrics.max_error(1, 2)\nfrom shop.errors import r2_score\n")
    said = "shop.errors does not define what is taken from it at shop/use.py:3 (max_error); "
    assert f"{said}shop/use.py:4 (r2_score)\n" in cli("gate --check").out


def test_a_value_that_the_table_leaves_out_is_a_limit(cli, write):
    table = 'target = "k.py:loss"\nmetric = "mean_pinball_loss"\noption = { alpha = 0.25 }\n'
    write("pyproject.toml", TABLE.replace('target = "shop.errors:mean_absolute_error"\n', table))
    loss = "return (alpha * (y - p).clip(0) + (1 - alpha) * (p - y).clip(0)).mean()"
    write("k.py", f"def loss(y, p, alpha):\n    {loss}\n")
    write("use.py", "import k\nk.loss(1, 2, alpha=0.25)\nk.loss(1, 2, alpha=0.9)\n")
    assert "is passed at use.py:3 (alpha=0.9)\n" in cli("gate").out


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("parameters", "table", "call", "status", "said"),
    [
        ("y, p, q", "with = { q = 0.5 }", "k.loss(1, 2)", 1, "use.py:2 leaves out q, which"),
        ("y, p, q", "with = { q = 0.5 }", "k.loss(1, 2, 0.5)", 0, "replaces: with q=0.5"),
        ("y, p, q=0.9", "option = { alpha = 0.9 }", "k.loss(1, 2)", 0, "as at use.py:2 (alpha)"),
        ("y, p, q=0.9", "option = { alpha = 0.9 }", "old(1, 2)", 0, "2, which leaves out alpha"),
        ("p, y, q=0.5", "swap = true", "k.loss(1, 2)", 0, "replaces: the predictions come first"),
    ],
)
def test_a_call_that_is_not_made_as_the_checks_make_it_is_named(
    cli, write, parameters, table, call, status, said
):
    table = f'target = "k.py:loss"\nmetric = "mean_pinball_loss"\n{table}\n'
    write("pyproject.toml", TABLE.replace('target = "shop.errors:mean_absolute_error"\n', table))
    loss = "return np.maximum(q * (y - p), (q - 1) * (y - p)).mean()"
    write("k.py", f"import numpy as np\ndef loss({parameters}):\n    {loss}\n")
    write("use.py", f"import k; from sklearn.metrics import mean_pinball_loss as old\n{call}\n")
    ran = cli("gate")
    assert ran.status == status and said in ran.out


def test_a_statement_that_never_ran_and_has_no_mutant_is_a_limit(cli, shop):
    shop(
        "def mean(x):\n    try:\n        return x.mean()\n"
        "    except MemoryError:\n        return x.max()"
    )
    for ran in (cli("gate"), cli("gate --check")):
        assert "never ran, and has no mutant: shop/errors.py:6\n" in ran.out


@pytest.mark.parametrize(("first", "is_named"), [("x.average()", True), ("x.mean()", False)])
def test_a_try_that_failed_in_every_call_is_a_limit(cli, shop, first, is_named):
    fallback = "    except AttributeError:\n        return np.mean(x)"
    shop(f"def mean(x):\n    try:\n        return {first}\n{fallback}")
    for ran in (cli("gate"), cli("gate --check")):
        assert ("perhaps the end of the try at shop/errors.py:3" in ran.out) == is_named


@pytest.mark.parametrize("change", ["errors.SCALE = {}", "errors.SCALE['by'] = 3"])
def test_a_variable_that_the_project_changes_is_a_limit(cli, shop, write, change):
    shop("SCALE = {'by': 2}\ndef mean(x):\n    return np.mean(x) * SCALE['by'] / 2")
    ran = cli("gate")
    assert ran.status == 0 and "reads a variable" not in ran.out
    write("app.py", f"from shop import errors\n{change}\n")
    assert "reads a variable that may be changed at app.py:2 (SCALE)" in cli("gate --check").out


def test_a_field_of_a_class_is_no_variable(cli, shop, write):
    shop("class Box:\n    rows: list\ndef mean(rows): return np.mean(rows)")
    write("app.py", "rows = []\nrows.append(1)\n")
    ran = cli("gate")
    assert ran.status == 0 and "reads a variable" not in ran.out


def test_a_setter_beside_the_kernel_is_a_limit(cli, shop):
    shop("WAYS = {'f': np.mean}\ndef mean(x): return WAYS['f'](x)\ndef use(**k): WAYS.update(k)")
    assert "reads a variable that may be changed at shop/errors.py:4 (WAYS)" in cli("gate").out


@pytest.mark.parametrize(
    ("head", "use", "name"),
    [
        ("W = {'f': np.mean}\ndef get(): return W\ndef mean(x): return get()['f'](x)", "", "get"),
        ("W = {'f': np.mean}\ndef mean(x): return W['f'](x)", "fill(errors.W)", "W"),
        ("import functools\n@functools.singledispatch\ndef mean(x): return np.mean(x)", "", "mean"),
    ],
)
def test_a_file_that_gets_hold_of_the_kernels_state_is_a_limit(cli, shop, write, head, use, name):
    shop(head)
    write("app.py", f"from shop import errors\n{use or f'from shop.errors import {name}'}\n")
    assert f"reads a variable that may be changed at app.py:2 ({name})" in cli("gate").out


def test_a_call_that_only_has_the_kernels_name_is_a_limit_if_it_would_break(cli, shop, write):
    shop()
    calls = ["it.backend.mean_absolute_error(1, 2)", "it.backend.mean_absolute_error(1, 2, k=3)"]
    write("app.py", "\n".join(["def f(it):", *(f"    {call}" for call in calls)]))
    ran = cli("gate")
    assert ran.status == 0 and "may be what is called at app.py:3, which passes k," in ran.out


@pytest.mark.parametrize(
    ("use", "said"),
    [
        ("vars(errors).update(settings)", "may be changed at app.py:2 (errors)"),
        ("errors.mean_absolute_error = abs", "may be changed at app.py:2 (errors)"),
        ("with suppress(TypeError): errors.mean_absolute_error(1)", "is caught at app.py:2"),
    ],
)
def test_a_patch_or_a_swallowed_error_is_a_limit(cli, shop, write, use, said):
    shop()
    write("app.py", f"from shop import errors\n{use}\n")
    ran = cli("gate")
    assert ran.status == 0 and said in ran.out


def test_only_a_test_may_expect_an_error_in_silence(cli, shop, write):
    shop()
    for file in ("backtest.py", "tests/errors.py"):
        write(file, "import shop.errors as e\nwith suppress(TypeError): e.mean_absolute_error(1)\n")
    said = cli("gate").out
    assert "is caught at backtest.py:2" in said and "tests/errors.py" not in said


def test_a_function_in_a_librarys_registry_is_mutated(cli, shop):
    shop(
        "import functools\nmean = functools.singledispatch(np.mean)\n"
        "@mean.register(range)\ndef of_a_range(x): return x[0] + 1"
    )
    ran = cli("gate")
    assert ran.status == 1 and "in of_a_range" in ran.out


def test_a_new_file_outside_the_project_has_the_checks_run_again(cli, shop, tmp_path_factory):
    file = tmp_path_factory.mktemp("home") / "shop.ini"
    shop(
        f"import configparser\nINI = configparser.ConfigParser()\nINI.read({str(file)!r})\n"
        "ODD = INI.getint('mean', 'odd', fallback=0)\n"
        "mean = (np.mean, lambda x: np.mean(x) + (len(x) == 1))[ODD]"
    )
    assert cli("gate").status == 0
    file.write_text("[mean]\nodd = 0\n")
    assert "shop.ini, so its checks were run again" in cli("gate --check").out
    file.write_text("[mean]\nodd = 1\n")
    assert cli("gate --check").status == 1
