"""Integrals and derivatives."""
