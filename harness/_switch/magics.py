"""The Python in a notebook's cell, among IPython's magics and shell commands."""

import ast
import re
from contextlib import suppress

from .parsing import parsed

# These run Python in the notebook's own namespace.
IN_PLACE = ("capture", "debug", "memit", "prun", "time", "timeit")
# What follows these is no Python, even if it parses as such.
FOREIGN = re.compile(r"!.*|(?:ba|z)?sh|sx|system|html|javascript|js|latex|markdown|perl|R|ruby|sql")
CELL_MAGIC = re.compile(r"\s*%%(\S*)((?:.*\\\n)*.*)")
LINE_MAGIC = re.compile(
    r"^(?P<indent>[ \t]*)(?:(?P<target>[\w, ]+= *)?(?:%+(?P<magic>[a-zA-Z][\w.]*)|!(?!=)|\?)"
    r"(?P<rest>(?:.*\\\n)*.*)|[\w.]+\?+)$",
    re.M,
)
MOST_OPTIONS = 20  # words between a magic and its Python


def python_in(cell: str, skipped: list[str]) -> list[ast.stmt]:
    """The text that is not read as Python is added to `skipped`."""
    if not (head := CELL_MAGIC.match(cell)):
        return _lines(cell, skipped)
    magic = head[1]
    if FOREIGN.fullmatch(magic):
        skipped.append(cell)
        return []
    above = "\n" * cell.count("\n", 0, head.start(1))
    found = _tree(above + _statement(magic, head[2], skipped))
    body = "\n" * head[0].count("\n") + cell[head.end() :]
    if magic in IN_PLACE:
        return found + python_in(body, skipped)
    try:
        found += python_in(body, skipped)
    except SyntaxError:
        skipped.append(body)
    # It may run elsewhere, as under %%writefile. In a branch, its names hide none of the others.
    return [ast.If(ast.Constant(True), found, [])]


def _lines(cell: str, skipped: list[str]) -> list[ast.stmt]:
    def as_python(line: re.Match[str]) -> str:
        code = _statement(line["magic"] or "!", line["rest"] or "", skipped)
        with suppress(SyntaxError):
            _tree(assigned := f"{line['target'] or ''}{code}")
            code = assigned if code else ""
        return line["indent"] + (code or "pass") + "\n" * (line[0].count("\n") - code.count("\n"))

    try:
        return _tree(cell)
    except SyntaxError:
        return _tree(LINE_MAGIC.sub(as_python, cell))


def _statement(magic: str, line: str, skipped: list[str]) -> str:
    """The Python that follows a magic's options, as in `%timeit -n 3 f(x)`. It may be empty."""
    words = [] if FOREIGN.fullmatch(magic) else list(re.finditer(r"\S+", line))
    for start in (word.start() for word in words[:MOST_OPTIONS]):
        with suppress(SyntaxError):
            nodes = (node for each in _tree(line[start:]) for node in ast.walk(each))
            # The `inline` of `%matplotlib inline` parses too.
            if magic in IN_PLACE or any(isinstance(n, ast.Call | ast.alias) for n in nodes):
                skipped.append(line[:start])
                return line[start:]
    skipped.append(line)
    return ""


def _tree(text: str) -> list[ast.stmt]:
    return parsed(text.encode()).body
