"""A bad path gives one message that names it, and no report overwrites the user's work."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import candidates
import projects
import pytest
from matplotlib.figure import Figure

from metricgate._outputs import refuse_bad_outputs
from metricgate.engine.files import write_atomically

CHECK = "check m.py:ap --as average_precision_score --budget quick --only errors.nan_prediction"
RELEASED = Path(__file__).parents[1] / "released"
KERNEL = '[[tool.metricgate.kernel]]\ntarget = "m.py:ap"\nmetric = "average_precision_score"\n'


@pytest.fixture(autouse=True)
def project(cli, write):
    write("m.py", candidates.RIGHT)
    write("history.csv", "score,label\n1,1\n0,0\n")
    Path("loop.py").symlink_to("loop.py")


@pytest.mark.parametrize("path", ["loop.py", "loop.py/x.py", "a\0b.py"])
@pytest.mark.parametrize(
    "words",
    [
        f"{CHECK} --json {{}}",
        f"{CHECK} --json out.json --data {{}}",
        "check {}:roc_auc_score",
        "curve {} --json out.json",
    ],
)
def test_a_path_that_leads_nowhere(cli, words, path):
    ran = cli(words.format(path))
    assert ran.status == 2
    assert repr(path)[1:-1] in ran.err


@pytest.mark.parametrize("path", ["loop.py", r"a\u0000b/*"])
@pytest.mark.parametrize("key", ["sources", "json", "data", "accept", "defects"])
def test_such_a_path_in_the_configuration(cli, write, key, path):
    write("pyproject.toml", f'{KERNEL}{key} = "{path}"')
    assert cli("gate").status == 2


@pytest.mark.parametrize("path", ["loop.py", r"a\u0000b"])
def test_such_a_path_in_a_defect(cli, write, path):
    others = "".join(f'{key} = "x"\n' for key in ("name", "old", "new", "check", "kind"))
    write("defects.toml", f'[[defect]]\nfile = "{path}"\n{others}')
    write("pyproject.toml", f'{KERNEL}defects = "defects.toml"')
    assert cli("gate").status == 2


@pytest.mark.parametrize("name", ["pyproject.toml", "metricgate.lock.json", "lib/other.py"])
@pytest.mark.parametrize("words", [CHECK, "curve history.csv"])
def test_no_report_overwrites_a_file_of_the_project(cli, write, words, name):
    Path("link.json").symlink_to(write(name, "mine"))
    for path in (name, "link.json"):
        assert "would overwrite" in cli(words, "--json", path).err
    assert Path(name).read_text() == "mine"


@pytest.mark.parametrize(
    "words",
    [
        f"{CHECK} --junit",
        "mutate m.py:ap --as average_precision_score --html",
        "gate --markdown",
        "gate --json",
        "scan --json",
        "curve history.csv --json",
        "curve history.csv --plot",
    ],
)
def test_no_output_overwrites_a_file_that_is_no_report(cli, write, words):
    write("pyproject.toml", KERNEL)
    Path("link.svg").symlink_to(write("mine.svg", "mine"))
    for path in ("mine.svg", "link.svg"):
        ran = cli(words, path)
        assert (ran.status, "would overwrite" in ran.err) == (2, True)
    assert Path("mine.svg").read_text() == "mine"


@pytest.mark.parametrize("key", ["json", "junit"])
def test_nor_does_the_report_of_one_kernel(cli, write, key):
    write("pyproject.toml", f'{KERNEL}{key} = "history.csv"')
    assert "would overwrite" in cli("gate").err


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "schema": 1,\n  "verdict": "pass"\n}',
        '{\n  "schema": 1,\n  "method": "mine"\n}',
        '{\n  "schema": 1,\n  "uses": ["numpy"]\n}',
        '{\n  "schema": 1,\n  "uses": [],\n  "mine": 1\n}',
        '{\n  "schema": 1,\n  "verdict": ',
        "# metricgate: notes\n\n| a |\n| --- |\n",
        "# metricgate: GREEN\n\nat last",
        "<!doctype html>\n<title>metricgate: a talk</title>",
        'Look for <testsuites name="metricgate">',
        (RELEASED / "project/metricgate.lock.json").read_text(),
    ],
    ids=lambda text: text[:50],
)
def test_what_only_looks_like_a_report_is_kept(cli, write, text):
    file = write("mine", text)
    assert cli(f"{CHECK} --json mine").status == 2
    assert file.read_text() == text


@pytest.mark.parametrize("name", ["plot.png", "plot.svg", "plot.PDF"])
def test_a_plot_overwrites_only_a_plot_of_ours(cli, name):
    assert [cli("curve history.csv --plot", name).status for _ in range(2)] == [0, 0]
    figure = Figure()
    figure.suptitle("metricgate curve")
    figure.savefig(name)
    assert cli("curve history.csv --plot", name).status == 2


def test_each_report_of_ours_may_be_overwritten(cli, write):
    write("pkg/m.py", projects.KERNEL)
    write("pkg/helper.py", projects.HELPER)
    write("pkg/uses.py", "import sklearn")
    write("pyproject.toml", f'{projects.CONFIG}json = "out/kernel.json"')
    shutil.copytree(RELEASED / "reports", "out")
    write("out/empty.md", "")
    os.mkfifo("out/pipe")
    cli("gate --json out/r.json --junit out/r.xml --markdown out/r.md --html out/r.html")
    cli("scan --json out/scan.json")
    cli("curve history.csv --json out/c.json")
    reports = list(Path("out").iterdir())
    assert len(reports) == 14
    for path in reports:
        refuse_bad_outputs({"--json": path}, [])


def test_standard_output_is_writable_when_it_goes_to_a_log(write):
    with write("log", "earlier lines").open("a") as log:
        command = [sys.executable, "-m", "metricgate", "scan", "--json", "/dev/stdout"]
        assert subprocess.run(command, stdout=log).returncode == 0
    assert Path(log.name).read_text().startswith("earlier lines{")


def test_junit_has_the_attributes_that_the_schema_of_jenkins_asks_for(cli):
    cli(f"{CHECK} --junit out.xml")
    root = ElementTree.parse("out.xml").getroot()
    assert root.attrib.keys() == {"name", "time", "tests", "failures", "errors"}
    assert [suite.attrib.keys() for suite in root] == [root.attrib.keys() | {"skipped"}]


@pytest.mark.parametrize("is_buffered", [True, False])
@pytest.mark.parametrize(
    ("words", "status"),
    [("list", 0), ("--help", 0), ("gate --check", 1), ("scan --json /dev/stdout", 0)],
)
def test_a_reader_that_leaves_early_causes_no_message(write, words, status, is_buffered):
    write("pyproject.toml", KERNEL)
    reading, writing = os.pipe()
    os.close(reading)
    run = partial(
        subprocess.run,
        [sys.executable, "-m", "metricgate", *words.split()],
        stdout=writing,
        env=os.environ | {"PYTHONUNBUFFERED": "" if is_buffered else "1"},
    )
    ran = run(stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr) == (status, b"")
    assert run(stderr=writing).returncode == status
    os.close(writing)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "words",
    [f"{CHECK} --json", f"{CHECK} --junit", "curve history.csv --json", "curve history.csv --plot"],
)
def test_a_full_disk_names_the_file(cli, words):
    Path("full.svg").symlink_to("/dev/full")
    ran = cli(words, "full.svg")
    assert (ran.status, "Cannot write full.svg: No space left" in ran.err) == (2, True)


def test_a_failed_atomic_write_names_the_file_and_not_its_draft():
    Path("taken").mkdir()
    with pytest.raises(OSError, match="Cannot write taken: "):
        write_atomically(Path("taken"), "")
