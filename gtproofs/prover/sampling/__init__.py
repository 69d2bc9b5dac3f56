"""Sampling from a distribution on an alphabet: lemmas proved once, and methods for steps."""
