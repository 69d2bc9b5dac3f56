"""Published tail bounds for the missing mass and for the number of singletons."""

from gtproofs.kernel.sampling import sample_conditions
from gtproofs.kernel.terms import Term, build, le, lt
from gtproofs.kernel.theorems import Fact, Sequent, require, rule
from gtproofs.logic.sampling import expectation, is_random, mass, operands, phi

MISSING_MASS_TAILS = Fact(
    "Concentration of the missing mass",
    "After n draws, the missing mass is more than t above its mean with probability at most"
    " exp(-n t^2), and likewise below.",
    "McAllester and Ortiz, Concentration inequalities for the missing mass and for histogram rule"
    " error, Journal of Machine Learning Research 4 (2003)",
)
BOUNDED_DIFFERENCES = Fact(
    "Bounded differences inequality",
    "If no one of n independent draws can change a function by more than c, it is more than t"
    " above its mean with probability at most exp(-2 t^2/(n c^2)), and likewise below.",
    "McDiarmid, On the method of bounded differences, Surveys in Combinatorics (1989), Lemma 1.2",
)


def _deviation(atom: Term, quantity: Term, side: Term, t: Term, exponent: Term) -> Sequent:
    require(side.op == "num" and abs(side.data) == 1, "the side is 1 for above or -1 for below")
    require(not is_random(t), "the deviation must not depend on the sample")
    beyond = lt(t, side * (quantity - expectation(quantity)))
    chance = expectation(build("ite", beyond, 1, 0))
    conditions = [*sample_conditions(atom), le(1, operands(atom)[0]), lt(0, t)]
    return conditions, le(chance, build("exp", -exponent))


@rule(MISSING_MASS_TAILS)
def missing_mass_tail(n: Term, side: Term, t: Term) -> Sequent:
    """the missing mass concentrates about its mean"""
    missing = mass(n, 0)
    return _deviation(missing, missing, side, t, n * t**2)


@rule(BOUNDED_DIFFERENCES)
def singletons_tail(n: Term, side: Term, t: Term) -> Sequent:
    """one draw changes Phi_1/n by at most 2/n"""
    singletons = phi(n, 1)
    return _deviation(singletons, singletons / n, side, t, n * t**2 / 2)
