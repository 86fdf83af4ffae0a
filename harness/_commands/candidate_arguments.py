"""The arguments that `check` and `mutate` share."""

import argparse
from dataclasses import fields
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec.inspect import BoolType, FloatType, IntType, Metadata, StrType, UnionType, type_info

from .._candidate import Candidate, DataFile, inputs_for
from ..engine.code.targets import Target
from ..engine.options import SETTINGS, Options, Setting
from ..model.errors import CannotRun

TO_BEGIN_WITH = ("against", "inputs", "contract")  # beside --as and --data


def add_candidate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TARGET [--as METRIC] [options]"
    first = parser.add_argument_group("to begin with")
    add = first.add_argument
    add(
        "target",
        metavar="TARGET",
        help="package.module:function or path/to/file.py:function; or a streaming class",
    )
    add(
        "--as",
        dest="metric",
        metavar="METRIC",
        help="or FILE.py:NAME; default: the function's name",
    )

    settings = [SETTINGS[name] for name in TO_BEGIN_WITH]
    for setting in settings:
        _add(first, setting)
    add(
        "--data",
        type=Path,
        action="append",
        metavar="FILE",
        help="also try this CSV, Parquet or npz",
    )
    rest = (setting for setting in SETTINGS.values() if setting not in settings)
    for heading, some in groupby(rest, lambda setting: setting.flag.heading):
        group = parser.add_argument_group(heading)
        for setting in some:
            _add(group, setting)

    add = parser.add_argument_group("the columns of your data").add_argument
    add("--truth", metavar="COLUMN", help="default: y_true, truth, label or y")
    add(
        "--prediction",
        action="append",
        metavar="COLUMN",
        help="default: y_score, y_pred, y_proba, prediction or score; repeat it for several",
    )
    add("--weight", metavar="COLUMN", help="passed as sample_weight")
    add("--group", metavar="COLUMN", help="also compare within each of its values")
    add("--qrels", metavar="FILE", help="the judgements, if the data is a TREC run")
    add("--power", type=float, help="default: each usual power whose domain holds the data")
    add("--pos-label", metavar="LABEL", help="passed as pos_label")


def _add(group: "argparse._ArgumentGroup", setting: Setting) -> None:
    flag, word = setting.flag, setting.name.removesuffix("_").replace("_", "-")
    names, text = filter(None, [flag.short, f"--{word}"]), flag.help.format(setting.default)
    group.add_argument(*names, dest=setting.name, help=text, **_how_to_parse(setting))


def _how_to_parse(setting: Setting) -> dict[str, Any]:
    kind = type_info(setting.kind)
    while isinstance(kind, Metadata | UnionType):
        kind = kind.type if isinstance(kind, Metadata) else kind.types[0]
    if isinstance(kind, BoolType):
        return {"action": "store_true"}
    named = {"metavar": setting.flag.metavar or None, "choices": setting.flag.choices or None}
    parser = {StrType: str, IntType: int, FloatType: float}.get(type(kind))
    return {**named, "type": parser} if parser else {**named, "action": "append"}


def candidate_from(args: argparse.Namespace) -> Candidate:
    target = Target.parse(args.target, Path())
    options = _given(args, Options) | {"allow": dict(map(_allowance, args.allow or []))}
    options["expect"] = _expectations(args.expect or [])
    columns = _given(args, DataFile)
    if columns and not args.data:
        raise CannotRun(f"--{next(iter(columns)).replace('_', '-')} needs --data FILE.")
    checked, data = Options.of(options), [DataFile(path, **columns) for path in args.data or []]
    metric = inputs_for(
        target.attribute, args.metric, "--as METRIC", checked.against, checked.inputs, bool(data)
    )
    return Candidate.of(target, metric, checked, data)


def _given(args: argparse.Namespace, kind: type[Options | DataFile]) -> dict[str, Any]:
    values = {field.name: getattr(args, field.name, None) for field in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def _expectations(texts: list[str]) -> dict[str, str]:
    expect: dict[str, str] = {}
    for text in texts:
        check, _, value = map(str.strip, text.partition("="))
        if not value:
            raise CannotRun(f"Write --expect as CHECK=VALUE, such as '{check}=nan'.")
        if expect.setdefault(check, value) != value:
            raise CannotRun(f"--expect gives {check} two values, {expect[check]} and {value}.")
    return expect


def _allowance(text: str) -> tuple[str, str]:
    check, _, reason = text.partition("=")
    if not reason.strip():
        raise CannotRun(f"The allowance for {check} needs a reason: --allow '{check}=why'.")
    return check.strip(), reason.strip()
