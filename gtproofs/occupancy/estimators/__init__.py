"""Estimators of the mass of the items seen k times."""
