"""Every two features meet, in few rows."""

from itertools import combinations, product

import numpy as np
import pytest

from metricgate.properties.axes import Feature, each_once, every_pair


@pytest.fixture(params=range(3))
def random(request):
    return np.random.RandomState(request.param)


def axes_of(*lengths):
    return [[Feature() for _ in range(length)] for length in lengths]


def met(rows):
    return {pair for row in rows for pair in combinations(row, 2)}


def pairs(axes):
    return {pair for one, other in combinations(axes, 2) for pair in product(one, other)}


def test_every_pair_is_met_in_far_fewer_rows_than_the_product(random):
    axes = axes_of(3, 8, 1, 6, 7, 2, 5)
    rows = list(every_pair(axes, random))
    assert all(each in axis for row in rows for each, axis in zip(row, axes, strict=True))
    assert met(rows) == pairs(axes)
    assert len(rows) < 2 * 8 * 7


def test_an_axis_in_focus_meets_every_other_feature(random):
    *others, focus = axes = axes_of(6, 6, 2)
    rows = list(every_pair(axes, random, focus=2))
    assert met(rows) >= {pair for axis in others for pair in product(axis, focus)}
    assert len(rows) < 6 * 6


def test_each_feature_occurs_in_as_many_rows_as_the_longest_axis_has(random):
    axes = axes_of(3, 8, 5)
    rows = list(each_once(axes, random))
    assert [set(column) for column in zip(*rows, strict=True)] == list(map(set, axes))
    assert len(rows) == 8


def test_a_feature_meets_all_the_options_that_it_fits_and_no_other(random):
    powers = [Feature(options={"power": power}) for power in (0, 1, 2)]
    zeros = Feature(fits=lambda options: options["power"] < 2)
    axes = [powers, [Feature(), zeros], *axes_of(4, 3)]
    assert met(every_pair(axes, random)) == pairs(axes) - {(powers[2], zeros)}


def test_a_pair_beside_a_blunt_feature_is_met_again_without_it(random):
    blunt, sharp = Feature(blunt=True), axes_of(4, 3, 5)
    rows = list(every_pair([*sharp, [blunt, Feature()]], random))
    assert met(row for row in rows if blunt not in row) >= pairs(sharp)
    assert met(rows) >= {(each, blunt) for axis in sharp for each in axis}
