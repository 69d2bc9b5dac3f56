"""Finite distributions as witnesses: found by plain evaluation, and then confirmed by proof."""
