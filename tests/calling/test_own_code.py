"""The numbers in a function's code, and the lines of it that no call has run."""

import functools
import runpy
import sys
import textwrap
from contextlib import ExitStack, closing

import numpy as np
import pytest

from metricgate import kernels
from metricgate.engine.code.survey import Unreached
from metricgate.engine.code.targets import Target
from metricgate.engine.code.trail import RAN
from metricgate.engine.observe import Call
from metricgate.engine.options import Options
from metricgate.engine.process.isolation import Isolated
from metricgate.engine.process.pickling import pickled
from metricgate.engine.process.runner import InProcess
from metricgate.engine.process.traced import Traced
from metricgate.model.observation import CRASH

pytestmark = pytest.mark.skipif(sys.gettrace() is not None, reason="another tracer has the lines")


def rows(count):
    return Call((np.zeros(count), np.ones(count)), {})


def defined(source):
    names = {}
    exec(textwrap.dedent(source), names)
    return names["f"]


@pytest.fixture(params=["target", "pickled", "in process"])
def caller_of(request, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def make(source):
        write("m.py", source)
        if request.param == "target":
            runner = Isolated(Target.parse("m.py:f", tmp_path), "f", Options())
        elif request.param == "pickled":
            runner = Isolated(pickled(__import__("m").f), "f", Options())
        else:
            runner = InProcess(__import__("m").f)
        return stack.enter_context(closing(runner))

    with ExitStack() as stack:
        yield make
    for name in ("m", "limits", "late"):
        sys.modules.pop(name, None)


def test_the_numbers_of_all_that_the_function_names(caller_of, write):
    write("limits.py", "BLOCK = 1001\nUNUSED = 666\nclass Tiles:\n    SIDE = 1002")
    write("late.py", "def helper(n):\n    return n > 1003")
    runner = caller_of("""
        import functools
        import numpy as np
        import limits
        LIMIT, SCALE = 1e5, 250.0

        def unused():
            return 667

        @functools.lru_cache
        def cached(n):
            return n > 2**16

        def above(least):
            return lambda n: n > least

        def shifted(n, by):
            return n + by

        closure, bound = above(1004), functools.partial(shifted, by=1005)

        def f(y, p, block=1 << 17, *, floor=-1e-8):
            from late import helper
            n = len(y)
            if n > 2e5 or n > LIMIT or n == 64 * 1024 + 1 or n > 2 * limits.BLOCK or y[:200].any():
                return limits.Tiles.SIDE, helper(n), cached(n), closure(n), bound(n), 1e999
            return 100.0 * np.percentile(p, 0.5) / 300.0 * SCALE
        """)
    assert not runner(rows(3)).raised
    sizes, values, *_ = runner.numbers()
    assert sizes[:7] == [200, 1001, 1002, 1003, 1004, 1005, 2002]
    assert sizes[7:] == [65536, 65537, 100_000, 131_072, 200_000]
    assert set(values) - {0, 1, 2, *sizes} == {-1e-8, 0.5, 100, 250, 300}
    assert values == sorted(set(values))


@pytest.mark.parametrize(
    "source",
    [
        "f = lambda y, p: len(y) > 777",
        "import numpy as np\nf = np.vectorize(lambda y, p: y > 777)",
        "import numpy as np\n@np.errstate(all='ignore')\ndef f(y, p): return y > 777",
        "class K:\n  def __init__(s, n): s.n = n\n  def __call__(s, y, p): return s.n\nf = K(777)",
        "class K:\n  N = 777\n  def g(s): return s.N\n  def m(s, y, p): return s.g()\nf = K().m",
        "TABLE = {'a': lambda: 777}\ndef f(y, p): return TABLE['a']",
        "class Jit:\n  def __call__(s): pass\nf = Jit()\nf.py_func = lambda y, p: 777",
    ],
)
def test_numbers_in_code_with_no_file(source):
    assert InProcess(defined(source), watch=False).numbers().sizes == [777]


def test_a_shipped_kernel_is_own_code_only_as_the_target():
    assert InProcess(functools.partial(kernels.platt_calibration)).numbers().values
    assert not InProcess(lambda y, p: kernels.platt_calibration(y, p)).numbers().values
    assert not InProcess(np.percentile).numbers().values


def test_the_lines_that_no_call_has_run(caller_of):
    runner = caller_of("""
        import threading

        def large(y):
            return 1

        def in_a_thread(y):
            y.sum()

        def f(y, p):
            "Has no line of its own."
            thread = threading.Thread(target=in_a_thread, args=[y])
            thread.start()
            thread.join()
            if len(y) > 100:
                return large(y)
            return sum(
                value
                for value in p
            )
        """)
    assert runner(rows(3)).result == 3
    if not (isinstance(runner, InProcess) and runner._survey.tracer.missed_threads):
        assert runner.unreached() == [Unreached("m.py", "large", [4]), Unreached("m.py", "f", [15])]
    runner(rows(101))
    assert not runner.unreached()


def test_lines_outlive_the_process_that_ran_them(write, tmp_path):
    write(
        "m.py",
        """
        import os
        def f(y, p):
            if len(y) == 1:
                return 1
            if len(y) == 2:
                os._exit(1)
            return 3
        """,
    )
    with closing(Isolated(Target.parse("m.py:f", tmp_path), "f", Options())) as runner:
        runner(rows(1))
        assert runner(rows(2)).trouble == CRASH
        assert runner.unreached() == [Unreached("m.py", "f", [7])]


@pytest.mark.parametrize(
    "source",
    [
        """
        def helper():
            return 1
        def body(y):
            return helper()
        class Jit:
            py_func = staticmethod(body)
            def __call__(self, y):
                return 1
        fast = Jit()
        def f(y, p):
            return fast(y)
        """,
        """
        def after():
            return 1
        def f(y, p):
            for row in range(len(y)):
                if row == len(y) - 1:
                    last = after()
            return last
        """,
        """
        def each(row):
            if row == 99_999:
                return 1
            return 0
        def f(y, p):
            return sum(map(each, range(len(y))))
        """,
        """
        import functools
        @functools.cache
        def table():
            return 1
        table()
        def f(y, p):
            return table()
        """,
        """
        import os
        def f(y, p):
            if not (child := os.fork()):
                os._exit(0)
            return 1 + os.waitpid(child, 0)[1]
        """,
        """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(1)
        pool.submit(int).result()
        def task():
            return 1
        def f(y, p):
            return pool.submit(task).result()
        """,
    ],
    ids=["compiled", "long loop", "many calls", "cached", "fork", "older thread"],
)
def test_no_line_is_reported_that_may_have_run_unseen(write, source):
    names = runpy.run_path(str(write("m.py", source)))
    with closing(InProcess(names["f"])) as runner:
        assert runner(rows(100_000)).result == 1
        assert not runner.unreached()
    if "pool" in names:
        names["pool"].shutdown()


BRANCH = "def f(y, p):\n    if len(y) > 5:\n        return 1\n    return 0"


def test_two_callers_of_one_function_each_see_their_own_calls():
    function = defined(BRANCH)
    with closing(InProcess(function)) as one, closing(InProcess(function)) as other:
        one(rows(1)), other(rows(1)), other(rows(9))
        assert (one.unreached(), other.unreached()) == ([Unreached("<string>", "f", [3])], [])
        one(rows(9))
        assert not one.unreached()


def test_a_debugger_keeps_its_events_and_nothing_is_reported():
    entered = []

    def debugger(frame, event, argument):
        entered.append(frame.f_code.co_name)

    with closing(InProcess(defined(BRANCH))) as runner:
        sys.settrace(debugger)
        try:
            runner(rows(1))
            assert sys.gettrace() is debugger
        finally:
            sys.settrace(None)
        assert "f" in entered
        assert not runner.unreached()


def test_a_caller_that_does_not_watch_reports_nothing():
    runner = InProcess(defined(BRANCH), watch=False)
    runner(rows(1))
    assert not runner.unreached()


SERVED = """
    import queue, threading
    jobs, answers = queue.Queue(), queue.Queue()

    def doubled(y):
        return 2 * len(y)

    def serve():
        while True:
            answers.put(globals()["doubled"](jobs.get()))

    threading.Thread(target=serve, daemon=True).start()
    jobs.put([]), answers.get()

    def served(y, p):
        jobs.put(y)
        return answers.get()

    def alone(y, p):
        return len(y)
    """


@pytest.mark.parametrize(
    ("name", "functions"), [("served", {"served", "serve", "doubled"}), ("alone", {"alone"})]
)
def test_a_thread_from_the_import_counts_if_it_can_be_handed_work(write, tmp_path, name, functions):
    write("m.py", SERVED)
    with closing(Traced(Target.parse(f"m.py:{name}", tmp_path), name, Options())) as runner:
        assert runner(rows(3)).result
        named = runner.named(name)
    ran = {fact[3] for fact in named.facts if fact[0] == RAN and fact[2].endswith("/m.py")}
    assert {function for _, function in named.functions} | ran == functions


def test_an_old_checkout_that_would_import_the_new_helper_has_no_verdict(cli, write):
    for root, compared in (("old", "<="), ("src", "<")):
        write(f"{root}/shop/m.py", "from shop.util import hits\ndef f(y, p): return hits(y, p)")
        write(f"{root}/shop/util.py", f"def hits(y, p): return (abs(y - p) {compared} 0.5).mean()")
    command = "check shop.m:f --against old/shop/m.py:f --inputs amounts --only values.small_inputs"
    ran = cli(command)
    assert ran.status == 2 and "add an __init__.py to old/shop" in ran.err
    write("old/shop/__init__.py", "")
    assert cli(command).status == 1
