"""The risk of an estimator on one distribution."""
