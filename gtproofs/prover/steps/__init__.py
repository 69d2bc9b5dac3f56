"""One step of a derivation, from what it cites."""
