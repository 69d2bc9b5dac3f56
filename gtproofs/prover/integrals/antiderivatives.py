"""Proposing an antiderivative, by a table, substitution and parts. The kernel checks it later."""

from collections.abc import Iterator

from flint import fmpq

from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.operators import atan, cos, exp, log, sin
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    PI,
    ZERO,
    E,
    Term,
    add,
    build,
    is_natural,
    is_whole,
    lt,
    ne,
    substitute,
    subterms,
)
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals.fractions import partial_fractions
from gtproofs.prover.integrals.products import (
    coefficients,
    grouped,
    is_rational_in,
    of_powers,
    sign_of,
    simplified,
)
from gtproofs.prover.tactics.scope import Scope
from gtproofs.prover.tactics.solving import tidied

Powers = dict[Term, Term]
_DEEPEST = 7
_BY_PARTS = ("log", "atan", "erf", "erfc", "uppergamma")  # simpler once differentiated


def slope_of(term: Term, x: Term) -> Term:
    try:
        return derivative(term, x)
    except NotDifferentiable:
        raise Failed from None


def antiderivative(scope: Scope, term: Term, x: Term, depth: int = _DEEPEST) -> Term:
    """The scope should say where x lies. Raises Failed."""
    need(depth > 0)
    return need(scope.once(_antiderivative, term, x, depth))


def _antiderivative(scope: Scope, term: Term, x: Term, depth: int) -> Term:
    rational, found = [], []
    for scale, powers in grouped(scope, term, x):
        product = of_powers(powers)
        if is_rational_in(product, x) and forms.size(product) < 200:
            rational.append(scale * product)
        else:
            found.append(scale * _of_product(scope, powers, x, depth))
    whole = add(*rational)
    return add(
        *found, attempt(_of_rational, scope, whole, x) or _substituting(scope, whole, x, depth)
    )


def _of_product(scope: Scope, powers: Powers, x: Term, depth: int) -> Term:
    for base in [base for base in powers if x not in base.free and base is not E]:
        powers = {**powers, E: collected(powers.get(E, ZERO) + powers[base] * log(base))}
        del powers[base]
    need(all(base is E or x not in exponent.free for base, exponent in powers.items()))
    methods = (_of_exponential, _of_power, _of_waves, _by_parts)
    found = (attempt(method, scope, powers, x, depth) for method in methods)
    return next(filter(None, found), None) or _substituting(scope, of_powers(powers), x, depth)


def _of_rational(scope: Scope, term: Term, x: Term) -> Term:
    polynomial, fractions = partial_fractions(term, x)
    parts = [c * x ** (k + 1) / (k + 1) for k, c in enumerate(polynomial) if c is not ZERO]
    for constant, slope, base, count in fractions:
        parts.append(_line_times_power(scope, constant, slope, base, fmpq(-count), x))
    return add(*parts)


def _raised_once(scope: Scope, base: Term, exponent: Term) -> Term:
    """That of base^exponent, with respect to the base."""
    if (higher := collected(exponent + 1)) is ZERO:
        return log(need(sign_of(scope, base)) * base)
    scope.prove(ne(higher, 0))
    return base**higher / higher


def _line_times_power(
    scope: Scope, constant: Term, slope: Term, base: Term, exponent: fmpq, x: Term
) -> Term:
    """That of (constant + slope x) base^exponent, for a base of degree 1 or 2."""
    row = need(coefficients(base, x))
    if len(row) == 2:
        return constant / row[1] * _raised_once(scope, base, exponent * ONE)
    multiple = collected(slope / (2 * row[2]))
    rest = collected(constant - multiple * row[1])
    parts = [] if multiple is ZERO else [multiple * _raised_once(scope, base, exponent * ONE)]
    return add(*parts, rest if rest is ZERO else rest * _of_quadratic(scope, base, exponent, x))


def _of_quadratic(scope: Scope, base: Term, exponent: fmpq, x: Term) -> Term:
    c, b, a = need(coefficients(base, x))
    line, gap, e = 2 * a * x + b, collected(4 * a * c - b**2), exponent
    need(e.q <= 2 and abs(e) < 20)
    if e < -1:
        lower = ZERO if 2 * e == -3 else _of_quadratic(scope, base, e + 1, x)
        return (2 * a * (2 * e + 3) * lower - line * base ** (e + 1)) / ((e + 1) * gap)
    if e > 0:
        return (line * base**e + e * gap * _of_quadratic(scope, base, e - 1, x)) / (
            2 * a * (2 * e + 1)
        )
    side = need(sign_of(scope, gap if e == -1 else a))
    root = simplified(scope, (side * (gap if e == -1 else a)) ** HALF, x)
    if e == -1 and side > 0:
        return 2 * atan(line / root) / root
    if e != -1 and side < 0:
        return -atan(line / (2 * root * base**HALF)) / root
    inside = (line - root) / (line + root) if e == -1 else line + 2 * root * base**HALF
    return _raised_once(scope, inside, -ONE) / root


def _of_power(scope: Scope, powers: Powers, x: Term, depth: int) -> Term:
    """A power of a line, or a polynomial times a root of a quadratic."""
    roots = [base for base, count in powers.items() if count.op == "num" and count.data.q == 2]
    if len(roots) == 2 and all(len(coefficients(base, x) or ()) == 2 for base in roots):
        square = collected(roots[0] * roots[1])
        row = need(coefficients(of_powers(powers | {b: powers[b] + HALF for b in roots}), x))
        return add(
            *[
                c * _of_power(scope, {square: -HALF} | ({x: k * ONE} if k else {}), x, depth)
                for k, c in enumerate(row)
            ]
        )
    degree = powers.get(x, ZERO) if len(powers) == 2 else ZERO
    need(E not in powers and is_natural(degree) and len(powers) == 1 + (degree is not ZERO))
    base = next(base for base in powers if base is not x or degree is ZERO)
    row, exponent = need(coefficients(base, x)), powers[base]
    if len(row) == 2 and degree is ZERO:
        return _raised_once(scope, base, exponent) / row[1]
    need(len(row) == 3 and exponent.op == "num")
    if degree.data < 2:
        return _line_times_power(scope, 1 - degree, degree, base, exponent.data, x)
    reduced = (base ** (exponent + 1) - (row[0] + row[1] * x) * base**exponent) / row[2]
    return antiderivative(scope, x ** (degree - 2) * reduced, x, depth - 1)


def _of_exponential(scope: Scope, powers: Powers, x: Term, depth: int) -> Term:
    need(E in powers and powers.keys() <= {E, x})
    degree, argument = powers.get(x, ZERO), powers[E]
    row = coefficients(argument, x)
    if not (row and len(row) <= 3 and is_natural(degree) and degree.data < 40):
        return _incomplete_gamma(scope, degree, argument, x)
    # Find the polynomial p for which (p exp(argument))' is x^degree exp(argument), less a constant.
    slope, rest, p = slope_of(add(*[c * x**k for k, c in enumerate(row) if k]), x), x**degree, ZERO
    while len(left := coefficients(rest, x) or ()) >= len(row) - 1:
        place = len(left) - len(row) + 1
        step = collected(left[-1] / row[-1] / (len(row) - 1)) * (x**place if place else ONE)
        p, rest = p + step, collected(rest - slope_of(step, x) - step * slope)
    if not left:
        return p * exp(argument)
    c, b, a = row
    scope.prove(lt(a, 0))
    root, peak = simplified(scope, (-a) ** HALF, x), exp(collected(c - b**2 / (4 * a)))
    bell = build("erf", root * collected(x + b / (2 * a)))
    return (p if p is ZERO else p * exp(argument)) + left[0] * peak * PI**HALF / (2 * root) * bell


def _incomplete_gamma(scope: Scope, degree: Term, argument: Term, x: Term) -> Term:
    """That of x^degree exp(constant - rate x^shape)."""
    parts = grouped(scope, argument, x)
    moving = [(scale, powers) for scale, powers in parts if powers]
    need(len(moving) == 1 and moving[0][1].keys() == {x})
    rate, shape = collected(-moving[0][0]), moving[0][1][x]
    order = collected((degree + 1) / shape)
    need(not is_natural(order) or order is ZERO)  # then substitution finds an elementary one
    for positive in (rate, x):
        scope.prove(lt(0, positive))
    constant = exp(add(*[scale for scale, powers in parts if not powers]))
    return -constant / (shape * rate**order) * build("uppergamma", order, rate * x**shape)


def _of_waves(scope: Scope, powers: Powers, x: Term, depth: int) -> Term:
    """Sines and cosines of lines, times the exponential of a line and a power of x."""
    waves = {base: count for base, count in powers.items() if base.op in ("sin", "cos")}
    need(waves and all(map(is_natural, waves.values())) and powers.keys() <= {E, x, *waves})
    need(sum(count.data for count in waves.values()) < 9)
    one, *others = [base for base, count in waves.items() for _ in range(int(count.data.p))]
    rest = of_powers({base: count for base, count in powers.items() if base not in waves})
    if others:
        product = _sum_of_waves(one, others[0]) * rest * build("mul", *others[1:])
        return antiderivative(scope, product, x, depth - 1)
    if x in powers:
        need(is_natural(powers[x]))
        return _parts(scope, powers, x, x, depth)
    angle, argument = one.args[0], powers.get(E, ZERO)
    a, b = (collected(slope_of(line, x)) for line in (argument, angle))
    need(x not in a.free | b.free)
    turned = -cos(angle) if one.op == "sin" else sin(angle)
    return rest * (a * one + b * turned) / (a**2 + b**2)


def _sum_of_waves(one: Term, other: Term) -> Term:
    (u,), (v,) = (wave.args for wave in sorted((one, other), key=lambda wave: wave.op))
    if one.op != other.op:
        return (sin(v + u) + sin(v - u)) / 2
    return (cos(u - v) + (1 if one.op == "cos" else -1) * cos(u + v)) / 2


def _by_parts(scope: Scope, powers: Powers, x: Term, depth: int) -> Term:
    chosen = [base for base, count in powers.items() if base.op in _BY_PARTS and is_natural(count)]
    need(len(chosen) == 1 and powers.keys() - {chosen[0], x} <= _algebraic(powers, x))
    return _parts(scope, powers, chosen[0], x, depth)


def _algebraic(powers: Powers, x: Term) -> set[Term]:
    return {base for base in powers if is_rational_in(base, x)}


def _parts(scope: Scope, powers: Powers, base: Term, x: Term, depth: int) -> Term:
    kept = base ** powers[base]
    rest = of_powers({other: count for other, count in powers.items() if other is not base})
    primitive = antiderivative(scope, rest, x, depth - 1)
    is_done = base.op != "log" or is_rational_in(primitive, x) or powers.keys() <= {base, x}
    need(is_done or all(part.op != "log" for part in subterms(primitive)))
    return kept * primitive - antiderivative(scope, primitive * slope_of(kept, x), x, depth - 1)


def _substituting(scope: Scope, term: Term, x: Term, depth: int) -> Term:
    inner = sorted(dict.fromkeys(inner_functions(scope, term, x)), key=lambda u: u.op != "log")[:4]
    return first(attempt(_in_terms_of, scope, term, x, each, depth) for each in inner)


def inner_functions(scope: Scope, term: Term, x: Term) -> Iterator[Term]:
    """Parts that may serve as the new variable."""
    for part in subterms(term):
        if x in part.free and part.args and not part.loose:
            line = coefficients(part.args[0], x) if part.op == "exp" else None
            if line and len(line) == 2:
                yield exp(line[1] * x)
            elif part.op == "exp" and (
                moving := [p for _, p in grouped(scope, part.args[0], x) if p]
            ):
                yield from (of_powers(p) for p in moving if p != {x: ONE})
            elif part.op in ("log", "sin", "cos", "atan", "erf", "erfc"):
                yield from (each for each in (part, part.args[0]) if each is not x)
            elif part.op == "pow" and not is_natural(part.args[1]):
                yield part if part.args[0] is x else part.args[0]


def solved(term: Term, x: Term, value: Term) -> Term:
    """The x at which a term, in which it occurs once, has a value. Roots are the positive ones."""
    if term is x:
        return value
    if (line := coefficients(term, x)) and len(line) == 2:
        return (value - line[0]) / line[1]
    holders = [arg for arg in term.args if x in arg.free]
    need(len(holders) == 1)
    others = [arg for arg in term.args if x not in arg.free]
    if term.op == "pow":
        base, exponent = term.args
        inverse = value ** (1 / exponent) if base in holders else log(value) / log(base)
    else:
        inverses = {"exp": log(value), "log": exp(value)}
        if term.op in ("add", "mul"):
            rest = build(term.op, *others)
            inverses[term.op] = value - rest if term.op == "add" else value / rest
        inverse = need(inverses.get(term.op))
    return solved(holders[0], x, inverse)


def _in_terms_of(scope: Scope, term: Term, x: Term, inner: Term, depth: int) -> Term:
    u = scope.fresh("u", term, x)
    moved = substitute(simplified(scope, term / slope_of(inner, x), x), {inner: u})
    moved = substitute(moved, {x: solved(inner, x, u)}) if x in moved.free else moved
    need(_difficulty(tidied(moved), u) <= 2 * _difficulty(term, x))
    side = sign_of(scope, inner)
    within = scope.assuming(lt(0, side * u)) if side else scope
    need(_difficulty(simplified(within, moved, u), u) < _difficulty(term, x))
    return substitute(antiderivative(within, moved, u, depth - 1), {u: inner})


def _difficulty(term: Term, x: Term) -> int:
    """The size of its functions, and of the bases of the powers that are not multiplied out."""
    parts = [part for part in subterms(term) if x in part.free and part.op not in ("add", "mul")]
    kept = {
        p.args[0] if p.op == "pow" else p
        for p in parts
        if not (p.args[1:] and is_natural(p.args[1]))
    }
    return sum(map(forms.size, kept | {x})) + sum(
        p.op == "pow" and not is_whole(p.args[1]) for p in parts
    )
