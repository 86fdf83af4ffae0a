"""Whether a call of one function runs another. This runs in the first one's process."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from ..code.ownership import real_path

MOST_EVENTS = 200_000  # a function that hands over its work does so before it loops over the rows


class Place(NamedTuple):
    file: Path
    qualname: str


def enters(place: Place, call: Callable[[], object]) -> bool:
    events, is_entered = 0, False

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal events, is_entered
        events, code = events + 1, frame.f_code
        is_entered = (
            code.co_qualname == place.qualname and real_path(code.co_filename) == place.file
        )
        if is_entered or events > MOST_EVENTS:
            sys.setprofile(None)

    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        with suppress(Exception):
            call()
    finally:
        sys.setprofile(earlier)
    return is_entered
