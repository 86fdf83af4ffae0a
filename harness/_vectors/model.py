"""The format of a file of vectors. docs/vectors.schema.json is made from it."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ..model.errors import CannotRun

MOST_BYTES = 300_000
Type = Literal["int", "bigint", "float", "text", "ids", "grades"]


class Settings(Struct):
    """The flags with which the file was written."""

    option: list[str]
    contract: Literal["drop-in", "kernel"]
    seed: int


class Vector(Struct):
    """One call, and its right outcome.

    A number that JSON cannot hold is text: "NaN", "Infinity", "-Infinity", or the digits of
    each cell of a bigint input, which has an integer past 2**53.
    """

    id: str
    inputs: Annotated[dict[str, list[Any]], Meta(description="The columns, by their names.")]
    types: Annotated[dict[str, Type], Meta(description="What the cells of each input are.")]
    options: dict[str, Any]
    repeats: Annotated[int, Meta(ge=1, description="Join so many copies of each input.")]
    read_at: Annotated[list[float] | None, Meta(description="Where to read a fitted map.")]
    refused: Annotated[bool, Meta(description="The call must fail. There is then no value.")]
    value: Annotated[Any, Meta(description="A number, nested lists of them, or such by path.")]
    tolerance: Annotated[Any, Meta(description="The largest right error, in the value's shape.")]
    convention: Annotated[bool, Meta(description="The metric has no value here by definition.")]
    exposes: Annotated[str, Meta(description="A mistake with which code fails this vector.")]


class Vectors(Struct):
    """Test vectors for one metric."""

    schema: Literal[1]
    metric: str
    settings: Settings
    arguments: Annotated[list[str], Meta(description="The inputs that come first, in order.")]
    conventions: Annotated[dict[str, Any], Meta(description="Those that the values follow.")]
    vectors: list[Vector]


def line_of(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value), allow_nan=False, separators=(",", ":"))


def text_of(file: Vectors) -> str:
    """With a line for each vector, so that a diff can be read."""
    head = line_of(msgspec.structs.replace(file, vectors=[])).removesuffix("]}")
    return head + "\n" + ",\n".join(map(line_of, file.vectors)) + "\n]}\n"


def read(path: Path) -> Vectors:
    if not path.is_file():
        raise CannotRun(f"There is no file {path}.")
    if path.stat().st_size > 100 * MOST_BYTES:  # a formatter may have spread it out
        raise CannotRun(f"{path} is too large to be a file of vectors.")
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=Vectors)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise CannotRun(f"{path} is no file of vectors that this release reads: {error}.") from None
