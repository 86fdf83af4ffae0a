"""Shared settings, and mistakes in pyproject.toml."""

import pytest

from metricgate import CannotRun
from metricgate._gate.config import read_config, read_kernels

KERNEL = '\n[[tool.metricgate.kernel]]\ntarget = "m:roc_auc_score"\n'
ACCEPTED = 'file = "m.py", function = "f", diff = "-a", reason = "inline"'
ACCEPT = '[[accept]]\nfile = "m.py"\nfunction = "f"\ndiff = "-b"\nreason = "{}"\n'


@pytest.fixture
def project(tmp_path):
    def written(shared, *tables):
        text = f"[tool.metricgate]\n{shared}\n" + "".join(KERNEL + table for table in tables)
        (tmp_path / "pyproject.toml").write_text(text)
        return tmp_path

    return written


def test_without_shared_settings_the_table_is_as_written(project):
    (kernel,) = read_kernels(project("", 'with = ["k=1"]\nsources = "a"'))
    assert kernel.table == {"target": "m:roc_auc_score", "with": ["k=1"], "sources": "a"}


def test_own_values_win_tables_merge_and_lists_join(project):
    shared = 'seed = 1\nbudget = "quick"\nwith = ["a=1", "b=1"]\nsources = "x"\ngroup = "g"\n'
    shared += 'allow = { errors = "all", warnings = "all" }'
    own = 'seed = 2\nwith = { b = 2 }\nsources = ["y"]\nallow = { errors = "own" }'
    first, second = read_kernels(project(shared, own, 'data = "d.csv"'))
    options = first.candidate.options
    assert (options.seed, options.budget, options.with_) == (2, "quick", {"a": 1, "b": 2})
    assert options.allow == {"errors": "own", "warnings": "all"}
    assert (first.sources, second.sources) == (["x", "y"], ["x"])
    assert (first.candidate.data, second.candidate.data[0].group) == ([], "g")
    assert second.table["seed"] == 1


def test_accepted_mutants_come_from_every_place(project):
    folder = project('accept = "all.toml"', f"accept = [{{ {ACCEPTED} }}]", 'accept = "new.toml"')
    (folder / "all.toml").write_text(ACCEPT.format("shared"))
    (folder / "metricgate.accept.toml").write_text(ACCEPT.format("default"))
    first, second = read_kernels(folder)
    assert [entry.reason for entry in first.accepted] == ["inline", "shared", "default"]
    assert (first.accept_file.name, second.accept_file.name) == ("all.toml", "new.toml")
    assert [file.name for file in second.catalogues] == ["all.toml", "metricgate.accept.toml"]


def test_the_accept_file_has_a_default(project):
    (kernel,) = read_kernels(folder := project("", ""))
    assert (kernel.accept_file, kernel.catalogues) == (folder / "metricgate.accept.toml", [])


def test_all_mistakes_are_gathered_and_sound_tables_kept(project):
    folder = project("", "sed = 1\nseed = -1\nwaiver = 3", "", "[[tool.metricgate.kernel]]")
    kernels, mistakes = read_config(folder)
    assert len(kernels) == 2
    assert [mistake.name for mistake in mistakes] == ["m:roc_auc_score"] * 3 + ["kernel 4"]
    with pytest.raises(CannotRun, match=r"(?s)'sed'.*seed must.*waiver must.*target is missing"):
        read_kernels(folder)


@pytest.mark.parametrize(
    "shared", ['json = "a"', "seed = -1", "sede = 1", "allow = 3", "group = 1"]
)
def test_an_unusable_shared_table_stops_everything(project, shared):
    with pytest.raises(CannotRun, match=r"pyproject.toml, \[tool.metricgate\]: "):
        read_config(project(shared, ""))
