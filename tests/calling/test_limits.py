"""What counts against a call in its own process, and what does not."""

import time
from contextlib import ExitStack, closing

import numpy as np
import psutil
import pytest

from metricgate.engine.code.targets import Target
from metricgate.engine.observe import Call
from metricgate.engine.options import Options
from metricgate.engine.process.isolation import Isolated
from metricgate.model.observation import CRASH, HANG


def call(first=0, dtype=float):
    return Call((np.array([first], dtype), np.ones(1)), {})


@pytest.fixture
def isolated(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(source, **options):
        write("m.py", source)
        runner = Isolated(Target.parse("m.py:f", tmp_path), "f", Options(**options))
        return stack.enter_context(closing(runner))

    with ExitStack() as stack:
        yield make
    assert not psutil.Process().children()


COMPILER = """
import os, time
compiled = set()
def f(y, p):
    if y[0] == 1:
        os._exit(1)
    if y[0] == 2:
        raise ValueError
    if y.dtype not in compiled:
        time.sleep(0.6)
        compiled.add(y.dtype)
    return 0
"""


@pytest.mark.parametrize(
    "earlier",
    [[call(dtype=int)], [call(1)], [call(2)], [call(), call(1), call(dtype=int)]],
    ids=["another kind", "a crash", "a refusal", "a restart"],
)
def test_compiling_for_a_kind_of_call_is_no_hang(isolated, earlier):
    runner = isolated(COMPILER, timeout=0.4)
    for each in earlier:
        runner(each)
    assert runner(call()).result == 0


SLEEPER = "import time\ndef f(y, p):\n    time.sleep(y[0])\n    return y[0]"


def test_a_call_within_the_timeout_is_never_a_hang(isolated):
    runner = isolated(SLEEPER, timeout=0.5)
    for _ in range(2):
        runner(call())
        assert runner(call(600)).trouble == HANG
    assert runner(call(0.45)).trouble == "cut short"


def test_a_function_that_always_hangs_is_soon_left_alone(isolated, tmp_path):
    source = "import time\nprint(file=open('starts', 'a'))\ndef f(y, p):\n    time.sleep(600)"
    runner = isolated(source, timeout=0.02)
    assert [runner(call()).trouble for _ in range(100)] == [HANG] * 2 + ["cut short"] * 98
    assert len((tmp_path / "starts").read_text()) < 10


POOL = """
import multiprocessing, time
import numpy as np
table = np.ones(60 * 2**17)
def task(megabytes):
    hoard = np.ones(megabytes * 2**17)
    time.sleep(600 if megabytes else 1)
def f(y, p):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.map(task, [int(y[0])] * 4, chunksize=1)
    return 0
"""


def test_pages_that_a_pool_shares_do_not_count(isolated):
    assert isolated(POOL, memory=100)(call()).result == 0


def test_what_the_children_take_together_counts(isolated):
    got = isolated(POOL, memory=100)(call(40))
    assert (got.trouble, "--memory" in got.detail) == (CRASH, True)


def test_time_that_we_spend_on_other_work_does_not_count(isolated):
    runner, slow = isolated(SLEEPER, timeout=0.5), call(0.8)
    runner(call())
    [awaited] = runner.begin([slow])
    time.sleep(0.8)
    assert awaited().result == 0.8


@pytest.mark.parametrize("rows", [2, 50_000], ids=["by pipe", "by file"])
def test_each_call_that_was_begun_is_made_once_and_keeps_its_answer(isolated, rows):
    runner = isolated("calls = []\ndef f(y, p):\n    calls.append(0)\n    return y[-1], len(calls)")
    calls = [Call((np.full(rows, float(value)), np.ones(rows)), {}) for value in range(7)]
    awaited = [each for at in (0, 2, 4) for each in runner.begin(calls[at : at + 2])]
    oracle = [runner(calls[6]), *(each() for each in reversed(awaited))]
    assert [got.result for got in oracle] == [[value, value + 1] for value in range(6, -1, -1)]


def test_a_call_of_a_batch_is_blamed_for_memory_that_it_would_not_take_alone(isolated):
    runner = isolated(
        "import time\n"
        "calls = []\n"
        "def f(y, p):\n"
        "    calls.append(0)\n"
        "    if len(calls) == 3:\n"
        "        hoard = b'x' * 2**27\n"
        "        time.sleep(600)\n"
        "    return y[0]",
        memory=50,
    )
    oracle = [each() for each in runner.begin([call(first) for first in range(4)])]
    assert [got.trouble or got.result for got in oracle] == [0, 1, CRASH, 3]
    assert "--memory" in oracle[2].detail


def test_nothing_more_is_begun_after_a_crash(isolated, tmp_path):
    log = tmp_path / "log"
    runner = isolated(
        f"import os\ndef f(y, p):\n    open('{log}', 'ab', 0).write(b'x')\n    os._exit(0)"
    )
    [first, _], _ = runner.begin([call(), call()]), runner.begin([call()])
    runner.numbers()  # waits for all that has begun
    assert (first().trouble, log.read_text()) == (CRASH, "x")


@pytest.mark.parametrize(
    ("statement", "trouble"),
    [("os._exit(0)", CRASH), ("print('x' * 2**21)", CRASH), ("time.sleep(600)", HANG)],
)
def test_trouble_in_a_batch_counts_against_its_own_call(isolated, statement, trouble):
    source = f"import os, time\ndef f(y, p):\n    if y[0] == 2: {statement}\n    return y[0]"
    runner, calls = isolated(source, timeout=0.5), [call(first) for first in range(4)]
    awaited = runner.begin(calls)
    time.sleep(0.2)
    oracle = [each() for each in awaited]
    assert [got.trouble or got.result for got in oracle] == [0, 1, trouble, 3]


def test_memory_is_watched_while_we_work(isolated):
    source = "import time\ndef f(y, p):\n    hoard = b'x' * 2**27\n    time.sleep(600)"
    runner = isolated(source, memory=50)

    def until_it_is_ended():
        [worker] = (child for child in psutil.Process().children() if "-P" in child.cmdline())
        for _ in range(3000):
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.01)
        pytest.fail("It was left to run.")

    [awaited] = runner.begin([call()])
    until_it_is_ended()
    assert "--memory" in awaited().detail
