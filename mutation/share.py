"""The share of the mutants and named defects that `gate --since` and `gate --shard` run."""

import ast
import re
import subprocess
from contextlib import suppress
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from ..engine.code.digests import digest
from ..engine.code.ownership import shown, source_of
from ..model.errors import CannotRun
from .reach.reached_code import definitions_in


class Share:
    """With both a commit and a shard, it holds what has changed and that shard of the rest."""

    def __init__(self, project: Path, since: str | None, shard: str | None) -> None:
        self._project, self._since = project, since
        self._commit = since is not None and _commit(project, since)
        self._shard = shard is not None and parse_shard(shard)
        self._changed = cache(self._changed_in)

    def __str__(self) -> str:
        since = [f"the functions changed since {self._since}"] * bool(self._commit)
        shard = ["shard {}/{}".format(*self._shard)] if self._shard else []
        return " and ".join([*since, *shard])

    def has_mutant(self, file: Path, function: str, name: str) -> bool:
        return self._is_in_shard(name) or function in self._changed(file)

    def has_defect(self, file: Path, name: str) -> bool:
        return self._is_in_shard(name) or bool(self._changed(file))

    def _is_in_shard(self, name: str) -> bool:
        return bool(self._shard and is_in_shard(name, self._shard))

    def _changed_in(self, file: Path) -> set[str]:
        """Each function is new in a file that git lacks at that commit."""
        if not self._commit:
            return set()
        now, before = definitions_in(source_of(file)), {}
        old = _git(self._project, "show", f"{self._commit}:./{shown(file, self._project)}")
        with suppress(SyntaxError, ValueError):
            before = definitions_in(decode_source(old.stdout))
        return {name for name in now if _code(now[name]) != _code(before.get(name, []))}


def parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise CannotRun(f"Write --shard as K/N, with K from 1 to N, such as 3/10, not {text!r}.")
    return int(found[1]), int(found[2])


def is_in_shard(name: str, shard: tuple[int, int]) -> bool:
    """By the name alone, so that the shards of one commit never overlap or leave a gap."""
    number, count = shard
    return int(digest(name), 16) % count == number - 1


def _code(definitions: list[ast.AST]) -> list[str]:
    return list(map(ast.dump, definitions))


def _commit(project: Path, name: str) -> str:
    found = _git(project, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    if found.returncode:
        said = found.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise CannotRun(
            f"--since needs a commit, and git does not find {name!r} ({said}). "
            "In a shallow clone, fetch it first."
        )
    return found.stdout.decode().strip()


def _git(project: Path, *words: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *words], cwd=project, capture_output=True, check=False)
    except FileNotFoundError:
        raise CannotRun("--since needs git, which is not installed.") from None
