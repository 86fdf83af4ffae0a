"""A bad path gives one message that names it, and no report overwrites the user's work."""

from pathlib import Path

import candidates
import pytest

from metricgate.engine.files import write_atomically

CHECK = "check m.py:ap --as average_precision_score --budget quick --only errors.nan_prediction"
KERNEL = '[[tool.metricgate.kernel]]\ntarget = "m.py:ap"\nmetric = "average_precision_score"\n'


@pytest.fixture(autouse=True)
def project(cli, write):
    write("m.py", candidates.RIGHT)
    write("history.csv", "score,label\n1,1\n0,0\n")
    Path("loop.py").symlink_to("loop.py")


@pytest.mark.parametrize("path", ["loop.py", "loop.py/x.py", "a\0b.py"])
@pytest.mark.parametrize(
    "words",
    [
        f"{CHECK} --json {{}}",
        f"{CHECK} --json out.json --data {{}}",
        "check {}:roc_auc_score",
        "curve {} --json out.json",
    ],
)
def test_a_path_that_leads_nowhere(cli, words, path):
    ran = cli(words.format(path))
    assert ran.status == 2
    assert repr(path)[1:-1] in ran.err


@pytest.mark.parametrize("path", ["loop.py", r"a\u0000b/*"])
@pytest.mark.parametrize("key", ["sources", "json", "data", "accept", "defects"])
def test_such_a_path_in_the_configuration(cli, write, key, path):
    write("pyproject.toml", f'{KERNEL}{key} = "{path}"')
    assert cli("gate").status == 2


@pytest.mark.parametrize("path", ["loop.py", r"a\u0000b"])
def test_such_a_path_in_a_defect(cli, write, path):
    others = "".join(f'{key} = "x"\n' for key in ("name", "old", "new", "check", "kind"))
    write("defects.toml", f'[[defect]]\nfile = "{path}"\n{others}')
    write("pyproject.toml", f'{KERNEL}defects = "defects.toml"')
    assert cli("gate").status == 2


@pytest.mark.parametrize("name", ["pyproject.toml", "metricgate.lock.json", "lib/other.py"])
@pytest.mark.parametrize("words", [CHECK, "curve history.csv"])
def test_no_report_overwrites_a_file_of_the_project(cli, write, words, name):
    Path("link.json").symlink_to(write(name, "mine"))
    for path in (name, "link.json"):
        assert "would overwrite" in cli(words, "--json", path).err
    assert Path(name).read_text() == "mine"


def test_an_earlier_output_is_overwritten(cli, write):
    write("out.json", "anything")
    assert cli("curve history.csv --json out.json").status == 0
    assert Path("out.json").read_text() != "anything"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "words",
    [f"{CHECK} --json", f"{CHECK} --junit", "curve history.csv --json", "curve history.csv --plot"],
)
def test_a_full_disk_names_the_file(cli, words):
    Path("full.svg").symlink_to("/dev/full")
    ran = cli(words, "full.svg")
    assert (ran.status, "Cannot write full.svg: No space left" in ran.err) == (2, True)


def test_a_failed_atomic_write_names_the_file_and_not_its_draft():
    Path("taken").mkdir()
    with pytest.raises(OSError, match="Cannot write taken: "):
        write_atomically(Path("taken"), "")
