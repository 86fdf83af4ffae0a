"""Read `[[tool.metricgate.kernel]]`. Importing this loads neither numpy nor scikit-learn."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .._candidate import Candidate, DataFile, inputs_for
from ..engine.code.targets import Target
from ..engine.options import Options, Shared
from ..model.errors import CannotRun, refuse_unknown
from ..mutation.catalogue import Acceptance, Defect, acceptances_in, defects_in, read_toml
from ..properties.metrics import names as known_metrics
from .shared import inherited_names, merged, several

T = TypeVar("T")
ACCEPT_FILE = "metricgate.accept.toml"
LEFT_AT_THE_SWITCH = ("sklearn",)
OPTIONS = list(Options().as_given())
COLUMNS = [field.name for field in fields(DataFile) if field.name != "path"]
REPORTS = ("json", "junit")
KEYS = ["target", "metric", *OPTIONS, "data", *COLUMNS, *REPORTS]
KEYS += ["accept", "waiver", "defects", "sources", "exclude", "example"]
NOT_SHARED = ("target", "metric", "against", "example", *REPORTS)
PATHS = (
    "target",
    "metric",
    "against",
    "inputs",
    "path",
    "file",
    "accept",
    "defects",
    "sources",
    "exclude",
    *REPORTS,
)
EXAMPLE = """
[[tool.metricgate.kernel]]
target = "mypkg.metrics:average_precision"
metric = "average_precision_score"
"""


@dataclass(frozen=True)
class KernelTable:
    candidate: Candidate
    table: Mapping[str, Any]  # as it was written, with the shared settings merged in
    waiver: str
    accepted: Sequence[Acceptance]
    defects: Sequence[Defect]
    sources: Sequence[str]  # patterns for files that no import names
    exclude: Sequence[str]  # patterns for generated files, which are not hashed
    catalogues: Sequence[Path]  # the files that hold its defects, accepted mutants and examples
    reports: Mapping[str, Path]
    accept_file: Path  # where newly accepted mutants are written; it need not exist


class Mistake(NamedTuple):
    name: str  # the table's target, or "kernel 3" if it has none
    text: str


class Config(NamedTuple):
    kernels: list[KernelTable]  # of the tables that have no mistake
    mistakes: list[Mistake]


def read_config(project: Path) -> Config:
    """Raises CannotRun only if the file, or the settings that all kernels share, are unusable."""
    config = Config([], [])
    for reader, kernel in _read(project):
        config.kernels.extend([kernel] if kernel else [])
        config.mistakes.extend(Mistake(reader.name, text) for text in reader.mistakes)
    return config


def read_kernels(project: Path) -> list[KernelTable]:
    """Raises CannotRun with every mistake of every table."""
    read = _read(project)
    mistakes = [
        f"pyproject.toml, kernel {number}: {text}"
        for number, (reader, _) in enumerate(read, 1)
        for text in reader.mistakes
    ]
    if mistakes:
        raise CannotRun("\n".join(mistakes))
    return [kernel for _, kernel in read if kernel]


def _read(project: Path) -> list[tuple["_Reader", KernelTable | None]]:
    if not (path := project / "pyproject.toml").is_file():
        raise CannotRun(f"There is no pyproject.toml in this folder. Write one with:{EXAMPLE}")
    tool = read_toml(path).get("tool")
    ours = tool.get("metricgate") if isinstance(tool, dict) else None
    shared = dict(ours) if isinstance(ours, dict) else {}
    tables = shared.pop("kernel", None)
    _refuse_unusable(shared, project)
    if not tables or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise CannotRun(f"pyproject.toml lists no kernel. Add one, with double brackets:{EXAMPLE}")
    readers = [_Reader(merged(shared, t), project, f"kernel {n}") for n, t in enumerate(tables, 1)]
    subjects = [r.subject("inputs" not in own) for r, own in zip(readers, tables, strict=True)]
    metrics = tuple(sorted({str(metric) for _, metric in subjects if metric in known_metrics()}))
    read = []
    for own, reader, (target, metric) in zip(tables, readers, subjects, strict=True):
        names = tuple(inherited_names(shared, own))
        read.append(
            (reader, reader.kernel(target, metric, Shared(names, metrics if names else ())))
        )
    return read


def _refuse_unusable(shared: dict[str, Any], project: Path) -> None:
    reader = _Reader(shared, project, "[tool.metricgate]")
    for key in shared:
        if key in NOT_SHARED:
            reader.mistakes.append(f"{key} belongs in a kernel's own table.")
        else:
            known = ["kernel", *(key for key in KEYS if key not in NOT_SHARED)]
            reader.tried(refuse_unknown, [key], known, "key in [tool.metricgate]:")
    reader.kernel(None, None, Shared(tuple((key, "") for key in shared)))
    if reader.mistakes:
        raise CannotRun("\n".join(f"pyproject.toml, {reader.name}: {m}" for m in reader.mistakes))


class _Reader:
    """Reads one table, and goes on after a mistake."""

    def __init__(self, table: dict[str, Any], project: Path, otherwise: str) -> None:
        self.table, self.project = table, project
        target = table.get("target")
        self.name = target if isinstance(target, str) and target.strip() else otherwise
        self.mistakes: list[str] = []

    def tried(self, read: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return read(*arguments)
        except CannotRun as error:
            if str(error) not in self.mistakes:
                self.mistakes.append(str(error))
            return None

    def text(self, key: str, required: bool = False) -> str:
        return self.tried(_text, self.table, key, required) or ""

    def subject(self, shares_inputs: bool) -> tuple[Target | None, str | None]:
        for key in self.table:
            self.tried(refuse_unknown, [key], KEYS, "key")
        text, metric = self.text("target", required=True), self.text("metric")
        target = self.tried(Target.parse, text, self.project) if text else None
        if not metric and (not target or "metric" in self.table):
            return target, None
        function = target.attribute if target else ""
        against, inputs = (
            self.text("against"),
            "" if metric and shares_inputs else self.text("inputs"),
        )
        named = function, metric or None, 'metric = "..."', against, inputs, "data" in self.table
        return target, self.tried(inputs_for, *named)

    def kernel(
        self, target: Target | None, metric: str | None, shared: Shared
    ) -> KernelTable | None:
        options, data = self._options(shared), self._data(shared)
        accepted, accept_file, catalogues = self._accepted()
        defects: list[Defect] = []
        if name := self.text("defects"):
            catalogues.append(self.project / name)
            defects = self.tried(defects_in, self.project / name) or []
        examples = self._examples(catalogues)
        waiver = self.text("waiver")
        sources, exclude = (self.tried(_texts, self.table, k) or [] for k in ("sources", "exclude"))
        reports = {name: Path(path) for name in REPORTS if (path := self.text(name))}
        if self.mistakes or not (target and metric and options):
            return None
        if not (candidate := self.tried(Candidate.of, target, metric, options, data, examples)):
            return None
        return KernelTable(
            replace(candidate, is_gated=True),
            self.table,
            waiver,
            accepted,
            defects,
            sources,
            exclude,
            catalogues,
            reports,
            accept_file,
        )

    def _options(self, shared: Shared) -> Options | None:
        given = {name: self.table[name] for name in OPTIONS if name in self.table}
        sound = {name: v for name, v in given.items() if self.tried(Options.of, {name: v})}
        return self.tried(Options.of, sound, shared)

    def _data(self, shared: Shared) -> list[DataFile]:
        columns = {name: self.table[name] for name in COLUMNS if name in self.table}
        entries = several(self.table, "data")
        if not entries:
            self.tried(_data_file, "any", columns)
            self.mistakes += [f"{key} needs a data file." for key in columns if not shared.has(key)]
        return [file for entry in entries if (file := self.tried(_data_file, entry, columns))]

    def _examples(self, catalogues: list[Path]) -> list[dict[str, Any]]:
        """Their files are added to `catalogues`. The rest is read once the metric is loaded."""
        examples = self.table.get("example", [])
        if not isinstance(examples, list) or not all(isinstance(e, dict) for e in examples):
            self.mistakes.append("Begin each example with [[tool.metricgate.kernel.example]].")
            return []
        for number, example in enumerate(examples, 1):
            try:
                if name := _text(example, "file"):
                    catalogues.append(self.project / name)
                    if not os.path.lexists(catalogues[-1]):
                        raise CannotRun(f"There is no file {name}.")
            except CannotRun as error:
                self.mistakes.append(f"In example {number}: {error}")
        return examples

    def _accepted(self) -> tuple[list[Acceptance], Path, list[Path]]:
        """The accepted mutants, the file for new ones, and the files that were read."""
        entries, default = several(self.table, "accept"), self.project / ACCEPT_FILE
        names = [self.tried(_text, {"accept": e}, "accept") for e in entries if isinstance(e, str)]
        named = [self.project / name for name in names if name]
        files = [file for file in dict.fromkeys([*named, default]) if os.path.lexists(file)]
        inline = [entry for entry in entries if not isinstance(entry, str)]
        accepted = self.tried(acceptances_in, inline, "accept") or []
        for file in files:
            document = self.tried(read_toml, file) or {}
            if "tool" in document and file.name != "pyproject.toml":
                self.mistakes.append(f"In {file.name}, begin each entry with [[accept]].")
            listed = document.get("accept", [])
            accepted += self.tried(acceptances_in, listed, f"[[accept]] of {file.name}") or []
        return list(dict.fromkeys(accepted)), named[-1] if named else default, files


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
        _text(given, "qrels"),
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
    return [_text({key: value}, key) for value in several(table, key)]
