"""The built-in claims, written on the public API."""

SECTIONS = ("painsky", "od", "field", "lemmas", "own")
