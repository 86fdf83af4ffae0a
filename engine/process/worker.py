"""The process in which a candidate runs. It answers one request at a time."""

import inspect
import os
import pickle
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from ...model.errors import CannotRun
from ...model.observation import Call, observe
from ..code.targets import Target

OWN_MODULES = "own modules"
# From 3.14 annotations are evaluated on demand, and may name what only a type checker imports.
UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    UNEVALUATED["annotation_format"] = Format.STRING


class Pickled(NamedTuple):
    """A function that was handed over as an object."""

    function: bytes
    path: list[str]

    def load(self) -> Callable[..., Any]:
        sys.path[:] = self.path
        try:
            function: Callable[..., Any] = pickle.loads(self.function)
        except Exception as error:
            raise CannotRun(
                f"The function cannot be rebuilt in another process ({error}). "
                "Pass isolate=False to run it in this one."
            ) from None
        return function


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


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    sys.argv[1:] = []
    source: Target | Pickled = connection.recv()
    try:
        function = source.load()
    except CannotRun as error:
        connection.send(error)
        return
    connection.send(signature_of(function))
    while True:
        request = connection.recv()
        if isinstance(request, Call):
            connection.send(observe(function, request))
        else:
            connection.send(source.own_modules() if isinstance(source, Target) else {})
