def report(y_true, y_pred, name):
    return {name: (y_true == y_pred).mean()}
