"""Classical inequalities that the papers cite, proved here for reuse."""

SECTIONS = (
    "elementary",
    "norms",
    "means",
    "divergences",
    "summation",
    "integrals",
    "binomials",
    "lobes",
    "stirling",
    "poisson",
    "poisson_limit",
)
