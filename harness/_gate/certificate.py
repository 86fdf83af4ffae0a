"""metricgate.lock.json: the proof of each kernel, written only when every kernel has one."""

import json
import platform
from collections import Counter
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from .._outputs import CERTIFICATE, SAVED
from ..engine.code.digests import checks_digest, digest
from ..engine.files import write_atomically
from ..mutation.fates import STATUSES

NAME = CERTIFICATE
KEPT = f"{SAVED}/proofs.json"  # in the same format, while some kernel has no proof
SCHEMA = 1
# In certificates of 0.1, the reason of each survivor in a vendored file.
COPIED = "It lies in an unedited copy of metricgate's kernels, which metricgate's own gate covers."
LIBRARIES = ("numpy", "scikit-learn", "metricgate")

Entry = dict[str, Any]  # one kernel's proof


def write(path: Path, entries: Sequence[Entry]) -> None:
    functions = {name: counts for e in entries for name, counts in e["functions"].items()}
    counts = sum(map(Counter, functions.values()), Counter[str]())
    accepted = {digest(each): each for entry in entries for each in entry["accepted"]}
    document = {
        "schema": SCHEMA,
        "versions": versions(),
        "kernels": entries,
        "mutation": {
            "counts": {"mutants": counts.total()} | {status: counts[status] for status in STATUSES},
            "accepted": list(accepted.values()),
        },
    }
    write_atomically(path, _text(document | {"digest": digest(document)}))


def _text(document: dict[str, Any]) -> str:
    """Each recorded call takes one line. It stands in as a text that no other can be like."""
    mark, calls = document["digest"], list[str]()

    def marked(entry: Entry) -> Entry:
        own = entry.get("calls", [])
        calls.extend(map(json.dumps, own))
        return entry | {"calls": [f"call {mark}"] * len(own)} if own else entry

    text = json.dumps(document | {"kernels": list(map(marked, document["kernels"]))}, indent=2)
    first, *rest = text.split(f'"call {mark}"')
    return first + "".join(map(str.__add__, calls, rest)) + "\n"


def read(path: Path) -> list[Entry] | str:
    """Its entries, or what is wrong with it."""
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        if document["schema"] != SCHEMA:
            return f"{NAME} has schema {document['schema']!r}, which this release cannot read."
        if document.pop("digest") == digest(document):
            return [entry | _lacking(entry, document) for entry in document["kernels"]]
    except FileNotFoundError:
        return f"There is no {NAME}."
    except (LookupError, OSError, RecursionError, TypeError, ValueError):
        pass
    return f"{NAME} is damaged, or was edited by hand."


def judges() -> dict[str, Any]:
    """Each entry has its own, since kernels can be proved at different times."""
    return {"versions": versions(), "checks_digest": checks_digest()}


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in LIBRARIES:
        found[library] = next((d.version for d in metadata.distributions(name=library)), "absent")
    return found


def _lacking(entry: Entry, document: dict[str, Any]) -> Entry:
    """What the first release did not write for each kernel."""
    fields = {
        "versions": document["versions"],
        "checks_digest": None,
        "functions": {},
        "borrowed": {},
        "accepted": document["mutation"]["accepted"],
    }
    return {name: value for name, value in fields.items() if name not in entry}
