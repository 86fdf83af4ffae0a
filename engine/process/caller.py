"""How the engine calls a function: here with `InProcess`, or elsewhere with `Isolated`."""

import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ...model.observation import Observation
from ..code.line_log import LineLog
from ..code.numbers import Numbers
from ..code.ownership import OwnCode
from ..code.survey import Survey, Unreached
from ..observe import Call, observe

__all__ = ["Caller", "InProcess", "Numbers", "Unreached", "signature_of"]

# From 3.14 annotations are evaluated on demand, and may name what only a type checker imports.
UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    UNEVALUATED["annotation_format"] = Format.STRING


class Caller(Protocol):
    @property
    def signature(self) -> inspect.Signature | None:
        """None for a compiled function that does not tell."""

    def __call__(self, call: Call) -> Observation: ...

    def begin(self, calls: Sequence[Call]) -> None:
        """These very calls are likely to come next, so it may make them while we work."""

    def numbers(self) -> Numbers:
        """Those in the function's own Python code, as far as it has been imported."""

    def unreached(self) -> list[Unreached] | None:
        """The lines of that code which surely no call has run. None if that cannot be told."""

    def has_called(self, names: Sequence[str]) -> bool:
        """Whether it has used one of these functions of a library, each as "module:qualname"."""

    def close(self) -> None: ...


class InProcess:
    """With no limits on a call."""

    def __init__(self, function: Callable[..., Any], watch: bool = True) -> None:
        self._function = function
        self._survey = Survey(OwnCode.around(function), LineLog() if watch else None)
        self.signature = signature_of(function)

    def __call__(self, call: Call) -> Observation:
        with self._survey.watch:
            return observe(self._function, call)

    def begin(self, calls: Sequence[Call]) -> None:
        pass

    def numbers(self) -> Numbers:
        return self._survey.numbers(self._function)

    def unreached(self) -> list[Unreached] | None:
        return self._survey.unreached(self._function)

    def has_called(self, names: Sequence[str]) -> bool:
        return self._survey.has_called(self._function, names)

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
