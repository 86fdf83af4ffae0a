"""The process in which a candidate runs. It answers one request at a time."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol

from ...model.errors import CannotRun
from ..code.line_log import LineLog
from ..code.ownership import OwnCode
from ..code.survey import Survey
from ..observe import observe
from .caller import signature_of

NUMBERS, UNREACHED = "numbers", "unreached"  # any other request is a list of calls


class Source(Protocol):
    """A `Target`, or a `Pickled` function."""

    @property
    def own(self) -> OwnCode: ...

    def load(self) -> Callable[..., Any]: ...


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    sys.argv[1:] = []
    source, log, preload = connection.recv()
    survey = Survey(source.own, LineLog(log))
    survey.watch.adopt_threads()
    try:
        function = source.load()
    except CannotRun as error:
        connection.send(error)
        return
    for module in preload:
        with suppress(Exception):  # the call that needs it will say why
            import_module(module)
    connection.send(signature_of(function))
    questions = {NUMBERS: survey.numbers, UNREACHED: survey.unreached}
    while True:
        request = connection.recv()
        if isinstance(request, Path):
            with request.open("rb") as letter:
                request = pickle.load(letter)
        if isinstance(request, str):
            connection.send(questions[request](function))
            continue
        for call in request:  # each answer goes at once, so a hang or a crash names its call
            with survey.watch:
                got = observe(function, call)
            connection.send(got)
