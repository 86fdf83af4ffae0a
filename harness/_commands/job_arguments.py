"""The arguments that `check` and `mutate` share."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from .._job import DataFile, Job, inputs_for
from ..engine.code.targets import Target
from ..engine.options import CONTRACTS, KINDS, Options
from ..model.errors import CannotRun
from ..properties.groups import BUDGETS

DEFAULT = Options()


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "target",
        metavar="TARGET",
        help="package.module:function or path/to/file.py:function; or a streaming class",
    )
    add("--as", dest="metric", metavar="METRIC", help="default: the function's name")

    add = parser.add_argument_group("against a function of your own").add_argument
    add("--against", metavar="TARGET", help="the reference, in place of scikit-learn's")
    add(
        "--inputs",
        metavar="DOMAIN",
        help="see `metricgate list`; or a Hypothesis strategy's TARGET",
    )
    add("--rtol", type=float, metavar="X", help="default: 1e-9")
    add("--atol", type=float, metavar="X", help="default: the rounding of terms that cancel")

    add = parser.add_argument_group("what the function does").add_argument
    add("--swap", action="store_true", help="takes the predictions first")
    add("--arrays", choices=KINDS, help="takes this kind of array (default: numpy)")
    add("--ensemble", action="store_true", help="takes truth (N,) and predictions (N, S) itself")
    add("--float32", action="store_true", help="computes in float32 by design")
    add("--powers", action="append", metavar="RANGE", help="supports only 1.5, 1..2 or '(1..2)'")
    add("--option", action="append", metavar="NAME=VALUE", help="implements only this value")
    add("--with", dest="with_", action="append", metavar="NAME=VALUE", help="needs this keyword")
    add("--classes", type=int, metavar="K", help="takes labels 0 to K-1, which need not all occur")
    add("--pick", metavar="KEY", help="returns the result as this key, attribute or index")
    add(
        "--contract",
        choices=CONTRACTS,
        help="kernel: gets only valid, plain arrays (default: drop-in)",
    )
    add("--expect", action="append", metavar="CHECK=VALUE", help="gives this number or exception")
    add("--allow", action="append", metavar="CHECK=REASON", help="deviates on purpose")

    add = parser.add_argument_group("what to run").add_argument
    add("--only", action="append", metavar="GROUP", help="a group, a check id or a pattern")
    add("--without", action="append", metavar="MODULE", help="run it where this is not installed")
    add("--seed", type=int, metavar="N", help=f"default: {DEFAULT.seed}")
    add("--budget", choices=BUDGETS, help="how many inputs")
    add("--strict", action="store_true", help="also demand what the shipped kernels promise")
    add("-x", "--fail-fast", action="store_true", help="stop at the first failure")
    add("--verbose", action="store_true", help="show every failure whole, with its test")

    add = parser.add_argument_group("limits on each call").add_argument
    add("--timeout", type=float, metavar="SECONDS", help=f"default: {DEFAULT.timeout:g}")
    add("--memory", type=float, metavar="MB", help=f"default: {DEFAULT.memory:g}")
    add("--output", type=float, metavar="MB", help=f"printed text (default: {DEFAULT.output:g})")

    add = parser.add_argument_group("your own data").add_argument
    add("--data", type=Path, action="append", metavar="FILE", help="CSV, Parquet or npz")
    add("--truth", metavar="COLUMN", help="default: y_true, truth, label or y")
    add(
        "--prediction",
        action="append",
        metavar="COLUMN",
        help="default: y_score, y_pred, y_proba, prediction or score; repeat it for several",
    )
    add("--weight", metavar="COLUMN", help="passed as sample_weight")
    add("--group", metavar="COLUMN", help="also compare within each of its values")
    add("--power", type=float, help="default: each usual power whose domain holds the data")
    add("--pos-label", metavar="LABEL", help="passed as pos_label")


def job_from(args: argparse.Namespace) -> Job:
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
    return Job.of(target, metric, checked, data)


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
