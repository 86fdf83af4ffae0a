"""Write the real model output that `make verify` compares on.

The data sets ship inside scikit-learn:
- Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0);
- the diabetes data of Efron, Hastie, Johnstone and Tibshirani, "Least Angle Regression" (2004).
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import TweedieRegressor
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier


def out_of_fold(data, predict):
    features, truth = data
    folds = KFold(4, shuffle=True, random_state=0).split(features)
    return pd.concat(
        pd.DataFrame(
            {
                "fold": fold,
                "y_true": truth[test],
                "y_pred": predict(features[train], truth[train], features[test]),
            }
        )
        for fold, (train, test) in enumerate(folds)
    )


def tree(features, truth, new):
    model = DecisionTreeClassifier(max_depth=3, min_samples_leaf=10, random_state=0)
    return model.fit(features, truth).predict_proba(new)[:, 1]


def tweedie(features, truth, new):
    return TweedieRegressor(power=1.5, alpha=0.001).fit(features, truth).predict(new)


if __name__ == "__main__":
    here = Path(__file__).parent
    scores = out_of_fold(load_breast_cancer(return_X_y=True), tree)
    scores.to_csv(here / "tree_scores.csv", index=False)
    predictions = out_of_fold(load_diabetes(return_X_y=True), tweedie)
    predictions.to_csv(here / "tweedie_predictions.csv", index=False)
