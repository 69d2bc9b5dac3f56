"""Asymptotic antiderivatives and antidifferences of a term, far out in its variable."""

from collections.abc import Iterator
from functools import cached_property

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute, log
from gtproofs.kernel.terms import INTEGER, ZERO, Term, add, le, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.monomials import over, parted, powers, times
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.integrals.antiderivatives import slope_of


class Primitive:
    """The body is the step of `main`, but for something below the step of a multiple of `spare`.

    The approach is that of the body's variable. A step is a difference if that is an integer, and
    otherwise a derivative. Terms that do not grow are left out of `main` if it is `coarse`.
    """

    def __init__(self, inner: Approach, body: Term, count: int, coarse: bool = False) -> None:
        self.inner, self.body, self.main = inner, body, ZERO
        for done in range(count + 1):
            self._rest = found = inner.resolved(body - self.step(self.main), least=done + 1)
            if not found.scale:
                self.spare, self.growth = ZERO, -1
                return
            inverse = attempt(inner.once, _inverse, found.scale)
            if done and not inverse:  # its growth may turn on a parameter, but this much is safe
                self.spare /= log(inner.t)
                return
            term, slope, self.growth = need(inverse)
            self.spare = term / slope
            is_plain = found.parts and inner.is_fixed(found.parts[0][1])
            if done == count or not is_plain or (coarse and self.growth < 0):
                return
            self.main = add(self.main, forms.collected(found.parts[0][1] / slope) * term)

    def step(self, term: Term) -> Term:
        return step(self.inner.t, term)

    def at(self, term: Term, value: Term) -> Term:
        return substitute(term, {self.inner.t: value})

    @cached_property
    def proof(self) -> tuple[Term, Theorem]:
        """H, and that |body - step(main)| <= step(H) eventually."""
        inner, bound = self.inner, self._rest.whole
        scale = 2 * bound.constant * parted(bound.monomial)[1]
        ceiling = scale * self.spare if bound.constant else ZERO
        room, steps = self.step(ceiling), []
        wide = [(inner.prove(le(bound.size, room)).conclusion,)] if bound.constant else []
        for term, summands in ((bound.term, bound.above), (-bound.term, bound.below)):
            steps.append(inner.close(combination(le(term, room), *summands, *wide)))
        theorem = inner.close(law("bound on both signs", bound.term, room), *steps)
        need(theorem.conclusion.args[0] is absolute(self.body - self.step(self.main)))
        return ceiling, theorem


def step(x: Term, term: Term) -> Term:
    return substitute(term, {x: x + 1}) - term if x.op == INTEGER else slope_of(term, x)


def _inverse(inner: Approach, monomial: Term) -> tuple[Term, Term, int]:
    """A term whose step is about a constant times the monomial; that constant; and its growth."""
    for term in _candidates(inner, monomial):
        found = attempt(inner.resolved, step(inner.t, term))
        if found and found.parts and inner.compare(found.parts[0][0], monomial) == 0:
            ratio = need(inner.resolved(found.term / monomial).parts)[0][1]
            growth = inner.growth(need(inner.resolved(term).scale))
            if inner.is_fixed(ratio) and growth and inner.sure_sign(ratio):
                return term, ratio, growth
    raise Failed


def _candidates(inner: Approach, monomial: Term) -> Iterator[Term]:
    x = inner.t
    exponents = [q * g.args[0] for g, q in powers(monomial).items() if g.op == "exp"]
    rate = attempt(lambda: inner.resolved(slope_of(add(*exponents), x)).scale)
    if rate and inner.compare(rate, x**-1) > 0:
        if x.op == INTEGER and inner.growth(rate) >= 0:
            yield from (monomial, substitute(monomial, {x: x - 1}))
        else:
            yield over(monomial, rate)
        return
    for factor in (x, x * log(x), x * log(x) * log(log(x))):
        if inner.growth(need(inner.resolved(term := times(factor, monomial)).scale)):
            yield term
