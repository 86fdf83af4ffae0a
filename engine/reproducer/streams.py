"""Feed a streaming class. Regression tests hold this source, so it stands alone."""

# mypy: disable-error-code="no-untyped-def, no-untyped-call, var-annotated"


def refill(*buffers):
    """As a caller does that uses its buffers again."""
    for buffer in buffers:
        if isinstance(buffer, tuple):
            refill(*buffer)
        elif isinstance(buffer, list):
            buffer[:] = [0] * len(buffer)
        elif getattr(buffer, "ndim", 0) and not hasattr(buffer, "columns"):
            buffer[...] = 0


def row_by_row(function, /, *columns, **keywords):
    """The result of a call for each row."""
    rows = len(columns[0]) if columns else 0
    named = {k for k, value in keywords.items() if isinstance(value, list) and len(value) == rows}
    return [
        function(
            *cells, **{k: value[row] if k in named else value for k, value in keywords.items()}
        )
        for row, cells in enumerate(zip(*columns, strict=True))
    ]


def mean_of_queries(function, /, *tables, named_tables=(), **keywords):
    """For a function that scores one query, which is a row of each table. Part by part."""
    import numpy as np

    def mean(results):
        results = [r._asdict() if hasattr(r, "_asdict") else r for r in results]
        results = [vars(r) if hasattr(r, "__dataclass_fields__") else r for r in results]
        if isinstance(results[0], dict):
            return {key: mean([each[key] for each in results]) for key in results[0]}
        if isinstance(results[0], tuple):
            return tuple(map(mean, zip(*results, strict=True)))
        results = [np.nan if each is None else each for each in results]
        is_a_number = hasattr(results[0], "__float__") and not np.ndim(results[0])
        return np.mean(results) if is_a_number else results

    def result(*cells):
        named = dict(zip(named_tables, cells[len(tables) :], strict=True))
        return function(*cells[: len(tables)], **keywords | named)

    columns = [*tables, *(keywords[name] for name in named_tables)]
    return mean([result(*cells) for cells in zip(*columns, strict=True)])


def fed(new, methods, batch, actions, refill=refill, call=None, guard=None):
    """The result of the last action. `batch` gives the arguments and keywords of an update."""
    import collections
    import contextlib
    import warnings

    made = collections.defaultdict(new)

    def act(what, on, given):
        metric = made[on]
        if what in ("compute", "reset"):
            return getattr(metric, methods[what])()
        for at in range(*given) if what in ("update", "refill") else ():
            arguments, keywords = batch(at)
            update = getattr(metric, methods["update"])
            call(update, *arguments, **keywords) if call else update(*arguments, **keywords)
            if what == "refill":
                refill(*arguments, *keywords.values())
        way = methods["merge_ways"][0]
        shards = [made[shard] for shard in given] if what == "merge" else []
        for some in [[shard] for shard in shards] if way == "one at a time" else [shards]:
            if some:
                some = [made[on], *some] if methods["merge_is_static"] else some
                merge = getattr(made[on], methods["merge"])
                result = merge(*([some] if way == "in a list" else some))
                made[on] = result if methods["merge_returns"] else made[on]
        return None

    @contextlib.contextmanager
    def unheeded():
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            yield

    for what, on, given, may_refuse, times in actions[:-1]:
        act("new", on, ())
        with (guard or unheeded)() if may_refuse else contextlib.nullcontext():
            for _ in range(times):
                act(what, on, given)
    return act(*actions[-1][:3])
