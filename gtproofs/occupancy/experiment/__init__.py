"""Estimators compared on synthetic and real populations."""
