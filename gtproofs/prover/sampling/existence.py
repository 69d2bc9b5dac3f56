"""Every distribution has independent draws, and every possible sample has an outcome."""

from collections.abc import Callable

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import exists, negation, unfolded
from gtproofs.kernel.definitions import RANDOM_SEQUENCE, independent
from gtproofs.kernel.facts import fact
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import (
    FALSE,
    INTEGER,
    REAL,
    TOTAL,
    Signature,
    Term,
    as_argument,
    body_at,
    eq,
    function_of,
    le,
    lt,
    ne,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    consequence,
    for_all,
    linked,
    resting_on,
    supposing,
    taking,
    textbook,
    using,
    witnessed,
    written_out,
)
from gtproofs.logic.sampling import DRAWS, OUTCOME, SAMPLING, distribution, drawn_from, where
from gtproofs.prover.forward import applied, folded, hence, meeting, obtained
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import P, u
from gtproofs.prover.sampling.weighted import MEAN, arbitrary, put_for, series_over

i, m, n = (variable(name, integer=True) for name in "imn")
x = variable("x")
U, q = variable_of("U", RANDOM_SEQUENCE), variable_of("q", Signature((REAL,), TOTAL))
IS_DISTRIBUTION = distribution(as_argument(P))
_QUANTILES = function_of((i, OUTCOME), q(U(i, OUTCOME)))


def _still_independent(theorem: Theorem) -> Theorem:
    """From that of the sequence U, the independence of q(U)."""
    test = variable_of("g", Signature((INTEGER, REAL), TOTAL))
    exists_, product_rule = conjuncts(written_out(theorem, "independent"))
    stated = unfolded(independent(_QUANTILES), ["independent"])
    is_small = body_at(body_at(body_at(stated.args[1], test), m), n).args[0]
    rule = applied(product_rule, function_of((i, x), test(i, q(x))), m, n)
    rule = meeting(rule, (i, x), applied(assume(is_small), i, q(x)))
    each = meeting(assume(stated.args[0]), (i, OUTCOME), applied(exists_, i, OUTCOME))
    both = conjunction(each, for_all([test, m, n], rule, is_small))
    return folded(independent(_QUANTILES), both, "independent")


@proved_once
def draws_exist() -> Theorem:
    """If the probabilities are a distribution, then `SAMPLING` holds of some draws."""
    sign, _, whole = conjuncts(written_out(assume(IS_DISTRIBUTION), "distribution"))
    mass = where(le(1, u), P(u))
    same = resting_on(series_over(u).same(mass, P(u)), whole)

    def with_quantile(is_independent: Theorem, support: Theorem, law: Theorem) -> Theorem:
        stated = unfolded(drawn_from(as_argument(P), _QUANTILES), ["drawn_from"])
        draw = applied(conjuncts(written_out(is_independent, "independent"))[0], i, OUTCOME)
        wanted = body_at(body_at(stated.args[1], i), OUTCOME)

        def at_symbol(is_u: Theorem, positive: Theorem) -> Theorem:
            known = [is_u, *[hence(part, positive) for part in (le(1, u), lt(0, P(u)))]]
            return using(witnessed(wanted, u), *known)

        drawn = obtained(u, resting_on(applied(support, U(i, OUTCOME)), draw), at_symbol)
        chances = meeting(assume(stated.args[2]), (i, u), applied(law, i, u))
        parts = conjunction(
            _still_independent(is_independent), for_all([i, OUTCOME], drawn), chances
        )
        both = conjunction(
            assume(IS_DISTRIBUTION),
            folded(drawn_from(as_argument(P), _QUANTILES), parts, "drawn_from"),
        )
        goal = exists(DRAWS, SAMPLING)
        some = using(
            witnessed(goal, _QUANTILES), folded(body_at(goal, _QUANTILES), both, "sampling")
        )
        return meeting(some, (i, OUTCOME), draw)

    def with_uniform_draws(*uniform: Theorem) -> Theorem:
        law = using(textbook("mass is a law", s=function_of(u, mass), m=1), *uniform)
        law = meeting(
            using(law, linked(same.conclusion.args[0], same, whole)), (u,), applied(sign, u)
        )
        return obtained(q, law, lambda *parts: with_quantile(uniform[0], *parts))

    return obtained(U, fact("uniform draws exist"), with_uniform_draws)


def for_some(population: Theorem, theorem: Theorem) -> Theorem:
    """The theorem, no longer assuming `SAMPLING` or what `population` says of some distribution.

    `population` concludes `exists(PROBABILITIES, IS_DISTRIBUTION, ...)`.
    """
    return taking(P, population, taking(DRAWS, draws_exist(), theorem))


@proved_once
def _possible() -> Theorem:
    value = arbitrary("f", (OUTCOME,))
    goal = exists(OUTCOME, ne(value, 0))
    never = consequence(assume(negation(goal)), connectives.exhibit(goal, OUTCOME))
    zero = cases(ne(value, 0), hence(eq(0, value), never), hence(eq(0, value), eq(value, 0)))
    mean = MEAN.expand(value, [], using(zero, MEAN.term(value)))
    impossible = resting_on(
        hence(FALSE, mean, lt(0, MEAN.of(value))), assume(lt(0, MEAN.of(value)))
    )
    return using(connectives.by_contradiction(goal), supposing(negation(goal), impossible))


def at_an_outcome(event: Term, prove: Callable[[Theorem], Theorem]) -> Theorem:
    """What `prove` concludes from `event` != 0, assuming that its mean is positive."""
    return obtained(OUTCOME, at(_possible(), put_for({arbitrary("f", (OUTCOME,)): event})), prove)
