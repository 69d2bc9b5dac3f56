"""Products and sums over the symbols of a sample, bounded one symbol at a time.

A function here returns an `Inference`: premises to prove for every count j or probability p, and
what follows from them. The rule that takes the same inputs checks the proofs of those premises.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gtproofs.kernel.definedness import needs
from gtproofs.kernel.operators import exp
from gtproofs.kernel.sampling import (
    AVERAGES,
    MULTINOMIAL,
    bound_variables,
    opened,
    sample_conditions,
)
from gtproofs.kernel.terms import (
    COMPARISONS,
    ZERO,
    Term,
    add,
    bind,
    build,
    eq,
    fresh,
    is_whole,
    le,
    lt,
    mul,
)
from gtproofs.kernel.theorems import Fact, Sequent, Theorem, require, rule
from gtproofs.logic import sampling
from gtproofs.logic.sampling import (
    OUTCOME,
    expectation,
    is_random,
    kind,
    operands,
)

EXPONENTIAL_SERIES = Fact(
    "Exponential series",
    "For real x, the sum of x^j/j! over j >= 0 converges to exp(x).",
    "Rudin, Principles of Mathematical Analysis, chapter 8",
)
BINOMIAL_THEOREM = Fact(
    "Binomial theorem",
    "(x+y)^m is the sum of C(m,j) x^j y^(m-j) over j = 0..m.",
    "NIST Digital Library of Mathematical Functions, 1.2.2",
)
POISSONISATION = Fact(
    "Poissonisation",
    "The counts in n independent draws have the law of independent Poisson variables with means"
    " n p_u, given that these add up to n. A sum of independent Poisson variables is Poisson.",
    "Kingman, Poisson Processes, section 1.2",
)
ANTICHAINS = Fact(
    "LYM inequality for Poisson counts",
    "Take a set of vectors, none of which is at least another in every place. Independent Poisson"
    " variables fall in it with at most the largest probability of one value of their sum.",
    "Harper, The morphology of partially ordered sets, Journal of Combinatorial Theory A 17"
    " (1974), the product theorem; Engel, Sperner Theory, chapter 4",
)
Proofs = tuple[Theorem, ...]
Pieces = tuple[tuple[Term, Term, Term], ...]


class Inference(NamedTuple):
    variables: tuple[Term, ...]  # the premises hold for all their values
    premises: list[tuple[Term, list[Term]]]  # each with what it may assume of them and the sample
    conditions: list[Term]
    conclusion: Term

    def given(self, proofs: Proofs) -> Sequent:
        require(len(proofs) == len(self.premises), "each premise needs one proof")
        kept = {*self.conditions, *needs(self.conclusion)}
        for (goal, allowed), proof in zip(self.premises, proofs, strict=True):
            require(proof.conclusion is goal, "a premise is about other terms")
            kept |= proof.hypotheses.difference(allowed)
        _fixed([*kept, self.conclusion], *self.variables)
        return kept, self.conclusion


def _fixed(terms: Iterable[Term], *variables: Term) -> None:
    moves = any(is_random(term) or not term.variables.isdisjoint(variables) for term in terms)
    require(not moves, "something depends on the sample or on a variable that must be arbitrary")


def _power_term(j: Term, x: Term) -> Term:
    return x**j / build("factorial", j)


def _poisson(j: Term, mean: Term) -> Term:
    return _power_term(j, mean) * exp(-mean)


def _from_zero(total: Term, j: Term) -> Term:
    require(total.op == "sum" and total.args[0] is ZERO, "needs a finite sum that starts at 0")
    return opened(total, (j,))


def series(total: Term, j: Term, pieces: Pieces) -> Inference:
    """A piece (c, x, d) is the series of c exp(x), started at j = d.

    If the pieces add up to terms that are never negative, no partial sum exceeds the whole.
    """
    body = _from_zero(total, j)
    require(all(is_whole(d) for _, _, d in pieces), "a series starts at a whole index")
    terms = [build("ite", le(d, j), c * _power_term(j - d, x), 0) for c, x, d in pieces]
    premises = [(eq(body, add(*terms)), [le(0, j)]), (le(0, body), [le(0, j)])]
    whole = add(*[c * exp(x) for c, x, _ in pieces])
    return Inference((j,), premises, [le(0, d) for _, _, d in pieces], le(total, whole))


def _multiple(term: Term, op: str) -> tuple[Term, Term]:
    """The one count or mass in a product, and its coefficient."""
    factors = term.args if term.op == "mul" else (term,)
    random = [factor for factor in factors if is_random(factor)]
    require([kind(atom) for atom in random] == [op], f"{term} is not a multiple of one {op}")
    return random[0], mul(*[factor for factor in factors if not is_random(factor)])


def _weights(mean: Term, p: Term, j: Term) -> tuple[Term, Term, list[Term]]:
    """Read the mean of exp(b M_k + the sum of c(j) Phi_j over k < j <= n).

    That is a product over symbols: one seen j times gives exp(b p) if j = k, exp(c(j)) if j > k,
    and 1 otherwise. Returns n, the factor times Pois(j; n p), and the conditions.
    """
    body = opened(mean, (OUTCOME,))
    require(body.op == "exp", "not the mean of an exponential")
    require(p.op == "real", "a probability is a real variable")
    exponent = body.args[0]
    require(exponent.op == "add" and len(exponent.args) == 2, "the exponent must have two terms")
    tilt, total = sorted(exponent.args, key=lambda term: term.op == "sum")
    require(total.op == "sum", "the exponent must hold a sum over the counts")
    (mass, b), (phi, c) = _multiple(tilt, "mass"), _multiple(opened(total, (j,)), "phi")
    n, k = operands(mass)
    require(phi is sampling.phi(n, j), "the counts must be those of the same sample")
    weight = exp(build("ite", lt(j, k), 0, build("ite", eq(j, k), b * p, c)))
    limits = [eq(total.args[0], k + 1), eq(total.args[1], n)]
    return n, _poisson(j, n * p) * weight, [*sample_conditions(mass), *limits]


def product(mean: Term, p: Term, j: Term) -> Inference:
    """With Poisson counts the factors are independent. Each has mean at most 1."""
    n, weighted, conditions = _weights(mean, p, j)
    premise = le(bind("sum", (j,), weighted, 0, n), 1), [lt(0, p), le(p, 1)]
    return Inference((p, j), [premise], conditions, le(_poisson(n, n) * mean, 1))


def spread_product(
    mean: Term, p: Term, j: Term, share: Term, rest: Term, gated: bool, peak: Term
) -> Inference:
    """The weighted probabilities are at most those of U + V, for independent U and V.

    U is Poisson with mean `share` n p, and the law of V is the summand of `rest`. If `gated`, V is
    dropped where U = 0. Either way the total over symbols rises with each U, so for fixed V's the
    U's that make it n form an antichain. `peak` bounds the probabilities of the sum of the U's.
    """
    n, weighted, conditions = _weights(mean, p, j)
    chance, rate, symbol = _from_zero(rest, j), share * n * p, [lt(0, p), le(p, 1)]
    _fixed([rest], j)
    (v,) = bound_variables(rest, weighted, share)
    law = bind("sum", (v,), opened(rest, (v,)) * _poisson(j - v, rate), 0, j)
    if gated:
        law += exp(-rate) * (build("ite", eq(j, 0), 1, 0) - chance)
    premises = [
        (le(0, chance), [*symbol, le(0, j)]),
        (le(rest, 1), symbol),
        (le(weighted, law), [*symbol, le(0, j)]),
        (le(_poisson(j, share * n), peak), [le(0, j)]),
    ]
    conditions += [le(0, share), eq(rest.args[1], n)]
    return Inference((p, j), premises, conditions, le(_poisson(n, n) * mean, peak))


def rare_event(
    event: Term, p: Term, mass: Term, height: Term, slope: Term, level: Term
) -> Inference:
    """Markov's inequality for the sum of p_u/Bin(k; n, p_u) over the symbols seen k times.

    Its mean is at most 1. On the event, `level` times each term is at least height + slope p_u,
    and these add up to at least 1.
    """
    require(event.op in COMPARISONS and p.op == "real", "needs a comparison and a real variable")
    require(kind(mass) == "mass", "not a mass")
    require(p not in (height + slope).variables, "the line must be the same for every symbol")
    (n, k), phi = operands(mass), sampling.phi(*operands(mass))
    binomial = build("binomial", n, k) * p**k * (1 - p) ** (n - k)
    premises = [
        (le(1, height * phi + slope * mass), [event]),
        (le((height + slope * p) * binomial, level * p), [event, lt(0, p), le(p, 1)]),
    ]
    chance = expectation(build("ite", event, 1, 0))
    conditions = [*sample_conditions(phi), *sample_conditions(mass), le(k, n), le(0, level)]
    return Inference((p,), premises, conditions, le(chance, level))


@rule(EXPONENTIAL_SERIES)
def exponential_series(proofs: Proofs, total: Term, j: Term, pieces: Pieces) -> Sequent:
    """Sum the exponential series."""
    return series(total, j, pieces).given(proofs)


@rule(POISSONISATION)
def poissonise(proofs: Proofs, mean: Term, p: Term, j: Term) -> Sequent:
    """Make the counts independent."""
    return product(mean, p, j).given(proofs)


@rule(POISSONISATION, ANTICHAINS)
def poissonise_with_spread(
    proofs: Proofs, mean: Term, p: Term, j: Term, share: Term, rest: Term, gated: bool, peak: Term
) -> Sequent:
    """Make the counts independent, and bound the chance that they add up to n."""
    return spread_product(mean, p, j, share, rest, gated, peak).given(proofs)


@rule(MULTINOMIAL, AVERAGES)
def markov_over_symbols(
    proofs: Proofs, event: Term, p: Term, mass: Term, height: Term, slope: Term, level: Term
) -> Sequent:
    """Markov's inequality, for a sum over the symbols seen k times."""
    return rare_event(event, p, mass, height, slope, level).given(proofs)


@rule(BINOMIAL_THEOREM)
def binomial_theorem(x: Term, y: Term, m: Term) -> Sequent:
    """The binomial theorem, divided by m!."""
    require(is_whole(m), "the exponent must be whole")
    j = fresh("j", x, y, m, integer=True)
    total = bind("sum", (j,), _power_term(j, x) * _power_term(m - j, y), 0, m)
    return [le(0, m), *needs(x), *needs(y)], eq(total, _power_term(m, x + y))


@rule()
def mass_within_count(n: Term, k: Term) -> Sequent:
    """No symbol has probability above 1."""
    phi = sampling.phi(n, k)
    return sample_conditions(phi), le(sampling.mass(n, k), phi)


@rule()
def mass_elsewhere(n: Term, k: Term) -> Sequent:
    """Some draw fell on another symbol, which has positive probability."""
    phi = sampling.phi(n, k)
    return [*sample_conditions(phi), lt(k * phi, n)], lt(sampling.mass(n, k), 1)
