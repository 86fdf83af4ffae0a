"""Read all that a caller can read from a result. Regression tests hold this source too.

A path has a step for each key, label or index, and `@name` for an attribute.
"""

# mypy: disable-error-code="no-untyped-def, no-untyped-call, var-annotated"

import numpy as np


def part(result, path):
    """An array counts as the tuple of its cells, and the other way round."""
    leaves = parts(result)
    below = [leaf for name, leaf in leaves.items() if name.rpartition(".")[0] == path]
    for name, leaf in list(leaves.items()):
        for at, cell in np.ndenumerate(leaf) if isinstance(leaf, np.ndarray) else ():
            leaves[".".join([*[name] * bool(name), *map(str, at)])] = cell
    return leaves.get(path, below if f"{path}.0".lstrip(".") in leaves else None)


def parts(result, unread=None, path="", above=()):
    """A number, an array, a text or None by path. `unread` hears of what only a call can read."""
    if type(result) in (float, np.float64, type(None)):
        return {path: result if result is None else float(result)}
    if any(result is each for each in above):
        return {path: "(holds itself)"}
    try:
        content = content_of(result) if len(above) < 20 else NotImplemented
    except Exception:
        if hasattr(type(result), "__next__"):  # a generator does the function's work as it is read
            raise
        content = NotImplemented
    names, methods = attributes_of(result) if len(above) < 20 else ([], [])
    held = {name: each for kind in type(result).__mro__[::-1] for name, each in vars(kind).items()}
    getters = {n: type(held[n]) for n in names if hasattr(type(held.get(n)), "__get__")}
    fields = ("member_descriptor", "_tuplegetter")
    computed = {name for name, kind in getters.items() if kind.__name__ not in fields}
    if sum(each is property for each in above) > 2:  # each may make a new object, without end
        names, methods = [n for n in names if n not in computed], sorted({*methods, *computed})
    if unread and (methods or (content is NotImplemented and not names)):
        unread(result, path, methods)
    leaves, inner = {}, content if isinstance(content, dict) else {}
    if not isinstance(content, dict) and not (content is NotImplemented and names):
        leaves[path] = "(an object)" if content is NotImplemented else content
    for name in names:
        try:
            inner[f"@{name}"] = getattr(result, name)
        except Exception as error:
            inner[f"@{name}"] = f"(raises {type(error).__name__})"
    for step, each in inner.items():
        way = (*above, result, *[property] * (step[:1] == "@" and step[1:] in computed))
        leaves |= parts(each, unread, f"{path}.{step}" if path else step, way)
    return leaves or {path: np.empty(0)}


def content_of(result):
    """A leaf, or the items by step, or NotImplemented if it is no number, text or container."""
    import datetime
    import decimal
    import hashlib
    import itertools
    import numbers
    from collections import abc

    if all(hasattr(type(result), name) for name in ("detach", "cpu", "is_floating_point")):
        result = result.detach().cpu()
        result = (result.double() if result.is_floating_point() else result).numpy()
    if isinstance(result, datetime.timedelta | np.timedelta64):
        return float(np.timedelta64(result) / np.timedelta64(1, "s"))
    if isinstance(result, numbers.Real | decimal.Decimal | np.bool_):
        return hex(result) if isinstance(result, int) and abs(result) > 1e308 else float(result)
    if isinstance(result, numbers.Complex):
        return {"(real)": result.real, "(imaginary)": result.imag}
    if isinstance(result, str | bytes | datetime.date | datetime.time | np.datetime64):
        text = str(result)
        rest = hashlib.sha256(text.encode(errors="replace")).hexdigest() if len(text) > 200 else ""
        return text[:200] + rest
    if isinstance(result, abc.Set):
        are_numbers = all(isinstance(each, numbers.Real) for each in result)
        ordered = sorted(result, key=None if are_numbers else lambda each: repr(parts(each)))
        return {"(members)": ordered}
    if isinstance(result, abc.Iterator):
        return {"(items)": list(itertools.islice(result, 10**7))}
    if getattr(getattr(result, "dtype", None), "ordered", False):  # `<` reads its categories
        return {"(cells)": result.astype(object), "(order)": list(result.dtype.categories)}
    if (labelled := labelled_items(result)) is not None:
        return labelled
    if hasattr(result, "__array__") or hasattr(result, "toarray"):
        return array_content(result.toarray() if hasattr(result, "toarray") else result)
    if not isinstance(result, abc.Sequence | abc.ValuesView):
        return NotImplemented
    items = list(result)
    if not isinstance(result, tuple) and all(type(each) in (float, int) for each in items):
        return array_content(items) if all(abs(each) < 1e308 for each in items) else by_place(items)
    return by_place(items)


def labelled_items(result):
    """Of a mapping, a Series or a data frame, and otherwise None."""
    from collections import abc

    result = result.to_series() if hasattr(result, "coords") and result.shape else result
    is_array = hasattr(result, "__array__")
    if isinstance(result, abc.Mapping) or (is_array and hasattr(result, "iloc")):
        if is_array and result.ndim == 1 and result.index.dtype.kind in "iu":
            order = np.argsort(np.asarray(result.index))
            if np.array_equal(np.asarray(result.index)[order], np.arange(len(order))):
                return array_content(np.asarray(result)[order])
        pairs = result.items()
    elif is_array and hasattr(result, "columns"):
        pairs = ((name, result[name]) for name in result.columns)
    else:
        return None
    found = {}
    for key, value in pairs:
        found.setdefault(step_of(key), []).append(value)
    return {step: values if len(values) > 1 else values[0] for step, values in found.items()}


def step_of(key):
    """Equal keys have one spelling, and no other key has it."""
    key = key.item() if isinstance(key, np.generic) else key
    if isinstance(key, tuple | frozenset):
        steps = list(map(step_of, key))
        return f"({', '.join(steps if isinstance(key, tuple) else sorted(steps))})"
    if isinstance(key, int | float) and key % 1 == 0:
        return str(int(key))
    if not isinstance(key, str):
        return f"({key})"
    is_plain = key[:1].isalpha() and all(each.isalnum() or each in "_- " for each in key)
    return key if is_plain else repr(key[:])


def array_content(values):
    if np.ma.is_masked(values):
        return {"(cells)": values.tolist()}
    values = np.asarray(values)
    if values.dtype.names:
        return {step_of(name): values[name] for name in values.dtype.names}
    if values.dtype.kind in "biuf":
        return values.astype(np.float64) if values.ndim else float(values)
    if not values.ndim:
        return NotImplemented if values.dtype.kind == "O" else content_of(values[()])
    return by_place(values)


def by_place(items):
    return {str(place): each for place, each in enumerate(items)}


def attributes_of(result):
    """The names of its data and of its methods, beside those that its kind of container has."""
    import datetime
    import enum
    import inspect
    import sys
    from pathlib import Path

    def is_standard(kind):
        return kind.__module__.partition(".")[0] in sys.stdlib_module_names and (
            getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
            or kind.__module__ == "builtins"
        )

    def is_installed(kind):
        package = kind.__module__.partition(".")[0]
        file = str(getattr(sys.modules.get(package), "__file__", ""))
        records = Path(file).parent.parent.glob(f"{package}-*.dist-info") if is_array else ()
        return "-packages" in file or any(records)

    if inspect.isroutine(result) or isinstance(result, type | type(sys)):
        return [], []
    kinds = [kind for kind in type(result).__mro__ if not is_standard(kind)]
    is_array = hasattr(type(result), "__array__") or hasattr(type(result), "toarray")
    own = [kind for kind in kinds if not is_installed(kind)]
    if (is_array or isinstance(result, datetime.date | datetime.timedelta)) and not own:
        return [], []
    defined = {name: each for kind in (own or kinds)[::-1] for name, each in vars(kind).items()}
    state = getattr(result, "__dict__", {})
    if isinstance(result, enum.Enum):  # its class holds the other members, which are no part of it
        members = type(result).__members__
        defined = {name: each for name, each in defined.items() if name not in members}
        state = {"name": result.name, "value": result.value, **state}
    readable = "array bool call contains float getattr getitem int iter len lt str"
    special = {f"__{name}__" for name in readable.split()}
    names = [name for name in {**defined, **state} if name[:1] != "_" or name in special]
    methods = [
        name
        for name in names
        if name not in state
        and (callable(defined[name]) or isinstance(defined[name], classmethod | staticmethod))
    ]
    return sorted(set(names) - set(methods)), sorted(methods)


HELPERS = (part, parts, content_of, labelled_items, step_of, array_content, by_place, attributes_of)
