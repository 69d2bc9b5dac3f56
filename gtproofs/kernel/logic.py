"""Cases, contradiction, equality and induction."""

from gtproofs.kernel.definedness import needs
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    Term,
    build,
    defined,
    eq,
    is_whole,
    le,
    lt,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Sequent, Theorem, require, rule


@rule()
def cases(comparison: Term, if_true: Theorem, if_false: Theorem) -> Sequent:
    """It holds in both cases."""
    require(comparison.op in COMPARISONS, "cases need a comparison")
    require(if_true.conclusion is if_false.conclusion, "the cases conclude different things")
    remaining = (if_true.hypotheses - {comparison}) | (if_false.hypotheses - {opposite(comparison)})
    sides = [defined(side) for side in comparison.args if needs(side)]
    return [*remaining, *sides], if_true.conclusion


@rule()
def absurd(goal: Term) -> Sequent:
    """This case cannot occur."""
    return [FALSE], goal


def _values(equations: tuple[Term, ...]) -> dict[Term, Term]:
    require(all(equation.op == "eq" for equation in equations), "only equations can be used")
    require(all(equation.args[0].op != "num" for equation in equations), "a literal stays as it is")
    return {equation.args[0]: equation.args[1] for equation in equations}


@rule()
def rewrite(term: Term, *equations: Term) -> Sequent:
    """Put equals for equals."""
    return [*equations, *needs(term)], eq(term, substitute(term, _values(equations)))


@rule()
def restate(goal: Term, known: Term, *equations: Term) -> Sequent:
    """The same statement, with equals put for equals."""
    values = _values(equations)
    same = substitute(goal, values) is known or substitute(known, values) is goal
    require(same, "the statements differ")
    return [known, *equations], goal


@rule()
def chain(start: Term, *links: Term) -> Sequent:
    """Join the steps."""
    require(bool(links), "there are no steps")
    end = start
    for link in links:
        require(link.op in ("lt", "le", "eq"), "a step must be <, <= or =")
        left, right = link.args
        require(left is end or (link.op == "eq" and right is end), "the steps do not meet")
        end = right if left is end else left
    kinds = {link.op for link in links}
    return links, build("lt" if "lt" in kinds else "le" if "le" in kinds else "eq", start, end)


@rule()
def next_integer(low: Term, high: Term) -> Sequent:
    """Distinct integers differ by at least 1."""
    require(is_whole(low) and is_whole(high), "both sides must be whole")
    return [lt(low, high)], le(low + 1, high)


@rule()
def induct(variable: Term, start: Term, base: Theorem, step: Theorem) -> Sequent:
    """By induction.

    `base` concludes P(start). `step` concludes P(n+1), assuming of n only P(n) and start <= n.
    """
    require(variable.op == "integer", "induction runs over an integer variable")
    require(is_whole(start), "the start must be whole")
    require(variable not in start.variables, "the start depends on the variable")
    reached = le(start, variable)
    about = {h for h in step.hypotheses if variable in h.variables} - {reached}
    require(len(about) == 1, "the step must assume the claim and nothing else of the variable")
    (claim,) = about
    require(substitute(claim, {variable: start}) is base.conclusion, "the base is not P(start)")
    require(
        substitute(claim, {variable: variable + 1}) is step.conclusion, "the step is not P(n+1)"
    )
    return [reached, *base.hypotheses, *(step.hypotheses - {claim})], claim
