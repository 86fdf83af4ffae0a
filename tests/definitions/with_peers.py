"""`make peers` and `make torch` run this file, with the libraries that it needs."""

import pytest

import metricgate
from metricgate.properties import definitions

from .peers import PEERS

pytestmark = pytest.mark.filterwarnings("ignore")
IN_FLOAT32 = ("dice_score", "mean_iou", "psnr", "token_f1")


@pytest.mark.parametrize(("library", "name"), [(k, name) for k in PEERS for name in PEERS[k]])
def test_a_peer_passes_under_the_conventions_that_it_is_said_to_have(library, name):
    __import__(library)
    [conventions] = definitions.load(name).peers.values()
    result = metricgate.check(
        PEERS[library][name],
        name,
        option=dict(conventions),
        float32=name in IN_FLOAT32,
        contract="kernel",
        only=["values", "degenerate"],  # the rest takes minutes with a slow library
        budget="quick",
        isolate=False,
    )
    assert result.passed, result


def test_each_peer_that_a_verdict_names_is_tried():
    named = {name for name in definitions.names() if definitions.load(name).peers}
    assert named == {name for each in PEERS.values() for name in each}
