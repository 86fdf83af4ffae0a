"""Small projects for the gate, which checks only their values so that it is quick."""

import json
from pathlib import Path

LOCK = Path("metricgate.lock.json")
TABLE = """
[[tool.metricgate.kernel]]
target = "{}"
metric = "{}"
budget = "quick"
only = ["values"]
"""
CONFIG = TABLE.format("pkg.m:gamma", "mean_gamma_deviance")
KERNEL = """
import numpy as np
from .helper import unit

def gamma(y, mu):
    return 2 * np.mean(unit(y / mu))
"""
HELPER = "import numpy as np\ndef unit(r):\n    return r - np.log(r) - 1\n"


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def append(name, text):
    with Path(name).open("a") as file:
        file.write(text)


def mutation(name="out.json"):
    return json.loads(Path(name).read_text())["mutation"]


def verdict(ran):
    """All that follows the summary."""
    return ran.out.rpartition("\n\n")[2]
