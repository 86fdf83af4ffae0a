"""Make the file of vectors for some settings, and compare a stored one with it."""

import shlex
from dataclasses import replace
from pathlib import Path

from .._candidate import definition_of, metric_for
from .._judging import metric_of, oracle_of
from ..engine.code.targets import Target
from ..engine.options import Options
from ..model.errors import CannotRun
from .choosing import chosen
from .model import MOST_BYTES, Settings, Vectors, text_of


def made(name: str, settings: Settings) -> Vectors:
    name = metric_for("", name, "METRIC")
    settings = Settings(sorted({*settings.option}), settings.contract, settings.seed)
    options = Options.of(
        {"option": settings.option, "contract": settings.contract, "seed": settings.seed}
    )
    metric = metric_of(name, options, lambda: Target.parse(definition_of(name), Path()).borrow())
    if metric.oracle.view:
        raise CannotRun(f"There are no vectors for {name}, since only a part of its result counts.")
    oracle = oracle_of(metric, options).under(options)
    # A shape would narrow the inputs to what one way of calling can say.
    oracle.metric = metric = replace(oracle.metric, shapes=())
    conventions = dict(metric.formulas.conventions) if metric.formulas else {}
    file = Vectors(1, name, settings, list(metric.arguments), conventions, [])
    file.vectors = chosen(oracle, options, MOST_BYTES - len(text_of(file)))
    if all(vector.refused for vector in file.vectors):
        raise CannotRun(
            f"There are no vectors for {name} with these settings. They need inputs that JSON can "
            "hold, and a result that holds only numbers."
        )
    return file


def staleness(stored: Vectors, path: Path) -> list[str]:
    """Lines to print. None if it is what would be written now. Its layout does not count."""
    fresh = made(stored.metric, stored.settings)
    if fresh == stored:
        return []
    old, new = ({vector.id: vector for vector in each.vectors} for each in (stored, fresh))
    changed = sum(old[name] != new[name] for name in old.keys() & new.keys())
    settings = stored.settings
    words = [
        *("metricgate", "vectors", stored.metric, "--to", str(path)),
        *(word for option in settings.option for word in ("--option", option)),
        *("--contract", settings.contract, "--seed", str(settings.seed)),
    ]
    missing, dropped = len(new.keys() - old.keys()), len(old.keys() - new.keys())
    counts = f"Vectors that differ: {changed}. Missing: {missing}. No longer chosen: {dropped}."
    return [f"{path} is stale. {counts} Write it again:", f"  {shlex.join(words)}"]
