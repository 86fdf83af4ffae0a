"""Apply a named defect to a copy, and see the expected check fail for the expected reason."""

from collections.abc import Mapping
from pathlib import Path
from types import CodeType

from ..engine.code.ownership import real_path, source_of
from ..engine.process.forks import Mark
from ..model.errors import CannotRun
from .catalogue import Defect
from .results import Breakage
from .subject import Subject, failures

MATRIX_DEPTH = 8  # inputs on which each of the other checks is tried


def applied(defect: Defect, project: Path) -> dict[Path, CodeType]:
    if "\0" in defect.file:
        raise CannotRun(f"The file of the defect {defect.name!r} holds a NUL character.")
    file = real_path(project / defect.file)
    source = source_of(file) if file.is_file() else ""
    if (count := source.count(defect.old)) != 1:
        raise CannotRun(
            f"The defect {defect.name!r} no longer applies: {defect.file} holds its old text "
            f"{count} times, and not once."
        )
    try:
        return {file: compile(source.replace(defect.old, defect.new), file, "exec")}
    except SyntaxError as error:
        raise CannotRun(f"The defect {defect.name!r} is a syntax error: {error}") from None


def tried(subject: Subject, defect: Defect, code: Mapping[Path, CodeType], mark: Mark) -> Breakage:
    """Only in a fork."""
    expected = next((check for check in subject.passing if check.id == defect.check), None)
    if not expected:
        return Breakage(defect.name, [], problem=f"{defect.check} did not pass on the original")
    run = subject.copy(subject.load(code))
    outcome = run.outcome(expected)
    others = {c: items for c, items in subject.glance(MATRIX_DEPTH).items() if c is not expected}
    also = [check.id for check, _ in failures(run, others, mark)]
    if not outcome.failure:
        return Breakage(defect.name, also, problem=f"{defect.check} did not fail")
    kind = outcome.failure.kind
    kinds = (kind, outcome.failure.refusal and outcome.failure.refusal.kind)
    problem = "" if defect.kind in kinds else f"{defect.check} found {kind!r}, not {defect.kind!r}"
    return Breakage(
        defect.name, [defect.check, *also], run.explained(expected, outcome).failure, problem
    )
