import metricgate


def test_scikit_learn_is_gone():
    metricgate.assert_never_imports("churn", "sklearn")
