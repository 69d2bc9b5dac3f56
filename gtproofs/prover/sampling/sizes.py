"""Bounds on the absolute value of a term, from bounds on those of its parts."""

from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import Term, add, build, le, number, variable
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, using
from gtproofs.prover.forward import hence, is_defined
from gtproofs.prover.lemmas import proved_once

x, y, a, b = map(variable, "xyab")
_GIVEN = (le(absolute(x), a), le(absolute(y), b))
_CEILINGS = {
    **dict.fromkeys(("add", "min", "max"), a + b),
    **dict.fromkeys(("sin", "cos", "atan", "tanh"), number(2)),
    "mul": a * b,
    "abs": a,
    "exp": exp(a),
}
KEEP_BOUNDED = tuple(_CEILINGS)


def _applied(lemma: Theorem, *sizes: Theorem, **others: Term) -> Theorem:
    values = {variable(name): value for name, value in others.items()}
    for size, given in zip(sizes, _GIVEN, strict=False):
        values |= {given.args[0].args[0]: size.conclusion.args[0].args[0]}
        values |= {given.args[1]: size.conclusion.args[1]}
    theorem = at(lemma, values)
    wanted = sorted((h.args[0] for h in theorem.hypotheses if h.op == "defined"), key=hash)
    return using(theorem, *sizes, *[is_defined(term, *sizes) for term in wanted])


@proved_once
def _of_operator(op: str, arity: int) -> Theorem:
    goal, given = le(absolute(build(op, *(x, y)[:arity])), _CEILINGS[op]), _GIVEN[:arity]
    if op != "mul":
        return hence(goal, *given)
    return hence(
        goal,
        hence(le(absolute(x) * absolute(y), a * b), *given),
        hence(le(absolute(x * y), absolute(x) * absolute(y))),
    )


def of_operator(op: str, *sizes: Theorem) -> Theorem:
    """For an operator of `KEEP_BOUNDED`, with a bound for each argument."""
    if len(sizes) > 2:
        return of_operator(op, of_operator(op, *sizes[:-1]), sizes[-1])
    return _applied(_of_operator(op, len(sizes)), *sizes)


@proved_once
def _of_power(exponent: Term) -> Theorem:
    raised = using(
        law("powers increase", absolute(x), a, exponent),
        hence(le(0, absolute(x))),
        hence(le(0, exponent)),
    )
    return hence(
        le(absolute(x**exponent), a**exponent),
        raised,
        hence(le(absolute(x**exponent), absolute(x) ** exponent)),
    )


def of_power(size: Theorem, exponent: Term) -> Theorem:
    """To a literal natural power."""
    return _applied(_of_power(exponent), size)


@proved_once
def _itself() -> Theorem:
    return hence(le(absolute(x), absolute(x)))


def of_itself(term: Term) -> Theorem:
    return at(_itself(), {x: term})


@proved_once
def _through() -> Theorem:
    return hence(le(absolute(x), b), _GIVEN[0], le(absolute(a), b))


def through(size: Theorem, of_ceiling: Theorem) -> Theorem:
    """With a bound on the ceiling in its place."""
    theorem = _applied(_through(), size, b=of_ceiling.conclusion.args[1])
    return using(theorem, of_ceiling)


@proved_once
def _loosened(is_first: bool) -> Theorem:
    return hence(le(absolute(x), add(*map(absolute, (a, b) if is_first else (b, a)))), _GIVEN[0])


def under_one_ceiling(first: Theorem, second: Theorem) -> list[Theorem]:
    """The two bounds, loosened to be the same."""
    return [
        _applied(_loosened(size is first), size, b=other.conclusion.args[1])
        for size, other in ((first, second), (second, first))
    ]
