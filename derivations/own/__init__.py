"""This project's own results: the worst-case bracket and the adaptive interval."""

from gtproofs.derive import Paper

PAPER = Paper("Our own results", supporting=True, typeset=True)
SECTIONS = (
    *("bracket", "bracket_kernels", "bracket_risks", "bracket_maxima", "sharp_constants"),
    *("interval_weights", "interval_spread", "interval_mean", "interval_tilted"),
    *("interval_likelihood", "interval"),
)
