"""One pytest test for each check of each kernel that pyproject.toml lists."""

import atexit
import gc
import inspect
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ._candidate import Candidate
from ._gate.config import read_config
from ._judging import suite_to_list
from ._pytest import assert_passes, shown
from ._running import metric_of_candidate, started
from .engine.answering.known_metric import KnownMetric
from .engine.plan.example_reading import YOUR_EXAMPLES, Examples, example_cases
from .engine.plan.selection import allowance_notes, selected
from .engine.plan.shared_options import for_metric, unused_notes, with_sound_expectations
from .engine.plan.user_data import YOUR_DATA
from .engine.run import Run
from .model.errors import CannotRun
from .model.outcome import FAIL
from .mutation.catalogue import read_toml
from .properties.checks import Check

FILE = "pyproject.toml"


class _Test(NamedTuple):
    name: str
    call: Callable[[], None]
    allowance: str = ""


def parametrize_with_kernels(project: str | os.PathLike[str] | None = None) -> pytest.MarkDecorator:
    """Decorates a test that takes `check` and calls it. Allowances are expected failures.

    `project` is the folder of pyproject.toml. By default it is the nearest above the test's file
    that lists kernels.

    @parametrize_with_kernels()
    def test_kernels(check):
        check()
    """
    try:
        folder = _nearest(Path(inspect.stack(0)[1].filename)) if project is None else Path(project)
        tests = list(_tests((folder.parent if folder.name == FILE else folder).resolve()))
    except CannotRun as error:
        tests = [_broken(FILE, [str(error)])]
    return pytest.mark.parametrize(
        "check", [pytest.param(test.call, id=test.name, marks=_marks(test)) for test in tests]
    )


def _nearest(test_file: Path) -> Path:
    for folder in (f for f in test_file.resolve().parents if (f / FILE).is_file()):
        tool = read_toml(folder / FILE).get("tool")
        ours = tool.get("metricgate") if isinstance(tool, dict) else None
        if isinstance(ours, dict) and "kernel" in ours:
            return folder
    raise CannotRun(f"No {FILE} above {test_file} has a [[tool.metricgate.kernel]] table.")


def _marks(test: _Test) -> list[pytest.MarkDecorator]:
    # As in the gate, an allowance that is not needed fails nothing.
    mark = pytest.mark.xfail(reason=test.allowance, strict=False, raises=pytest.fail.Exception)
    return [mark] if test.allowance else []


def _tests(project: Path) -> Iterator[_Test]:
    kernels, mistakes = read_config(project)
    seen: Counter[str] = Counter()

    def unique(name: str) -> str:
        seen[name] += 1
        return name if seen[name] == 1 else f"{name}#{seen[name]}"

    for candidate in (kernel.candidate for kernel in kernels):
        name = unique(candidate.target.text)
        try:
            yield from _of_kernel(name, candidate)
        except CannotRun as error:
            yield _broken(name, [str(error)])
    for name in dict.fromkeys(mistake.name for mistake in mistakes):
        yield _broken(unique(name), [each.text for each in mistakes if each.name == name])


def _broken(name: str, mistakes: Sequence[str]) -> _Test:
    text = "\n".join(f"{name}: {mistake}" for mistake in mistakes)
    return _Test(f"{name}-configuration", partial(pytest.fail, text, pytrace=False))


def _of_kernel(name: str, candidate: Candidate) -> list[_Test]:
    metric = metric_of_candidate(candidate)
    project, options = candidate.target.project, candidate.options
    is_ours = not (candidate.against or metric.definition)
    if is_ours:  # otherwise its mistakes show once the reference runs
        oracle = KnownMetric(metric, options.strict)
        options = with_sound_expectations(oracle, for_metric(oracle, options), frozenset())
    # Nothing is imported yet, so the name must tell. `_check` makes up for a wrong guess.
    is_a_class = candidate.target.attribute.rpartition(".")[2].lstrip("_")[:1].isupper()
    suite = suite_to_list(metric, options, is_a_class)
    example_cases(suite, Examples(candidate.examples if is_ours else (), project))
    for path in (path for path in candidate.data_files if not (project / path).exists()):
        raise CannotRun(f"There is no file {path}.")
    checks = (
        [YOUR_DATA] * bool(candidate.data)
        + [YOUR_EXAMPLES] * bool(candidate.examples)
        + selected(suite)
    )
    if not checks:
        raise CannotRun("only names checks of your own inputs, and the table gives none.")
    for note in [*unused_notes(suite.metric, candidate.options), *allowance_notes(suite, {})]:
        warnings.warn(f"{name}: {note}", stacklevel=4)
    return [
        _Test(
            f"{name}-{c.id}", partial(_check, candidate, c, checks), suite.options.allowance(c.id)
        )
        for c in checks
    ]


def _check(candidate: Candidate, check: Check, collected: Sequence[Check]) -> None:
    with chdir(candidate.target.project):  # where the gate runs
        run = _CURRENT.run(candidate)
        # A group in the data may fall under a check that `only` left without a test.
        for other in run.checks if check in (YOUR_DATA, collected[0]) else ():
            is_own = check is YOUR_DATA or other.group == "streaming"
            if is_own and other not in collected and run.judged(other).status == FAIL:
                pytest.fail(shown(run, other), pytrace=False)
        if check not in run.checks:
            pytest.skip("it is no streaming class")
        assert_passes(run, check)


class _Current:
    """The one kernel that has a process."""

    def __init__(self) -> None:
        self._candidate: Candidate | None = None
        self._run: Run | str = ""  # or why it could not start
        self._stack = ExitStack()
        atexit.register(self._stack.close)

    def run(self, candidate: Candidate) -> Run:
        if candidate is not self._candidate:
            self._candidate, self._run = None, ""
            self._stack.close()
            self._run, self._candidate = self._started(candidate), candidate
        if isinstance(self._run, str):
            raise CannotRun(self._run)
        return self._run

    def _started(self, candidate: Candidate) -> Run | str:
        thresholds = gc.get_threshold()
        try:
            return self._stack.enter_context(started(candidate))
        except CannotRun as error:
            return str(error)
        finally:  # the collector is tuned for a command, and this process is the user's
            gc.set_threshold(*thresholds)
            gc.unfreeze()


_CURRENT = _Current()
