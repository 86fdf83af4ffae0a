"""Name a cause by a small edit of the source that mends it, and find where a type wraps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from ...model.cause import Cause
from ...model.outcome import OF_THE_VALUE
from ..adapt.trial import Trial
from ..code.divergence import first_apart
from ..code.edits import Edit
from .experiments import Experiments

MOST_SEARCHES = 2  # in one run. A later failure is only tried with the repairs that were found
FEWEST_FAILURES, SMALL = 3, 2000
MOST_EDITS, MOST_CELLS = 2500, 6_000_000  # of one search


@dataclass
class _Known:
    edits: Sequence[Edit]
    found: list[int] = field(default_factory=list)
    searches: int = 0


_KNOWN: WeakKeyDictionary[Trial, _Known] = WeakKeyDictionary()


def by_a_wider_integer(tried: Experiments) -> Cause | None:
    edits = _known(tried).edits
    return _first(tried, [at for at, edit in enumerate(edits) if "int" in edit.narrow])


def by_a_known_edit(tried: Experiments) -> Cause | None:
    """One that has mended an earlier failure. It knows better than a formula that also fits."""
    return _first(tried, _known(tried).found)


def by_any_edit(tried: Experiments) -> Cause | None:
    known = _known(tried)
    if tried.differs.kind not in OF_THE_VALUE or tried.case.delivery.form:
        return None
    if known.searches >= MOST_SEARCHES:
        return None
    known.searches += 1
    is_open = [not (tried.is_long and edit.is_of_a_condition) for edit in known.edits]
    if tried.case.size > SMALL:  # a step that is added may pair every two rows
        is_open = [
            is_so and not e.is_far_fetched for is_so, e in zip(is_open, known.edits, strict=True)
        ]
    places = [at for at, edit in enumerate(known.edits) if is_open[at] and "int" not in edit.narrow]
    return _first(tried, places[: min(MOST_EDITS, 3 + MOST_CELLS // (1 + tried.case.size))])


def line_of_a_wrap(tried: Experiments) -> str:
    """Where a narrow integer type of the input, or of the source, first gives another value."""
    case, known = tried.case, _KNOWN.get(tried.trial)
    for at in (at for at in known.found if "int" in known.edits[at].narrow) if known else ():
        if _edited(tried, at).is_right(case):
            return first_apart(tried.steps(case), _edited(tried, at).steps(case))
    narrow = tried.columns(lambda values: values.dtype.kind in "iu" and values.dtype != np.int64)
    if tried.differs.kind in OF_THE_VALUE and tried.is_mended_as(np.int64, *narrow):
        wide = case.but(**{name: case.arrays[name].astype(np.int64) for name in narrow})
        return first_apart(tried.steps(case), tried.steps(wide))
    return ""


def _known(tried: Experiments) -> _Known:
    if (trial := tried.trial) not in _KNOWN:
        listing = trial.adapter.call(tried.case)._replace(for_edits=True)
        _KNOWN[trial] = _Known(trial.send(listing).result or [])
    return _KNOWN[trial]


def _edited(tried: Experiments, at: int) -> Experiments:
    send = tried.trial.send
    return Experiments(tried.trial.of(lambda call: send(call._replace(edit=at))), tried.differs)


def _first(tried: Experiments, places: Sequence[int]) -> Cause | None:
    """It must mend fresh failing inputs too, and leave many others right."""
    known = _known(tried)
    for at in list(places):
        edit, other = known.edits[at], _edited(tried, at)
        if not other.is_right(tried.case):
            continue
        fresh = (*tried.fresh_failures, *(() if tried.is_long else tried.failures_at_other_options))
        mended = [other.is_right(case) for case in fresh]
        # A type or a constant may be one fault of several. Any other edit could mend by chance.
        is_sure = bool(edit.narrow or edit.small)
        is_tested = len(mended) >= (1 if tried.is_long else FEWEST_FAILURES)
        stands = (any(mended) or not mended) if is_sure else (is_tested and all(mended))
        others = tried.fresh_passes if is_sure or tried.is_long else tried.small_inputs
        if stands and tried.is_long and not is_sure:
            # An edit that turns a path for long input off would mend any fault in it.
            stands = tried.lines(tried.case) <= other.lines(tried.case)
            others = [*others, *tried.as_long]
        if stands and not any(map(other.is_wrong, others)):
            known.found += [at] * (at not in known.found)
            return Cause(_worded(edit))
    return None


def _worded(edit: Edit) -> str:
    place = f"{edit.file}, line {edit.line}"
    if "int" in edit.narrow:
        bits = np.dtype(edit.narrow).itemsize * 8
        kind = f"a{'n' * (bits == 8)} {bits}-bit integer"
        mended = "With int64 it is right."
        return f"a counter overflows {kind}, or an index does: {edit.narrow} ({place}). {mended}"
    if edit.narrow:
        return f"{edit.narrow} ({place}) has too few digits. With float64 it is right."
    if edit.small:
        return (
            f"the constant {edit.small:g} ({place}) moves the result, as a clip or an epsilon "
            "does. With a far smaller one it is right."
        )
    more = f", there and in {edit.places - 1} more such place{'s' * (edit.places > 2)}"
    after = f"`{edit.after}`{more * (edit.places > 1)}"
    return f"it has `{edit.before}` ({place}), and is right with {after}."
