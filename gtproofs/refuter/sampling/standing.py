"""A theorem need not assume a distribution, or a bounded function, that it does not mention."""

from collections.abc import Collection

from gtproofs.kernel.terms import Term, function_of, signature, variable
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, using
from gtproofs.logic.sampling import SAMPLING, kind
from gtproofs.prover.sampling.existence import for_some
from gtproofs.refuter.sampling.calculating import Calculator
from gtproofs.refuter.sampling.verifying import SampleVerifier
from gtproofs.refuter.sampling.worlds import World


def with_zero_functions(theorem: Theorem, kept: Collection[Term] = ()) -> Theorem:
    """What holds for every bounded function holds for 0."""
    standing = [h for h in theorem.hypotheses if kind(h) == "standing" and h is not SAMPLING]
    names = sorted((f for h in standing if h not in kept for f in h.free), key=hash)
    verifier = SampleVerifier(Calculator(World()))
    for name in names:
        places = [variable(f"x{place}") for place in range(len(signature(name).parameters))]
        instance = at(theorem, {name: function_of(places, 0)})
        theorem = using(instance, *map(verifier.prove, instance.hypotheses - theorem.hypotheses))
    return theorem


def without_standing(theorem: Theorem, kept: Collection[Term]) -> Theorem:
    """With no standing hypothesis but those that are kept."""
    if SAMPLING in theorem.hypotheses and SAMPLING not in kept:
        calculator = Calculator(World())
        theorem = for_some(calculator.closed(calculator.lemma(calculator.levels.exists)), theorem)
    return with_zero_functions(theorem, kept)
