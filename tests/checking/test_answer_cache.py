"""The right answers of one run serve the next, and never change its verdict."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import candidates
import pytest

from metricgate.engine.answering import answer_cache
from metricgate.engine.answering.oracle import Oracle

CHECK = "check m.py:ap --as average_precision_score --budget quick --json out.json"
SOME = "--only values --only degenerate --only errors.nan_prediction"


@pytest.fixture
def checked(cli, write, monkeypatch):
    """Gives the checks of the report, and how many answers had to be worked out."""
    worked_out, count = Oracle._worked_out, []
    monkeypatch.setattr(Oracle, "_worked_out", lambda *given: count.append(1) or worked_out(*given))

    def run(source):
        count.clear()
        write("m.py", source)
        shutil.rmtree(".metricgate/failures", ignore_errors=True)
        cli(f"{CHECK} {SOME}")
        return json.loads(Path("out.json").read_text())["checks"], len(count)

    return run


def test_an_edit_is_judged_by_kept_answers_just_as_by_new_ones(checked):
    wrong, first = checked(candidates.TIES_BY_ROW_ORDER)
    assert checked(candidates.TIES_BY_ROW_ORDER) == (wrong, 0) and first > 1000
    right, few = checked(candidates.RIGHT)
    shutil.rmtree(".metricgate")
    again, many = checked(candidates.RIGHT)
    assert right == again != wrong and few < many


def test_a_second_check_gives_the_same_report_without_importing_scikit_learn(write):
    folder = write("m.py", candidates.RIGHT).parent
    command = [sys.executable, "-X", "importtime", "-m", "metricgate", *f"{CHECK} {SOME}".split()]
    first, second = (
        subprocess.run(command, cwd=folder, capture_output=True, text=True) for _ in range(2)
    )
    assert first.stdout == second.stdout and "Judged by scikit-learn" in first.stdout
    assert " sklearn" in first.stderr and " sklearn" not in second.stderr


@pytest.fixture
def path(tmp_path):
    first = answer_cache.AnswerCache(path := tmp_path / "answers" / "metric")
    first.put(("exact", b"input"), {"": 0.25})
    first.save()
    assert answer_cache.AnswerCache(path).take(("exact", b"input")) == [{"": 0.25}]
    return path


def test_no_damaged_file_gives_an_answer(path):
    whole = path.read_bytes()
    flipped = (
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 5)
    )
    for damaged in (b"", whole[:-1], *flipped):
        path.write_bytes(damaged)
        assert answer_cache.AnswerCache(path).take(("exact", b"input")) == []


@pytest.mark.parametrize("changed", ["versions", "code_digest"])
def test_answers_do_not_outlive_a_library_or_our_checks(path, monkeypatch, changed):
    monkeypatch.setattr(answer_cache, changed, lambda *parts: "another")
    assert answer_cache.AnswerCache(path).take(("exact", b"input")) == []


def test_a_file_of_another_metric_gives_no_answer(path):
    assert (
        answer_cache.AnswerCache(path.rename(path.with_name("other"))).take(("exact", b"input"))
        == []
    )


def test_a_file_cannot_name_code_to_run(path):
    planted = answer_cache.AnswerCache(path)
    planted.put(("exact", b"input"), os.getcwd)
    planted.save()
    assert answer_cache.AnswerCache(path).take(("exact", b"input")) == []
