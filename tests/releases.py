"""Compare what is written today with what an earlier release wrote."""

import json
from pathlib import Path

RELEASED = Path(__file__).parent / "released"
JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def read(path):
    return json.loads(Path(path).read_text("utf-8"))


def holds(today, stored):
    """Whether they are equal, but for added fields."""
    if isinstance(stored, dict) and isinstance(today, dict):
        return all(name in today and holds(today[name], part) for name, part in stored.items())
    return today == stored


def json_types(values):
    return {JSON_TYPES[type(value)] for value in values}


def members(values, kind):
    return [value for value in values if isinstance(value, kind)]


def losses(stored, today, path=""):
    """Both are lists of all the values at one path, since an array's items may come and go."""
    lost = json_types(stored) - json_types(today)
    if ".failure." in path or ".gap." in path:
        lost.discard("null")  # another input may fill what this one left empty
    if lost:
        yield f"{path}: no longer {' or '.join(sorted(lost))}"
        return
    if items := [item for array in members(stored, list) for item in array]:
        yield from losses(items, [i for array in members(today, list) for i in array], f"{path}[]")
    old, new = members(stored, dict), members(today, dict)
    if path.endswith(".kills"):  # its keys are whichever checks came first
        old, new = (
            [{"*": count} for each in side for count in each.values()] for side in (old, new)
        )
    for name in sorted({name for each in old for name in each}):
        was, now = ([each[name] for each in side if name in each] for side in (old, new))
        if len(was) == len(old) and 0 < len(now) < len(new):
            yield f"{path}.{name}: no longer always there"
        yield from losses(was, now, f"{path}.{name}")


def assert_keeps_the_fields_of(name, release=""):
    stored, today = read(RELEASED / release / "reports" / name), read("report.json")
    assert list(losses([stored], [today])) == []
    assert (today["schema"], today.get("verdict")) == (stored["schema"], stored.get("verdict"))
