"""How the engine calls a function: here with `InProcess`, or elsewhere with `Isolated`."""

import inspect
import sys
from collections.abc import Callable
from typing import Any, Protocol

from ...model.observation import Call, Observation, observe
from ..code.line_log import LineLog
from ..code.numbers import Numbers
from ..code.ownership import OwnCode
from ..code.survey import Survey, Unreached

__all__ = ["Caller", "InProcess", "Meanwhile", "Numbers", "Unreached", "signature_of"]

Meanwhile = Callable[[], object]
# From 3.14 annotations are evaluated on demand, and may name what only a type checker imports.
UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    UNEVALUATED["annotation_format"] = Format.STRING


class Caller(Protocol):
    @property
    def signature(self) -> inspect.Signature | None:
        """None for a compiled function that does not tell."""

    def __call__(self, call: Call, meanwhile: Meanwhile | None = None) -> Observation:
        """`meanwhile` runs once, in time that does not count against the function."""

    def numbers(self) -> Numbers:
        """Those in the function's own Python code, as far as it has been imported."""

    def unreached(self) -> list[Unreached]:
        """The lines of that code which surely no call has run."""

    def close(self) -> None: ...


class InProcess:
    """With no limits on a call."""

    def __init__(self, function: Callable[..., Any], watch: bool = True) -> None:
        self._function = function
        self._survey = Survey(OwnCode.around(function), LineLog() if watch else None)
        self.signature = signature_of(function)

    def __call__(self, call: Call, meanwhile: Meanwhile | None = None) -> Observation:
        if meanwhile:
            meanwhile()
        with self._survey.watch:
            return observe(self._function, call)

    def numbers(self) -> Numbers:
        return self._survey.numbers(self._function)

    def unreached(self) -> list[Unreached]:
        return self._survey.unreached(self._function)

    def close(self) -> None:
        self._survey.watch.close()


def signature_of(function: Callable[..., Any]) -> inspect.Signature | None:
    """Without annotations and default values, which another process may be unable to read."""
    try:
        parameters = inspect.signature(function, **UNEVALUATED).parameters.values()
    except (TypeError, ValueError):
        return None
    return inspect.Signature(
        [
            inspect.Parameter(p.name, p.kind, default=p.empty if p.default is p.empty else None)
            for p in parameters
        ]
    )
