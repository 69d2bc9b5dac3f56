"""Typed text and sympy formulas as terms."""
