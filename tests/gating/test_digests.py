"""A cache is keyed on the code that its values depend on, and on no prose."""

import ast
import io
import shutil
import tokenize

import pytest

from metricgate.engine.code import digests

DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """Says whether the answers and the fates outlive an edit to a copy of our code."""
    shutil.copytree(digests.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(digests, "PACKAGE", tmp_path / "copy")

    def keys():
        return digests.code_digest(digests.ANSWERING), digests.checks_digest()

    def edit(name, old, new):
        before, file = keys(), tmp_path / "copy" / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))
        return tuple(one == other for one, other in zip(before, keys(), strict=True))

    return edit


def test_prose_and_reports_lose_nothing(edited):
    assert edited("oracles/bounds.py", "\nimport ", "\n# A remark.\n\nimport ") == (True, True)
    assert edited("model/case.py", '    """The cells', '    """All\n    the cells') == (True, True)
    for name in ("_reports/brief.py", "engine/diagnosis/causes.py", "engine/process/forks.py"):
        assert edited(name, "\nfrom ", "\nX = 1\nfrom ") == (True, True)


def test_an_edit_to_what_judges_loses_what_rests_on_it(edited):
    assert edited("engine/judges/values.py", "\nfrom ", "\nX = 1\nfrom ") == (True, False)
    assert edited("oracles/bounds.py", "\nfrom ", "\nX = '# 1'\nfrom ") == (False, False)
    assert edited("oracles/bounds.py", "'# 1'", "'# 2'") == (False, False)


def test_each_part_that_is_named_exists():
    for name in (*digests.ANSWERING, *digests.JUDGING, *digests.NOT_JUDGING):
        assert (digests.PACKAGE / name).exists()


def test_just_the_comments_and_docstrings_of_each_file_are_left_out():
    for file in digests.PACKAGE.rglob("*.py"):
        source = file.read_text()
        rows = source.splitlines()
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                rows[token.start[0] - 1] = rows[token.start[0] - 1][: token.start[1]]
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, DOCUMENTED) and ast.get_docstring(node):
                first, last = node.body[0].lineno, node.body[0].end_lineno
                rows[first - 1 : last] = [""] * (last - first + 1)
        if file.relative_to(digests.PACKAGE).as_posix().startswith(digests.JUDGING):
            assert digests.code_lines(source) == [row.rstrip() for row in rows if row.strip()], file
