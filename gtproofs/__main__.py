"""`python -m gtproofs`."""

from gtproofs.cli import run

if __name__ == "__main__":
    run()
