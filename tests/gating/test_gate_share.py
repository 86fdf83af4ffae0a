"""`gate --since` and `gate --shard` mutate a share, and certify nothing."""

import json
import subprocess
from pathlib import Path

import pytest
from projects import LOCK, append, edit, mutation

DEFECT = """
[[defect]]
name = "{}"
file = "pkg/m.py"
old = "2 * np"
new = "{} * np"
check = "values.power_2"
kind = "wrong value"
"""


def git(*words):
    who = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *who, *words], check=True, capture_output=True)


@pytest.fixture
def committed(project, write):
    project('defects = "defects.toml"\n')
    write("defects.toml", "".join(DEFECT.format(f"times {n}", n) for n in range(3, 7)))
    for words in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git(*words)


def ran(cli, words):
    """The status, and how many mutants and defects were run."""
    status = cli(f"gate --json out.json {words}").status
    [kernel] = json.loads(Path("out.json").read_text())["kernels"]
    return status, mutation()["counts"]["mutants"], len(kernel["defects"])


def test_the_shards_make_up_the_whole_and_leave_the_certificate_alone(cli, committed):
    shards = [ran(cli, f"--shard {number}/3") for number in (1, 2, 3)]
    assert not LOCK.exists() and cli("gate --check").status == 1
    assert mutation()["share"] == "shard 3/3"
    whole = ran(cli, "")
    assert whole == tuple(map(sum, zip(*shards, strict=True))) and whole[0] == 0
    assert max(count for _, count, _ in shards) < whole[1]
    certificate = LOCK.read_bytes()
    edit("pkg/m.py", "y / mu", "mu / y")
    assert cli("gate --shard 1/3").status == 1
    assert LOCK.read_bytes() == certificate


def test_only_the_functions_that_changed_are_mutated(cli, committed):
    append("pkg/m.py", "# A remark.\n")
    edit("pkg/helper.py", "    return", '    "A docstring."\n    return')
    assert ran(cli, "--since HEAD") == (0, 0, 0)
    assert "certifies nothing" in cli("gate --since HEAD").out and not LOCK.exists()
    edit("pkg/helper.py", "return r -", "return r * 1 -")
    status, count, defects = ran(cli, "--since HEAD")
    assert (status, defects) == (1, 0) and count > 0 < mutation()["left_out"]
    assert {each["function"] for each in mutation()["mutants"]} == {"unit"}
    assert count < ran(cli, "--since HEAD --shard 1/1")[1] and mutation()["left_out"] == 0


def test_all_of_a_file_that_git_lacks_is_new(cli, committed):
    git("rm", "--cached", "pkg/m.py", "pkg/helper.py")
    git("commit", "-m", "second")
    assert ran(cli, "--since HEAD") == ran(cli, "")


def test_a_fault_outside_any_function_is_still_found(cli, committed):
    append("pkg/m.py", "unit = lambda ratio: ratio\n")
    assert cli("gate --since HEAD").status == 1


@pytest.mark.parametrize(
    "words", ["--since nowhere", "--since=--all", "--since=", "--shard 0/3", "--shard 4/3"]
)
def test_a_share_that_cannot_be_told_gives_no_verdict(cli, committed, words):
    ended = cli(f"gate {words}")
    assert (ended.status, words.split()[0][:7] in ended.err) == (2, True)
    assert cli(f"gate --check {words}").status == 2


def test_a_first_gate_reuses_nothing_and_a_doubled_table_is_covered(cli, project):
    project()
    append("pyproject.toml", Path("pyproject.toml").read_text())
    edit("pkg/m.py", "    return", "    if y.ndim > 5:\n        return 0\n    return")
    cli("gate --json out.json")
    assert mutation()["reused"] == 0
    edit("pkg/m.py", "    if y.ndim > 5:\n        return 0\n", "")
    assert cli("gate").status == cli("gate --check").status == 0
