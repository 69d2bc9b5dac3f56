"""The bracket on the worst case: from a separable kernel to one supremum"""

from collections.abc import Callable

from sympy import Expr, Function, Integer, Max

from gtproofs.derive import (
    Eq,
    Indicator,
    Le,
    PairSum,
    Proof,
    Sup,
    SymbolSum,
    at_most,
    below_sup,
    by_rule,
    claim,
    define,
    equals,
    product_of_sums,
    pu,
    pv,
    reals,
)
from gtproofs.occupancy.formulas import HALF, m, q, q1, q2, x

t, level, excess, floor = reals("t lambda mu epsilon")
u, v, G = Function("u"), Function("v"), Function("G")
Shape = Callable[[Expr], Expr]
_ON_SYMBOLS = [pu > 0, pu <= 1]


def mean(f: Shape) -> Expr:
    return SymbolSum(pu * f(pu))


def over_pairs(f: Shape) -> Expr:
    return PairSum(pu * pv * f(pu) * f(pv))


def as_square(proof: Proof, f: Shape) -> object:
    """A separable sum over pairs is a square, less its diagonal."""
    diagonal = SymbolSum(pu**2 * f(pu) ** 2)
    square = by_rule(product_of_sums, mean(f), mean(f))
    return proof.have(Eq(over_pairs(f), mean(f) ** 2 - diagonal), "expand the square", by=square)


def by_jensen(proof: Proof, f: Shape) -> object:
    """The sum over pairs is at most the mean of (1 - p) f(p)^2."""
    second = SymbolSum(pu * f(pu) ** 2)
    tangent = proof.have(Le(2 * t * mean(f) - t**2, second), "(f - t)^2 >= 0 at each symbol")
    return proof.chain(
        over_pairs(f),
        equals(mean(f) ** 2 - SymbolSum(pu**2 * f(pu) ** 2), by=as_square(proof, f)),
        at_most(second - SymbolSum(pu**2 * f(pu) ** 2), "Jensen", by=tangent.at({t: mean(f)})),
        equals(SymbolSum(pu * (1 - pu) * f(pu) ** 2)),
    )


def by_tangent(proof: Proof, f: Shape) -> object:
    """Minus the sum over pairs is at most t^2 plus the mean of p f(p)^2 - 2 t f(p)."""
    diagonal = SymbolSum(pu**2 * f(pu) ** 2)
    square = proof.have(Le(2 * t * x - t**2, x**2), "a square is not negative")
    return proof.chain(
        -over_pairs(f),
        equals(diagonal - mean(f) ** 2, by=as_square(proof, f)),
        at_most(diagonal + t**2 - 2 * t * mean(f), by=square.at({x: mean(f)})),
        equals(t**2 + SymbolSum(pu * (pu * f(pu) ** 2 - 2 * t * f(pu)))),
    )


def relaxed(major: Shape, minor: Shape, at: Expr) -> Expr:
    """What the pairs add to G."""
    return (1 - at) * major(at) ** 2 + at * minor(at) ** 2 - 2 * t * minor(at)


def separate(proof: Proof, major: Shape, minor: Shape) -> object:
    upper = SymbolSum(pu * (1 - pu) * major(pu) ** 2)
    lower = t**2 + SymbolSum(pu * (pu * minor(pu) ** 2 - 2 * t * minor(pu)))
    return proof.chain(
        over_pairs(major) - over_pairs(minor),
        at_most(upper + lower, by=[by_jensen(proof, major), by_tangent(proof, minor)]),
        equals(t**2 + SymbolSum(pu * relaxed(major, minor, pu))),
    )


separable = claim(
    "own.bracket.separable",
    "A separable kernel needs only one variable",
    Le(over_pairs(u) - over_pairs(v), t**2 + SymbolSum(pu * relaxed(u, v, pu))),
    remark="For all bounded u and v and every t. It is an equality on a uniform distribution when"
    " t is the value of v there.",
)


@separable.proof
def _(proof: Proof) -> None:
    separate(proof, u, v)


K, h, f = Function("K"), Function("h"), Function("f")


def _net(p: Expr) -> Expr:
    return h(p) - p * K(p, p)


def _joint(first: Expr, second: Expr) -> Expr:
    return K(first, second) + f(first) * f(second) + (_net(first) + _net(second)) / 2


_joint_top = Sup(Sup(_joint(q1, q2), q2, 0, 1), q1, 0, 1)
_risk = PairSum(pu * pv * K(pu, pv)) + mean(h)


two_draws = claim(
    "own.bracket.two_draws",
    "A risk is a mean over two independent draws",
    Le(_risk, level),
    Le(_joint_top, level),
    remark="For all bounded K, h and f. When K is bounded by a separable kernel, "
    "own.bracket.separable needs only one variable, and that is what `bound` maximises.",
)


@two_draws.proof
def _(proof: Proof) -> None:
    def both(kernel: Callable[[Expr, Expr], Expr]) -> Expr:
        return PairSum(pu * pv * kernel(pu, pv)) + SymbolSum(pu**2 * kernel(pu, pu))

    def product(left: Shape, right: Shape) -> object:
        rule = by_rule(product_of_sums, mean(left), mean(right))
        return proof.have(
            Eq(both(lambda a, b: left(a) * right(b)), mean(left) * mean(right)), by=rule
        )

    def one(_: Expr) -> Expr:
        return Integer(1)

    whole = proof.have(Eq(mean(one), 1), "the weights sum to 1")
    nets = both(lambda a, b: _net(a)) / 2 + both(lambda a, b: _net(b)) / 2
    averaged = proof.have(Eq(mean(_net), nets), by=[product(_net, one), product(one, _net), whole])
    signed = proof.have(Le(0, both(lambda a, b: f(a) * f(b))), "it is a square", by=product(f, f))
    ones = proof.have(Eq(both(lambda a, b: one(a)), 1), by=[product(one, one), whole])
    inner = Sup(_joint(pu, q2), q2, 0, 1)
    diagonal = proof.chain(
        _joint(pu, pu),
        at_most(inner, by=by_rule(below_sup, inner, pu)),
        at_most(_joint_top, by=by_rule(below_sup, _joint_top, pu)),
        at_most(level),
        where=_ON_SYMBOLS,
    )
    capped = level * PairSum(pu * pv) + level * SymbolSum(pu**2)
    proof.chain(
        _risk,
        equals(both(K) + mean(_net), "add and remove the diagonal"),
        at_most(both(K) + nets + both(lambda a, b: f(a) * f(b)), by=[averaged, signed]),
        equals(both(_joint), "the mean over two independent draws"),
        at_most(capped, "each value is at most the supremum", by=diagonal),
        equals(level, by=ones),
    )


_count = SymbolSum(pu / Max(pu, floor, evaluate=False))
_top = Sup(Max(q, floor, evaluate=False) * (G(q) - level), q, 0, 1)


few_symbols = claim(
    "own.bracket.few_symbols",
    "A mean over at most m symbols",
    Le(mean(G), level + m * excess),
    [floor > 0, Le(_count, m), excess >= 0, Le(_top, excess)],
    remark="No symbol adds more than 1 to the sum in the condition, so on m symbols it holds for"
    " every epsilon > 0. `bound -m` uses the limit as epsilon falls to 0.",
)


@few_symbols.proof
def _(proof: Proof) -> None:
    each = proof.have(
        Le(G(pu), level + excess / Max(pu, floor, evaluate=False)),
        by=by_rule(below_sup, _top, pu),
        where=_ON_SYMBOLS,
    )
    proof.chain(
        mean(G),
        at_most(level + excess * _count, "term by term", by=each),
        at_most(level + excess * m, "there are at most m symbols"),
    )


# 1/(2q) above 1/2, and 0 below: its mean is half the number of symbols above 1/2.
_heavy = define("heavy", [q], Indicator(q > HALF) / Max(2 * q, 1, evaluate=False), r"\chi(#1)")
_light_top = Sup(G(q), q, 0, HALF)
_heavy_top = Sup(q * (G(q) - level), q, HALF, 1)


heavy_symbol = claim(
    "own.bracket.heavy_symbol",
    "At most one symbol has probability above 1/2",
    Le(mean(G), level + excess),
    [Le(_light_top, level), Le(_heavy_top, excess), excess >= 0],
)


@heavy_symbol.proof
def _(proof: Proof) -> None:
    count = mean(_heavy)
    no_pair = proof.have(Eq(over_pairs(_heavy), 0), "no two probabilities exceed 1/2")
    diagonal = proof.have(Eq(SymbolSum(pu**2 * _heavy(pu) ** 2), count / 2))
    at_most_one = proof.have(Le(count, HALF), by=[as_square(proof, _heavy), no_pair, diagonal])
    values = [by_rule(below_sup, top, pu) for top in (_light_top, _heavy_top)]
    light = proof.have(Le(G(pu), level), by=values[0], where=Le(0, pu, HALF))
    heavy = proof.have(Le(G(pu), level + excess / pu), by=values[1], where=[pu > HALF, pu <= 1])
    each = proof.have(
        Le(G(pu), level + 2 * excess * _heavy(pu)), by=[light, heavy], where=_ON_SYMBOLS
    )
    proof.chain(
        mean(G),
        at_most(level + 2 * excess * count, "term by term", by=each),
        at_most(level + excess, by=at_most_one),
    )
