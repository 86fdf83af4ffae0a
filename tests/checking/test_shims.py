"""An old function that hands its work to a new one which has no code of its own."""

from functools import partial

import numpy as np
import pytest

import metricgate

NEW = """
    from functools import partial
    import numpy as np
    def loss(y, p, power):
        return float(np.mean(np.abs(1.0 * np.asarray(y) - p) ** power))
    new = partial(loss, power=2)
    """
COMMAND = "check m:new --against m:old --inputs amounts --only values.small_inputs --budget quick"


@pytest.mark.parametrize(
    ("old", "status"),
    [
        ("TABLE = {'mse': new}; old = lambda y, p: TABLE['mse'](y, p)", 2),
        ("old = (lambda inner: lambda y, p: inner(y, p))(new)", 2),
        ("import gc; gc.freeze(); old = lambda y, p: new(y, p)", 2),
        ("TABLE = [new]; old = lambda y, p: loss(y, p, 2)", 0),
    ],
)
def test_a_partial_is_seen_wherever_the_old_code_keeps_it(cli, write, old, status):
    write("m.py", NEW + old)
    ran = cli(COMMAND)
    assert (ran.status, "m:old calls m:new" in ran.err) == (status, bool(status)), ran


def test_a_function_with_no_name_that_the_old_one_holds_has_no_verdict():
    new = partial(lambda y, p, power: np.mean((y - p) ** power), power=2)
    with pytest.raises(metricgate.CannotRun, match="holds the function under test"):
        metricgate.check(new, against=lambda y, p: new(y, p), inputs="amounts")
