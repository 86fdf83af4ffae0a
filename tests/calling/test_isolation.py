import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import candidates
import psutil
import pytest

CHECK = "check m.py:ap --as average_precision_score --budget quick"
LINGER = (
    "child = subprocess.Popen(['sleep', '600']); "
    "open('pids.tmp', 'w').write(f'{os.getpid()} {child.pid}'); "
    "os.rename('pids.tmp', 'pids'); time.sleep(600)"
)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("statement", "kind", "said"),
    [
        ("time.sleep(1)", "hang", "--timeout"),
        ("hoard.append(np.ones(10**7))", "crash", "--memory"),
        ("ctypes.string_at(0)", "crash", "signal 11"),
        ("sys.exit(0)", "crash", "SystemExit"),
        ("os._exit(0)", "crash", "status 0"),
        ("raise Panic('unwrap on None')", "crash", "unwrap on None"),
        ("print('x' * 10_000)", "crash", "--output"),
    ],
)
def test_misbehaviour_is_a_finding_and_the_other_checks_run(cli, write, statement, kind, said):
    write("m.py", candidates.misbehaving_on_nan(statement))
    only = "--only errors.nan_prediction --only errors.infinite_prediction"
    ran = cli(f"{CHECK} {only} --timeout 3 --memory 100 --json out.json")
    nan, infinite = json.loads(Path("out.json").read_text())["checks"]
    assert (ran.status, nan["failure"]["kind"], infinite["status"]) == (1, kind, "pass")
    assert said in ran.out
    assert "nan" in nan["failure"]["input"]["arrays"]["y_pred"]["values"]
    assert not psutil.Process().children()


def test_a_slow_first_call_is_no_hang_even_in_a_new_process(cli, write):
    write("slow.py", "import time\ntime.sleep(2)")
    write(
        "m.py",
        """
        import os
        import numpy as np
        from metricgate.kernels import average_precision_score
        def ap(y_true, y_score):
            import slow
            if np.isnan(y_score).any():
                os._exit(1)
            return average_precision_score(y_true, y_score)
        """,
    )
    only = "--only values.distinct_scores --only errors.nan_prediction"
    cli(f"{CHECK} {only} --only errors.infinite_prediction --timeout 1 --json out.json")
    values, nan, infinite = json.loads(Path("out.json").read_text())["checks"]
    assert (values["status"], nan["failure"]["kind"], infinite["status"]) == (
        "pass",
        "crash",
        "pass",
    )


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(write, tmp_path, how):
    write("m.py", candidates.misbehaving_on_nan(LINGER))
    command = [sys.executable, "-m", "metricgate", *CHECK.split(), "--only", "errors"]
    with subprocess.Popen(
        [*command, "--timeout", "500"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually((tmp_path / "pids").exists)
        process.send_signal(how)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode not in (0, 1)
    assert eventually(lambda: all(map(is_gone, map(int, (tmp_path / "pids").read_text().split()))))
