"""An input: its named axes, its options and its recipe."""

import numpy as np
import pytest

from metricgate.engine.observe import Call, observe
from metricgate.model.case import DRAW, LARGE, MEMBER, ROW, Case
from metricgate.model.recipe import MadeOnDemand, Step

SQUARE = Case.of([1, 2], [[1, 2], [3, 4]], sample_weight=[5, 6])


def counted(rows):
    return {"y_true": np.arange(rows), "y_pred": np.ones(rows)}


def scaled(data, factor):
    return {**data, "y_pred": data["y_pred"] * factor}


def columns(case):
    return {name: values.tolist() for name, values in case.arrays.items()}


def test_taking_rows_leaves_a_list_option_of_the_same_length_whole():
    case = Case.of([0, 1, 2], [2, 1, 0], sample_weight=[4, 5, 6]).given(labels=[2, 0, 1])
    taken = case.take(np.array([2]))
    assert columns(taken) == {"y_true": [2], "y_pred": [0], "sample_weight": [6]}
    assert taken.options == {"labels": [2, 0, 1]}


def test_an_axis_is_found_by_its_name_and_not_by_its_length():
    case = SQUARE.with_axis("y_pred", MEMBER)
    assert (case.axes_of("y_true"), case.axes_of("y_pred")) == ((ROW,), (ROW, MEMBER))
    taken = case.take(slice(1), MEMBER)
    assert columns(taken) == columns(case) | {"y_pred": [[1], [3]]}
    assert (taken.lengths(ROW), taken.lengths(MEMBER)) == ({2}, {1})


def test_an_unnamed_axis_belongs_to_its_column_alone():
    case = Case.of(SQUARE.y_pred, SQUARE.y_pred)
    taken = case.take(slice(1), case.axes_of("y_pred")[1])
    assert (taken.y_true.shape, taken.y_pred.shape) == ((2, 2), (2, 1))


def test_draws_become_rows_and_members_do_not():
    assert columns(SQUARE.with_axis("y_pred", DRAW).flat()) == {
        "y_true": [1, 1, 2, 2],
        "y_pred": [1, 2, 3, 4],
        "sample_weight": [5, 5, 6, 6],
    }
    assert columns(SQUARE.with_axis("y_pred", MEMBER).flat()) == columns(SQUARE)


def test_an_option_is_not_taken_for_a_column():
    with pytest.raises(TypeError, match="power is no column"):
        SQUARE.but(power=2)


def test_without_drops_a_column_or_an_option():
    case = SQUARE.given(power=2).without("power").without("sample_weight")
    assert (list(case.arrays), case.options) == (["y_true", "y_pred"], {})
    assert case.weights.tolist() == [1, 1]


def test_the_digest_names_the_values_and_the_key_also_their_delivery():
    case = Case.of([0, 1], [0.5, 1])
    others = [case.given(power=1), case.but(y_pred=np.float32([0.5, 1])), case.take(slice(1))]
    assert len({each.digest for each in [case, Case.of([0, 1], [0.5, 1]), *others]}) == 4
    delivered = [case, case.delivered(list), case.delivered(before=others[0])]
    assert len({each.digest for each in delivered}) == 1
    assert len({each.key for each in delivered}) == 3


@pytest.mark.parametrize("rows", [3, LARGE + 1])
def test_a_step_extends_the_recipe_and_any_other_change_ends_it(rows):
    case = Case.made_by(counted, rows=rows).then(Step(scaled, {"factor": 2}, "doubled"))
    assert isinstance(case.arrays, MadeOnDemand) == (rows > LARGE)
    assert case.y_pred.tolist() == case.recipe.made()["y_pred"].tolist() == [2] * rows
    assert case.given(power=1).recipe.features == ["doubled"]
    assert case.following(case.recipe.starting_with(rows=2)).y_pred.tolist() == [2, 2]
    assert case.but(y_pred=case.y_true).recipe is case.take(slice(2)).recipe is None


def test_a_large_input_is_described_without_being_made():
    case = Case.made_by(counted, rows=10**15)
    assert (case.rows, case.size, list(case.arrays)) == (10**15, 10**15, ["y_true", "y_pred"])
    assert case.digest != case.then(Step(scaled, {"factor": 2})).digest


@pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="it has no padding here")
def test_the_padding_of_a_long_double_is_no_part_of_its_digest():
    clean, padded, next_up = (np.ones(2, np.longdouble) for _ in range(3))
    clean.view(np.uint8)[-1], padded.view(np.uint8)[-1] = 0, 255
    next_up[0] += np.finfo(np.longdouble).eps
    digests = [Case.of([0, 1], scores).digest for scores in (clean, padded, next_up)]
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize("rows", [3, LARGE + 1])
@pytest.mark.parametrize("form", [None, lambda values: values.repeat(2)[::2]])
def test_input_counts_as_changed_by_its_bits_at_any_size(rows, form):
    call = Call((np.append(np.full(rows - 1, np.nan), 0.0),), {}, form)
    assert not observe(len, call).changed_input
    assert observe(lambda values: values.put(-1, -0.0), call).changed_input


def test_a_scalar_in_place_of_a_column_is_one_row():
    assert Case.of(np.array(1.0), np.array(0.5)).rows == 1
