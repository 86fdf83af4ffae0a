"""Run vectors as another language would: from the JSON alone, by docs/reference/formats.md."""

import json
from functools import cache

import numpy as np

from metricgate._vectors import files, model
from metricgate.model.value import flattened

NOT_FINITE = {"NaN": np.nan, "Infinity": np.inf, "-Infinity": -np.inf}


def _refuse(text):
    raise ValueError(f"{text} is no JSON.")


def _held_by_a_double(text):
    assert abs(int(text)) < 2**53
    return int(text)


def parsed(text):
    return json.loads(text, parse_constant=_refuse, parse_int=_held_by_a_double)


@cache
def written(metric, contract="drop-in", option=()):
    text = model.text_of(files.made(metric, model.Settings([*option], contract, 0)))
    assert len(text.encode()) <= 300_000
    return parsed(text)


def numbers(value):
    if isinstance(value, list):
        return [numbers(each) for each in value]
    return NOT_FINITE.get(value, value)


def column(cells, kind, repeats, is_of_rows):
    if kind == "grades":
        values = np.fromiter(map(dict, cells), object)
    elif kind == "ids" or (kind == "text" and is_of_rows):
        values = np.fromiter(cells, object)
    else:
        values = np.array(numbers(cells), object).astype(
            {"text": str, "bigint": int}.get(kind, kind)
        )
    return np.concatenate([values] * repeats)


def call_of(vector, texts_are_objects=False):
    inputs = {
        name: column(cells, vector["types"][name], vector["repeats"], texts_are_objects)
        for name, cells in vector["inputs"].items()
    }
    return inputs, {name: numbers(value) for name, value in vector["options"].items()}


def is_near(got, value, tolerance):
    if isinstance(value, dict):
        got = flattened(got)
        return all(is_near(got.get(path), value[path], tolerance[path]) for path in value)
    if isinstance(value, list):
        is_as_long = np.iterable(got) and len(got) == len(value)
        return is_as_long and all(map(is_near, got, value, tolerance))
    if value is None or got is None or np.size(got) != 1:
        return value is got
    got, value = float(np.ravel(got)[0]), numbers(value)
    return got == value or abs(got - value) <= tolerance or (got != got and value != value)


def passes(function, file, vector):
    inputs, options = call_of(vector)
    arguments = [inputs.pop(name) for name in file["arguments"] if name in inputs]
    try:
        got = function(*arguments, **inputs, **options)
        got = got(np.array(vector["read_at"])) if vector["read_at"] else got
    except Exception:
        return vector["refused"]
    return not vector["refused"] and is_near(got, vector["value"], vector["tolerance"])
