"""Apply a named defect to a copy, and see the expected check fail for the expected reason."""

from functools import partial
from pathlib import Path

from ...engine.code.digests import digest
from ...engine.code.ownership import real_path, source_of
from ...engine.diagnosis.explaining import explained
from ...engine.judges import first_failure
from ...engine.process.forks import Mark
from ...model.errors import CannotRun
from ...model.observation import CRASH, HANG
from ..catalogue import Defect
from ..results import Breakage
from .baseline import failures
from .copies import Copies, Edit
from .sandbox import Sandbox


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


async def seen(sandbox: Sandbox, defect: Defect) -> Breakage:
    """The defect is always run. What only a report shows of it may come from an earlier run."""
    job, name = sandbox.job, digest(defect)
    try:
        edit = applied(defect, job.target.project)
    except CannotRun as error:  # its file has changed since the run began
        return Breakage(defect.name, [], problem=str(error))
    earlier = job.fate_cache.defects.get(name)
    ending = await sandbox.ask(partial(_tried, defect, edit, bool(job.show and not earlier)))
    if ending.trouble:
        return Breakage(defect.name, [], problem=f"no catch: {ending.detail}")
    breakage: Breakage = ending.value
    if breakage.problem:
        return breakage
    if defect.kind in (HANG, CRASH):
        inputs = [i for i, each in enumerate(sandbox.checked.inputs) if each.check == defect.check]
        if not await sandbox.is_sound(sandbox.channel, edit, inputs):
            return Breakage(defect.name, [], problem="the unbroken copy has trouble there too")
    if breakage.failure:
        job.fate_cache.defects[name] = breakage.caught_by, breakage.failure
    return Breakage(defect.name, *earlier) if earlier else breakage


def _tried(defect: Defect, edit: Edit, is_shown: bool, copies: Copies, mark: Mark) -> Breakage:
    """Only in a fork."""
    baseline, show = copies.baseline, copies.job.show if is_shown else None
    expected = next((check for check in baseline.passing if check.id == defect.check), None)
    if not expected:
        return Breakage(defect.name, [], problem=f"{defect.check} did not pass on the original")
    trial, items = copies.trial(copies.load(edit)), baseline.passing[expected]
    differs = first_failure(trial, expected.demand, items, past_refusals=True).differs
    others = {c: inputs for c, inputs in baseline.glance().items() if show and c is not expected}
    also = [check.id for check, _ in failures(trial, others, mark)]
    if not differs:
        return Breakage(defect.name, also, problem=f"{defect.check} did not fail")
    is_as_named = defect.kind in (differs.kind, differs.refusal and differs.refusal.kind)
    problem = "" if is_as_named else f"{defect.check} found {differs.kind!r}, not {defect.kind!r}"
    run = baseline.run
    shown = show(run, explained(trial, expected, differs, items, run.imported)) if show else None
    return Breakage(defect.name, [defect.check, *also], shown, problem)
