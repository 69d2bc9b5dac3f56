"""Processes, limits and output files."""
