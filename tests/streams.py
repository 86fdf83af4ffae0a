"""Streaming classes: right ones in each protocol, and each usual fault."""

import numpy as np


def floats(values):
    return np.array(values, dtype=float).ravel()


class Squares:
    """The mean squared error, shaped as in torcheval."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.total, self.weight = 0.0, 0.0

    def update(self, y_true, y_pred, sample_weight=None):
        errors = (floats(y_true) - floats(y_pred)) ** 2
        weights = np.ones(len(errors)) if sample_weight is None else floats(sample_weight)
        self.total += errors @ weights
        self.weight += weights.sum()

    def compute(self):
        return self.total / self.weight

    def merge_state(self, metrics):
        for other in metrics:
            self.total, self.weight = self.total + other.total, self.weight + other.weight
        return self


class OneAtATime(Squares):
    """As in torchmetrics."""

    def merge_state(self, incoming_state):
        super().merge_state([incoming_state])


class Sums(Squares):
    """Each subclass merges as a function of all its shards."""

    merge_state = None

    @classmethod
    def summed(cls, shards):
        return Squares.merge_state(cls(), shards)


class OfAList(Sums):
    @classmethod
    def merge(cls, shards):
        return cls.summed(shards)


class OfAnyNumber(Sums):
    @classmethod
    def merge(cls, first, *others):
        return cls.summed([first, *others])


class OfAPair(Sums):
    @staticmethod
    def merge(a, b):
        return a.summed([a, b])


class IntoTheFirst(Sums):
    @staticmethod
    def merge(a, b):
        Squares.merge_state(a, [b])


class KerasLike:
    def __init__(self, name="mse"):
        self.reset_state()

    def reset_state(self):
        self.errors = []

    def update_state(self, y_true, y_pred):
        self.errors += ((floats(y_true) - floats(y_pred)) ** 2).tolist()

    def result(self):
        return np.mean(self.errors)

    def merge(self, other):
        both = type(self)()
        both.errors = self.errors + other.errors
        return both


class Bare:
    """Takes the predictions first, needs a keyword, and has neither a reset nor a merge."""

    def __init__(self, unit, alpha=0.5):
        self.losses, self.unit, self.alpha = [], unit, alpha

    def update(self, preds, target):
        errors = floats(target) - floats(preds)
        self.losses += np.maximum(self.alpha * errors, (self.alpha - 1) * errors).tolist()

    def compute(self):
        return {"loss": np.mean(self.losses) * self.unit}


class Area:
    """ROC AUC."""

    def __init__(self):
        self.labels, self.scores = [], []

    def update(self, y_true, y_score):
        self.labels.append(floats(y_true))
        self.scores.append(self.kept(floats(y_score)))

    def kept(self, scores):
        return scores

    def compute(self):
        labels, scores = np.concatenate(self.labels), np.concatenate(self.scores)
        negatives, positives = np.sort(scores[labels == 0]), scores[labels == 1]
        below = negatives.searchsorted(positives) + negatives.searchsorted(positives, "right")
        return below.sum() / (2 * len(negatives) * len(positives))


class SigmoidIfOutside(Area):
    def kept(self, scores):
        is_inside = ((scores >= 0) & (scores <= 1)).all()
        return scores if is_inside else 1 / (1 + np.exp(-scores))


class SkipsOneClass(Area):
    def update(self, y_true, y_score):
        if len(set(floats(y_true))) > 1:
            super().update(y_true, y_score)


class KeepsTheBuffer(Area):
    def update(self, y_true, y_score):
        self.labels.append(floats(y_true))
        self.scores.append(np.asarray(y_score))


class MeanOfMeans(Squares):
    def update(self, y_true, y_pred):
        self.total += np.mean((floats(y_true) - floats(y_pred)) ** 2)
        self.weight += 1


class LastBatch(Squares):
    def update(self, y_true, y_pred):
        self.reset()
        super().update(y_true, y_pred)


class CountsRows(Squares):
    def update(self, y_true, y_pred, sample_weight=None):
        weights = None if sample_weight is None else sample_weight / np.mean(sample_weight)
        super().update(y_true, y_pred, weights)


class DividesInPlace(Squares):
    def compute(self):
        self.total /= self.weight
        return self.total


class KeepsItsResult(Squares):
    def reset(self):
        super().reset()
        self.known = None

    def compute(self):
        self.known = super().compute() if self.known is None else self.known
        return self.known


class KeptOverAMerge(KeepsItsResult):
    def update(self, y_true, y_pred):
        self.known = None
        super().update(y_true, y_pred)


class HalfAReset(Squares):
    def __init__(self):
        self.total, self.weight = 0.0, 0.0

    def reset(self):
        self.total = 0.0


class AveragesShards(Squares):
    def merge_state(self, metrics):
        self.total = np.mean([each.compute() for each in (self, *metrics) if each.weight])
        self.weight = 1.0


class MergesTheFirstShard(Squares):
    def merge_state(self, metrics):
        return super().merge_state(metrics[:1])


class Window(KerasLike):
    def __init__(self):
        super().__init__()
        self.sizes = []

    def update_state(self, y_true, y_pred):
        super().update_state(y_true, y_pred)
        self.sizes.append(len(y_true))
        if len(self.sizes) > 1000:
            del self.errors[: self.sizes.pop(0)]


class StateOnTheClass(KerasLike):
    def reset_state(self):
        StateOnTheClass.errors = []

    def update_state(self, y_true, y_pred):
        self.errors.extend((floats(y_true) - floats(y_pred)) ** 2)


class NeverForgets:
    errors = []  # noqa: RUF012  # this is the fault

    def update(self, y_true, y_pred):
        self.errors.extend((floats(y_true) - floats(y_pred)) ** 2)

    def compute(self):
        return np.mean(self.errors)
