"""Manuscripts as they stand: documents to formulas, links, statements and verdicts."""
