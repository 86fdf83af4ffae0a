"""Read `[[tool.metricgate.kernel]]`. Importing this loads neither numpy nor scikit-learn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from .._job import DataFile, Job, metric_for
from ..engine.code.targets import Target
from ..engine.options import Options
from ..model.errors import CannotRun, refuse_unknown
from ..mutation.catalogue import Acceptance, Defect, acceptances_in, defects_in, read_toml

OPTIONS = list(Options().as_given())
COLUMNS = [field.name for field in fields(DataFile) if field.name != "path"]
REPORTS = ("json", "junit")
KEYS = ["target", "metric", *OPTIONS, "data", *COLUMNS, *REPORTS]
KEYS += ["accept", "waiver", "defects", "sources", "exclude"]
PATHS = ("target", "path", "accept", "defects", "sources", "exclude", *REPORTS)
EXAMPLE = """
[[tool.metricgate.kernel]]
target = "mypkg.metrics:average_precision"
metric = "average_precision_score"
"""


@dataclass(frozen=True)
class Kernel:
    job: Job
    table: Mapping[str, Any]  # as it was written
    waiver: str
    accepted: Sequence[Acceptance]
    defects: Sequence[Defect]
    sources: Sequence[str]  # patterns for files that no import names
    exclude: Sequence[str]  # patterns for generated files, which are not hashed
    catalogues: Sequence[Path]  # the files that hold its defects and accepted mutants
    reports: Mapping[str, Path]


def read_kernels(project: Path) -> list[Kernel]:
    if not (path := project / "pyproject.toml").is_file():
        raise CannotRun(f"There is no pyproject.toml in this folder. Write one with:{EXAMPLE}")
    tool = read_toml(path).get("tool")
    ours = tool.get("metricgate") if isinstance(tool, dict) else None
    if isinstance(ours, dict):
        refuse_unknown(ours, ["kernel"], "key in [tool.metricgate]:")
    tables = ours.get("kernel") if isinstance(ours, dict) else None
    if not tables or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise CannotRun(f"pyproject.toml lists no kernel. Add one, with double brackets:{EXAMPLE}")
    kernels = []
    for number, table in enumerate(tables, 1):
        try:
            kernels.append(_kernel(table, project))
        except CannotRun as error:
            raise CannotRun(f"pyproject.toml, kernel {number}: {error}") from None
    return kernels


def _kernel(table: dict[str, Any], project: Path) -> Kernel:
    refuse_unknown(table, KEYS, "key")
    target = Target.parse(_text(table, "target", required=True), project)
    metric = metric_for(target.attribute, _text(table, "metric") or None, 'metric = "..."')
    options = Options.of({name: table[name] for name in OPTIONS if name in table})
    columns = {name: table[name] for name in COLUMNS if name in table}
    data = [_data_file(entry, columns) for entry in _several(table, "data")]
    if columns and not data:
        raise CannotRun(f"{next(iter(columns))} needs a data file.")
    accept, catalogues = table.get("accept", []), []
    if isinstance(accept, str):
        catalogues.append(project / _text(table, "accept"))
        accept = read_toml(project / accept).get("accept", [])
    if defects := _text(table, "defects"):
        catalogues.append(project / defects)
    return Kernel(
        Job(target, metric, options, data),
        table,
        _text(table, "waiver"),
        acceptances_in(accept, "accept"),
        defects_in(project / defects) if defects else [],
        _texts(table, "sources"),
        _texts(table, "exclude"),
        catalogues,
        {name: Path(path) for name in REPORTS if (path := _text(table, name))},
    )


def _data_file(entry: Any, columns: dict[str, Any]) -> DataFile:
    """A path, or a table with a path and columns of its own."""
    given = columns | (entry if isinstance(entry, dict) else {"path": entry})
    refuse_unknown(given, ["path", *COLUMNS], "key in data:")
    power, label = given.get("power"), given.get("pos_label")
    if power is not None and not (type(power) in (int, float) and math.isfinite(power)):
        raise CannotRun(f"power must be a number, not {power!r}.")
    return DataFile(
        Path(_text(given, "path", required=True)),
        _text(given, "truth"),
        _texts(given, "prediction"),
        _text(given, "weight"),
        _text(given, "group"),
        power,
        None if label is None else str(label),
    )


def _text(table: Mapping[str, Any], key: str, required: bool = False) -> str:
    if key not in table:
        if required:
            raise CannotRun(f"The key {key} is missing.")
        return ""
    if not isinstance(text := table[key], str) or not text.strip():
        raise CannotRun(f"{key} must be text that is not empty, not {text!r}.")
    if "\0" in text and key in PATHS:
        raise CannotRun(f"{key} holds a NUL character, which no path can: {text!r}.")
    return text


def _texts(table: Mapping[str, Any], key: str) -> list[str]:
    return [_text({key: value}, key) for value in _several(table, key)]


def _several(table: Mapping[str, Any], key: str) -> list[Any]:
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]
