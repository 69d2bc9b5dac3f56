"""Finite supports, on which any sum over symbols converges."""

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import (
    HALF,
    Term,
    bind,
    build,
    defined,
    function_of,
    le,
    lt,
    opposite,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    defined_by,
    for_all,
    restated,
    resting_on,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import over_symbols
from gtproofs.prover.forward import (
    applied,
    characterised,
    folded,
    hence,
    is_defined,
    obtained,
    selected,
    shown,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import AVERAGE, P, u
from gtproofs.prover.sampling.folds import last_term
from gtproofs.prover.sampling.ranges import throughout, x
from gtproofs.prover.sampling.weighted import arbitrary, series_over

SUPPORT_SIZE = over_symbols(x, x**-1)
_BODY = arbitrary("f", (x,))


@proved_once
def _converges() -> Theorem:
    size = written_out(assume(defined(SUPPORT_SIZE)), "symbol_sum")
    start, one = variable("N", integer=True), AVERAGE.weighed(P(u) ** -1)
    last = build("max", start, 0)
    terms = function_of(u, AVERAGE.weighed(substitute(_BODY, {x: P(u)})))

    def from_there(near: Theorem) -> Theorem:
        """The partial sums then differ by less than 1, so no more symbols count."""
        beyond = le(last + 1, u)
        sums = [applied(near, end) for end in (u - 1, u)]
        sums = [
            using(t, hence(le(start, end), beyond)) for t, end in zip(sums, (u - 1, u), strict=True)
        ]
        step = resting_on(last_term(bind("sum", (u,), one, 1, u)), hence(le(1, u), beyond), *sums)
        value = shown(selected(one, assume(lt(0, P(u)))), lt(0, P(u)))
        step = restated(substitute(step.conclusion, {one: one.args[1]}), step, value)
        none = cases(lt(0, P(u)), hence(le(P(u), 0), step, lt(0, P(u)), *sums), assume(le(P(u), 0)))
        rest = series_over(u, last + 1).expand(terms(u), [], none)
        each = _defined_choice(terms(u), throughout("symbols", defined(_BODY)))
        head = using(
            textbook("sum is defined", s=terms, m=1, n=last),
            for_all(u, each, le(1, u), le(u, last)),
        )
        whole = using(
            textbook("series from two parts", s=terms, m=1, n=last + 1), hence(le(1, last + 1))
        )
        whole = using(whole, is_defined(whole.conclusion.args[1], head, rest))
        return defined_by(whole, whole.conclusion.args[0])

    theorem = obtained(
        start,
        using(applied(characterised(size, "series")[0], HALF), evaluate(lt(0, HALF))),
        from_there,
    )
    return folded(defined(over_symbols(x, _BODY)), theorem, "symbol_sum")


def _defined_choice(choice: Term, value: Theorem) -> Theorem:
    """A term that is 0 outside the support is defined, if it is inside."""
    condition = choice.args[0]
    inside = using(selected(choice, assume(condition)), value)
    outside = selected(choice, assume(opposite(condition)))
    return cases(condition, defined_by(inside, choice), defined_by(outside, choice))


def on_finite_support(total: Term) -> Theorem:
    """The sum over symbols is defined, if `SUPPORT_SIZE` is, and its body on the whole range."""
    return at(_converges(), {_BODY.args[0]: total.args[-1]})
