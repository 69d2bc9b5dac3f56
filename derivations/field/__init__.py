"""Other results on the missing mass

The statements are as they are commonly quoted, and were not compared with the original papers.
The proofs are ours.
"""

from gtproofs.derive import Paper

PAPER = Paper("Other results", supporting=True, typeset=True)
SECTIONS = ("expectation", "species", "variances", "risks", "plug_in", "power_law", "tails")
