from sklearn.metrics import f1_score, mean_squared_error


def bias(y_true, y_pred):
    return sum(p - y for y, p in zip(y_true, y_pred, strict=True)) / len(y_true)


def summary(y_true, y_pred):
    return mean_squared_error(y_true, y_pred), f1_score(y_true, y_pred, average="samples")
