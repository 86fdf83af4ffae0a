"""The failures that release 0.1.0 saved are still read whole, tried first and kept."""

import json
import shutil
from pathlib import Path

import pytest
from releases import RELEASED, holds, read

SAVED = RELEASED / "saved"


ENTRIES = [
    pytest.param(file, check, entry, id=f"{read(file)['metric']}-{check}-{position}")
    for file in sorted((SAVED / "failures").glob("*.json"))
    for check, entries in read(file)["failures"].items()
    for position, entry in enumerate(entries)
]


def test_the_saved_failures_use_every_field():
    entries = [param.values[2] for param in ENTRIES]
    assert {name for entry in entries for name, value in entry.items() if value} == {
        *("arrays", "settings", "ensemble", "form", "before", "read_at", "says")
    }


@pytest.mark.parametrize(("file", "check", "entry"), ENTRIES)
def test_a_saved_failure_is_replayed_and_the_others_are_kept(file, check, entry, cli, write):
    stored = read(file)
    write("trap.py", (SAVED / "trap.py").read_text("utf-8"))
    write("bait.json", json.dumps(entry))
    shutil.copytree(file.parent, ".metricgate/failures")
    copy = Path(".metricgate/failures", file.name)
    untouched = copy.stat().st_mtime_ns

    # Under another seed than the one that found it, so that only the file can supply the input.
    ran = cli(
        f"check {stored['target']} --only {check} --strict --seed 1 --budget quick --json out.json",
        *["--ensemble"] * (stored["metric"] == "mean_tweedie_deviance"),
    )
    assert "Cannot read" not in ran.out + ran.err
    assert ran.status == 1, ran
    [outcome] = read("out.json")["checks"]
    assert outcome["status"] == "fail"
    assert holds(outcome["failure"]["input"], entry), outcome["failure"]["input"]

    assert copy.stat().st_mtime_ns != untouched
    kept = read(copy)["failures"]
    lost = [
        (other, old)
        for other, entries in stored["failures"].items()
        for old in entries
        if not any(holds(new, old) for new in kept.get(other, []))
    ]
    assert lost == []
