"""LaTeX formulas as terms. TeX is never run."""
