"""Approximate values of any term, for searches. No verdict rests on these."""
