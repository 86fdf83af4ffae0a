"""The process in which a candidate runs. It answers one request at a time."""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ...model.errors import CannotRun
from ..code.hiding import Hidden
from ..code.line_log import LineLog
from ..code.ownership import OwnCode
from ..code.survey import Survey
from ..code.tracer import Tracer
from ..code.trail import TrailSurvey
from ..observe import observe
from .description import description_of
from .transport import opened


class Question(NamedTuple):
    """For a method of `Survey`. Any other request is a list of calls."""

    method: str
    arguments: tuple[Any, ...] = ()


class Setup(NamedTuple):
    source: "Source"
    log: Path
    hidden: Sequence[str]
    preload: Sequence[str]
    is_traced: bool
    is_watched: bool


class Source(Protocol):
    """A `Target`, or a `Pickled` function."""

    @property
    def own(self) -> OwnCode: ...

    def load(self) -> Callable[..., Any]: ...


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    sys.argv[1:] = []
    source, log_file, modules, preload, is_traced, is_watched = connection.recv()
    hidden, log = Hidden(modules), LineLog(log_file)
    hidden.__enter__()  # for good
    survey = Survey(source.own, Tracer(source.own, log if is_watched else None))
    survey = TrailSurvey(source.own, log, hidden) if is_traced else survey
    survey.tracer.adopt_threads()
    try:
        with survey.loading():
            function = source.load()
    except CannotRun as error:
        connection.send(error)
        return
    for module in preload:
        with suppress(Exception):  # the call that needs it will say why
            import_module(module)
    connection.send(description_of(function))
    while True:
        request = opened(connection.recv())
        if isinstance(request, Question):
            connection.send(getattr(survey, request.method)(function, *request.arguments))
            continue
        for call in request:  # each answer goes at once, so a hang or a crash names its call
            with survey:
                got = observe(function, call)
            # Plain pickle, since `send` sets up a pickler of its own each time.
            connection.send_bytes(pickle.dumps(got._replace(trail=survey.trail()), 5))
