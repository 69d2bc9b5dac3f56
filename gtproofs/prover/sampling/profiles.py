"""Each draw and each symbol is counted once: the sum of j Phi_j is n, and that of M_j is 1."""

from gtproofs.kernel.terms import ONE, Operand, Term, bind, eq, le, variable
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, linked, resting_on, using
from gtproofs.logic.sampling import indicator, kind, mass, operands, phi
from gtproofs.prover.forward import by_induction, hence, is_defined, shown
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    count_at_most,
    count_sign,
    counted,
    counts_add_up,
    n,
    seen,
)
from gtproofs.prover.sampling.distribution import AVERAGE, P, u, whole_mass
from gtproofs.prover.sampling.folds import empty_sum, with_term
from gtproofs.prover.sampling.moments import as_average

j, k = (variable(name, integer=True) for name in "jk")


@proved_once
def _adds_up(name: str) -> Theorem:
    is_phi, count = name == "phi", counted(n, u)
    before, reached = int(is_phi) - 1, le(int(is_phi) - 1, k)
    share, whole = (count / P(u), counts_add_up()) if is_phi else (ONE, whole_mass())

    def upto(end: Operand) -> Term:
        return bind("sum", (j,), j * phi(n, j) if is_phi else mass(n, j), before + 1, end)

    def rare(end: Operand) -> Term:
        return share * indicator(le(count, end))

    def claim(end: Operand) -> Term:
        return eq(upto(end), AVERAGE.of(rare(end)))

    def step(so_far: Theorem) -> Theorem:
        value = as_average((phi if is_phi else mass)(n, k + 1))
        value = using(value, hence(le(before + 1, k + 1), reached))
        own, weight = seen(n, u, k + 1), k + 1 if is_phi else ONE
        parts = [(ONE, rare(k)), (weight, 1 / P(u) * own if is_phi else own)]
        linear = resting_on(AVERAGE.expand(rare(k + 1), parts, count_sign()), so_far, value)
        longer = using(with_term(upto(k)), hence(le(before + 1, k + 1), reached))
        longer = using(
            resting_on(longer, so_far), is_defined(weight * value.conclusion.args[0], value)
        )
        return hence(claim(k + 1), longer, so_far, value, linear)

    none = AVERAGE.expand(rare(before), [], count_sign())
    base = hence(claim(before), shown(empty_sum(upto(before))), none)
    every = at(by_induction(k, before, base, step, claim(k)), {k: n})
    every = using(every, hence(le(before, n), le(0, n)))
    same = resting_on(AVERAGE.same(rare(n), share, count_at_most()), whole)
    return linked(upto(n), every, same, whole)


def adding_up(atom: Term) -> Theorem:
    """The sum over j of j Phi_j from 1, or of M_j from 0, up to this atom's number of draws."""
    return at(_adds_up(kind(atom)), {n: operands(atom)[0]})
