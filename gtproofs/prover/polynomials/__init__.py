"""Certificates that a polynomial is not negative."""
