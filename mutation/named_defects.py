"""Apply a named defect to a copy, and see the expected check fail for the expected reason."""

from functools import partial
from pathlib import Path

from ..engine.code.ownership import real_path, source_of
from ..engine.process.forks import Mark
from ..model.errors import CannotRun
from ..model.observation import CRASH, HANG
from .catalogue import Defect
from .copies import Copies, Edit
from .prover import Prover
from .results import Breakage
from .subject import failures

MATRIX_DEPTH = 8  # inputs on which each of the other checks is tried


def applied(defect: Defect, project: Path) -> Edit:
    if "\0" in defect.file:
        raise CannotRun(f"The file of the defect {defect.name!r} holds a NUL character.")
    file = real_path(project / defect.file)
    source = source_of(file) if file.is_file() else ""
    if (count := source.count(defect.old)) != 1:
        raise CannotRun(
            f"The defect {defect.name!r} no longer applies: {defect.file} holds its old text "
            f"{count} times, and not once."
        )
    edit = Edit(file, source.replace(defect.old, defect.new))
    try:
        compile(edit.source, file, "exec")
    except SyntaxError as error:
        raise CannotRun(f"The defect {defect.name!r} is a syntax error: {error}") from None
    return edit


async def seen(prover: Prover, defect: Defect) -> Breakage:
    try:
        edit = applied(defect, prover.candidate.target.project)
    except CannotRun as error:  # its file has changed since the run began
        return Breakage(defect.name, [], problem=str(error))
    ending = await prover.ask(partial(_tried, defect, edit))
    if ending.trouble:
        return Breakage(defect.name, [], problem=f"no catch: {ending.detail}")
    breakage: Breakage = ending.value
    if not breakage.problem and defect.kind in (HANG, CRASH):
        inputs = [i for i, each in enumerate(prover.checked.inputs) if each.check == defect.check]
        if not await prover.is_sound(prover.channel, edit, inputs):
            return Breakage(defect.name, [], problem="the unbroken copy has trouble there too")
    return breakage


def _tried(defect: Defect, edit: Edit, copies: Copies, mark: Mark) -> Breakage:
    """Only in a fork."""
    subject = copies.subject
    expected = next((check for check in subject.passing if check.id == defect.check), None)
    if not expected:
        return Breakage(defect.name, [], problem=f"{defect.check} did not pass on the original")
    run = copies.run(copies.load(edit))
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
