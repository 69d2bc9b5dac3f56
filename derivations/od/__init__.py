"""Ohannessian and Dahleh, "Distribution-Dependent Performance of the Good-Turing Estimator"."""

from gtproofs.derivations.od._main import MAIN
from gtproofs.derive import Paper

_FOUNDATIONS = ("ranking", "support", "limits", "envelopes", "breaches", "laws", "existence")
"""What the paper takes for granted about its definitions."""

PAPER = Paper(
    "Ohannessian and Dahleh",
    MAIN,
    read_from="a machine transcription",
    groundwork=(*_FOUNDATIONS, "known"),
    typeset=True,
)
SHIPPED = (*_FOUNDATIONS, "geometric", "power_laws", "known")

SECTIONS = (
    "introduction",
    "rates",
    "geometric",
    "power_laws",
    "weibull",
    "taxonomy",
    "lemma",
    "theorem1",
    "theorem2",
    "converse_steps",
    "converse",
    "concentration",
    "corollaries",
    "remarks",
    "conclusion",
    "orders",
    *_FOUNDATIONS,
    "known",
)
