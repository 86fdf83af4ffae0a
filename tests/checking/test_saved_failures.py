"""What an earlier run has saved changes a verdict only by a fault inside the present contract."""

import shutil

import pytest

BARE = """
import numpy as np

def average_precision_score(y_true, y_score):
    levels, places = np.unique(y_score, return_inverse=True)
    found, flagged = np.bincount(places, y_true == 1)[::-1], np.bincount(places)[::-1]
    return found @ (found.cumsum() / flagged.cumsum()) / max(found.sum(), 1)
"""
# It takes the probability of the positive class, and at first gets every layout wrong.
LOG_LOSS = """
import numpy as np

def log_loss(y_true, y_proba):
    {}
    return -np.mean(np.log(np.where(y_true == 1, y_proba, 1 - y_proba).clip(2**-52, 1 - 2**-52)))
"""
RARELY_WRONG = """
import numpy as np

def mean_absolute_error(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred)) + (len(y_true) == int("777"))
"""


def as_in_a_clean_folder(cli, command):
    after = cli(command)
    shutil.rmtree(".metricgate")
    assert after.out.splitlines() == cli(command).out.splitlines()
    return after.status


@pytest.mark.sampled
@pytest.mark.parametrize(
    "then",
    [
        "--contract kernel",
        "--allow interface.lists=meant --allow errors=meant --only *.combined --only values",
    ],
)
def test_a_narrower_contract_is_not_held_to_the_failures_of_a_wider_one(cli, write, then):
    write("k.py", BARE)
    command = "check k.py:average_precision_score --budget quick"
    assert cli(command).status == 1
    assert as_in_a_clean_folder(cli, f"{command} {then}") == 0


def test_a_form_that_the_function_now_refuses_is_not_asked_again(cli, write):
    command = "check k.py:log_loss --budget quick --only values"
    write("k.py", LOG_LOSS.format("return 1 / (y_proba.ndim - 1)"))
    assert cli(command).status == 1
    write("k.py", LOG_LOSS.format("assert y_proba.ndim == 1"))
    assert as_in_a_clean_folder(cli, command) == 0


def test_a_saved_input_that_still_fails_is_shown_as_saved(cli, write):
    write("k.py", RARELY_WRONG)
    for name, rows in (("long.csv", 777), ("short.csv", 3)):
        write(name, "y_true,y_pred\n" + "1,2\n" * rows)
    command = "check k.py:mean_absolute_error --only values.your_data --data"
    assert [cli(command, name).status for name in ("short.csv", "long.csv")] == [0, 1]
    ran = cli(command, "short.csv")
    assert ran.status == 1 and "an earlier run saved in .metricgate/" in ran.out
