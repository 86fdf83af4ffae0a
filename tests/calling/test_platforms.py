"""What differs on macOS and on Apple silicon, played on any machine."""

import os
import subprocess
import sys

import numpy as np
import psutil

from metricgate.engine.process.process_tree import ProcessTree
from metricgate.engine.reproducer.literals import dtype_name, literal

MEGABYTE = 2**20


def test_float64_keeps_its_name_where_longdouble_is_no_wider(monkeypatch):
    assert dtype_name(np.ones(1, np.longdouble)) == "longdouble"
    monkeypatch.setattr(np, "longdouble", np.float64)
    assert dtype_name(np.ones(1)) == "float64"
    assert "longdouble" not in literal(np.ones(0))


def test_a_child_counts_where_its_private_memory_cannot_be_read(monkeypatch):
    def denied(process):
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "memory_full_info", denied)
    family = ProcessTree(os.getpid())
    family.count()
    family.mark_memory()
    code = f"held = b'x' * {200 * MEGABYTE}; print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as child:
        child.stdout.readline()
        family.count()
        verdicts = [family.has_grown_by(limit * MEGABYTE) for limit in (100, 400)]
        child.communicate(b"\n")
    assert verdicts == [True, False]
