"""A kernel that imports only inside metricgate's process gets no green."""

import pytest
from projects import LOCK, append, edit

from metricgate.engine.code import plain_python

CHECK = "check k.py:mse --as mean_squared_error --only values --budget quick"
KERNEL = (
    "import numpy as np\n{}\n\ndef mse(y, p):\n    {}\n    return np.mean((y - p * 1.0) ** 2)\n"
)


@pytest.mark.parametrize(
    ("top", "body", "missing"),
    [
        ("import importlib", "importlib.metadata.version", "importlib.metadata"),
        ("import importlib\nFIND = importlib.metadata.version", "", "importlib.metadata"),
        ("", "import multiprocessing as mp; mp.connection.Pipe", "multiprocessing.connection"),
    ],
)
def test_a_submodule_that_only_we_have_loaded_gives_no_verdict(cli, write, top, body, missing):
    write("k.py", KERNEL.format(top, body))
    ran = cli(CHECK)
    assert ran.status == 2 and f"k.py uses {missing} and does not import it" in ran.err


def test_nor_does_the_gate_certify_it(cli, project):
    project()
    edit("pkg/helper.py", "    return", "    import importlib; importlib.metadata\n    return")
    ran = cli("gate")
    assert ran.status == 2 and "pkg/helper.py uses importlib.metadata" in ran.err


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("import importlib.metadata", "importlib.metadata.version"),
        ("import concurrent, asyncio", "concurrent.futures.Future()"),  # asyncio loads it
        ("import os", "os.path.sep, np.linalg.norm"),
        ("import importlib\ndef unrelated():\n    importlib.metadata", ""),
    ],
)
def test_a_submodule_that_plain_python_has_too_is_no_fault(cli, write, top, body):
    write("k.py", KERNEL.format(top, body))
    assert cli(CHECK).status == 0


@pytest.mark.parametrize(("line", "status"), [("from .m import gamma", 1), ("from . import m", 0)])
def test_a_caller_that_cannot_be_imported_before_the_kernel_is_red(cli, project, line, status):
    project()
    edit("pkg/m.py", "from .helper import unit\n", "")
    append("pkg/m.py", "\nfrom .helper import unit\n")
    edit("pkg/helper.py", "import numpy as np\n", f"import numpy as np\n{line}\n")
    if not status:  # `from .helper import unit` would fail if the helper came first
        edit("pkg/m.py", "from .helper import unit", "from . import helper")
        edit("pkg/m.py", "unit(y", "helper.unit(y")
    ran = cli("gate")
    assert (ran.status, LOCK.exists()) == (status, not status)
    assert ("pkg/helper.py and the kernel import each other" in ran.out) == bool(status)


@pytest.mark.parametrize("ending", ["import time; time.sleep(60)", "import os; os._exit(3)"])
def test_a_new_python_that_hangs_or_dies_has_shown_nothing(write, monkeypatch, ending):
    monkeypatch.setattr(plain_python, "SECONDS", 0.5)
    caller = write("user.py", f"import kernel\n{ending}")
    write("kernel.py", "")
    found = plain_python.import_cycles("kernel", {"user": caller}, [caller.parent])
    assert [file for file, _ in found] == [caller]
    monkeypatch.setattr(plain_python, "HAS_SUBMODULE", ending)
    kernel = write("k.py", "import importlib\nimportlib.metadata")
    [doubt] = plain_python.unimported({"k": kernel}, [])
    assert (doubt.module, doubt.is_sure) == ("importlib.metadata", False)


def test_a_library_that_is_not_installed_is_no_cycle(write):
    caller = write("user.py", "import kernel")
    write("kernel.py", "import not_installed_here")
    assert not list(plain_python.import_cycles("kernel", {"user": caller}, [caller.parent]))
