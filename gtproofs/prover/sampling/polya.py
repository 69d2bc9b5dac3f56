"""Signs of rational functions of a sample size and a few probabilities, by Polya's theorem.

Made homogeneous in the probabilities and their complement w, a positive polynomial has only
positive coefficients once multiplied by a high enough power of a positive linear form. Features of
a risk sit at probabilities near 1/n, so the form w + (1 - w) n/2 needs a power that is free of n.
"""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq_mpoly

from gtproofs.kernel.algebra import by_signs
from gtproofs.kernel.fractions import Field
from gtproofs.kernel.terms import ZERO, Term, add, le, lt, mul, power, substitute, variable
from gtproofs.kernel.theorems import Theorem, cut
from gtproofs.prover import forms
from gtproofs.prover.search import Stuck

_POWERS = (0, 2, 4, 8, 16, 24)
_LEAST_SIZES = (1000, 100, 50, 20, *range(10, -1, -1))
_EXCESS, _COMPLEMENT = variable("[n - least]"), variable("[complement]")


def by_polya(function: Term, complement: Term, prove: Callable[[Term], Theorem]) -> Theorem:
    """0 <= function, where `complement` is 1 less the sum of its probabilities. Raises Stuck."""
    chances = sorted(complement.variables, key=repr)
    sizes = function.variables - complement.variables
    is_simplex = forms.collected(complement + add(*chances) - 1) is ZERO
    if len(sizes) != 1 or not is_simplex or not forms.is_rational(function):
        raise Stuck("not a rational function of one size and some probabilities")
    (size,) = sizes
    least = _least_size(size, prove)
    above, below = forms.fraction(function)
    shifted = substitute(above, {size: _EXCESS + least})
    parts = [_EXCESS, _COMPLEMENT, *chances]
    field = Field(shifted, *parts)
    excess, rest, *weights = (field.quotient(part)[0] for part in parts)
    product = _homogeneous(field.quotient(shifted)[0], sum(weights), rest, excess)
    form = rest + sum(weights) * (excess + least + 1) / 2
    for exponent in _POWERS:
        scaled = product * form**exponent
        if all(c > 0 for c in scaled.coeffs()):
            break
    else:
        raise Stuck(f"Polya's method did not prove 0 <= {function}")
    values = {_EXCESS: size - least, _COMPLEMENT: complement}
    written, multiplier = (substitute(forms.as_term(field, p), values) for p in (scaled, form))
    signs = [le(0, part) for part in (*values.values(), *chances)]
    signs += [lt(0, below), lt(0, multiplier)]
    quotient = mul(written, power(below, -1), power(multiplier, -exponent))
    return cut(by_signs(le(0, function), quotient, *signs), *map(prove, signs))


def _least_size(size: Term, prove: Callable[[Term], Theorem]) -> int:
    for least in _LEAST_SIZES:
        with suppress(Stuck):
            prove(le(least, size))
            return least
    raise Stuck(f"{size} may be negative")


def _homogeneous(
    polynomial: fmpq_mpoly, total: fmpq_mpoly, rest: fmpq_mpoly, size: fmpq_mpoly
) -> fmpq_mpoly:
    """Raise each term to one degree in the probabilities, by factors of total + rest = 1."""
    context, place = polynomial.context(), size.degrees().index(1)
    terms = [(sum(e) - e[place], context.term(c, e)) for e, c in polynomial.terms()]
    top = max((degree for degree, _ in terms), default=0)
    return sum((term * (total + rest) ** (top - degree) for degree, term in terms), 0 * rest)
