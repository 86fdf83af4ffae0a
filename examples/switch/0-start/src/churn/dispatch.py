from sklearn.metrics import average_precision_score

METRICS = {"average_precision": average_precision_score}
