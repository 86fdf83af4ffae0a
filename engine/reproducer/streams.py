"""Feed a streaming class. Regression tests hold this source, so it stands alone."""

# mypy: disable-error-code="no-untyped-def, no-untyped-call"


def refill(*buffers):
    """As a caller does that uses its buffers again."""
    for buffer in buffers:
        if isinstance(buffer, list):
            buffer[:] = [0] * len(buffer)
        elif getattr(buffer, "ndim", 0):
            buffer[...] = 0


def fed(new, methods, batches, twists=(), other=None, refill=refill):
    """The result after these batches, each of which is the arguments and keywords of an update."""
    import contextlib
    import warnings

    def call(metric, name, *arguments, **keywords):
        return getattr(metric, methods[name])(*arguments, **keywords)

    def peek(metric):  # the rows so far may have no value
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            call(metric, "compute")

    def feed(metric, batches):
        for place, (arguments, keywords) in enumerate(batches):
            if place and "computed midway" in twists:
                peek(metric)
            call(metric, "update", *arguments, **keywords)
            if "refilled" in twists:
                refill(*arguments, *keywords.values())
        return metric

    def merge(metric, *shards):
        if "computed before a merge" in twists:
            peek(metric)
        way = methods["merge_ways"][0]
        for some in [[shard] for shard in shards] if way == "one at a time" else [shards]:
            given = [metric, *some] if methods["merge_is_static"] else [*some]
            result = call(metric, "merge", *([given] if way == "in a list" else given))
            metric = result if methods["merge_returns"] else metric
        return metric

    if methods["probe"]:
        return methods["probe"](new, batches)
    metric = new()
    if "after a reset" in twists:
        call(metric, "update", *other()[0], **other()[1])
        peek(metric)
        call(metric, "reset")
    if "beside another" in twists:
        neighbour = new()
        call(neighbour, "update", *other()[0], **other()[1])
    if "merged into a new one" in twists:
        metric = merge(metric, *(feed(new(), [batch]) for batch in batches))
    elif len(batches) > 1 and any(twist.startswith("merged") for twist in twists):
        later = batches[max(2, len(batches) - 1) :] if "merged midway" in twists else []
        own = batches[1 : len(batches) - len(later)]
        shards = [feed(metric, batches[:1]), *(feed(new(), [batch]) for batch in own)]
        while "merged in pairs" in twists and len(shards) > 2:
            pairs = [shards[at : at + 2] for at in range(0, len(shards), 2)]
            shards = [merge(*pair) if len(pair) > 1 else pair[0] for pair in pairs]
        metric = feed(merge(*shards[:: -1 if "merged backwards" in twists else 1]), later)
    else:
        feed(metric, batches)
    if "beside another" in twists:
        call(neighbour, "update", *other()[0], **other()[1])
        new()
    if "computed twice" in twists:
        call(metric, "compute")
    return call(metric, "compute")
