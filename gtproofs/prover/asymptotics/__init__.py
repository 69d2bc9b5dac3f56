"""Limits, orders of growth, suprema and infima."""
