"""The untrusted search for counterexamples; the kernel confirms what it finds."""
