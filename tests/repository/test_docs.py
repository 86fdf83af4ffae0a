"""The manual's examples run, each page in a folder of its own.

- An `sh` block must succeed.
- A `console` block holds one `$ command` and its whole output, or with `...` some of the lines.
- A `python` block is run, or saved if its first line is a comment with a file's name.
"""

import doctest
import importlib
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from metricgate import kernels

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW = ("checking.md",)
OF_A_FAILURE = ("FAIL", "SURVIVED", "RED", "NOT COVERED", "  Likely cause")
BLOCK = re.compile(r"^```(sh|console|python|toml)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(p, marks=[pytest.mark.slow] * (p.name in SLOW))
        for p in PAGES
        if BLOCK.search(p.read_text())
    ],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for language, code in BLOCK.findall(page.read_text()):
        if named := re.match(r"# (\S+\.(?:py|toml))\n", code):
            (tmp_path / named[1]).write_text(code)
        elif language == "console":
            command, *shown = code.splitlines()
            ran = run(["sh", "-c", command.removeprefix("$ ")], tmp_path)
            assert [line for line in shown if line != "..." and line not in ran.stdout] == [], ran
            is_red = any(line.startswith(OF_A_FAILURE) for line in shown)
            assert ran.returncode == is_red, ran
            assert "..." in shown or shown == ran.stdout.splitlines()
        elif language != "toml":
            ran = run(["sh", "-ec", code] if language == "sh" else ["python", "-c", code], tmp_path)
            assert ran.returncode == 0, f"{code}\n{ran.stdout}\n{ran.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", BLOCK.sub("", page.read_text())):
        other = page.parent / file if file else page
        assert other.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", other.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.slow
def test_the_example_of_a_switch_runs(tmp_path):
    ran = run(["sh", ROOT / "examples/switch/run.sh"], tmp_path)
    assert ran.returncode == 0, f"{ran.stdout}\n{ran.stderr}"


def test_the_docstrings_examples_run():
    names = [m.name for m in pkgutil.walk_packages(kernels.__path__, "metricgate.kernels.")]
    modules = list(map(importlib.import_module, [*names, "metricgate._api"]))
    results = list(map(doctest.testmod, modules))
    assert sum(result.attempted for result in results) >= 10
    assert not any(result.failed for result in results)
