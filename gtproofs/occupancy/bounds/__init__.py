"""Bounds on the worst-case risk."""
