"""The gate reports all that it can in one run, and does again only what has changed."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest
from projects import CONFIG, HELPER, LOCK, TABLE, append, edit, mutation

POISSON = """
import numpy as np

def poisson(y, mu):
    return 2 * np.mean(y * np.log(np.where(y, y, mu) / mu) - y + mu)
"""
SECOND = TABLE.format("pkg.other:poisson", "mean_poisson_deviance")


@pytest.fixture
def two(project, write):
    project(SECOND)
    write("pkg/other.py", POISSON)


def share_reused(cli, words=""):
    cli(f"gate --json out.json {words}")
    return mutation()["reused"] / mutation()["counts"]["mutants"]


def test_every_mistake_is_named_and_the_sound_tables_are_still_proved(cli, project, write):
    broken = {
        "pkg.m:typo": ("", "Cannot find"),
        "pkg.bad:f": ("", "No module named 'absent'"),
        "pkg.helper:unit": ('data = "missing.csv"', "Cannot call the signature"),
        "pkg.helper:np.add": ("swop = true", "Did you mean 'swap'?"),
    }
    project("".join(CONFIG.replace("pkg.m:gamma", k) + more for k, (more, _) in broken.items()))
    write("pkg/bad.py", "import absent")
    ran = cli("gate --json out.json")
    assert (ran.status, LOCK.exists()) == (2, False)
    for name, (_, said) in broken.items():
        assert re.search(rf"{name}: .*{re.escape(said)}", ran.err), ran.err
    assert "missing.csv is not a file" in ran.err
    assert ran.err.index("pkg.bad:f") < ran.err.index("checks:")
    assert "NO VERDICT" in ran.out
    assert mutation()["counts"]["killed"] == mutation()["counts"]["mutants"] > 0
    assert not psutil.Process().children()


def test_kernels_are_proved_one_at_a_time_and_certified_together(cli, two):
    ran = cli("gate pkg.m:gamma")
    assert (ran.status, "pkg.other:poisson has not been gated" in ran.out) == (0, True)
    assert not LOCK.exists()
    assert "pkg.other:poisson has not been gated" in cli("gate --check").out
    assert cli("gate poisson").status == cli("gate --check").status == 0
    in_parts = LOCK.read_bytes()
    assert cli("gate --fresh").status == 0
    assert LOCK.read_bytes() == in_parts


@pytest.mark.slow
def test_a_red_kernel_costs_the_other_nothing(cli, two):
    assert cli("gate").status == 0
    shutil.rmtree(".metricgate")
    edit("pkg/other.py", "2 *", "3 *")
    assert (cli("gate poisson").status, LOCK.exists()) == (1, False)
    assert (cli("gate gamma").status, LOCK.exists()) == (0, False)
    edit("pkg/other.py", "3 *", "2.0 *")
    ran = cli("gate poisson")
    assert (ran.status, "gamma" in ran.out, cli("gate --check").status) == (0, False, 0)


def test_a_kept_proof_does_not_outlive_an_edit(cli, two):
    assert cli("gate").status == 0
    edit("pkg/other.py", "2 *", "3 *")
    ran = cli("gate gamma")
    assert (ran.status, "pkg/other.py has changed" in ran.out) == (0, True)
    assert cli("gate --check").status == 1


def test_an_unknown_target_changes_nothing(cli, two):
    LOCK.write_text("as it was")
    ran = cli("gate pkg.m:gama")
    assert (ran.status, "Did you mean 'pkg.m:gamma'?" in ran.err) == (2, True)
    assert LOCK.read_text() == "as it was"


def test_a_proof_that_rests_on_another_kernel_s_kills_falls_with_them(cli, project, write):
    project(CONFIG.replace("m:gamma", "n:gamma"))
    write("pkg/helper.py", HELPER.replace("(r):", "(r, k):").replace("- 1", "- 1 + k"))
    edit("pkg/m.py", "y / mu)", "y / mu, 0)")
    write("pkg/n.py", Path("pkg/m.py").read_text().replace("mu, 0)", "mu, 1) - 1"))
    # Only pkg.n tells `+ k` from `- k`, so it is run though it was not asked for.
    assert cli("gate pkg.m:gamma").status == cli("gate pkg.n:gamma").status == 0
    assert LOCK.exists()
    write("pkg/n.py", POISSON.replace("poisson", "gamma").partition("2 *")[0])
    append("pkg/n.py", "2 * np.mean(y / mu - np.log(y / mu) - 1)")
    ran = cli("gate pkg.n:gamma")
    assert (ran.status, "pkg.m:gamma must be gated again" in ran.out) == (0, True)
    assert not LOCK.exists()


@pytest.mark.slow
def test_fates_outlast_what_the_kernel_does_not_reach(cli, project, write):
    project()
    edit("pkg/m.py", "y / mu", "y / mu * 1")
    assert share_reused(cli) == 0
    first = mutation()["counts"]
    edit("pkg/helper.py", "def unit(r):", '# A comment.\n\ndef unit(r):\n    """Its docstring."""')
    append("pkg/m.py", "\ndef unrelated(x):\n    return x + 1\n")
    assert (share_reused(cli, "--write-accept"), mutation()["counts"]) == (1, first)
    edit("metricgate.accept.toml", '""', '"one is one"')
    assert (share_reused(cli), LOCK.exists()) == (1, True)
    assert "Fates reused: 11 of 11" in cli("gate").out
    assert share_reused(cli, "--fresh") == 0
    for path in Path(".metricgate/mutants").iterdir():
        edit(path, '"killed"', '"timeout"')
    assert share_reused(cli) == 0


def test_fates_do_not_outlast_what_it_reaches(cli, project, write):
    project()
    write("pkg/table.txt", "a")
    append("pkg/m.py", "LIMIT = 1\nopen('pkg/table.txt').read()\n")
    cli("gate")
    for change in [
        ("pkg/helper.py", "- 1", "- 1.0"),
        ("pkg/m.py", "LIMIT = 1", "LIMIT = 2"),
        ("pkg/table.txt", "a", "b"),
        ("pyproject.toml", "budget", "seed = 1\nbudget"),
    ]:
        edit(*change)
        assert share_reused(cli) == 0, change


def test_a_mutant_that_an_edit_has_made_harmless_survives(cli, project):
    project()
    edit("pkg/m.py", "2 * np.mean(unit(y / mu))", "np.mean(unit(y / mu)) * A * B")
    append("pkg/m.py", "A, B = 1, 2")
    cli("gate --json out.json")
    [before] = mutation()["mutants"]
    edit("pkg/m.py", "1, 2", "2, 1")
    cli("gate --json out.json")
    [after] = mutation()["mutants"]
    assert ("/ A * B" in before["diff"], "* A / B" in after["diff"]) == (True, True)


def test_an_interrupted_gate_resumes(cli, project, monkeypatch):
    def interrupt(self, event):
        if (event.stage, event.done) == ("mutants", 5):
            raise KeyboardInterrupt

    project()
    with monkeypatch.context() as patch:
        patch.setattr("metricgate._progress._Lines.show", interrupt)
        assert (cli("gate").status, LOCK.exists()) == (130, False)
    assert not psutil.Process().children()
    assert 0.5 <= share_reused(cli) < 1
    assert LOCK.exists()


@pytest.mark.slow
def test_written_survivors_keep_the_gate_red_until_each_has_a_reason(cli, project, write):
    project('accept = "accept.toml"')
    write("accept.toml", "# Ours.")
    edit("pkg/m.py", "y / mu", "y * 1 / mu * 1")
    for _ in range(2):
        ran = cli("gate --write-accept")
        assert (ran.status, Path("accept.toml").read_text().count('reason = ""')) == (1, 2)
    assert "needs a reason" in ran.out
    text = Path("accept.toml").read_text()
    assert text.startswith("# Ours.")
    write("accept.toml", text.replace('""', '"one is one"', 1))
    assert cli("gate").status == 1
    edit("accept.toml", '""', '"so is this"')
    assert cli("gate").status == 0


def test_a_mutant_that_is_equivalent_by_rule_needs_no_excuse(cli, project):
    project()
    edit("pkg/m.py", "y / mu", "y.astype(np.float64) / mu")
    ran = cli("gate --json out.json")
    assert (ran.status, "1 equivalent by rule" in ran.out) == (0, True)
    assert mutation()["counts"]["equivalent"] == 1


@pytest.mark.slow
def test_a_pasted_telling_input_kills_the_survivor(cli, project):
    project()
    edit("pkg/m.py", "    return", "    if len(y) == 777:\n        y = y + 0\n    return")
    ran = cli("gate --json out.json")
    [entry] = {each["gap"]["entry"] for each in mutation()["mutants"] if "y + 1" in each["diff"]}
    assert entry.splitlines()[0] in ran.out
    assert ran.out.index("A gap in the checks") < ran.out.index("Not distinguished")
    append("pyproject.toml", f"\n{entry}\n")
    cli("gate --json out.json")
    assert not [each for each in mutation()["mutants"] if each["gap"]]


@pytest.mark.slow
def test_reports_link_each_problem_and_junit_names_and_times_each_case(cli, two):
    append("pyproject.toml", f"{CONFIG}seed = 1")
    edit("pkg/m.py", "y / mu", "y / mu * 1")
    edit("pkg/other.py", "2 *", "3 *")
    cli("gate --json out.json --html out.html --markdown out.md --junit out.xml")
    problems = json.loads(Path("out.json").read_text())["problems"]
    for name, link in (("out.html", r'<li><a href="#(.*?)"'), ("out.md", r"\]\(#(.*?)\)")):
        page = Path(name).read_text()
        places = re.findall(link, page)
        assert len(places) == len(problems) >= 2
        assert [page.count(f'id="{place}"') for place in places] == [1] * len(places)
    cases = ElementTree.parse("out.xml").findall(".//testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases)
    assert sum(float(case.get("time")) for case in cases) > 0


def test_fates_do_not_outlast_a_function_that_a_decorator_ran_on_import(cli, project):
    project()
    append("pkg/m.py", "def now(f):\n    global S\n    S = f()\n@now\ndef _():\n    return 2\n")
    edit("pkg/m.py", "2 * np.mean(unit(y / mu))", "2 * np.mean(S * unit(y / mu)) / S")
    assert cli("gate").status == 0
    edit("pkg/m.py", "return 2\n", "return 1\n")
    assert cli("gate").status == 1


@pytest.mark.slow
def test_a_second_table_of_one_target_is_a_lender_of_its_own(cli, two):
    alone = Path("pyproject.toml").read_text()
    append("pyproject.toml", f"{CONFIG}[[tool.metricgate.kernel.example]]\nrows = 777\n")
    edit("pkg/m.py", "    return", "    if len(y) in RARE:\n        y = y + 0 * mu\n    return")
    append("pkg/m.py", "RARE = [777]")
    cli("gate --write-accept")
    edit("metricgate.accept.toml", '""', '"no change"')
    assert cli("gate").status == 0
    Path("pyproject.toml").write_text(alone)
    assert ("must be gated again" in cli("gate poisson").out, LOCK.exists()) == (True, False)


def test_a_stale_entry_is_not_certified_by_way_of_another_kernel(cli, two):
    stale = 'accept = [{ file = "pkg/m.py", function = "gone", diff = "- 1", reason = "old" }]'
    edit("pyproject.toml", '"pkg.m:gamma"', f'"pkg.m:gamma"\n{stale}')
    assert cli("gate").status == 1
    assert (cli("gate poisson").status, LOCK.exists()) == (0, False)
