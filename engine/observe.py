"""Call a function and record what it did. This runs in the function's own process."""

import copy
import dis
import time
import traceback
import warnings
from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext, suppress
from functools import partial
from itertools import chain, starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..model.case import LARGE, WEIGHTS, Array, Form
from ..model.feeding import PARTLY_WEIGHTED, Feeding
from ..model.frame import Frame, is_pandas
from ..model.observation import CRASH, Observation
from ..model.value import NO_VALUE, WHOLE, Value
from ..properties import forms
from .adapt.result_types import traits_of
from .against.entering import Place, enters
from .against.unread import Unread
from .code.divergence import steps_of
from .code.edits import edited, edits_of, own_code
from .code.ownership import is_installed
from .options import FRAME, QUERY, ROW, TUPLE
from .plain_data import Probe, detached, is_number, plain, signal_of, with_gaps
from .reproducer.helpers import picked
from .reproducer.parts import parts
from .reproducer.streams import fed, mean_of_queries, row_by_row
from .streams.protocol import Methods

CELLS_AN_UPDATE = 250
RAISE = bytes([dis.opmap["RAISE_VARARGS"]])
CALLERS: dict[str, Callable[..., Any]] = {ROW: row_by_row, QUERY: mean_of_queries}
Given = tuple[list[Any], dict[str, Any]]  # arguments and keywords


class Call(NamedTuple):
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    form: Form | None = None
    probe: Probe | None = None
    before: "Call | None" = None
    constants: Mapping[str, Any] = {}  # keywords of the user's, handed over as they are
    pick: str = ""  # the part of the result that counts
    converter: Form | None = None  # turns each array into a list or a tensor
    methods: Methods | None = None  # of a streaming class
    feeding: Feeding | None = None
    reads_all: bool = False  # of the result, since no definition says which parts count
    packing: str = ""  # see `Adapter`
    titles: tuple[str, ...] = ()  # of the columns of a data frame
    spread: Form | None = None  # makes one argument of the rows of each array, before `converter`
    packer: Callable[[Any], Any] = forms.frame_of  # makes that frame, or what stands for it
    for_traits: bool = False  # they are wanted in place of the result
    looks_for: Place | None = None  # in place of the result: whether it runs the function there
    edit: int | None = None  # of the function's source, which holds for this call alone
    for_edits: bool = False  # in place of the result: the edits that there are
    for_steps: bool = False  # in place of the result: its values after each line

    @property
    def arrays(self) -> list[Array]:
        given = (*self.arguments, *self.keywords.values())
        return [value for value in given if isinstance(value, np.ndarray)]

    @property
    def rows(self) -> int:
        return next((len(values) for values in self.arrays if values.ndim), 0)

    @property
    def size(self) -> int:
        """In cells. An update takes as long as many of them."""
        updates = (
            len(self.feeding.cuts) + sum(a.times for a in self.feeding.program)
            if self.feeding
            else 0
        )
        return max((values.size for values in self.arrays), default=0) + CELLS_AN_UPDATE * updates

    @property
    def kind(self) -> Hashable:
        """What a function may be compiled for."""
        given = (*self.arguments, *self.keywords.values())
        types = [(values.dtype.num, values.ndim) for values in self.arrays]
        return (*types, *map(type, given), *self.keywords, self.form)


def observe(function: Callable[..., Any], call: Call) -> Observation:
    """Call `function` on copies of the input. Only Ctrl-C gets past."""
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            with nullcontext() if call.edit is None else edited(function, call.edit, call.size):
                outcome = _outcome(function, call)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            signal = signal_of(error)._replace(is_deliberate=_is_deliberate(error))
            # Running out of memory, sys.exit and a Rust panic are no refusal of the input.
            if isinstance(error, MemoryError) or not isinstance(error, Exception):
                is_memory = isinstance(error, MemoryError)
                return Observation(
                    trouble=CRASH, detail=f"raised {signal}", is_out_of_memory=is_memory
                )
            if isinstance(error, ModuleNotFoundError):
                return Observation(raised=signal, trouble=CRASH, detail=f"raised {signal}")
            outcome = Observation(raised=signal)
    warned = tuple(dict.fromkeys(signal_of(warning.message) for warning in caught))
    return outcome._replace(warned=warned, seconds=time.perf_counter() - started)


def _is_deliberate(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    packages = [str(frame.f_globals.get("__name__")) for frame in frames]
    packages = [name.partition(".")[0] for name in packages if not name.startswith(__package__)]
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or not packages:
        return False
    code = last.tb_frame.f_code
    is_own = packages[-1] == packages[0] or not is_installed(Path(code.co_filename))
    return is_own and code.co_code[last.tb_lasti : last.tb_lasti + 1] == RAISE


def _outcome(function: Callable[..., Any], call: Call) -> Observation:
    if call.for_edits:
        return Observation(edits_of(function))
    before = None if call.feeding else call.before
    arguments, keywords = _handed(call)
    if before:
        earlier, earlier_keywords = _handed(before)
        _unheeded(lambda: _result(function, before, *_converted(call, earlier, earlier_keywords)))
        arguments = [_refilled(old, new) for old, new in zip(earlier, arguments, strict=True)]
        keywords = {name: _refilled(earlier_keywords.get(name), v) for name, v in keywords.items()}
    arguments, keywords = _converted(call, arguments, keywords)
    if call.looks_for:
        return Observation(
            enters(call.looks_for, lambda: _result(function, call, arguments, keywords))
        )
    if call.for_steps:
        made = partial(_result, function, call, arguments, keywords)
        return Observation(steps_of(own_code(function), made))
    result = _result(function, call, arguments, keywords)
    if call.pick:
        result = picked(result, call.pick)  # type: ignore[no-untyped-call]
    if call.for_traits:
        return Observation(traits_of(result))
    if before and not np.isscalar(result):  # a later call must not change it
        _unheeded(lambda: _result(function, before, *_converted(call, *_handed(before))))
    probe = call.probe and call.probe._replace(at=call.probe.at.copy())
    data, unread = _all_of(result) if call.reads_all else (plain(result, probe), NO_VALUE)
    originals = _converted(call, *_handed(call))[0] if call.packing == FRAME else call.arguments
    arguments = list(arguments[0]) if call.packing == TUPLE else arguments
    pairs = zip(
        [*originals, *call.keywords.values(), call.probe and call.probe.at],
        [*arguments, *keywords.values(), probe and probe.at],
        strict=True,
    )
    return Observation(
        with_gaps(data, call.pick),
        unread=unread,
        returned=f"{type(result).__module__}.{type(result).__name__}".removeprefix("builtins."),
        is_number=is_number(result),
        changed_input=not call.spread and any(starmap(_changed, pairs)),
    )


def _all_of(result: Any) -> tuple[Any, Value]:
    unread = Unread()
    with warnings.catch_warnings(action="ignore"):  # those of a property are not the call's
        leaves = parts(result, unread)  # type: ignore[no-untyped-call]
    return leaves[WHOLE] if list(leaves) == [WHOLE] else leaves, unread.leaves


def _unheeded(call: Callable[[], object]) -> None:
    """What another call warns of or refuses is not this input's doing."""
    with warnings.catch_warnings(action="ignore"), suppress(Exception):
        call()


def _result(
    function: Callable[..., Any], call: Call, arguments: list[Any], keywords: dict[str, Any]
) -> Any:
    calling: Callable[..., Any] = CALLERS.get(call.packing, _called)
    if not (methods := call.methods):
        return calling(function, *arguments, **keywords, **call.constants)
    settings = {name: value for name, value in keywords.items() if name in methods.settings}
    feeding, rows = call.feeding or Feeding(), call.rows
    batches = feeding.batches(rows, call.before.rows if call.before else 0)

    def batch(at: int) -> Given:
        is_other, span = batches[at]
        of = call.before if is_other and call.before else call
        if PARTLY_WEIGHTED in feeding.twists and np.all(
            of.keywords.get(WEIGHTS, np.zeros(rows))[span] == 1
        ):
            of = of._replace(keywords={k: v for k, v in of.keywords.items() if k != WEIGHTS})
        given = _converted(call, *_handed(of, span)) if call.feeding else (arguments, keywords)
        return given[0], {k: value for k, value in given[1].items() if k not in methods.settings}

    new = partial(function, **settings, **call.constants)
    if methods.probe:
        return methods.probe(new, list(map(batch, range(len(batches) - 1))))
    return fed(new, methods._asdict(), batch, feeding.actions(rows), call=calling)  # type: ignore[no-untyped-call]


def _called(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return function(*arguments, **keywords)


def _handed(call: Call, rows: slice | None = None) -> Given:
    def hand(value: Any) -> Any:
        if isinstance(value, Frame):
            return value.value.copy()
        if not isinstance(value, np.ndarray):
            if call.form is forms.with_numpy_options:
                return forms.numpy_option(value)
            return copy.deepcopy(value) if isinstance(value, list | dict | tuple) else value
        values = (value if rows is None else value[rows]).copy()
        values = _with_own_cells(values) if _holds_collections(values) else values
        return call.form(values) if call.form else values

    vars(forms.as_interleaved).clear()  # each call has buffers of its own
    arguments = list(map(hand, call.arguments))
    return arguments, {name: hand(value) for name, value in call.keywords.items()}


def _converted(call: Call, arguments: list[Any], keywords: dict[str, Any]) -> Given:
    def convert(value: Any) -> Any:
        for form in filter(None, (call.spread, call.converter)):
            value = form(value) if isinstance(value, np.ndarray) else value
        return value

    arguments = list(map(convert, arguments))
    if call.packing == FRAME:
        arguments = [call.packer(dict(zip(call.titles, arguments, strict=True)))]
    arguments = [tuple(arguments)] if call.packing == TUPLE else arguments
    return arguments, {name: convert(value) for name, value in keywords.items()}


def _holds_collections(values: Array) -> bool:
    kinds = (list, set, dict, np.ndarray)
    return values.dtype == object and bool(values.size) and isinstance(values.flat[0], kinds)


def _with_own_cells(values: Array) -> Array:
    """A deep copy takes longer than most functions do, so flat cells are spared it."""
    cells = list(values.flat)
    if values.ndim == 1 and len(kinds := set(map(type, cells))) == 1:
        items = chain(*cells, *(cell.values() for cell in cells if dict in kinds))
        if {int, float, str, np.int64, np.float64}.issuperset(map(type, items)):
            return np.fromiter((cell.copy() for cell in cells), object, len(cells))
    return copy.deepcopy(values)


def _has_other_cells(original: Array, handed: Any) -> bool:
    if isinstance(original.flat[0], np.ndarray):
        return len(original) != len(handed) or not all(map(np.array_equal, original, handed))
    return bool(original.tolist() != (handed if isinstance(handed, list) else handed.tolist()))


def _refilled(old: Any, new: Any) -> Any:
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray) and old.flags.writeable:
        if (old.shape, old.dtype) != (new.shape, new.dtype):
            return new
        old[...] = new
        return old
    return new


def _changed(original: Any, handed: Any) -> bool:
    if is_pandas(original := original.value if isinstance(original, Frame) else original):
        return not original.equals(handed)
    if isinstance(original, np.ndarray) and _holds_collections(original):
        has_the_rows = isinstance(handed, list) or type(handed) is np.ndarray
        return has_the_rows and _has_other_cells(original, handed)
    if isinstance(original, list) and isinstance(handed, np.ndarray):
        original = np.array(original)
    if isinstance(original, list | dict | tuple):
        return repr(original) != repr(handed)  # it may hold arrays
    if not isinstance(original, np.ndarray) or original.dtype == object:
        return False
    now = np.asarray(detached(handed), dtype=original.dtype)
    now = now[:, 0] if original.ndim == 1 and now.shape[1:] == (1,) else now  # handed as a column
    if now.shape != original.shape:
        return True
    if original.dtype.char == "g":  # its bytes include stray padding
        return not np.array_equal(now, original, equal_nan=True)
    if original.size > LARGE and original.itemsize == 8:  # their bits, with no copy
        return bool((now.view(np.uint64) != original.view(np.uint64)).any())
    return now.tobytes() != original.tobytes()
