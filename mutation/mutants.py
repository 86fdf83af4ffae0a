"""mutmut's mutants of a file, as source text. Nothing is written beside the user's code."""

import contextlib
import difflib
import re
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import libcst as cst
from mutmut.configuration import reset_config
from mutmut.mutation.file_mutation import Mutation, create_mutations

from ..engine.code.ownership import shown, source_of
from .catalogue import Change

PRAGMA = re.compile(r"(#.*pragma:\s*no) mutate")


@dataclass(frozen=True, eq=False)
class Mutant:
    file: Path
    function: str  # such as "helper" or "Class.method"
    module: cst.Module
    statement: cst.BaseStatement  # the top-level one that holds it
    mutation: Mutation
    original: str

    @cached_property
    def source(self) -> str:
        old, new = self.mutation.original_node, self.mutation.mutated_node
        changed = self.statement.deep_replace(old, new)
        body = [changed if other is self.statement else other for other in self.module.body]
        return self.module.with_changes(body=body).code

    def change(self, project: Path) -> Change:
        old, new = self.original.splitlines(), self.source.splitlines()
        steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        edits = [step for step in steps if step[0] != "equal"] or [("equal", 0, 0, 0, 0)]
        lines = []
        for _, start, end, new_start, new_end in edits:
            lines += [f"- {line.strip()}" for line in old[start:end]]
            lines += [f"+ {line.strip()}" for line in new[new_start:new_end]]
        first = edits[0][1]
        # One reason must not excuse the same change to an identical line of the function.
        head = f"def {self.function.rpartition('.')[2]}("
        top = max((row for row in range(first + 1) if head in old[row]), default=first)
        if twins := [line.strip() for line in old[top:first]].count(old[first].strip()):
            lines.append(f"(occurrence {twins + 1} of this line)")
        return Change(shown(self.file, project), self.function, first + 1, "\n".join(lines))


def mutants_of(file: Path) -> list[Mutant]:
    # A pragma would excuse a mutant without a reason, so it is not honoured.
    source = PRAGMA.sub(r"\1-mutate", source_of(file))
    # mutmut reads its settings from the working directory, where the user's must not count.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("setup.cfg").write_text("[mutmut]\nsource_paths = .\n")
        reset_config()
        try:
            module, mutations, _, _ = create_mutations(file.name, source)
        finally:
            reset_config()
    homes = _functions(module)
    return [
        Mutant(file, home[0], module, home[1], mutation, source)
        for mutation in mutations
        if (home := homes.get(mutation.contained_by_top_level_function))
    ]


def _functions(module: cst.Module) -> dict[object, tuple[str, cst.BaseStatement]]:
    homes: dict[object, tuple[str, cst.BaseStatement]] = {}
    for statement in module.body:
        if isinstance(statement, cst.FunctionDef):
            homes[statement] = statement.name.value, statement
        elif isinstance(statement, cst.ClassDef):
            for method in statement.body.body:
                if isinstance(method, cst.FunctionDef):
                    homes[method] = f"{statement.name.value}.{method.name.value}", statement
    return homes
