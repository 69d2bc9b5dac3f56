"""The worst case over all distributions, from above and from below."""

from gtproofs.kernel.connectives import specialise
from gtproofs.kernel.terms import Term, body_at, fresh
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import consequence, for_all, resting_on, using
from gtproofs.logic.extrema import STANDING, in_each_case, worst_case
from gtproofs.logic.sampling import SAMPLING, is_sampled
from gtproofs.prover.steps.meanings import of_extremum


def _from_each_bound(theorem: Theorem) -> Theorem:
    """Without its hypothesis that a bound for every distribution is one for the standing one."""
    (wanted,) = (h for h in theorem.hypotheses if h.op == "forall" and is_sampled(h))
    bound = fresh("c", wanted)
    is_bound = body_at(wanted, bound).args[0]
    here = assume(is_bound)
    for name in STANDING:
        here = using(specialise(here.conclusion, name), here)
    return using(theorem, for_all(bound, consequence(here), is_bound))


def below_worst_case(worst: Term) -> Theorem:
    """If the worst case is finite, no distribution does worse."""
    require(worst.data == worst_case, "that is no worst case")
    return _from_each_bound(of_extremum(worst, "is the best bound", in_each_case(worst)))


def worst_case_at_most(worst: Term, each: Theorem) -> Theorem:
    """From a bound for the standing distribution, of which it assumes only `SAMPLING`.

    The result assumes that too: the bounds have an infimum because some distribution exists.
    """
    here, bound = each.conclusion.args
    finite = _from_each_bound(of_extremum(worst, "exists", bound, here))
    theorem = using(of_extremum(worst, "is a bound", bound), finite)
    return resting_on(using(theorem, for_all(STANDING, each, SAMPLING)), each)
