"""Normal forms of logarithms, exponentials and powers.

Logs and roots are split over irreducible factors, exponentials over monomials, and powers of
positive bases become exponentials.
"""

from flint import fmpq

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.fractions import Field, is_root, is_small
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    build,
    eq,
    is_variable,
    is_whole,
    le,
    lt,
    number,
    power,
)
from gtproofs.logic.deduction import flipped
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import Rewriting, by_law
from gtproofs.prover.context import SIGN_EFFORT, Context
from gtproofs.prover.forms import collected, factors

_EXP_MULTIPLE = 24  # exp(c*x) is a power of exp(x) while c is a ratio of numbers up to this


def _signed_factors(context: Context, term: Term, strict: bool) -> list[tuple[Term, fmpq]]:
    """Powers of bases that are not negative, and one more base for the factors of unknown sign."""
    constant, parts = factors(term)
    known, rest = forms.prime_powers(abs(constant)), [(number(1 if constant > 0 else -1), fmpq(1))]
    for base, exponent in parts:
        sign = context.sign(base, SIGN_EFFORT) if parts != ((term, 1),) else None
        if not sign or (strict and sign.conclusion.op != "lt"):
            rest.append((base, exponent))
        elif sign.conclusion.args[0] is ZERO:
            known.append((base, exponent))
        else:
            known.append((forms.negated(base), exponent))
            rest.append((-ONE, exponent))
    remainder = collected(forms.product(rest))
    return known if remainder is ONE else [*known, (remainder, fmpq(1))]


def _log(steps: Rewriting) -> None:
    (argument,) = steps.term.args
    if argument is ONE:
        steps.use(evaluate(eq(steps.term, 0)))
    elif argument.op == "exp":
        steps.use(law("log of exp", argument.args[0]))
    elif argument is not ZERO:
        parts = _signed_factors(steps.context, argument, strict=True)
        steps.rearrange(argument, forms.product(parts))
        steps.use(law("log of a product", *[power(*part) for part in parts]))
        steps.use(*[law("log of a power", base, number(e)) for base, e in parts if e != 1])


def _exp(steps: Rewriting) -> None:
    (argument,) = steps.term.args
    parts = additive_parts(argument)
    if not parts:
        steps.use(evaluate(eq(steps.term, 1)))
    elif len(parts) > 1:
        steps.rearrange(argument, add(*parts))
        steps.use(law("exp of a sum", *parts))
    else:
        multiple, unit = forms.split_literal(argument)
        plain = max(abs(multiple.p), multiple.q) <= _EXP_MULTIPLE
        if not (plain or (unit.op == "log" and is_small(multiple))):
            multiple, unit = fmpq(1 if multiple > 0 else -1), abs(multiple) * unit
        steps.use(law("exp of a multiple", unit, number(multiple)))
        if unit.op == "log":
            steps.use(law("exp of log", unit.args[0]))


def additive_parts(term: Term) -> list[Term]:
    """Monomials, and monomials over denominators that do not divide them."""
    field = Field(term)
    above, below = field.quotient(term)
    outer = [i for i, b in enumerate(field.bases) if not is_variable(b) and not below.degrees()[i]]
    parts: list[Term] = []
    for exponents, top in forms.grouped(above, outer).items():
        common, unit = top.gcd(below), field.ring.term(exp_vec=exponents)
        whole, rest = divmod(top / common, below / common)
        bottom = forms.as_term(field, below / common)
        parts += forms.summands(forms.as_term(field, whole * unit))
        parts += [collected(p / bottom) for p in forms.summands(forms.as_term(field, rest * unit))]
    return parts


def _power(steps: Rewriting) -> None:
    context, (base, exponent) = steps.context, steps.term.args
    if base is ZERO:
        steps.use(law("power of zero", exponent))
    elif base is ONE:
        steps.use(law("power of one", exponent))
    elif not is_root(steps.term) and context.find(lt(0, base), SIGN_EFFORT):
        steps.use(law("power as exponential", base, exponent))
    elif (parts := _power_factors(context, base, exponent)) != [(base, 1)]:
        steps.rearrange(base, forms.product(parts))
        steps.use(law("power of a product", exponent, *[power(*part) for part in parts]))
        for factor, count in parts:
            if count != 1:
                _power_of_power(steps, factor, count, exponent)
    elif exponent.op != "num" and (multiple := abs(factors(exponent)[0])).q == 1 and multiple > 1:
        unit = collected(exponent / multiple)
        if is_whole(unit) or context.find(le(0, base)):
            steps.rearrange(exponent, unit * multiple)
            steps.use(flipped(law("whole power of a power", base, unit, number(multiple))))


def _power_factors(context: Context, base: Term, exponent: Term) -> list[tuple[Term, fmpq]]:
    parts = _signed_factors(context, base, strict=False)
    constant, rest = factors(parts[-1][0])
    splits = is_whole(exponent) or all(count.p % 2 == 0 for _, count in rest)
    if constant == 1 and rest and splits:
        return [*parts[:-1], *[(factor, count * parts[-1][1]) for factor, count in rest]]
    return parts


def _power_of_power(steps: Rewriting, base: Term, count: fmpq, exponent: Term) -> None:
    if is_whole(exponent):
        steps.use(law("whole power of a power", base, number(count), exponent))
        if count.q == 1 and count < 0:
            steps.use(flipped(law("whole power of a power", base, exponent, number(count))))
        return
    if count.p % 2 == 0 and not steps.context.find(le(0, base), SIGN_EFFORT):
        steps.use(law("even power", base, number(count / 2)))
        base = build("abs", base)
    steps.use(law("power of a power", base, number(count), exponent))


RULES = {
    "log": _log,
    "exp": _exp,
    "pow": _power,
    **{name: by_law(law, f"{name} by exp") for name in ("sinh", "cosh", "tanh")},
}
