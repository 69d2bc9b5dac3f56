"""Sums, integrals, limits, orders and quantifiers as terms, for typed text and sympy alike.

An end or a target is a term, or 1 or -1 for that infinity.
"""

from collections.abc import Sequence

from gtproofs.errors import InputError
from gtproofs.kernel import definitions as core
from gtproofs.kernel.connectives import all_of, implies
from gtproofs.kernel.operators import absolute, floor
from gtproofs.kernel.terms import (
    INTEGER,
    REAL,
    ZERO,
    Term,
    build,
    fresh,
    function_of,
    is_whole,
    substitute,
    variable,
)
from gtproofs.logic import vocabulary
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.vocabulary import ceil, interval, size_towards
from gtproofs.syntax.misreadings import MAX_VARIABLES
from gtproofs.typeset.hints import Hints

End = Term | int
_WHOLE_OF_WHOLES = ("add", "mul", "abs", "min", "max", "pow", "factorial", "binomial")


def looks_whole(term: Term) -> bool:
    """Whole wherever people use it as an index: 2^k and n! as well as n - 1."""
    if term.op == "pow" and term.args[1].op == "num":
        return term.args[1].data >= 0 and all(map(looks_whole, term.args))
    if term.op in _WHOLE_OF_WHOLES:
        return all(map(looks_whole, term.args))
    return term.data == ceil or is_whole(term)


def refuse_undeclared(term: Term, role: str) -> None:
    """If only its variables' being real keeps a term from being whole, a declaration is missing."""
    reals = sorted((v.data for v in term.variables if v.op == REAL and v is not OUTCOME), key=str)
    declared = substitute(term, {variable(name): variable(name, True) for name in reals})
    if not looks_whole(term) and looks_whole(declared):
        raise InputError(
            f"{term} is {role}, so it must be whole: declare {', '.join(reals)} with --integer,"
            f" or write floor({term})"
        )


def folded(hints: Hints, op: str, index: Term, body: Term, low: End, high: End) -> Term:
    """A sum, product, maximum or minimum over the integers between two ends."""
    if not isinstance(low, Term) or high == -1 or (high == 1 and op not in ("sum", "prod")):
        raise InputError(f"this {op} cannot run to infinity; only a sum or product can, upwards")
    function, low = hints.function_of([index], body), _whole(low, op, upwards=True)
    if isinstance(high, Term):
        high = _whole(high, op, upwards=False)
        return (
            vocabulary.minimum(low, high, function)
            if op == "minimum"
            else build(op, low, high, function)
        )
    if op == "sum":
        return core.series(low, function)
    last = fresh("N", function, low, integer=True)
    return limit(hints, last, build(op, low, last, function), 1)


def _whole(end: Term, op: str, upwards: bool) -> Term:
    refuse_undeclared(end, f"a limit of a {op}")
    return end if looks_whole(end) else ceil(end) if upwards else floor(end)


def _interval(op: str, low: End, high: End) -> Term:
    if low == 1 or high == -1:
        raise InputError(f"the range of this {op} is empty")
    return interval(*(end if isinstance(end, Term) else None for end in (low, high)))


def integral(hints: Hints, at: Term, body: Term, low: End, high: End) -> Term:
    function = hints.function_of([at], body)
    if isinstance(low, Term) and isinstance(high, Term):
        return vocabulary.oriented_integral(low, high, function)
    if low == 1 or high == -1:
        return -build("integral", _interval("integral", high, low), function)
    return build("integral", _interval("integral", low, high), function)


def extremum(hints: Hints, op: str, at: Term, body: Term, low: End, high: End) -> Term:
    definition = core.supremum if op == "supremum" else vocabulary.infimum
    return definition(_interval(op, low, high), hints.function_of([at], body))


def derivative(hints: Hints, at: Term, body: Term, point: Term | None = None) -> Term:
    if at.op != REAL:
        raise InputError(f"a derivative is taken in a real variable, which {at} is not")
    return core.derivative_at(point or at, hints.function_of([at], body))


def _approach(
    hints: Hints, variables: Sequence[Term], target: End, conditions: Sequence[Term]
) -> list[Term]:
    moving = variables[0]
    hints.moving |= {each.data for each in variables}
    if isinstance(target, Term) and not target.free.isdisjoint(variables):
        raise InputError(f"{moving} cannot tend to {target}, which moves too")
    if isinstance(target, Term) and moving.op == INTEGER:
        raise InputError(f"{moving} is an integer, so it can tend only to inf or -inf")
    return [function_of(variables, all_of(*conditions)), size_towards(moving, target)]


def limit(hints: Hints, at: Term, body: Term, target: End, conditions: Sequence[Term] = ()) -> Term:
    return core.limit(at.op)(
        *_approach(hints, [at], target, conditions), hints.function_of([at], body)
    )


def order(
    hints: Hints,
    name: str,
    variables: Sequence[Term],
    target: End,
    conditions: Sequence[Term],
    sides: tuple[Term, Term],
    scale: Term,
    is_one_sided: bool = False,
) -> Term:
    """f = g + O(scale) for `sides` f and g. The first variable moves, and the rest are uniform."""
    left, main = sides
    if any(OUTCOME in part.free for part in (*sides, scale, *conditions)):
        raise InputError("an order is about numbers: put each random variable inside E[] or P[]")
    if is_one_sided and name == "Theta":
        raise InputError("Theta bounds both sides: write = Theta(h), or <= O(h)")
    if main is not ZERO:
        hints.sides[left - main] = sides
    error = hints.function_of(variables, left - main if is_one_sided else absolute(left - main))
    definition = vocabulary.order(name, tuple(each.op for each in variables))
    return definition(
        *_approach(hints, variables, target, conditions), error, function_of(variables, scale)
    )


def quantified(
    hints: Hints, op: str, variables: Sequence[Term], body: Term, conditions: Sequence[Term] = ()
) -> Term:
    """`forall` or `exists`, over the values that meet the conditions."""
    if conditions:
        body = implies(all_of(*conditions), body) if op == "forall" else all_of(*conditions, body)
    for each in reversed(variables):
        body = build(op, hints.function_of([each], body))
    return body


def independence(hints: Hints, members: Sequence[Term], index: Term | None = None) -> Term:
    """Of several random variables, or of the sequence that one of them runs through."""
    if not all(OUTCOME in member.free for member in members):
        raise InputError("only random variables can be independent; declare them with --random")
    if len(members) > MAX_VARIABLES:
        raise InputError(f"at most {MAX_VARIABLES} can be listed as independent; use a sequence")
    if index is not None:
        return core.independent(hints.function_of([index, OUTCOME], members[0]))
    functions = [hints.function_of([OUTCOME], member) for member in members]
    return vocabulary.mutually_independent(len(members))(*functions)
