import json
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from projects import CONFIG, KERNEL, LOCK, edit

DEFECT = """
[[defect]]
name = "sum for mean"
file = "pkg/m.py"
old = "{}"
new = "{}"
check = "values.power_2"
kind = "wrong value"
"""


@pytest.fixture
def certified(cli, write, project):
    project('data = "d.csv"\n')
    write("d.csv", "y_true,y_pred\n1,2\n3,1\n")
    write("pkg/table.json", "{}")
    write("pkg/plugin.py", "")
    write(
        "pkg/__init__.py",
        """
        import importlib, pathlib
        importlib.import_module("pkg." + "plugin")
        pathlib.Path(__file__).with_name("table.json").read_text()
        def later():
            from . import optional
        """,
    )
    assert cli("gate").status == 0


def test_the_certificate_notices_each_change_that_matters(cli, write, certified, tmp_path):
    assert str(tmp_path) not in LOCK.read_text()
    changes = {
        "pkg/m.py": "pkg/m.py has changed",
        "pkg/helper.py": "pkg/helper.py has changed",
        "pkg/__init__.py": "pkg/__init__.py has changed",
        "pkg/plugin.py": "pkg/plugin.py has changed",
        "pkg/table.json": "pkg/table.json has changed",
        "pkg/optional.py": "pkg/optional.py is new",
        "pkg/helper/__init__.py": "pkg/helper/__init__.py is new",
        "d.csv": "d.csv has changed",
        "pyproject.toml": "The configuration of pkg.m:gamma has changed",
    }
    for name, said in changes.items():
        before = Path(name).read_text() if Path(name).exists() else None
        write(name, (before or "") + "seed = 1\n")
        ran = cli("gate --check")
        assert (ran.status, said in ran.out) == (1, True), name
        Path(name).unlink() if before is None else Path(name).write_text(before)
        assert cli("gate --check").status == 0
    Path("pkg/helper.py").unlink()
    assert "pkg/helper.py is gone" in cli("gate --check").out


def test_the_certificate_outlasts_line_endings_a_move_and_other_edits(
    cli, write, certified, tmp_path, monkeypatch
):
    first = LOCK.read_bytes()
    write("pkg/unrelated.py", "")
    edit("pyproject.toml", "[[", "[project]\ndependencies = []\n[[")
    for path in [*Path("pkg").glob("*.*"), Path("d.csv"), Path("pyproject.toml"), LOCK]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.chdir(shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-moved")))
    assert cli("gate --check").status == 0
    assert cli("gate").status == 0
    assert LOCK.read_bytes() == first


def test_a_damaged_certificate_never_passes(cli, certified):
    whole = LOCK.read_text()
    document = json.loads(whole)
    del document["kernels"][0]["sources"]["pkg/helper.py"]
    for text in ("", "{}", "[]", "null", '{"schema": 1}', whole[:-20], json.dumps(document)):
        LOCK.write_text(text)
        assert cli("gate --check").status == 1
    LOCK.unlink()
    assert "There is no" in cli("gate --check").out


def test_a_changed_library_is_reported_and_can_fail_it(cli, certified, monkeypatch):
    monkeypatch.setattr("platform.python_version", lambda: "9.9")
    ran = cli("gate --check")
    assert (ran.status, "and is 9.9" in ran.out) == (0, True)
    assert cli("gate --check --same-versions").status == 1


def test_a_run_that_is_not_green_removes_the_certificate(cli, certified):
    edit("pkg/m.py", "2 *", "3 *")
    assert cli("gate").status == 1
    assert not LOCK.exists()


def test_code_that_changes_during_the_run_is_not_certified(cli, project):
    project()
    edit("pkg/m.py", "def gamma", "open(__file__, 'a').write('\\n')\ndef gamma")
    ran = cli("gate")
    assert (ran.status, LOCK.exists()) == (1, False)
    assert "during the run, pkg/m.py has changed" in ran.out


def test_a_stale_installed_copy_is_not_certified(cli, project, tmp_path_factory, monkeypatch):
    project('sources = "lib"')
    installed = tmp_path_factory.mktemp("installed")
    shutil.copytree("pkg", "lib/pkg")
    shutil.move("pkg", installed)
    monkeypatch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
    monkeypatch.syspath_prepend(installed)
    assert cli("gate").status == 0
    edit("lib/pkg/helper.py", "- 1", "- 2")
    assert "an installed copy of lib/pkg/helper.py ran" in cli("gate").out


def test_broad_sources_leave_out_what_is_generated(cli, write, project):
    project('sources = "."\nexclude = "*/_version.py"\njson = "report.json"')
    assert cli("gate").status == 0
    write("pkg/_version.py", "")
    write(".git/index", "")
    assert cli("gate --check").status == 0
    write("notes/new.txt", "")
    assert cli("gate --check").status == 1


def test_a_survivor_needs_a_reason_and_a_stale_one_fails(cli, write, project):
    project()
    edit("pkg/m.py", "y / mu", "1 * y / mu * 1")
    ran = cli("gate")
    [entry] = re.findall(
        r"\[\[tool.*?reason = ", Path(".metricgate/survivors.toml").read_text(), re.DOTALL
    )
    assert ran.status == 1
    write("pyproject.toml", f'{CONFIG}{entry}""')
    ran = cli("gate")
    assert (ran.status, "needs a reason" in ran.out) == (1, True)
    write("pyproject.toml", f'{CONFIG}{entry}"one is one"')
    assert cli("gate").status == 0
    assert "one is one" in LOCK.read_text()
    write("pkg/m.py", KERNEL)
    ran = cli("gate")
    assert (ran.status, "stale" in ran.out) == (1, True)


def test_a_kernel_that_cannot_be_mutated_needs_a_waiver(cli, project):
    for more, status in (("", 1), ('waiver = "it is a lambda"', 0)):
        project(more)
        edit("pkg/m.py", "def gamma(y, mu):\n    return", "gamma = lambda y, mu:")
        assert cli("gate").status == status
    assert json.loads(LOCK.read_text())["kernels"][0]["perturbations_caught"] == 6


def test_a_waiver_still_excuses_a_decorated_kernel(cli, project):
    for more, status in (("", 1), ('waiver = "jitted"', 0)):
        project(more)
        edit("pkg/m.py", "def gamma", "@np.errstate(all='warn')\ndef gamma")
        edit("pkg/m.py", "y / mu", "y / mu * 1")
        ran = cli("gate")
        assert ran.status == status
    assert "NOT MUTATED gamma in pkg/m.py is decorated" in ran.out


def test_allowing_everything_is_never_green(cli, project):
    project('allow = { "*" = "trust us" }\nwaiver = "trust us"')
    edit("pkg/m.py", "2 * np.mean(unit(y / mu))", "y.nothing")
    assert cli("gate").status == 1


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("np.mean", "np.sum", 0, "1/1"),
        ("np.mean", "np.average", 1, "values.power_2 did not fail"),
        ("np.mean", "np.typo", 1, "'refuses valid input', not 'wrong value'"),
        ("import numpy", "import typo", 1, "no catch: Cannot import"),
        ("np.mean(", "np.mean", 2, "syntax error"),
        ("np.median", "np.sum", 2, "no longer applies"),
    ],
)
def test_a_named_defect_counts_only_for_its_own_reason(cli, write, project, old, new, status, said):
    project('defects = "defects.toml"')
    write("defects.toml", DEFECT.format(old, new))
    ran = cli("gate")
    assert (ran.status, said in ran.out + ran.err) == (status, True)
    assert Path("pkg/m.py").read_text() == KERNEL.lstrip()


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("swop = true", "Did you mean 'swap'?"),
        ('swap = "yes"', "true or false"),
        ('allow = { degenerate.one_row = "why" }', "in quotes"),
        ('waiver = ""', "not empty"),
        ('data = "missing.csv"', "missing.csv is not a file"),
        ('sources = "rust/"', "matches no file"),
        ("= oops", "Cannot read pyproject.toml"),
    ],
)
def test_bad_configuration_is_named(cli, project, more, said):
    project(more)
    ran = cli("gate")
    assert (ran.status, said in ran.err) == (2, True)


def test_users_text_stays_text_in_every_report(cli, project):
    hostile = "<script>x</script> ``` | [a](b) \\u001b[31m\\n# head"
    project(f'allow = {{ "values.power_2" = "{hostile}" }}')
    edit("pkg/m.py", "    return", f'    raise ValueError("{hostile}")\n    return')
    ran = cli("gate --json r.json --junit r.xml --markdown r.md --html r.html")
    page, markdown = Path("r.html").read_text(), Path("r.md").read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;x" in page
    assert "<script>" in markdown
    assert "<script>" not in re.sub(r"(?s)(````+).*?\1", "", markdown)
    assert "\x1b" not in ran.out + markdown + page
    assert "<script>" in ElementTree.parse("r.xml").find(".//skipped").get("message")
    assert json.loads(Path("r.json").read_text())["verdict"] == "fail"
