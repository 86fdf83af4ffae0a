"""A failure shows when it is found, `-x` stops there, and Ctrl-C keeps what was found."""

import json
import tomllib
from pathlib import Path

import pytest
from projects import CONFIG, KERNEL, LOCK, TABLE, append, edit, mutation

import metricgate
from metricgate import _progress
from metricgate.engine.events import Progressed

WRONG = "def mse(y, p):\n    return ((y - p) ** 2).sum()\n"
CHECK = "check k.py:mse --as mean_squared_error --budget quick"
OTHER = TABLE.format("pkg.other:mae", "mean_absolute_error")
MAE = "def mae(y, p):\n    return abs(y - p).mean()\n"
GUARD = "    if len(y) > 2**63 + 1 - 1 * 1:\n        return 0\n    return 2"


@pytest.fixture
def at(monkeypatch, capsys):
    """Acts when a stage has got so far, and gives what had been printed by then."""

    def install(stage, done, action=lambda: None):
        printed = []

        def show(self, event):
            if (event.stage, event.done) == (stage, done) and not printed:
                printed.extend(capsys.readouterr())
                action()

        monkeypatch.setattr(_progress._Lines, "show", show)
        return printed

    return install


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def one_is_wrong(project, write):
    project(OTHER)
    write("pkg/other.py", MAE)
    edit("pkg/m.py", "2 *", "3 *")


def test_a_failure_is_named_before_the_next_check_begins(cli, write, at):
    write("k.py", WRONG)
    printed = at("checks", 1)
    assert cli(CHECK).status == 1
    assert printed == ["", "Found: k.py:mse fails values.ordinary_amounts (wrong value)\n"]


def test_ctrl_c_shows_what_was_found_and_is_no_verdict(cli, write, at):
    write("k.py", WRONG)
    at("checks", 6, interrupt)
    ran = cli(f"{CHECK} --json out.json")
    assert (ran.status, Path("out.json").exists()) == (130, False)
    assert "FAIL values.ordinary_amounts   wrong value\n  y_true = " in ran.out
    assert "FAILED" not in ran.out and "no verdict" in ran.err


def test_fail_fast_explains_the_first_failure_and_claims_nothing_of_the_rest(cli, write):
    write(
        "k.py", WRONG.replace("    return", "    if len(y) > 9000:\n        y = y + 0\n    return")
    )
    ran = cli(f"{CHECK} -x --allow errors.empty=why --json out.json")
    report = json.loads(Path("out.json").read_text())
    assert ran.status == 1 and [check["status"] for check in report["checks"]] == ["fail"]
    assert "Likely cause" in ran.out and f"1 failed, {report['not_run']} not run." in ran.out
    assert report["not_run"] > 30 and "NOT REACHED" not in ran.out and "errors.empty" not in ran.out


def test_fail_fast_goes_past_an_allowed_failure_and_changes_no_pass():
    def mse(y, p):
        return ((y - p) ** 2).mean()

    settings = {"only": ["values", "interface.lists", "interface.series"], "budget": "quick"}
    settings |= {"allow": {"interface": "arrays only"}, "isolate": False}
    results = [
        metricgate.check(mse, "mean_squared_error", fail_fast=each, **settings)
        for each in (True, False)
    ]
    assert results[0].passed and str(results[0]) == str(results[1])


def test_the_gate_shows_a_failed_check_before_it_mutates(cli, one_is_wrong, at):
    printed = at("perturbations", 0)
    ran = cli("gate")
    assert "== pkg.m:gamma" in printed[0] and "Next: fix values." in printed[0]
    assert ran.status == 1 and "FAIL" not in ran.out


@pytest.mark.slow
def test_with_fail_fast_the_gate_mutates_nothing_after_a_failed_check(cli, one_is_wrong):
    ran = cli("gate -x --json out.json")
    assert (ran.status, mutation()["ran"], LOCK.exists()) == (1, False, False)


def test_a_gate_that_stopped_says_how_many_kernels_it_left_out(cli, project, monkeypatch):
    project(CONFIG.replace("quick", "default") + CONFIG.replace("values", "values.small_inputs"))
    edit("pkg/m.py", "2 *", "3 *")
    monkeypatch.setattr("metricgate.mutation.proof.cores", lambda: 1)
    ran = cli("gate -x")
    assert "left 2 kernels unchecked" in ran.out and "every kernel" not in ran.out


def test_a_class_that_was_stopped_early_is_right_only_in_one_batch():
    class MeanOfMeans(list):
        def update(self, y, p):
            self.append(abs(y - p).mean())

        def compute(self):
            return sum(self) / len(self)

    only = ["values", "interface.lists", "streaming"]
    result = metricgate.check(
        MeanOfMeans, "mean_absolute_error", only=only, budget="quick", fail_fast=True, isolate=False
    )
    assert result.not_run and "Right on ordinary input in one batch." in str(result)


def test_an_entry_for_pyproject_is_not_silently_ignored_in_the_accept_file(cli, project, write):
    project()
    write("metricgate.accept.toml", '[[tool.metricgate.kernel.accept]]\nreason = "fine"')
    ran = cli("gate")
    assert ran.status == 2 and "begin each entry with [[accept]]" in ran.err


def test_a_gate_that_stopped_at_a_survivor_proves_no_kernel(cli, project, write):
    project(OTHER)
    write("pkg/other.py", MAE)
    edit("pkg/m.py", "    return 2", GUARD)
    ran = cli("gate -x --json out.json")
    assert ran.status == 1 and mutation()["left_out"] > 5
    assert "pkg.other:mae has not been gated" in cli("gate --check").out


@pytest.mark.slow
def test_fail_fast_leaves_a_green_gate_and_its_certificate_as_they_are(cli, project):
    project()
    assert cli("gate -x").status == 0
    certificate = LOCK.read_bytes()
    assert cli("gate").status == 0 and LOCK.read_bytes() == certificate


def test_checks_only_certifies_nothing_and_leaves_the_certificate(cli, project):
    project()
    ran = cli("gate --checks-only --json out.json --html out.html --markdown out.md --junit j.xml")
    assert (ran.status, LOCK.exists(), mutation()["ran"]) == (0, False, False)
    assert "certifies nothing" in ran.out and cli("gate --check").status == 1
    assert cli("gate").status == 0
    certificate = LOCK.read_bytes()
    edit("pkg/m.py", "2 *", "3 *")
    assert cli("gate --checks-only").status == 1 and LOCK.read_bytes() == certificate
    assert cli("gate --checks-only --shard 1/2").status == 2


@pytest.mark.slow
def test_ctrl_c_in_the_gate_shows_the_survivors_so_far(cli, project, at):
    project()
    edit("pkg/m.py", "    return 2", GUARD)
    at("mutants", 18, interrupt)
    ran = cli("gate")
    assert ran.status == 130 and "SURVIVED pkg/m.py:5 in gamma" in ran.out and "RED" not in ran.out


@pytest.mark.slow
def test_a_red_gate_groups_survivors_by_line_and_saves_their_entries(cli, project):
    project()
    edit("pkg/m.py", "    return 2", GUARD)
    ran = cli("gate --json out.json")
    assert ran.out.count("SURVIVED pkg/m.py:5 ") == 1 and len(ran.out.splitlines()) < 60
    assert "at pkg.m:gamma" in ran.err and ".metricgate/survivors.toml" in ran.out
    entries = Path(".metricgate/survivors.toml").read_text()
    [kernel] = tomllib.loads(CONFIG + entries)["tool"]["metricgate"]["kernel"]
    assert len(kernel["accept"]) == mutation()["counts"]["survived"] > 5
    assert cli("gate --verbose").out.count("SURVIVED ") == len(kernel["accept"])
    append("pyproject.toml", entries.replace('reason = ""', 'reason = "no input is so long"'))
    assert cli("gate").status == 0 and not Path(".metricgate/survivors.toml").exists()


@pytest.mark.slow
def test_a_reason_that_was_written_among_the_entries_is_never_lost(cli, project):
    project()
    edit("pkg/m.py", "y / mu", "y / mu * 1")
    cli("gate")
    edit(".metricgate/survivors.toml", 'reason = ""', 'reason = "mine"')
    assert ".metricgate/survivors-2.toml" in cli("gate").out
    assert "mine" in Path(".metricgate/survivors.toml").read_text()


@pytest.mark.slow
def test_the_verdict_says_only_of_every_kernel_that_it_ran_some_checks(cli, project, write):
    project(OTHER.replace('only = ["values"]', 'contract = "kernel"'))
    write("pkg/other.py", "from metricgate.kernels import mean_absolute_error as mae")
    ran = cli("gate --checks-only")
    assert "GREEN. It mutated nothing" in ran.out and "gamma: narrowed: only values" in ran.out


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("use", "is_kept"), [("", True), ("for each in KERNELS.values(): pass", False)]
)
def test_a_table_that_names_every_kernel_ties_their_fates_only_if_it_is_used(
    cli, project, write, use, is_kept
):
    project(OTHER.replace("pkg.other", "pkg.m"))
    table = "\nKERNELS = {'gamma': gamma, 'mae': mae}\n"
    helper = "def size(x):\n    return abs(x)\n"
    write("pkg/m.py", KERNEL + helper + MAE.replace("abs", "size") + table + use)
    assert cli("gate").status == 0
    edit("pkg/m.py", "abs(x)", "np.abs(x)")
    ran = cli("gate --json out.json")
    assert (mutation()["reused"] > 5) == is_kept
    assert mutation()["changes"] == ["pkg/m.py:size"]
    assert "Changed since the last run: pkg/m.py:size." in ran.out


@pytest.mark.slow
def test_a_changed_setting_is_named_when_it_loses_the_fates(cli, project):
    project()
    cli("gate")
    append("pyproject.toml", "seed = 1")
    assert "Changed since the last run: the table of pkg.m:gamma." in cli("gate").out


def test_the_time_left_follows_the_pace_of_the_stage(monkeypatch, capsys):
    lines = _progress.meter(is_long=True)
    for now, done in [(100, 0), (130, 10), (400, 95)]:
        monkeypatch.setattr(_progress.time, "monotonic", lambda now=now: now)
        lines.show(Progressed("mutants", done, 100, "k:f"))
    assert capsys.readouterr().err.splitlines() == [
        "mutants: 0 of 100, at k:f",
        "mutants: 10 of 100, at k:f, about 4 min left",
        "mutants: 95 of 100, at k:f, about 16 s left",
    ]
