"""Which of the user's functions a kernel reaches, and which of them can be mutated."""

import ast
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ...engine.code.files_used import LOADED, as_named, is_source
from ...engine.code.footprint import Footprint, by_kind, is_outside, modules_in
from ...engine.code.ownership import OwnCode, real_path, shown, source_of
from ...engine.code.targets import Target
from ...engine.code.trail import RAN, Named
from ..make.mutants import mutable_functions
from .reached_code import Function, ReachedCode, named_from
from .unseen import Unseen, passed_over, unseen_code

INSIDE = ".<locals>."
TOP_LEVEL = "the top-level code of"
WHOLE_FUNCTION = range(2**31)


class Reach(NamedTuple):
    functions: Mapping[Function, list[range]]  # those to mutate, each with the lines that count
    unwatched: set[Function]  # no line of theirs can be seen to run
    plain: set[Function]  # those that are called just as they are written
    unreached: list[str]  # functions that cannot be mutated, each with the reason
    unmutated: list[str]  # other code that ran
    sources: Mapping[Path, str]  # the text of the user's modules
    footprint: Footprint
    libraries: list[str]  # modules to import before forking, so that no copy waits for them
    unseen: list[Unseen]  # among `unreached`, what also needs an entry in `sources`
    passed_over: list[str]  # code that never ran, and may be chosen elsewhere
    variables: list[str]  # of the top level, that its functions use
    holders: list[str]  # those through which other code can change something

    def of_a_copy(self) -> "Reach":
        """A vendored file uses no other module of the project, and its own lines are known."""
        others = [each for each in self.unmutated if not each.startswith(TOP_LEVEL)]
        return self._replace(unmutated=others, passed_over=[])


def reach_of(target: Target, named: Named, is_waived: bool, hidden: Collection[str]) -> Reach:
    own, facts = target.own, by_kind(named.facts)
    footprint, modules = Footprint.of(facts, own), modules_in(facts, own)
    reached = set(_with_real_files(named.functions))
    files = {*map(real_path, footprint.modules.values())} | {file for file, _ in reached}
    sources = {file: source_of(file) for file in files if file.suffix == ".py" and file.is_file()}
    mutable = {file: mutable_functions(file) for file in sources}
    # A process that was lost may have run functions that the last one has not.
    ran = _with_real_files((file, name) for _, file, name in facts[RAN])
    reached |= {(f, name) for f, name in ran if name in mutable.get(f, ())}

    sealed = named_from(sources, named.sealed)
    reached |= sealed

    functions, unreached = _sorted_out(reached, sources, mutable, own.project, is_waived)
    code = ReachedCode(sources, {(file, _holder(name)) for file, name in reached})
    footprint = footprint._replace(
        files=footprint.files | {*_files_named(code, own.project), *sources},
        sources=frozenset(sources),
        code=code.digests(own.project),
    )
    # A bare name, such as libc.so.6, is looked for among the system's libraries.
    loaded = {Path(file) for [file] in facts[LOADED]} & footprint.files
    compiled = named.compiled | {shown(f, own.project) for f in loaded if own.project in f.parents}
    unreached += [f"{name} is compiled" for name in compiled]
    unseen = list(unseen_code(target, facts, files))
    unreached += [each.what for each in unseen]
    failed = {shown(each.file, own.project) for each in unseen if each.file}
    nothing = [] if functions else [f"{target.attribute} has no Python source in this project"]
    unwatched = {(file, _holder(name)) for file, name in _with_real_files(named.unwatched)}
    unwatched |= sealed
    undecorated = {(file, name) for file, name in functions if not mutable[file][name]}
    holders = code.holders()
    return Reach(
        functions,
        unwatched,
        (undecorated & reached) - unwatched,
        sorted(unreached) or nothing,
        sorted({*_unmutated(own, named, code), *_outside(own, facts[RAN])}),
        sources,
        footprint,
        [name for name in modules if name not in footprint.modules],
        unseen,
        sorted({*passed_over(target, code, modules, functions)} - failed),
        sorted({*code.variables(), *holders}),
        holders,
    )


def _with_real_files(functions: Iterable[tuple[str, str]]) -> Iterator[Function]:
    paths: dict[str, Path] = {}
    for file, name in functions:
        if not file.startswith("<"):
            yield paths.get(file) or paths.setdefault(file, real_path(file)), name


def _holder(name: str) -> str:
    return name.partition(INSIDE)[0]


def _sorted_out(
    reached: set[Function],
    sources: Mapping[Path, str],
    mutable: Mapping[Path, Mapping[str, bool]],
    project: Path,
    is_waived: bool,
) -> tuple[dict[Function, list[range]], list[str]]:
    """What to mutate, and why each of the others is not."""
    functions, unreached = defaultdict[Function, list[range]](list), []
    for file, name in sorted(reached):
        holder, place = _holder(name), f"{name} in {shown(file, project)}"
        outer = (name[:at] for at in range(len(name)) if name.startswith(INSIDE, at))
        if file not in sources or any((file, each) in reached for each in outer):
            continue  # a nested function is mutated with the one that holds it, or named with it
        is_decorated = mutable[file].get(holder)
        lines = [WHOLE_FUNCTION] if holder == name else _lines_of(name, sources[file])
        if is_decorated is None or not lines:
            unreached.append(f"{place} is not a top-level def")
        elif is_waived and (is_decorated or holder != name):
            what = "is decorated" if holder == name else "is made by another function"
            unreached.append(f"{place} {what}, and is mutated only where there is no waiver")
        else:
            functions[file, holder] += lines
    return dict(functions), unreached


def _lines_of(name: str, source: str) -> list[range]:
    """The body of a function that another made on import, as a decorator makes its wrapper."""
    nodes: list[ast.AST] = [ast.parse(source)]
    for part in name.replace(INSIDE, ".").split("."):
        inner = (node for holder in nodes for node in ast.walk(holder) if node is not holder)
        nodes = [node for node in inner if getattr(node, "name", None) == part]
    found = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return [range(node.lineno, (node.end_lineno or 0) + 1) for node in found]


def _files_named(code: ReachedCode, project: Path) -> Iterator[Path]:
    """Compiled code, such as polars' reader, opens a file unseen."""
    for module, text in code.texts():
        for file in (folder / text for folder in (project, module.parent)):
            if Path(text).suffix and os.path.isfile(file):  # noqa: PTH113  # it takes any text
                yield from [as_named(file, project)] * is_source(file, project)


def _unmutated(own: OwnCode, named: Named, code: ReachedCode) -> Iterator[str]:
    constants = defaultdict(list)
    for file, name in code.constants():
        constants[shown(file, own.project)].append(name)
    for place, names in constants.items():
        yield f"{TOP_LEVEL} {place} that sets {', '.join(dict.fromkeys(names))}"
    for source, name in named.functions:
        if not Path(source).is_file():
            yield f"{name}, which has no source file"
    for file, name in _with_real_files(named.aside):
        yield f"{name} in {shown(file, own.project)}, which ran in a thread that the import started"


def _outside(own: OwnCode, ran: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for module, path in {(module, file) for module, file, _ in ran}:
        file = real_path(path)
        is_foreign = file.is_file() and not own.has_file(module, file)
        if is_foreign and is_outside(module, file, own):
            yield f"{module}, which lies outside the project"
