"""Ways to hand an array over. The source of each goes into regression tests, so it stands alone."""

from typing import Any

import numpy as np


def as_list(values: Any) -> Any:
    return values.tolist()


def as_list_of_rows(values: Any) -> Any:
    """As a loop collects them: each row is an array, or a numpy number."""
    return list(values)


def as_tuple(values: Any) -> Any:
    """As `zip(*rows)` gives it."""
    return tuple(map(as_tuple, values) if values.ndim > 1 else values.tolist())


def as_masked(values: Any) -> Any:
    """scikit-learn reads the truth and predictions under a mask as it reads the others."""
    return np.ma.array(values, mask=np.arange(values.size).reshape(values.shape) % 3 == 1)


def as_index(values: Any) -> Any:
    import pandas as pd

    return pd.Index(values) if values.ndim == 1 and values.dtype != np.float16 else values


def as_nullable(values: Any) -> Any:
    """With the dtypes of pandas that can hold `pd.NA`, though none does."""
    import pandas as pd

    if values.ndim > 1:
        return pd.DataFrame(dict(enumerate(map(as_nullable, values.T))))
    return pd.Series(pd.array(values) if values.dtype.char not in "eg" else values)


def as_series(values: Any) -> Any:
    import pandas as pd

    return pd.Series(values) if values.ndim == 1 else pd.DataFrame(values)


def as_series_with_own_index(values: Any) -> Any:
    import pandas as pd

    index = np.argsort(values.reshape(len(values), -1)[:, 0], kind="stable")[::-1]
    return pd.Series(values, index) if values.ndim == 1 else pd.DataFrame(values, index)


def as_frame(values: Any) -> Any:
    """Its labels follow from its values, so those of two arguments seldom match."""
    import zlib

    import pandas as pd

    if values.ndim == 1:
        return pd.Series(values)
    random = np.random.RandomState(zlib.crc32(repr(values.tolist()).encode()))
    index = random.permutation(len(values))
    names = random.permutation(values.shape[1]) if values.shape[1] > 1 else [random.randint(99)]
    return pd.DataFrame(values, index, [f"column {name}" for name in names])


def as_pandas_or_array(values: Any) -> Any:
    """Its values decide which, so two arguments often differ."""
    import zlib

    import pandas as pd

    if zlib.crc32(repr(values.tolist()).encode()) % 7 < 3:
        return values
    index = np.arange(len(values))[::-1]
    return pd.Series(values, index) if values.ndim == 1 else pd.DataFrame(values, index)


def with_either_memory_order(values: Any) -> Any:
    """By rows or by columns in memory. Its values decide which, so two arguments often differ."""
    import zlib

    some = values if values.size <= 100 else values.flat[:: values.size // 50]
    return values.copy("F" if zlib.crc32(repr(some.tolist()).encode()) % 7 < 4 else "C")


def with_numpy_options(values: Any) -> Any:
    """The columns stay as they are. `numpy_option` is what happens to each option."""
    return values


def numpy_option(value: Any) -> Any:
    return np.array(value)[()] if isinstance(value, int | float | str | list) else value


def as_strided_view(values: Any) -> Any:
    return np.repeat(values, 2, axis=-1)[..., ::2]


def as_reversed_view(values: Any) -> Any:
    return np.asfortranarray(values[::-1])[::-1]


def as_read_only(values: Any) -> Any:
    values.flags.writeable = False
    return values


def as_typed_list(values: Any) -> Any:
    """As a person types it: the first whole numbers have no decimal point."""
    items = values.tolist()
    for row, item in enumerate(items[:9]):
        if type(item) is float and abs(item) < 2**53 and item % 1 == 0 and str(item) != "-0.0":
            items[row] = int(item)
    return items


def as_big_endian(values: Any) -> Any:
    return values.astype(values.dtype.newbyteorder(">"))


def as_categories(values: Any) -> Any:
    """Labels become a categorical Series whose codes run against their order."""
    import pandas as pd

    if values.dtype.kind == "f":
        return values
    return pd.Series(pd.Categorical(values, np.unique(values)[::-1]))


def as_own_categories(values: Any) -> Any:
    """Labels get codes in the order in which they occur, so those of two columns seldom match."""
    import pandas as pd

    if values.dtype.kind == "f":
        return values
    return pd.Series(pd.Categorical(values, pd.unique(values)))


def as_tensor(values: Any) -> Any:
    import torch

    return torch.from_numpy(values)


def as_float32_tensor(values: Any) -> Any:
    import torch

    return torch.from_numpy(values.astype(np.float32) if values.dtype == np.float64 else values)


def as_column(values: Any) -> Any:
    return values.reshape(-1, 1) if values.ndim == 1 else values


def as_list_of_objects(values: Any) -> Any:
    """Texts, and lists or sets of ids, come in a list. Numbers stay in their array."""
    return values.tolist() if getattr(values, "dtype", None) == np.dtype(object) else values


def joined(cells: Any) -> Any:
    """The items of all rows in one shuffled array, as in a long table."""
    items = np.concatenate([*cells]) if len(cells) else np.zeros(0)
    return items[np.random.RandomState(0).permutation(len(items))]


def keyed(cells: Any) -> Any:
    """A dict of the rows. Their order follows from the values, so two arguments seldom match."""
    import zlib

    random = np.random.RandomState(zlib.crc32(repr(cells[:3].tolist()).encode()))
    return {f"q{row}": cells[row] for row in random.permutation(len(cells))}


def frame_of(columns: Any) -> Any:
    """It has the index of the first column, if that is a Series."""
    import pandas as pd

    index = next((each.index for each in columns.values() if hasattr(each, "iloc")), None)
    return pd.DataFrame({name: np.asarray(each) for name, each in columns.items()}, index)


def records_of(columns: Any) -> Any:
    rows = zip(*(each.tolist() for each in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def tuples_of(columns: Any) -> Any:
    return list(zip(*(each.tolist() for each in columns.values()), strict=True))


def as_interleaved(values: Any) -> Any:
    """Two arrays of one shape and type are views of one buffer, as the columns of a matrix are."""
    spare = vars(as_interleaved).pop("spare", None)
    if spare is None or (spare.shape, spare.dtype) != (values.shape, values.dtype):
        both = np.zeros((*values.shape, 2), values.dtype)
        spare, vars(as_interleaved)["spare"] = both[..., 0], both[..., 1]
    spare[...] = values
    return spare
