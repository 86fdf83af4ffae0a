import signal
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import projects
import pytest

from metricgate._cli import main
from metricgate.mutation.share import is_in_shard, parse_shard


def pytest_addoption(parser):
    # mutmut names a mutant after its file's path, so under it the tests import `kernels`.
    parser.addoption("--kernels", default="metricgate.kernels", help="the module to test")
    parser.addoption("--budget", default="default", help="of test_parity.py")
    parser.addoption("--slow-shard", metavar="K/N", help="run only this share of the slow tests")


def pytest_collection_modifyitems(config, items):
    if text := config.getoption("slow_shard"):
        shard = parse_shard(text)
        slow = {i for i in items if i.get_closest_marker("slow") or i.get_closest_marker("corpus")}
        others = {item for item in slow if not is_in_shard(item.nodeid, shard)}
        others |= _out_of_turn([item for item in items if item not in slow], shard[0])
        config.hook.pytest_deselected(items=list(others))
        items[:] = [item for item in items if item not in others]


def _out_of_turn(items, turn):
    """Each test that is marked `sampled` keeps one case in four, and at least one."""
    by_test = defaultdict(list)
    for item in (item for item in items if item.get_closest_marker("sampled")):
        by_test[item.function].append(item)
    return {
        item
        for cases in by_test.values()
        for place, item in enumerate(cases)
        if (place - turn) % min(len(cases), 4)
    }


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGTERM)

    def run(words, *more):
        status = main([*words.split(), *more])
        ran = Ran(status, *capsys.readouterr())
        assert "Traceback" not in ran.err, ran.err
        return ran

    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = Path(tmp_path, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return path

    return write_file


@pytest.fixture
def project(cli, write):
    def make(more=""):
        write("pyproject.toml", projects.CONFIG + more)
        write("pkg/__init__.py", "")
        write("pkg/m.py", projects.KERNEL)
        write("pkg/helper.py", projects.HELPER)

    return make
