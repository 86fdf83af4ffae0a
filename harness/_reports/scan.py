"""The uses of scikit-learn, as text and as JSON."""

import os
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._switch.finding import Unread
from .._switch.importing import packages_around
from .._switch.reading import written_place
from .._switch.uses import CHECK, KERNEL, OTHER, Use
from .printable import printable

SCHEMA = 1
FILE = "metric_kernels.py"
# By the status, and whether the use is known to be covered.
COUNTED = {
    (KERNEL, True): "covered by a shipped kernel",
    (KERNEL, False): "a kernel is shipped, but scan could not tell if it takes the call",
    (CHECK, False): "can be checked, once you have a kernel",
    (OTHER, False): "no metric that metricgate knows, so scikit-learn stays for them",
}


def document(uses: Sequence[Use], unread: Sequence[Unread]) -> dict[str, Any]:
    found = {"schema": SCHEMA, "uses": list(map(_entry, uses))}
    return found | ({"unread": [each._asdict() for each in unread]} if unread else {})


def render(uses: Sequence[Use], unread: Sequence[Unread], files: int) -> str:
    width = max((len(_place(use)) for use in uses), default=0)
    lines = [f"{_place(use):{width}}  {use.status:6}  {_call(use)}" for use in uses]
    lines += [f"NOT READ {file}: {why}" for file, why in unread]
    parts = ["\n".join(map(printable, lines)), _summary(uses, unread, files), *_advice(uses)]
    return "\n\n".join(filter(None, parts))


def _entry(use: Use) -> dict[str, Any]:
    entry = {"file": use.file.as_posix(), "line": use.line, "name": use.name, "status": use.status}
    more = {"cell": use.cell, "options": use.options, "why": use.why}
    return entry | {key: value for key, value in more.items() if value}


def _place(use: Use) -> str:
    return written_place(use.file, use.cell, use.line)


def _call(use: Use) -> str:
    options = (f"{key}{'=' * (key != '**')}{value}" for key, value in use.options.items())
    call = f"{use.name}({', '.join(options)})" if use.options else use.name
    return f"{call}: {use.why}" if use.why else call


def _summary(uses: Sequence[Use], unread: Sequence[Unread], files: int) -> str:
    counts = Counter((use.status, use.is_covered) for use in uses)
    read = f"the {files} file{'s' * (files != 1)} read"
    lines = [f"  {counts[key]} {key[0]}: {words}" for key, words in COUNTED.items() if counts[key]]
    if uses:
        head = f"{len(uses)} use{'s' * (len(uses) > 1)} of scikit-learn in {read}:"
        return "\n".join([head, *lines, *["What is NOT READ may hold more."] * bool(unread)])
    if unread:
        return f"Could not tell if scikit-learn is used: none found in {read}, but see NOT READ."
    return f"No use of scikit-learn in {read}."


def _advice(uses: Sequence[Use]) -> list[str]:
    parts = []
    if names := sorted({use.name for use in uses if use.status == CHECK}):
        commands = (f"  metricgate check yours.py:{name}" for name in names)
        parts.append("\n".join(["Check a kernel of your own with:", *commands]))
    if shipped := [use for use in uses if use.status == KERNEL]:
        names, file = sorted({use.name for use in shipped}), _home(shipped) / FILE
        command = printable(shlex.join(["metricgate", "vendor", *names, "--to", file.as_posix()]))
        parts.append(
            "Copy the kernels in. This adds their tables for `metricgate gate`, and prints the "
            f"edit of each import:\n  {command} >> pyproject.toml"
        )
    return parts


def _home(uses: Sequence[Use]) -> Path:
    """The package that has the most of them."""
    tops = Counter(top for use in uses for top in packages_around(use.file)[-1:])
    tops.pop(next((top for top in tops if top.name in ("test", "tests")), Path()), None)
    return Path(os.path.relpath(tops.most_common(1)[0][0])) if tops else Path()
