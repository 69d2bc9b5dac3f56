"""Infinite series."""
