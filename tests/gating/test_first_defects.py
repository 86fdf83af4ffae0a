"""The three defects that the project began with meet the checks in every run of the tests."""

import json
import shutil
from pathlib import Path

import pytest

from metricgate.mutation.catalogue import defects_in
from metricgate.mutation.run.named_defects import applied

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("metric", "name"),
    [
        ("average_precision_score", "the sort's reversal dropped"),
        ("average_precision_score", "the tie collapse skipped"),
        ("mean_tweedie_deviance", "a sign flipped in the generic branch"),
    ],
)
def test_its_check_passes_the_kernel_and_fails_the_defect(metric, name, cli, tmp_path):
    [defect] = [d for d in defects_in(ROOT / f"mutation/defects/{metric}.toml") if d.name == name]
    shutil.copytree(ROOT / "kernels", "kernels")
    command = f"check kernels:{metric} --only {defect.check} --json out.json"
    assert cli(command).status == 0
    edit = applied(defect, tmp_path)
    edit.file.write_text(edit.source)
    assert cli(command).status == 1
    [check] = json.loads(Path("out.json").read_text())["checks"]
    assert check["failure"]["kind"] == defect.kind
