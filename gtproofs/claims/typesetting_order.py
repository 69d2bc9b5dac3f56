"""The order in which a mathematician writes terms and factors, which sympy does not keep."""

from collections.abc import Sequence
from typing import Any

import sympy

from gtproofs.syntax.notation import Notation

_FIRST_LETTERS = {"n": 0, "m": 1, "k": 2}  # n - k, but k n


def is_operator(part: Any) -> bool:
    """Whether it reaches over everything to its right, as a sum or a supremum does."""
    return isinstance(part, sympy.Sum) or (isinstance(part, Notation) and not part.is_atomic)


def is_negative(term: Any) -> bool:
    """Whether it is written with a leading minus sign."""
    return sum(bool(f.is_Number and f.is_extended_negative) for f in factors_of(term)) % 2 == 1


def factors_of(term: Any) -> list[Any]:
    """Sympy turns -(k + 1)/n into (-k - 1)/n, and this takes the sign out again."""
    found = []
    for factor in term.args if term.is_Mul else ():
        if factor.is_Add and all(part.as_coeff_Mul()[0] < 0 for part in factor.args):
            found += [sympy.S.NegativeOne, sympy.Add(*(-p for p in factor.args), evaluate=False)]
        elif factor.is_Add and _has_one_denominator(factor):
            found += factor.primitive()  # and (n - 1)/(2 k) into (n/2 - 1/2)/k
        else:
            found += factors_of(factor)
    return found or [term]


def _has_one_denominator(total: Any) -> bool:
    denominators = {getattr(term.as_coeff_Mul()[0], "q", 1) for term in total.args}
    return len(denominators) == 1 and denominators != {1}


def ordered_terms(terms: Sequence[Any]) -> list[Any]:
    """
    >>> n, k = sympy.symbols("n k", integer=True)
    >>> ordered_terms((n - 2 * k - 2).args), ordered_terms((1 - k / n).args)
    ([n, -2*k, -2], [1, -k/n])
    """
    variables = set().union(*(term.free_symbols for term in terms))
    is_series = len(variables) == 1 and all(map(_is_monomial, terms))

    def key(term: Any) -> tuple[Any, ...]:
        sign = not is_series and is_negative(term)
        return term.is_Number, sign, -_degree(term), _letters(term), _spelling(term)

    ordered = sorted(terms, key=key)
    *others, last = ordered
    is_small = all(_is_monomial(term) and _degree(term) <= 0 for term in others)
    is_offset = last == 1 and len(others) == 1 and not any(v.is_integer for v in variables)
    if last.is_Number and (is_small or is_offset):  # 1 + k/n and 1 + x, but k + 1
        ordered = [last, *others]
    leader = next((term for term in ordered if not is_negative(term)), ordered[0])
    ordered.remove(leader)
    return [leader, *ordered]


def ordered_factors(factors: Sequence[Any]) -> list[Any]:
    def key(factor: Any) -> tuple[Any, ...]:
        base = factor.base if factor.is_Pow else factor
        return _rank(factor), sorted(map(str, base.free_symbols)), len(base.args), _spelling(base)

    return sorted(factors, key=key)


def _rank(factor: Any) -> int:
    base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
    is_whole = exponent.is_Number and all(symbol.is_integer for symbol in base.free_symbols)
    if is_operator(base):
        return 12
    if isinstance(base, sympy.log):
        return 11
    if exponent == sympy.S.Half:
        return 8 if base.free_symbols else 1
    if isinstance(base, sympy.exp):
        return 9
    if isinstance(base, sympy.binomial) or r"\binom" in getattr(base, "template", ""):
        return 4
    if isinstance(base, Notation) or not (base.is_Atom or base.is_Add or base.is_Mul):
        return 10
    if base.is_Atom and not base.is_Symbol:
        return 1
    if base.is_Symbol:
        return 2 if is_whole else 5
    return 3 if is_whole and base.is_polynomial() else 6


def _is_monomial(term: Any) -> bool:
    return all((f.base if f.is_Pow else f).is_Atom for f in factors_of(term))


def _degree(term: Any) -> float:
    """Roughly how fast it grows, so that a main term comes before a remainder."""
    if term.is_Symbol:
        return 1
    if term.is_Mul:
        return sum(map(_degree, term.args))
    if term.is_Add:
        return max(map(_degree, term.args))
    if term.is_Pow:
        return _degree(term.base) * (float(term.exp) if term.exp.is_Rational else 1)
    return 0 if term.is_Atom else 9 if is_operator(term) else 1.5


def _letters(term: Any) -> list[tuple[int, str, float]]:
    powers = {f.base: _degree(f) for f in factors_of(term) if f.is_Pow}
    return sorted(
        (_FIRST_LETTERS.get(symbol.name, len(_FIRST_LETTERS)), symbol.name, -powers.get(symbol, 1))
        for symbol in term.free_symbols
    )


def _spelling(part: Any) -> tuple[Any, ...]:
    """Breaks ties the same way in every process."""
    if not part.args:
        return ("", str(part))
    return (type(part).__name__, "", *map(_spelling, part.args))
