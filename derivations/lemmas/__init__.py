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
    "concentration_inequalities",
    "moments",
    "named_laws",
    "generating_functions",
    "tails",
    "lobes",
    "stirling",
    "poisson",
    "poisson_limit",
)
