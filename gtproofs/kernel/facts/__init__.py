"""Textbook statements, as data. `fact` makes a theorem of one, for `instantiate` to apply."""

from gtproofs.kernel.facts import existence, independence, integrals, limits, series, totals
from gtproofs.kernel.theorems import FACTS, Fact, Sequent, require, rule

_TABLES = totals.TABLES | limits.TABLES | independence.TABLES | integrals.TABLES | series.TABLES
_TABLES |= existence.TABLES
SOURCES = {name: source for source, table in _TABLES.items() for name in table}
FACTS.update({source.name: source for source in _TABLES})


def _source(name: str) -> Fact:
    return SOURCES[name]


@rule(source=_source)
def fact(name: str) -> Sequent:
    """A textbook fact."""
    require(name in SOURCES, "there is no such fact")
    *conditions, conclusion = _TABLES[SOURCES[name]][name]()
    return conditions, conclusion
