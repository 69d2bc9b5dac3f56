"""What a derivation declares, and its result."""
