"""What was mutated or read is hashed, or the verdict says that it is not covered."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from projects import HELPER, append, edit, verdict

HERE = "import pathlib\nHERE = pathlib.Path(__file__).parent\n"


def assert_noticed(cli, change, name):
    ran = cli("gate")
    assert ran.status == 0, ran.out + ran.err
    assert cli("gate --check").status == 0
    change()
    ran = cli("gate --check")
    assert (ran.status, name in ran.out) == (1, True), ran.out


@pytest.fixture
def sibling(tmp_path_factory, monkeypatch):
    """A folder beside the project, which is importable."""
    folder = tmp_path_factory.mktemp("sibling")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.syspath_prepend(folder)
    return folder


def test_a_sibling_of_the_same_namespace_package(cli, project, write, sibling):
    project()
    for name in ("pkg/__init__.py", "pkg/helper.py"):
        Path(name).unlink()
    helper = write(sibling / "pkg/helper.py", HELPER)
    assert_noticed(cli, lambda: edit(helper, "- 1", "- 2"), "pkg/helper.py has changed")


def test_a_constant_from_a_sibling_package(cli, project, write, sibling):
    project()
    constants = write(sibling / "constants.py", "TWO = 2")
    edit("pkg/m.py", "2 *", "TWO *")
    edit("pkg/m.py", "import numpy", "from constants import TWO\nimport numpy")
    assert_noticed(cli, lambda: edit(constants, "2", "3"), "constants.py has changed")
    constants.unlink()
    ran = cli("gate --check")
    assert (ran.status, "not covered" in ran.out, "constants.py" in ran.out) == (0, True, True)


def test_a_data_file_outside_the_project(cli, project, write, sibling):
    project()
    settings = write(sibling / "settings.txt", "2")
    append("pkg/m.py", f"open({str(settings)!r}).read()")
    assert_noticed(cli, lambda: edit(settings, "2", "3"), "settings.txt has changed")


def test_a_mutated_file_cannot_be_excluded(cli, project):
    project('exclude = ["*/help*.py"]')
    assert_noticed(cli, lambda: edit("pkg/helper.py", "- 1", "- 2"), "pkg/helper.py has changed")


def test_an_excluded_file_that_is_read_is_named(cli, project, write):
    project('exclude = ["*/_*n.py"]')
    write("pkg/_version.py", "")
    append("pkg/m.py", "from . import _version")
    assert "not covered: pkg/_version.py" in verdict(cli("gate"))
    assert "not covered: pkg/_version.py" in cli("gate --check").out


def test_an_installed_part_of_the_package_is_named(cli, project, write, sibling, monkeypatch):
    project()
    Path("pkg/__init__.py").unlink()
    (installed := sibling / "site-packages/pkg").mkdir(parents=True)
    shutil.move("pkg/helper.py", installed)
    monkeypatch.setenv("PYTHONPATH", str(installed.parent), prepend=os.pathsep)
    monkeypatch.syspath_prepend(installed.parent)
    assert "not covered: pkg/helper.py (installed" in verdict(cli("gate"))


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("link", "opened"),
    [
        ("pkg/now.txt", "(HERE / 'now.txt')"),
        ("pkg/now.txt", "(HERE / 'now.txt').resolve()"),
        ("pkg/now", "(HERE / 'now/settings.txt')"),
        ("pkg/now", "(HERE / 'now/settings.txt').resolve()"),
    ],
)
def test_a_link_that_is_pointed_elsewhere(cli, project, write, link, opened):
    def point(at):
        Path(link).unlink(missing_ok=True)
        Path(link).symlink_to(f"{at}/settings.txt" if link.endswith(".txt") else at)

    project()
    for name in ("a", "b"):
        write(f"pkg/{name}/settings.txt", name)
    point("a")
    append("pkg/m.py", f"{HERE}{opened}.read_text()")
    assert_noticed(cli, lambda: point("b"), link)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "listing",
    [
        "import pkgutil; list(pkgutil.iter_modules([str(HERE / 'plugins')]))",
        "list((HERE / 'plugins').glob('*.py'))",
    ],
)
def test_a_new_module_in_a_folder_that_is_listed(cli, project, write, listing):
    project()
    write("pkg/plugins/first.py", "")
    append("pkg/m.py", HERE + listing)
    assert_noticed(cli, lambda: write("pkg/plugins/second.py", ""), "pkg/plugins/ has changed")


def test_an_optional_file_that_comes_into_being(cli, project, write):
    project()
    append("pkg/m.py", f"{HERE}try: open(HERE / 'local.txt')\nexcept OSError: pass")
    assert_noticed(cli, lambda: write("pkg/local.txt", ""), "pkg/local.txt is new")


def test_a_data_file_of_a_project_that_lies_under_the_prefix(
    cli, project, write, tmp_path, monkeypatch
):
    project()
    write("pkg/table.txt", "2")
    monkeypatch.setattr(sys, "prefix", str(tmp_path.parent))
    prefix = f"import sys; sys.prefix = {str(tmp_path.parent)!r}\n"
    append("pkg/m.py", f"{HERE}{prefix}(HERE / 'table.txt').read_text()")
    assert_noticed(cli, lambda: write("pkg/table.txt", "3"), "pkg/table.txt has changed")


@pytest.mark.sampled
@pytest.mark.parametrize(
    "use",
    [
        "import polars; polars.read_csv('pkg/k.csv') if __name__ == 'never' else None",
        "import sqlite3; sqlite3.connect('pkg/k' + '.CSV'.lower()).close()",
    ],
)
def test_a_file_that_compiled_code_reads(cli, project, write, use):
    project()
    write("pkg/k.csv", "")
    append("pkg/m.py", use)
    assert_noticed(cli, lambda: write("pkg/k.csv", "k"), "pkg/k.csv has changed")


def test_a_file_that_it_only_looks_for(cli, project, write):
    project()
    append("pkg/m.py", "import os; os.path.exists('legacy.flag')")
    assert_noticed(cli, lambda: write("legacy.flag", ""), "legacy.flag is new")


def test_a_sibling_s_module_is_not_taken_for_a_copy_of_one_s_own(cli, project, write, sibling):
    project()
    for name in ("pkg/utils", sibling / "common", sibling / "common/utils"):
        theirs = write(f"{name}/__init__.py", "")
    append("pkg/m.py", "import common.utils, pkg.utils")
    assert_noticed(cli, lambda: append(theirs, "A = 1"), "common/utils/__init__.py has changed")


@pytest.mark.parametrize("use", ["import polars", "import ctypes; ctypes.CDLL('libc.so.6')"])
def test_a_library_of_the_system_is_not_the_project_s_compiled_code(cli, project, use):
    project()
    append("pkg/m.py", use)
    assert cli("gate").status == 0
