"""The process in which a candidate runs. It answers one request at a time."""

import os
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Protocol

from ...model.errors import CannotRun
from ...model.observation import observe
from ..code.line_log import LineLog
from ..code.ownership import OwnCode
from ..code.survey import Survey
from .caller import signature_of

NUMBERS, UNREACHED = "numbers", "unreached"  # any other request is a call


class Source(Protocol):
    """A `Target`, or a `Pickled` function."""

    @property
    def own(self) -> OwnCode: ...

    def load(self) -> Callable[..., Any]: ...


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    sys.argv[1:] = []
    source, log = connection.recv()
    survey = Survey(source.own, LineLog(log))
    survey.watch.adopt_threads()
    try:
        function = source.load()
    except CannotRun as error:
        connection.send(error)
        return
    connection.send(signature_of(function))
    questions = {NUMBERS: survey.numbers, UNREACHED: survey.unreached}
    while True:
        request = connection.recv()
        if isinstance(request, str):
            connection.send(questions[request](function))
        else:
            with survey.watch:
                got = observe(function, request)
            connection.send(got)
