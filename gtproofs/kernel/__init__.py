"""All trusted code. It imports FLINT and nothing else of gtproofs; see docs/trust.md."""

from gtproofs.kernel import operators  # noqa: F401  (terms cannot be built without the table)
