"""Expansions of the elementary functions. Each rule takes (approach, term, precision)."""

from collections.abc import Callable
from math import prod

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.definedness import branch
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute, exp, log
from gtproofs.kernel.terms import (
    ONE,
    PI,
    ZERO,
    Term,
    add,
    build,
    is_natural,
    is_whole,
    le,
    lt,
    number,
    opposite,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import linked, using, with_arguments
from gtproofs.prover import forms
from gtproofs.prover.asymptotics import bounds
from gtproofs.prover.asymptotics.approach import Approach, value_of
from gtproofs.prover.asymptotics.expansions import (
    Expansion,
    between,
    by_equation,
    equal,
    multiplied,
    near,
    polynomial,
)
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.monomials import level, powers
from gtproofs.prover.asymptotics.taylor import X, near_point
from gtproofs.prover.context import attempt, need

Rule = Callable[[Approach, Term, int], Expansion]
_LARGEST_POWER = 40
GAMMAS = ("gamma", "factorial", "binomial")


def gamma_arguments(term: Term) -> list[Term]:
    if term.op == "binomial":
        return [term.args[0] + 1, term.args[1] + 1, term.args[0] - term.args[1] + 1]
    return [term.args[0] + (term.op == "factorial")]


def by_law(rule: Callable[..., Theorem], name: str) -> Rule:
    return lambda approach, term, precision: by_equation(
        approach, rule(name, *term.args), precision
    )


def destination(approach: Approach, term: Term) -> Term | int:
    """The term's limit, or 1 or -1 for that infinity."""
    found = approach.resolved(term, lambda e: e.parts or approach.growth(need(e.error)) < 0)
    if found.parts and approach.growth(found.parts[0][0]) > 0:
        return approach.sure_sign(found.parts[0][1])
    return found.constant


def smooth(approach: Approach, term: Term, precision: int) -> Expansion:
    """Any function with derivatives, whose last argument has a limit."""
    *others, argument = term.args
    centre = destination(approach, argument)
    need(isinstance(centre, Term) and approach.is_fixed(add(centre, *others)))
    return near_point(approach, build(term.op, *others, X), argument, centre, precision)  # type: ignore[arg-type]


def _exp(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    found = attempt(approach.resolved, u, lambda e: approach.growth(need(e.error)) < 0, precision)
    found = found or approach.expand(u, precision)
    if not found.parts and found.error and approach.growth(found.error) == 0:
        return _exp_of_bounded(approach, term, found)
    if not found.scale or approach.growth(found.scale) < 0:
        return near_point(approach, exp(X), u, ZERO, precision)
    monomial, coefficient = need(found.parts)[0]
    if monomial is ONE:
        return by_equation(approach, lemma("exp less a term", u, coefficient), precision)
    need(approach.growth(monomial) > 0 and not approach.moves(coefficient))
    exponent, rate = _first_rate(coefficient)
    if rate is ONE and level(monomial, approach.t):
        generator = monomial.args[0]
    else:
        approach.exponentials.add(generator := exp(rate * monomial))
    if generator is term:
        return Expansion(approach, term, [(term, ONE)])
    return by_equation(approach, lemma("exp less a log", u, generator, exponent), precision)


def _first_rate(coefficient: Term) -> tuple[fmpq, Term]:
    """A summand, as a number times a term. Equal coefficients are made of the same summands."""
    field = forms.field_of(coefficient)
    above, below = field.quotient(coefficient)
    whole, rest = divmod(above, below)
    top, bottom = (whole, field.one) if rest.is_zero() else (rest, below)
    count, rate = forms.split_literal(forms.summands(forms.as_term(field, top))[0])
    return count, rate / forms.as_term(field, bottom)


def _exp_of_bounded(approach: Approach, term: Term, argument: Expansion) -> Expansion:
    def sides() -> tuple[Theorem, Theorem, Term]:
        u, size = argument.term, argument.whole.size
        rises = using(
            law("exp increases", u, size), combination(le(u, size), *argument.whole.above)
        )
        return rises, combination(le(-term, exp(size)), (term,), (exp(size),)), exp(size)

    return near(term, approach.expand(ZERO, 1), ONE, 1, sides)


def _less_a_factor(approach: Approach, u: Term, precision: int) -> tuple[Term, fmpq] | None:
    """A factor of the leading term, and its exponent. None if that term is 1."""
    monomial, coefficient = need(approach.resolved(u, least=precision).parts)[0]
    if monomial is not ONE:
        return next(iter(powers(monomial).items()))
    return None if approach.is_zero(forms.collected(coefficient - 1)) else (coefficient, fmpq(1))


def _log(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    if u.op == "exp":
        return by_equation(approach, law("log of exp", *u.args), precision)
    if u.op == "pow" and sign_of(approach, u.args[0]) > 0:
        return by_equation(approach, law("log of a power", *u.args), precision)
    is_split = u.op == "mul" and any(map(is_exponential, u.args))
    if is_split and all(sign_of(approach, factor) > 0 for factor in u.args):
        return by_equation(approach, law("log of a product", *u.args), precision)
    need(sign_of(approach, u) > 0)
    if factor := _less_a_factor(approach, u, precision):
        return by_equation(approach, lemma("log less a factor", u, *factor), precision)
    return near_point(approach, log(X), u, ONE, precision)


def is_exponential(term: Term) -> bool:
    """Its log has a simpler expansion than it has itself."""
    if term.op == "pow":
        return term.args[1].op != "num" or is_exponential(term.args[0])
    return term.op in GAMMAS or (term.op == "mul" and any(map(is_exponential, term.args)))


def sign_of(approach: Approach, term: Term) -> int:
    """The eventual sign, or 0 if it is not known."""
    if term.op == "exp" or (term.op == "pow" and sign_of(approach, term.args[0]) > 0):
        return 1
    if term.op == "mul" and is_exponential(term):
        return prod(sign_of(approach, factor) for factor in term.args)
    if term.op in GAMMAS and all(sign_of(approach, u) > 0 for u in gamma_arguments(term)):
        return 1
    found = attempt(approach.resolved, term)
    return (attempt(approach.sure_sign, found.parts[0][1]) or 0) if found and found.parts else 0


def _power(approach: Approach, term: Term, precision: int) -> Expansion:
    u, a = term.args
    base = attempt(approach.expand, u, precision) if u.op == "exp" else None
    if base and approach.is_monomial(term):
        return Expansion(approach, term, [(term, ONE)])  # the base has just become a generator
    if a.op != "num" or u.op == "exp":
        return _by_exponential(approach, term, precision)
    if a is ZERO:
        return equal(approach, term, ONE, precision, None)
    if is_natural(a) and a.data <= _LARGEST_POWER:
        half = a.data.p // 2
        left, right = (approach.expand(u**count, precision) for count in (half, a.data.p - half))
        return multiplied(term, left, right, precision)
    need((sign := sign_of(approach, u)) > 0 or (sign and a.data.q == 1))
    if not (factor := _less_a_factor(approach, u, precision)):
        return near_point(approach, X**a, u, ONE, precision)
    if a.data.q > 1:
        return by_equation(approach, lemma("power less a factor", u, a, *factor), precision)
    g, q = factor
    return equal(approach, term, g ** (q * a.data) * (u * g**-q) ** a, precision, None)


def _by_exponential(approach: Approach, term: Term, precision: int) -> Expansion:
    u, a = term.args
    if u is -ONE:
        return _alternating(approach, term, precision)
    if (sign := sign_of(approach, u)) > 0:
        return by_equation(approach, law("power as exponential", u, a), precision)
    if sign < 0:
        return by_equation(approach, law("power of a product", a, -ONE, -u), precision)
    need(not approach.resolved(u).scale and sign_of(approach, a) > 0)
    zero = linked(term, with_arguments(term, (ZERO, a)), law("power of zero", a))
    return by_equation(approach, zero, precision)


def _alternating(approach: Approach, term: Term, precision: int) -> Expansion:
    """(-1)^a, less the even part of its exponent."""
    a = term.args[1]
    halves = (forms.collected(part / 2) for part in forms.summands(forms.collected(a)))
    half = next((h for h in halves if is_whole(h) and approach.moves(h)), None)
    if not half:
        return oscillating(approach, term)
    if a is 2 * half:
        return by_equation(approach, law("even power", -ONE, half), precision)
    split = law("sum of exponents", -ONE, 2 * half, forms.collected(a - 2 * half))
    return by_equation(approach, _after(term, split), precision)


def _after(term: Term, equation: Theorem) -> Theorem:
    """The equation, from a term whose arguments are equal to those of its left side."""
    left = equation.conclusion.args[0]
    return equation if left is term else linked(term, with_arguments(term, left.args), equation)


def oscillating(approach: Approach, term: Term) -> Expansion:
    approach.oscillating.add(term)
    return Expansion(approach, term, [(ONE, term)])


def _wave(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    found = attempt(approach.resolved, u, lambda e: approach.growth(need(e.error)) < 0)
    if found and (not found.scale or approach.growth(found.scale) < 0):
        return near_point(approach, build(term.op, X), u, ZERO, precision)
    if not found:
        return oscillating(approach, term)
    monomial, coefficient = found.parts[0]
    turns = forms.collected(coefficient * monomial / PI)
    if monomial is not ONE and not is_whole(turns):
        return oscillating(approach, term)
    if monomial is ONE or found.error or found.parts[1:]:
        shift = coefficient if monomial is ONE else turns * PI
        return by_equation(approach, lemma(f"{term.op} less a term", u, shift), precision)
    return by_equation(
        approach, _after(term, law(f"{term.op} of a multiple of pi", turns)), precision
    )


def _absolute(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    found = approach.expand(u, precision)
    if found.parts and (sign := approach.sign(found.parts[0][1])):
        name = "abs of a nonnegative" if sign > 0 else "abs of a nonpositive"
        return by_equation(approach, law(name, u), precision)
    if found.parts:
        approach.doubtful.append(found.parts[0][1])
    return Expansion(
        approach, term, [], 1, [found.scale], lambda: [bounds.of_absolute(approach, found.whole)]
    )


def _atan(approach: Approach, term: Term, precision: int) -> Expansion:
    if isinstance(end := destination(approach, term.args[0]), Term):
        return smooth(approach, term, precision)
    name = "atan of a reciprocal" if end > 0 else "atan is odd"
    return by_equation(approach, law(name, *term.args), precision)


def _floor(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    found = approach.resolved(
        u, lambda e: approach.growth(need(e.error)) < 0 or e.parts[precision:]
    )
    large = polynomial(part for part in found.parts if approach.growth(part[0]) > 0)
    value = value_of(found.constant)
    if (
        is_whole(large)
        and value is not None
        and (nearest := (value + 0.5).floor().unique_fmpz()) is not None
    ):
        for whole in (large + number(nearest), large + number(nearest - 1)):
            if attempt(lambda w: [approach.prove(r) for r in (le(w, u), lt(u, w + 1))], whole):
                return by_equation(approach, lemma("floor", u, whole), precision)
    if found.scale and approach.compare(
        found.scale, approach.t ** fmpq(1, 1000)
    ) < 0 < approach.growth(found.scale):
        share = absolute(u - term)  # kept as a coefficient, as a logarithm may be exponentiated
        approach.oscillating.add(share)
        return by_equation(approach, lemma("floor less a share", u), precision)
    laws = "floor is near", "floor is below"
    return between(approach, term, (u - 1, u), precision, lambda: [law(name, u) for name in laws])


def _choice(approach: Approach, term: Term, precision: int) -> Expansion:
    condition = term.args[0]
    holds = bool(attempt(approach.prove, condition))
    approach.prove(condition if holds else opposite(condition))
    return by_equation(approach, branch(term, holds), precision)


RULES: dict[str, Rule] = {
    "exp": _exp,
    "log": _log,
    "pow": _power,
    "abs": _absolute,
    "atan": _atan,
    "floor": _floor,
    "ite": _choice,
    **dict.fromkeys(("sin", "cos"), _wave),
    **{op: by_law(law, f"{op} by abs") for op in ("min", "max")},
    **{op: by_law(law, f"{op} by exp") for op in ("sinh", "cosh", "tanh")},
    "tan": by_law(law, "tan by sin and cos"),
}
