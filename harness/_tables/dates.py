"""Read cells of text as moments, and never guess between a day and a month."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime

from dateutil import parser  # type: ignore[import-untyped, unused-ignore]

from .cell_text import BadCell

ORDERS = ("dmy", "mdy", "ymd")
NUMERIC_DATE = re.compile(r"(?<![\d:.])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
YEAR_FIRST = re.compile(r"^(\d{4})([-/.])(\d{1,2})\2(\d{1,2})(?!\d)")
# A part that a cell leaves out comes from the default, so two defaults expose a missing one.
DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 1)
# What spreadsheets write is tried before dateutil, which is several times slower.
COMMON = "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %I:%M:%S %p"
NO_DATE = "is not a date or a number. Write it as 2025-01-31 or 2025-01-31 14:30:00"


def moments(cells: Sequence[str], order: str | None) -> list[datetime]:
    """Times with a zone come back in UTC. `order` settles dates such as 01/02/2025."""
    read: dict[str, datetime] = {}
    for index, cell in enumerate(spelled := _year_first(cells, order)):
        if cell not in read:
            read[cell] = _moment(cell, index)
        if (read[cell].tzinfo is None) != (read[spelled[0]].tzinfo is None):
            raise BadCell(
                index,
                f"cannot be compared with {cells[0]!r}. Give every time a time zone, or none",
            )
    return [_in_utc(read[cell]) for cell in spelled]


def _year_first(cells: Sequence[str], order: str | None) -> list[str]:
    """Respell the all-digit dates in the one order that fits every one of them."""
    found = {
        index: match for index, cell in enumerate(cells) if (match := NUMERIC_DATE.search(cell))
    }
    firsts: dict[str, int] = {}
    for index, match in found.items():
        firsts.setdefault(match[0], index)
    readings: dict[str, dict[str, date]] = {each: {} for each in ([order] if order else ORDERS)}
    for spelling, index in firsts.items():
        tried = " or ".join(readings)
        for each in list(readings):
            try:
                readings[each][spelling] = _date(found[index], each)
            except ValueError:
                del readings[each]
        if not readings:
            raise BadCell(
                index, f"is no date in the order {tried}. Write the dates as 2025-01-31 throughout"
            )
    for spelling, index in firsts.items():
        if len({dates[spelling] for dates in readings.values()}) > 1:
            meanings = " or ".join(f"{d[spelling]} ({each})" for each, d in readings.items())
            raise BadCell(
                index,
                f"is ambiguous: day and month may be read as {meanings}. Pass --date-order "
                f"{' or '.join(readings)}, or write the dates as 2025-01-31",
            )
    dates, spelled = next(iter(readings.values())), list(cells)
    for index, match in found.items():
        spelled[index] = cells[index].replace(match[0], dates[match[0]].isoformat())
    return spelled


def _date(match: re.Match[str], order: str) -> date:
    parts = dict(zip(order, match.group(1, 3, 4), strict=True))
    year = datetime.strptime(parts["y"], "%Y" if len(parts["y"]) == 4 else "%y").year
    return date(year, int(parts["m"]), int(parts["d"]))


def _moment(cell: str, index: int) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    cell = YEAR_FIRST.sub(lambda match: f"{match[1]}-{match[3]:0>2}-{match[4]:0>2}", cell)
    cell = re.sub(r"(GMT|UTC)(?=[-+])", "", cell)  # dateutil reads GMT+1 as an hour behind
    for spelling in COMMON:
        with suppress(ValueError):
            return datetime.strptime(cell, spelling)
    with suppress(ValueError, OverflowError, Warning), warnings.catch_warnings():
        warnings.simplefilter("error")  # dateutil only warns of a time zone that it ignores
        one: datetime = parser.parse(cell, default=DEFAULTS[0])
        other: datetime = parser.parse(cell, default=DEFAULTS[1])
        # Left to itself, dateutil reads 2025-13-01 as the 13th of January.
        iso = re.match(r"\d{4}-\d\d-\d\d", cell)
        if one == other and (not iso or iso[0] == one.date().isoformat()):
            return one
    raise BadCell(index, NO_DATE)


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
