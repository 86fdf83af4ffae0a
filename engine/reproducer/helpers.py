"""Helpers whose source goes into regression tests, so each stands alone and has no annotations."""

# mypy: disable-error-code="no-untyped-def, no-untyped-call"


def ends_cleanly(call, seconds, megabytes):
    """Whether the call returns, or raises an ordinary exception, within these limits."""
    import contextlib
    import multiprocessing
    import os
    import resource
    import sys
    import threading
    import time

    def peak():
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit

    def watch(most):
        while peak() <= most:
            time.sleep(0.01)
        os._exit(1)

    def child():
        most = peak() + megabytes
        threading.Thread(target=watch, args=[most], daemon=True).start()
        with contextlib.suppress(ValueError):
            call()
        os._exit(42 if peak() <= most else 1)  # a status that sys.exit is unlikely to give

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(seconds)
    process.kill()
    return process.exitcode == 42


def field(result, path):
    """The part of a report at a dotted path, or None. A named list counts by its length."""
    for key in result if isinstance(result, dict) and "." in path else ():
        if path.startswith(f"{key}."):  # a key may be a number, or hold a dot itself
            return field(result[key], path[len(f"{key}.") :])
    for name in path.split("."):
        if name.isdecimal():
            result = result[int(name)] if result is not None and int(name) < len(result) else None
        else:
            result = result.get(name) if isinstance(result, dict) else getattr(result, name, None)
    is_of_reports = isinstance(result, list | tuple) and not name.isdecimal()
    return len(result) if is_of_reports else result


def numbers_in(result):
    """Every number in a result, however it is nested."""
    result = result.tolist() if hasattr(result, "tolist") else result
    result = vars(result) if hasattr(result, "__dataclass_fields__") else result
    if isinstance(result, dict | list | tuple):
        parts = result.values() if isinstance(result, dict) else result
        return [number for part in parts for number in numbers_in(part)]
    return [result] if isinstance(result, int | float) else []


def picked(result, key):
    """The key, attribute or index of a result. Dots lead further in.

    Commas make a tuple, in which `_` stands for a part that it lacks. `*` is each of its items.
    Semicolons part the rows of a table.
    As in Python, `[::-1]` at the end of a part turns it round, and `+[1]` appends a number.
    `mean()` is the mean of the items, and `/100` at the end turns percent into a fraction.
    """
    if hasattr(result, "keys") and key in result:
        return result[key]
    if ";" in key:
        return [list(picked(result, row)) for row in key.split(";")]
    if "," in key:
        return tuple(None if k == "_" else picked(result, k) for k in key.split(","))
    if key.endswith("]") and "+[" in key:
        key, _, end = key.rpartition("+[")
        return [*picked(result, key), float(end[:-1])]
    if key.endswith("[::-1]"):
        return list(picked(result, key.removesuffix("[::-1]")))[::-1]
    if key.endswith("/100"):
        return (picked(result, key[:-4]) if key[:-4] else result) / 100
    if key == "mean()":
        each = result.values() if isinstance(result, dict) else result
        return sum(map(float, each)) / len(each)
    name, dot, rest = key.partition(".")
    if name == "*":
        result = result.to_numpy() if hasattr(result, "columns") else result  # a frame's rows
        items = result.values() if isinstance(result, dict) else result
        return [picked(item, rest) if dot else item for item in items]
    if hasattr(result, "keys") and name in result:
        result = result[name]
    elif name.removeprefix("-").isdecimal():
        result = result[int(name)]
    elif hasattr(result, "keys"):
        raise KeyError(f"{name} is none of the result's keys, {list(result.keys())}")
    else:
        result = getattr(result, name)
    return picked(result, rest) if dot else result
