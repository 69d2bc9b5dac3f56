"""Rigorous maxima of sums of log-concave bumps."""
