"""Derivatives, behaviour at the ends of a range, and induction."""
