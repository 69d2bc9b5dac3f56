"""Ordered-field reasoning: identities, signs, and sums of products of known inequalities."""

from functools import cache, lru_cache, reduce
from itertools import product

from gtproofs.kernel.balls import Unsettled, sign
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.fractions import vanishes
from gtproofs.kernel.terms import COMPARISONS, ZERO, Term, add, eq, mul
from gtproofs.kernel.theorems import Refused, Sequent, require, rule
from gtproofs.kernel.values import LAST_PRECISION, Evaluator, settle

Signs = frozenset[int]
_ANY, _POSITIVE, _NONNEGATIVE = frozenset((-1, 0, 1)), frozenset((1,)), frozenset((0, 1))
_OF_GAP = {"lt": _POSITIVE, "le": _NONNEGATIVE, "eq": frozenset((0,)), "ne": frozenset((-1, 1))}


@lru_cache(maxsize=50_000)
def gap(comparison: Term) -> Term:
    """The right side less the left."""
    require(comparison.op in COMPARISONS, "not a comparison")
    return comparison.args[1] - comparison.args[0]


@cache
def _of_product(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a, b in product(left, right))


@cache
def _of_sum(left: Signs, right: Signs) -> Signs:
    pairs = list(product(left, right))
    return _ANY if any(a * b < 0 for a, b in pairs) else frozenset(a or b for a, b in pairs)


def possible_signs(term: Term, *comparisons: Term) -> Signs:
    """The signs that a defined term can have, by its form and comparisons of its parts with 0."""
    known: dict[Term, Signs] = {}
    for comparison in comparisons:
        require(comparison.op in COMPARISONS and ZERO in comparison.args, "no comparison with 0")
        left, right = comparison.args
        part, side = (right, 1) if left is ZERO else (left, -1)
        known[part] = known.get(part, _ANY) & {side * s for s in _OF_GAP[comparison.op]}

    found: dict[Term, Signs] = {}

    def signs(part: Term) -> Signs:
        if part not in found:
            found[part] = by_form(part) & known.get(part, _ANY)
        return found[part]

    def by_form(part: Term) -> Signs:
        op, args = part.op, part.args
        if op == "num":
            return frozenset([sign(part.data)])
        if op in ("add", "mul"):
            return reduce(_of_sum if op == "add" else _of_product, map(signs, args))
        if op == "pow" and args[1].op == "num" and args[1].data != 0:
            exponent = args[1].data
            base = signs(args[0]) - {0} if exponent < 0 else signs(args[0])
            return base if exponent.q == 1 and exponent.p % 2 else frozenset(map(abs, base))
        if op == "pow" and -1 not in signs(args[0]):
            return signs(args[0]) | _POSITIVE
        if op == "abs":
            return frozenset(map(abs, signs(args[0])))
        if op in ("atan", "sinh", "tanh", "erf", "lambertw"):
            return signs(args[0])
        return _POSITIVE if op in ("exp", "cosh", "pi", "erfc") else _ANY

    return signs(term)


@rule()
def identity(left: Term, right: Term) -> Sequent:
    """By algebra."""
    require(left is right or vanishes(right - left), "the sides differ")
    return needs(left) | needs(right), eq(left, right)


@rule()
def by_signs(goal: Term, form: Term, *comparisons: Term) -> Sequent:
    """By the signs of the parts.

    `form` is the gap of the goal, rearranged, and the comparisons are of its parts with 0.
    """
    require(gap(goal) is form or vanishes(gap(goal) - form), "the form is not the gap")
    require(possible_signs(form, *comparisons) <= _OF_GAP[goal.op], "the sign does not follow")
    return [*comparisons, *needs(goal), *needs(form)], goal


@rule()
def combination(goal: Term, *summands: tuple[Term, ...]) -> Sequent:
    """Add multiples of what is known.

    The gap of the goal is a sum of products. Each factor is a term, or stands for the gap of a
    comparison, which is assumed.
    """
    conditions, products, total = set(needs(goal)), [], _OF_GAP["eq"]
    for factors in summands:
        values, signs = [], _POSITIVE
        for factor in factors:
            assumed = factor.op in COMPARISONS
            conditions |= {factor} if assumed else needs(factor)
            values.append(gap(factor) if assumed else factor)
            signs = _of_product(signs, _OF_GAP[factor.op] if assumed else possible_signs(factor))
        products.append(mul(*values))
        total = _of_sum(total, signs)
    form = add(*products)
    require(gap(goal) is form or vanishes(gap(goal) - form), "the sum is not the gap")
    require(total <= _OF_GAP[goal.op], "the sign does not follow")
    return conditions, goal


@rule()
def evaluate(goal: Term, precision: int = 1536, *ties: Term) -> Sequent:
    """By evaluation in ball arithmetic.

    Balls never show that two numbers are equal, so `ties` may give some parts rational values.
    """
    require(all(t.op == "eq" and t.args[1].op == "num" for t in ties), "a tie gives a rational")
    require(precision <= LAST_PRECISION, "the precision is too high")
    exact = {tie.args[0]: tie.args[1].data for tie in ties}
    try:
        require(settle(lambda: Evaluator(exact).is_true(goal), precision), "it is false")
    except Unsettled:
        raise Refused("it has no settled value") from None
    return ties, goal
