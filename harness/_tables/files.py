"""Read the columns that are wanted of a CSV, Parquet or npz file."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path

import duckdb
import numpy as np

from ..model.errors import CannotRun
from .columns import Column, Stored, connected, within_memory
from .contents import MOST_BYTES, MOST_ROWS, SAMPLE, Contents, Wanted, refuse_above
from .csv_file import read_csv
from .table import Table


def refuse_missing(path: Path) -> None:
    if not path.is_file():
        raise CannotRun(f"{path} is not a file. Give the path of a CSV, Parquet or npz file.")


def read_table(
    path: Path, needed: Iterable[str | Collection[str]] = (), optional: Iterable[str] = ()
) -> Table:
    """Read `.parquet`, `.pq` and `.npz` files as such, and any other as CSV. See `Wanted`."""
    refuse_missing(path)
    refuse_above(path, path.stat().st_size, MOST_BYTES, "bytes")
    read = {".npz": _read_npz, ".parquet": _read_parquet, ".pq": _read_parquet}
    with tempfile.TemporaryDirectory() as folder:
        # DuckDB reads a copy, since it takes * ? [ in a name for a pattern.
        contents = read.get(path.suffix.lower(), read_csv)(
            path, Path(folder, "table"), Wanted(needed, optional)
        )
    if not contents.columns or not contents.length:
        raise CannotRun(f"{path} has no rows of data.")
    return Table(path, contents)


def _read_parquet(path: Path, scratch: Path, is_wanted: Wanted) -> Contents:
    file = [str(shutil.copyfile(path, scratch))]
    try:
        with connected() as database, within_memory():
            [(rows,)] = database.execute("SELECT count(*) FROM read_parquet(?)", file).fetchall()
            refuse_above(path, rows, MOST_ROWS, "rows")
            schema = database.execute("SELECT name FROM parquet_schema(?)", file).fetchall()
            head = database.execute(f"FROM read_parquet(?) LIMIT {SAMPLE}", file).fetchnumpy()
            columns: list[tuple[str, Column | None]] = []
            for number, name in enumerate(head, 1):
                # DuckDB renames the second of `Score` and `score` to `score_1`, hiding the clash.
                name, column = name if (name,) in schema else re.sub(r"_\d+$", "", name), None
                if is_wanted(name):
                    read = database.execute(f"SELECT #{number} FROM read_parquet(?)", file)
                    [cells] = read.fetchnumpy().values()
                    column = Stored(np.asanyarray(cells))
                columns.append((name, column))
    except duckdb.Error:
        raise CannotRun(f"{path} is not a readable Parquet file. Export it again.") from None
    return Contents(columns, rows, list(map(np.asanyarray, head.values())))


def _read_npz(path: Path, scratch: Path, is_wanted: Wanted) -> Contents:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        refuse_above(path, unpacked, MOST_BYTES, "bytes when unpacked")
        with np.load(path, allow_pickle=False) as arrays:
            found = [(name, np.asarray(arrays[name])) for name in arrays.files]
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise CannotRun(
            f"{path} cannot be read ({error}). Save arrays of numbers or strings with numpy.savez."
        ) from None
    found = [(name, cells) for name, cells in found if cells.ndim]  # a scalar is no column
    if len(counts := {len(cells) for _, cells in found}) > 1:
        lengths = ", ".join(f"{name!r} has {len(cells)}" for name, cells in found)
        raise CannotRun(f"{path}: every array needs the same number of rows, but {lengths}.")
    columns = [(name, Stored(cells) if is_wanted(name) else None) for name, cells in found]
    return Contents(columns, max(counts, default=0), [])
