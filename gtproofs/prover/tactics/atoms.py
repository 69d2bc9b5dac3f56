"""The parts of a comparison that arithmetic cannot open: totals, terms of sequences and so on."""

from collections.abc import Mapping
from functools import lru_cache

from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import COMPARISONS, INTEGER, REAL, Term, build

_OPEN = {*OPERATORS, *COMPARISONS, "defined", "ite", "num", REAL, INTEGER}


@lru_cache(maxsize=100_000)
def _atoms(term: Term) -> tuple[Term, ...]:
    return atoms(*term.args) if term.op in _OPEN else (term,)


def atoms(*terms: Term) -> tuple[Term, ...]:
    """The outermost ones, from left to right."""
    return tuple(dict.fromkeys(atom for term in terms for atom in _atoms(term)))


def is_atom(term: Term) -> bool:
    return term.op not in _OPEN


def with_atoms(term: Term, values: Mapping[Term, Term]) -> Term:
    """With other terms for some of its atoms. Nothing changes inside an atom."""
    if is_atom(term) or values.keys().isdisjoint(_atoms(term)):
        return values.get(term, term) if is_atom(term) else term
    return build(term.op, *[with_atoms(arg, values) for arg in term.args], data=term.data)
