"""The manual's examples run, each page in a folder of its own.

- An `sh` block must succeed.
- A `console` block holds each `$ command` and its whole output, or with `...` some of the lines.
  A command must succeed, unless `$ echo $?` shows its status. One of ours must show that.
- A `python` block is run, or saved if its first line is a comment with a file's name.
"""

import doctest
import importlib
import os
import pkgutil
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from metricgate import kernels
from metricgate._gate.config import KEYS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW = ("call-any-function.md", "guard-in-ci.md")
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?", re.MULTILINE)
BLOCK = re.compile(r"^```(sh|console|python|toml)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )


def try_command(command, shown, status, folder):
    ran = run(["sh", "-c", command], folder)
    assert status or not command.startswith("metricgate"), command
    assert ran.returncode == int(status or 0), ran
    if "..." in shown:
        assert [s for s in shown if s != "..." and s not in ran.stdout + ran.stderr] == [], ran
    else:
        assert shown == ran.stdout.splitlines()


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
    if " examples/" in page.read_text():  # `scan` would read them too
        (tmp_path / "examples").symlink_to(ROOT / "examples")
    for language, code in BLOCK.findall(page.read_text()):
        if named := re.match(r"# (\S+\.(?:py|toml))\n", code):
            (tmp_path / named[1]).write_text(code)
        elif language == "console":
            for command, shown, status in COMMAND.findall(code):
                try_command(command, shown.splitlines(), status, tmp_path)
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


def test_each_how_to_page_has_an_example_and_the_readme_leads_to_every_page():
    assert all(BLOCK.search(page.read_text()) for page in PAGES if page.parent.name == "how-to")
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_the_page_of_settings_is_made_from_their_model_and_has_every_key():
    made = runpy.run_path(ROOT / "docs/make_settings.py")
    text = made["PAGE"].read_text()
    assert made["page"]() == text, "Run `make docs`."
    named = re.findall(r"`(?:--)?([a-z][\w-]*)", text)
    assert set(KEYS) <= {name.replace("-", "_") for name in named}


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
