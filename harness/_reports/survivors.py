"""Mutants as text: each one whole, or in brief by line, and as accept entries in a file."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from .._outputs import SAVED
from ..engine.files import write_atomically
from ..mutation.catalogue import Change, entry_of
from ..mutation.fates import ACCEPTED, TIMEOUT
from ..mutation.results import Fate
from .printable import printable

Found = Sequence[tuple[Fate, Change]]
FILLED_IN = re.compile(rb'^reason = (?!""\r?$)', re.MULTILINE)
HEAD = "# To accept a mutant, paste its entry below the kernel in pyproject.toml, with a reason."
MOST_LINES, MOST_A_LINE = 45, 4


def each_whole(found: Found) -> list[str]:
    """An input that tells one mutant after another apart is shown once."""
    inputs = [fate.gap and fate.gap.input for fate, _ in found]
    return [
        whole(*each, is_repeat=index > 0 and inputs[index] == inputs[index - 1])
        for index, each in enumerate(found)
    ]


def whole(fate: Fate, change: Change, is_repeat: bool = False) -> str:
    lines = [_heading(fate, change), *change.diff.splitlines(), *_why(fate, is_repeat)]
    return "\n  ".join(map(printable, lines))


def by_line(found: Found) -> list[str]:
    """As many lines of source as fit a screen, in the order given."""
    groups: dict[str, list[tuple[Fate, Change]]] = {}
    for fate, change in found:
        groups.setdefault(_heading(fate, change), []).append((fate, change))
    parts, room, left = list[str](), MOST_LINES, len(found)
    for heading, group in groups.items():
        text = _of_one_line(heading, group)
        if (room := room - text.count("\n") - 2) < 0 and parts:
            places = len(groups) - len(parts)
            return [*parts, f"And {left} more, on {places} more line{'s' * (places > 1)}."]
        parts.append(text)
        left -= len(group)
    return parts


def save_entries(found: Found) -> str:
    """Says where they are. Each stands below all that is known of its mutant."""
    entries = {
        entry_of(change, "tool.metricgate.kernel.accept"): whole(fate, change).replace("\n", "\n# ")
        for fate, change in found
    }
    try:
        path = _free_path()
        if not entries:
            path.unlink(missing_ok=True)
            return ""
        write_atomically(Path(SAVED, ".gitignore"), "*\n")  # an input may hold rows of users' data
        parts = (f"# {about}\n{entry}" for entry, about in entries.items())
        write_atomically(path, "\n\n".join([HEAD, *parts]) + "\n")
    except OSError as error:
        return f"The accept entries were not saved. {error}" * bool(entries)
    return (
        f"Each of them, with its accept entry: {path}\nIf a mutant does no harm, accept it with "
        "a reason. `metricgate gate --write-accept` adds the entries."
    )


def _free_path() -> Path:
    """A file in which somebody has written a reason is theirs."""
    paths = (Path(SAVED, f"survivors{f'-{number}' * (number > 1)}.toml") for number in count(1))
    return next(p for p in paths if not (p.exists() and FILLED_IN.search(p.read_bytes())))


def _heading(fate: Fate, change: Change) -> str:
    return f"{fate.status.upper()} {change.file}:{change.line} in {change.function}"


def _of_one_line(heading: str, group: Found) -> str:
    if len(group) == 1:
        return whole(*group[0])
    lines, original = [f"{heading}, {len(group)} mutants"], list[str]()
    for _, change in group[:MOST_A_LINE]:
        removed = [line for line in change.diff.splitlines() if line.startswith("-")]
        is_repeat, original = removed == original and change.diff.count("\n+") == 1, removed
        lines += [line for line in change.diff.splitlines() if not (is_repeat and line in removed)]
    lines += [f"and {len(group) - MOST_A_LINE} more"] * (len(group) > MOST_A_LINE)
    first, *others = dict.fromkeys(tuple(_why(fate)) for fate, _ in group)
    lines += ["Of the first:"] * bool(others)
    return "\n  ".join(map(printable, [*lines, *first]))


def _why(fate: Fate, is_repeat: bool = False) -> list[str]:
    lines = [fate.reason or _no_reason(fate)] if fate.reason or not fate.gap else []
    if gap := fate.gap:
        lead = "It is not equivalent." if fate.status == ACCEPTED else "A gap in the checks."
        lines.append(
            f"{lead} {'The same' if is_repeat else 'This'} input tells it from the original:"
        )
        lines += [f"  {line}" for line in [*(() if is_repeat else gap.input), *gap.answers]]
        if gap.entry and not is_repeat:
            lines.append("To make a check of it, paste this below the kernel in pyproject.toml:")
            lines += [f"  {line}" for line in gap.entry.splitlines()]
    return lines


def _no_reason(fate: Fate) -> str:
    if fate.status == TIMEOUT:
        return f"It gave no answer in time on an input of {fate.check}."
    return "Not distinguished from the original on any input tried."
