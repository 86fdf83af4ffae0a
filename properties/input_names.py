"""The names under which inputs go where no metric is named. Importing this loads nothing."""

DOMAINS = {
    "binary_scores": "labels 0 and 1, and any real score",
    "probabilities": "labels 0 and 1, and the probability of 1",
    "class_labels": "a true and a predicted label",
    "class_scores": "a label, and a probability for each class",
    "multilabel": "true and predicted 0/1 indicators",
    "amounts": "any real truth and prediction",
    "counts": "truth of 0 or more, and predictions above 0",
    "ensembles": "truth (N,) and members (N, S)",
    "rankings": "relevance and scores, a row for each query",
    "partitions": "two partitions of the same rows",
    "points": "points (N, features), and their cluster labels",
}
OWN_STRATEGY, OWN_DATA, OWN_COLUMNS = "your_inputs", "your_data", "your_columns"
