"""How the engine calls a function: here with `InProcess`, or elsewhere with `Isolated`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from ...model.numbers import Numbers
from ...model.observation import Observation
from ..code.line_log import LineLog
from ..code.ownership import OwnCode
from ..code.plain_python import Unimported
from ..code.survey import Survey, Unreached
from ..code.tracer import Tracer
from ..observe import Call, observe
from .description import Description, description_of

Awaited = Callable[[], Observation]


class Runner(Protocol):
    @property
    def description(self) -> Description: ...

    def __call__(self, call: Call) -> Observation: ...

    def begin(self, calls: Sequence[Call]) -> list[Awaited]:
        """It may make these calls while we work. Each is made at the latest when it is awaited."""

    def numbers(self) -> Numbers:
        """Those in the function's own Python code, as far as it has been imported."""

    def unreached(self) -> list[Unreached] | None:
        """The lines of that code which surely no call has run. None if that cannot be told."""

    def has_called(self, names: Sequence[str]) -> bool:
        """Whether it has used one of these functions of a library, each as "module:qualname"."""

    def unimported(self) -> list[Unimported]:
        """The submodules that it uses, and that a plain Python would not have loaded."""

    def restart(self) -> bool:
        """Whether the next call is made in a new process."""

    def close(self) -> None: ...


class InProcess:
    """With no limits on a call."""

    def __init__(self, function: Callable[..., Any], watch: bool = True) -> None:
        self._function = function
        own = OwnCode.around(function)
        self._survey = Survey(own, Tracer(own, LineLog() if watch else None))
        self.description = description_of(function)

    def __call__(self, call: Call) -> Observation:
        with self._survey:
            return observe(self._function, call)

    def begin(self, calls: Sequence[Call]) -> list[Awaited]:
        return [partial(self, call) for call in calls]

    def numbers(self) -> Numbers:
        return self._survey.numbers(self._function)

    def unreached(self) -> list[Unreached] | None:
        return self._survey.unreached(self._function)

    def has_called(self, names: Sequence[str]) -> bool:
        return self._survey.has_called(self._function, names)

    def unimported(self) -> list[Unimported]:
        return []  # its caller's process may rightly have loaded them

    def restart(self) -> bool:
        return False

    def close(self) -> None:
        pass
