"""A project gated by release 0.1.0 still works, and its reports keep their fields.

That release wrote the certificate and the reports in released/, and the second release the
certificate in released/second/. They are never regenerated.
"""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from projects import edit
from releases import RELEASED, assert_keeps_the_fields_of, losses, read

CERTIFICATE = "metricgate.lock.json"


@pytest.fixture(autouse=True)
def project(tmp_path):
    shutil.copytree(RELEASED / "project", tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.mark.parametrize(
    ("today", "lost"),
    [
        ({"rows": [{"id": 2.5, "new": None}]}, []),
        ({"rows": [{"id": "1"}]}, [".rows[].id: no longer number"]),
        ({"rows": [{"id": 1}, {}]}, [".rows[].id: no longer always there"]),
        ({}, [".rows: no longer array"]),
    ],
)
def test_the_comparison_of_reports_sees_a_loss(today, lost):
    assert list(losses([{"rows": [{"id": 1}]}], [today])) == lost


@pytest.fixture(params=["project", "second"])
def of_each_release(request, project):
    shutil.copy(RELEASED / request.param / CERTIFICATE, project)


def test_the_certificate_covers_the_unchanged_project(cli, of_each_release):
    ran = cli("gate --check")
    assert ran.status == 0 and "only its hashes were compared" in ran.out, ran
    assert ran.out.splitlines()[-1].startswith("COVERED")


def test_the_certificate_ignores_an_excluded_file(cli):
    edit("shop/_version.py", "1.0", "2.0")
    assert cli("gate --check").status == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        ("shop/scores.py", "** 2", "** 3", "shop/scores.py"),
        ("shop/__init__.py", "as VERSION", "as V", "shop/__init__.py"),
        ("notes/formula.txt", "mean", "summed", "notes/formula.txt"),
        ("data/churn.csv", "0.9", "0.8", "data/churn.csv"),
        ("accept.toml", "only", "merely", "accept.toml"),
        ("defects.toml", "dropped", "lost", "defects.toml"),
        ("pyproject.toml", "seed = 3", "seed = 4", "shop.scores:brier"),
        (CERTIFICATE, "drops missing", "fills missing", CERTIFICATE),
    ],
)
def test_the_certificate_notices_an_edit(name, old, new, named, cli, of_each_release):
    edit(name, old, new)
    ran = cli("gate --check")
    assert ran.status == 1
    assert "NOT COVERED" in ran.out
    assert named in ran.out


def test_the_project_gates_green(cli):
    ran = cli("gate --json report.json")
    assert ran.status == 0, ran.out + ran.err
    assert cli("gate --check --same-versions").status == 0
    assert_keeps_the_fields_of("gate.json")

    # A key that is read and then ignored might leave the gate green too.
    stored, today = read(RELEASED / "reports/gate.json"), read("report.json")
    for old, new in zip(stored["kernels"], today["kernels"], strict=True):
        assert old["options"].items() <= new["options"].items()
        assert new["waiver"] == old["waiver"]
        assert [d["name"] for d in new["defects"]] == [d["name"] for d in old["defects"]]
    for with_data in today["kernels"][:2]:
        statuses = {check["id"]: check["status"] for check in with_data["checks"]}
        assert statuses["values.your_data"] == "pass"
    assert today["mutation"]["counts"]["accepted"] == 2
    assert read("brier.json")["target"] == "shop.scores:brier"
    assert ElementTree.parse("brier.xml").findall(".//testcase")


def test_the_report_of_a_red_gate_keeps_its_fields(cli):
    shutil.copy("stale.toml", "pyproject.toml")
    assert cli("gate --json report.json").status == 1
    assert_keeps_the_fields_of("gate_red.json")
    assert not Path(CERTIFICATE).exists()


def test_the_report_of_check_keeps_its_fields(cli):
    ran = cli(
        "check flawed.py:summed --as brier_score_loss --budget quick --json report.json "
        "--only values --only weights.scale --only errors.nan_prediction "
        "--allow errors.nan_prediction=unchecked --allow errors.unheard_of=unused"
    )
    assert ran.status == 1
    assert_keeps_the_fields_of("check.json")


def test_the_report_of_mutate_keeps_its_fields(cli):
    ran = cli(
        "mutate flawed.py:capped --as brier_score_loss --budget quick --json report.json "
        "--only values.small_inputs"
    )
    assert ran.status == 1
    assert_keeps_the_fields_of("mutate.json")


def test_the_report_of_curve_keeps_its_fields(cli):
    ran = cli(
        "curve data/history.csv --steps 4 --miss-cost 3 --false-alarm-cost 1 --json report.json"
    )
    assert ran.status == 0
    assert_keeps_the_fields_of("curve.json")
