"""The untrusted search for proofs; the kernel checks every step."""
