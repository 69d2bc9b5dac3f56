"""The value of an integral."""

from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    E,
    Term,
    add,
    build,
    eq,
    le,
    opposite,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import linked, resting_on, textbook
from gtproofs.logic.totals import Span, expansion
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals import corners
from gtproofs.prover.integrals.antiderivatives import Powers, antiderivative, slope_of, solved
from gtproofs.prover.integrals.intervals import (
    Integral,
    as_equal,
    by_cases,
    fundamental,
    joined,
    substituted,
    value_of,
)
from gtproofs.prover.integrals.products import (
    coefficients,
    grouped,
    is_explicit,
    of_powers,
    sign_of,
    simplified,
)
from gtproofs.prover.sums.ranges import then
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms, is_atom
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_DEEPEST = 6


def closed_form(scope: Scope, integral: Integral, depth: int = _DEEPEST) -> Theorem:
    """integral = a term that has no integral in its variable. Raises Failed."""
    need(depth > 0 and is_explicit(integral.body, integral.x))
    return need(scope.once(_closed_form, integral, depth))


def _closed_form(scope: Scope, integral: Integral, depth: int) -> Theorem:
    if any(corners.switches(integral.body, integral.x)):
        return _piece_by_piece(scope, integral, depth)
    if (plain := unnested(integral.inside(scope), integral.body, integral.x)) is not integral.body:
        known = closed_form(scope, integral.having(plain), depth - 1)
        return as_equal(scope, integral.body, integral.span, integral.x, known)
    methods = (_by_antiderivative, _classical, _term_by_term, _by_substitution)
    return tidied(scope, first(attempt(method, scope, integral, depth) for method in methods))


def unnested(scope: Scope, term: Term, x: Term) -> Term:
    """With their values for the totals and derivatives that depend on x."""
    if all(x not in atom.free for atom in atoms(term)):
        return term
    if is_atom(term):
        return value_of(equation) if (equation := rewritten(scope, term)) else term
    if term.op == "ite":  # such as an integral whose ends may come in either order
        cases = zip((term.args[0], opposite(term.args[0])), term.args[1:], strict=True)
        possible = [(case, value) for case, value in cases if not scope.find(opposite(case))]
        found = [
            unnested(scope if len(possible) < 2 else scope.assuming(c), v, x) for c, v in possible
        ]
        if found and is_close(scope.sample(found[0]), scope.sample(found[-1])):
            return found[0]
    return build(term.op, *[unnested(scope, arg, x) for arg in term.args])


def tidied(scope: Scope, equation: Theorem) -> Theorem:
    total, value = equation.conclusion.args
    shorter = attempt(simplified, scope, value, scope.fresh("x", value))
    is_better = shorter and forms.size(shorter) < forms.size(value)
    same = is_better and scope.find(eq(value, need(shorter)), ARITHMETIC)
    return linked(total, equation, same) if same else equation


def _by_antiderivative(scope: Scope, integral: Integral, depth: int) -> Theorem:
    primitive = antiderivative(integral.inside(scope), integral.body, integral.x)
    if side := bool(integral.low) - bool(integral.high):  # a tail is better told by erfc
        tails = {
            p: side * (1 - build("erfc", side * p.args[0]))
            for p in subterms(primitive)
            if p.op == "erf" and not p.loose
        }
        primitive = substitute(primitive, tails)
    return fundamental(scope, integral, primitive)


def _piece_by_piece(scope: Scope, integral: Integral, depth: int) -> Theorem:
    body, x, low, high = integral
    inner = integral.inside(scope)
    plain, signs = corners.settled(inner, body, x)
    if signs:
        known = closed_form(scope, integral.having(plain), depth)
        same = inner.knowing(*map(inner.prove, signs)).prove(eq(plain, body), ARITHMETIC)
        return as_equal(scope.knowing(integral.everywhere(same)), body, integral.span, x, known)
    _, gap = next(corners.switches(body, x))
    for cut in corners.zeros(inner, gap, x):
        sides = [le(*pair) for pair in ((low, cut), (cut, high)) if pair[0] and pair[1]]
        if not any(scope.find(le(*side.args[::-1]), ARITHMETIC) for side in sides):
            if unknown := next((side for side in sides if not scope.find(side, ARITHMETIC)), None):
                return by_cases(scope, unknown, lambda case: closed_form(case, integral, depth - 1))
            return in_two_parts(scope, integral, cut, depth)
    raise Failed


def in_two_parts(scope: Scope, integral: Integral, cut: Term, depth: int) -> Theorem:
    parts = [closed_form(scope, part, depth - 1) for part in integral.parts(cut)]
    return joined(scope, integral, cut, *parts)


def combined(
    scope: Scope, span: Span, index: Term, body: Term, parts: list[tuple[Term, Theorem]]
) -> Theorem:
    """The total of a combination of terms, from the equations for their totals."""
    if not parts:
        return as_equal(scope, body, span, index, span.fact("of zero"))
    summands = [(scale, known.conclusion.args[0].args[-1](index)) for scale, known in parts]
    equations = [known for _, known in parts]
    step = resting_on(expansion(span, index, body, summands), *equations)
    return then(scope.close(step, depth=ARITHMETIC), *equations)


def _term_by_term(scope: Scope, integral: Integral, depth: int) -> Theorem:
    parts = grouped(integral.inside(scope), integral.body, integral.x)
    need(len(parts) > 1)
    known = [(c, closed_form(scope, integral.having(of_powers(p)), depth - 1)) for c, p in parts]
    return combined(scope, integral.span, integral.x, integral.body, known)


def _single(scope: Scope, integral: Integral) -> tuple[Term, dict[Term, Term]]:
    parts = grouped(integral.inside(scope), integral.body, integral.x)
    need(len(parts) == 1)
    return parts[0]


def _classical(scope: Scope, integral: Integral, depth: int) -> Theorem:
    """The beta integral, and the derivative of the gamma integral."""
    body, x, low, high = integral
    need(low is ZERO)
    scale, powers = _single(scope, integral)
    a, rest = collected(powers.get(x, ZERO) + 1), forms.negated(collected(x - 1))
    if high is ONE and powers.keys() <= {x, rest}:
        fact = textbook("beta integral", a=a, b=collected(powers.get(rest, ZERO) + 1))
    else:
        need(not high and powers.keys() <= {x, E, log(x)} and powers.get(log(x)) is ONE)
        need(x not in (constant := collected(powers.get(E, ZERO) + x)).free)
        fact, scale = textbook("log-gamma integral", a=a), scale * exp(constant)
    return combined(scope, integral.span, x, body, [(scale, scope.close(fact, depth=ARITHMETIC))])


def _by_substitution(scope: Scope, integral: Integral, depth: int) -> Theorem:
    """One step towards a beta integral over (0, 1), or a plain exponential over (0, inf)."""
    body, x, low, high = integral
    u, powers = scope.fresh("u", x, integral.term), _single(scope, integral)[1]
    if not (change := _moved(integral, powers) or _reshaped(scope, integral, powers)):
        rows = [row for base in powers if (row := coefficients(base, x)) and len(row) == 3]
        need(not low and not high and (rows or powers.keys() <= {x, E}))
        centre = collected(-rows[0][1] / (2 * rows[0][2])) if rows else ZERO
        return in_two_parts(scope, integral, centre, depth)
    forth, image = change[0], Integral(ZERO, u, *change[1:])
    back, within = solved(forth, x, u), image.inside(scope)
    speed = need(sign_of(within, slope_of(back, u))) * slope_of(back, u)
    image = image.having(simplified(within, substitute(body, {x: back}) * speed, u))
    return substituted(scope, integral, forth, back, image, closed_form(scope, image, depth - 1))


Change = tuple[Term, Term | None, Term | None]  # the new variable in terms of x, and its ends


def _moved(integral: Integral, powers: Powers) -> Change | None:
    """To the range (0, 1) or (0, inf)."""
    _, x, low, high = integral
    if low and high:
        return None if (low, high) == (ZERO, ONE) else ((x - low) / (high - low), ZERO, ONE)
    if low or high:
        return None if low is ZERO else (x - low if low else need(high) - x, ZERO, None)
    for part in subterms(*powers, *powers.values()):
        if part.op == "exp" and len(line := coefficients(part.args[0], x) or ()) == 2:
            return exp(line[1] * x), ZERO, None
    return None


def _reshaped(scope: Scope, integral: Integral, powers: Powers) -> Change | None:
    """From (0, 1) or (0, inf), so that a log or a power of x becomes the variable."""
    _, x, low, high = integral
    if not low:
        return None
    if log(x) in subterms(powers.get(E, ZERO)) or (high and powers.keys() - {x} == {log(x)}):
        return (-log(x), ZERO, None) if high else (log(x), None, None)
    others = need([base for base in powers if base not in (x, log(x))])
    need(len(others) == 1)
    terms = grouped(integral.inside(scope), powers.get(E, others[0]), x)
    (scale, moving), *more = need([pair for pair in terms if pair[1]])
    need(not more and moving.keys() == {x})
    power, fixed = of_powers(moving), add(*[c for c, each in terms if not each])
    if E in powers:
        return need(not high and scale * power is not -x and (-scale * power, ZERO, None))
    if high:
        return need(power is not x and (power, ZERO, ONE))
    return 1 - fixed / (fixed + scale * power), ZERO, ONE
