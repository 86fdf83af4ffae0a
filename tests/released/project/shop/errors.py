import numpy as np


def squared_error(members, truth):
    errors = (members - truth[:, None]) * 1.0
    return np.mean(errors**2)
