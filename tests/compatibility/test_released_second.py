"""What the second release wrote, with the keys and the files that it added, still opens whole."""

import shutil
from pathlib import Path

import pytest
from projects import edit
from releases import RELEASED, assert_keeps_the_fields_of, holds, read

SECOND = RELEASED / "second"
FLAWED = {
    "f1_score": "flawed.py:f1_score --only interface --only values",
    "mean_absolute_error": "flawed.py:MeanOfMeans --as mean_absolute_error --only streaming",
}


@pytest.fixture(autouse=True)
def project(tmp_path):
    shutil.copytree(SECOND / "project", tmp_path, dirs_exist_ok=True)


def test_the_certificate_covers_the_project_until_it_is_edited(cli):
    assert cli("gate --check").status == 0
    edit("old.py", "p - y", "y - p")
    ran = cli("gate --check")
    assert ran.status == 1 and "old.py has changed" in ran.out


@pytest.mark.slow
def test_the_project_gates_green_with_every_setting(cli):
    ran = cli("gate --json report.json")
    assert ran.status == 0, ran.out + ran.err
    assert_keeps_the_fields_of("gate.json", "second")
    stored, today = read(SECOND / "reports/gate.json"), read("report.json")
    for old, new in zip(stored["kernels"], today["kernels"], strict=True):
        assert old["options"].items() <= new["options"].items()
        passed = [{c["id"] for c in each["checks"] if c["status"] == "pass"} for each in (old, new)]
        assert passed[0] <= passed[1]


def test_the_reports_of_check_and_scan_keep_their_fields(cli):
    assert cli(f"check {FLAWED['f1_score']} --budget quick --json report.json").status == 1
    assert_keeps_the_fields_of("check.json", "second")
    assert cli("scan old.py --json report.json").status == 0
    assert_keeps_the_fields_of("scan.json", "second")


@pytest.mark.parametrize("metric", FLAWED)
def test_saved_failures_are_kept_whole(cli, metric):
    shutil.copytree(SECOND / "saved", ".metricgate")
    [file] = Path(".metricgate/failures").glob(f"{metric}-*.json")
    stored, untouched = read(file)["failures"], file.stat().st_mtime_ns
    ran = cli(f"check {FLAWED[metric]} --budget quick --seed 1")
    assert ran.status == 1 and file.stat().st_mtime_ns != untouched
    kept = read(file)["failures"]
    for check, entries in stored.items():
        assert all(any(holds(new, old) for new in kept[check]) for old in entries), check


@pytest.mark.parametrize(("added", "status"), [("", 0), ("\nLIMIT = 3\n", 2)])
def test_a_vendored_file_is_upgraded_unless_it_was_edited(cli, added, status):
    file = Path("shop/vendored.py")
    file.write_text(file.read_text() + added)
    assert cli("vendor mean_gamma_deviance r2_score --to shop/vendored.py").status == status
    assert ("def r2_score" in file.read_text()) == (not status)
