"""The manual lists all that is trusted."""

from pathlib import Path

from gtproofs.kernel.certificates import load_rules
from gtproofs.kernel.theorems import FACTS, RULES

PAGE = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")


def test_every_rule_and_fact_is_listed():
    load_rules()
    assert [name for name in RULES if f"`{name}`" not in PAGE] == []
    assert [name for name in FACTS if f"| {name} |" not in PAGE] == []
