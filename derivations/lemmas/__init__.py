"""Classical inequalities that the papers cite, proved here for reuse."""

from gtproofs.derive import Paper

PAPER = Paper("The library", supporting=True, typeset=True)
SECTIONS = (
    "elementary",
    "norms",
    "means",
    "divergences",
    "summation",
    "integrals",
    "binomials",
    "exponential_series",
    "functions",
    "lobes",
    "stirling",
    "poisson",
    "poisson_limit",
)
