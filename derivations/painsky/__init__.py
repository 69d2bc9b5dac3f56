"""Painsky, "Convergence Guarantees for the Good-Turing Estimator", JMLR 23 (2022)."""

from gtproofs.derivations.painsky._main import MAIN
from gtproofs.derive import Paper

PAPER = Paper("Painsky", MAIN, noteworthy=["painsky.fig4.hybrid"], typeset=True)
SECTIONS = (
    "estimators",
    "confidence",
    "gt_risk",
    "moments",
    "theorem1",
    "averages",
    "theorem4",
    "prokhorov",
    "theorem5",
    "bounded_alphabet",
    "figure1",
    "diagonal_maximum",
    "gt_maximisers",
    "binomial_bounds",
    "theorem6",
    "corollary7",
    "ml_risk",
    "ml_diagonal_maximum",
    "ml_maximisers",
    "theorem8",
    "ml_rate",
    "figure2",
    "hybrid_threshold",
    "theorem9",
    "orders",
    "true_order",
    "additive_risk",
    "simultaneous",
    "figure3",
    "experiments",
    "figure4",
)
