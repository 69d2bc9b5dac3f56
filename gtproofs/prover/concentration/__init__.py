"""Generating functions of counts, and the tail bounds that follow: long lemmas, proved once."""
