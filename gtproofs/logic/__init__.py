"""What is built on the kernel without being trusted: definitions and derived rules."""
