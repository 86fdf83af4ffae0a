"""Functions as people shape them. A model wrote those of `written_blind_*` from the manual."""

from families.entries import Wrong

from . import written_blind_1, written_blind_2, written_blind_3, written_blind_4

BLIND = (written_blind_1, written_blind_2, written_blind_3, written_blind_4)
RIGHT, WRONG = (
    [
        Wrong(metric, function, {}, "values", "")
        for module in BLIND
        for function, metric, is_right, _ in module.CASES
        if is_right == wanted
    ]
    for wanted in (True, False)
)
