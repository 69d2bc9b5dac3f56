"""Rewriting terms over common atoms, so that identities become a matter of arithmetic.

Logs and roots are split over irreducible factors, exponentials over monomials, powers of positive
bases become exponentials, and factorials and binomials become gammas with a standard argument.
"""

from collections.abc import Callable, Iterator
from itertools import permutations

from flint import fmpq

from gtproofs.kernel.algebra import combination, evaluate, identity
from gtproofs.kernel.definedness import branch, needs
from gtproofs.kernel.fractions import Field, is_root, is_small
from gtproofs.kernel.laws import gamma_law, law, special_law
from gtproofs.kernel.logic import chain, rewrite
from gtproofs.kernel.operators import gamma
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    build,
    defined,
    eq,
    is_natural,
    is_variable,
    is_whole,
    le,
    lt,
    mul,
    number,
    opposite,
    power,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import Evaluator
from gtproofs.prover import forms
from gtproofs.prover.context import SIGN_EFFORT, Context, attempt, check_time, joined, under_way
from gtproofs.prover.forms import collected, factors, is_opaque, outer_atoms
from gtproofs.prover.rounding import folded

_SEALED = forms.OPAQUE - {"apply"}
_LONGEST_SHIFT = 12
_EXP_MULTIPLE = 24  # exp(c*x) is a power of exp(x) while c is a ratio of numbers up to this


class Rewriting:
    """A chain of equations from a term. Side conditions are discharged once, at the end."""

    def __init__(self, context: Context, term: Term) -> None:
        self.context, self.start, self.term = context, term, term
        self._links: list[Theorem] = []

    def use(self, *equations: Theorem | None) -> None:
        """Replace the left side of each equation by its right side."""
        given = [equation for equation in equations if equation]
        if all(e.conclusion.args[0] is e.conclusion.args[1] for e in given):
            return
        link = given[0]
        if link.conclusion.args[0] is not self.term:
            link = joined(rewrite(self.term, *[e.conclusion for e in given]), *given)
        if link.conclusion.args[1] is not self.term:
            self._links.append(link)
            self.term = link.conclusion.args[1]

    def rearrange(self, old: Term, new: Term) -> None:
        if old is not new:
            self.use(identity(old, new))

    def normalise(self) -> None:
        parts = outer_atoms(self.term)
        equations = [e for part in parts if (e := normal_atom(self.context, part))]
        if equations:
            changed = {equation.conclusion.args[0] for equation in equations}
            kept = [p for p in parts if p not in changed and p.op in (*_SEALED, "ite")]
            self.use(*equations, *[identity(part, part) for part in kept])

    def theorem(self) -> Theorem | None:
        """start = term, or None if nothing has changed."""
        if self.term is self.start:
            return None
        if len(self._links) == 1:
            return self.context.close(self._links[0])
        whole = chain(self.start, *[link.conclusion for link in self._links])
        return self.context.close(joined(whole, *self._links))

    def conclude(self, goal: Term, proof: Theorem) -> Theorem:
        """The goal, whose gap is the start, from a comparison whose gap is the end."""
        if proof.conclusion is goal:
            return proof
        if not (equation := self.theorem()):
            return self.context.close(combination(goal, (proof.conclusion,)), proof)
        step = combination(goal, (equation.conclusion, -ONE), (proof.conclusion,))
        return self.context.close(step, equation, proof)


def normalised(context: Context, term: Term) -> Rewriting:
    """The term over normal atoms."""
    steps = Rewriting(context, term)
    steps.normalise()
    align_powers(steps)
    return steps


def normal_atom(context: Context, atom: Term) -> Theorem | None:
    """An equation between the atom and its normal form, or None if it is left as it is."""
    if not atom.args:
        return None
    if atom not in context.normal_atoms:
        check_time()
        base = context.base
        shared = base is not context and not is_opaque(atom) and not forms.has_branches(atom)
        if shared and base.find(defined(atom), SIGN_EFFORT):
            return normal_atom(base, atom)
        with under_way(context.normal_atoms, atom):
            context.normal_atoms[atom] = attempt(_normal_atom, context, atom)
    return context.normal_atoms[atom]


def _normal_atom(context: Context, atom: Term) -> Theorem | None:
    steps = Rewriting(context, atom)
    if atom.op == "exp" and atom.args[0].op == "add":
        steps.use(law("exp of a sum", *atom.args[0].args))
    elif atom.op in HEADS and atom.op != "ite":  # these rules rely on expanded arguments
        steps.use(*[_normal_argument(context, arg) for arg in dict.fromkeys(atom.args)])
    elif atom.op != "ite":
        inner = _closed_parts(atom) if atom.op in _SEALED else atom.args[atom.op == "apply" :]
        steps.use(*[attempt(_normal_argument, context, arg) for arg in dict.fromkeys(inner)])
    if steps.term is atom and atom.op in HEADS:
        HEADS[atom.op](steps)
    if steps.term is not atom and atom.op not in _SEALED:
        steps.normalise()
    return steps.theorem()


def _normal_argument(context: Context, argument: Term) -> Theorem | None:
    steps = normalised(context, argument)
    steps.rearrange(steps.term, collected(steps.term))
    return steps.theorem()


def _closed_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a mean or sum that are polynomials in the parameters."""
    for arg in term.args:
        if arg.loose or arg.sort != "real" or needs(arg) or not forms.is_rational(arg):
            yield from _closed_parts(arg)
        else:
            yield arg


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
    parts = _additive_parts(argument)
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


def _additive_parts(term: Term) -> list[Term]:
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


def flipped(equation: Theorem) -> Theorem:
    return joined(chain(equation.conclusion.args[1], equation.conclusion), equation)


def align_powers(*chains: Rewriting) -> bool:
    """Write powers of a base that may be zero over common exponents, as in Euclid's algorithm."""
    for rounds in range(_LONGEST_SHIFT):
        if not (split := _exponent_split(chains[0].context, [steps.term for steps in chains])):
            return rounds > 0
        for steps in chains:
            steps.use(split)
    return True


def _exponent_split(context: Context, terms: list[Term]) -> Theorem | None:
    powers = [a for a in forms.atoms(*terms) if a.op == "pow" and a.args[1].op != "num"]
    pairs = [
        (high, low, collected(high.args[1] - low.args[1]))
        for high, low in permutations(powers, 2)
        if high.args[0] is low.args[0]
    ]
    for high, low, excess in sorted(pairs, key=lambda pair: len(forms.summands(pair[2]))):
        if context.find(le(0, excess)):
            steps = Rewriting(context, high)
            steps.rearrange(high.args[1], low.args[1] + excess)
            steps.use(law("sum of exponents", high.args[0], low.args[1], excess))
            steps.normalise()
            if equation := attempt(steps.theorem):
                return equation
    return None


def _standard_shift(context: Context, argument: Term) -> int:
    """How far the argument lies above the standard one: the least positive with constant > 0."""
    constant = sum((part.data for part in _additive_parts(argument) if part.op == "num"), fmpq(0))
    shift = int(constant.ceil()) - 1
    if abs(shift) > _LONGEST_SHIFT:
        return 0
    while shift > 0 and not context.find(lt(shift, argument)):
        shift -= 1
    return shift


def _gamma(steps: Rewriting) -> None:
    atom, (argument,) = steps.term, steps.term.args
    if argument is HALF:
        steps.use(gamma_law("gamma of a half"))
    elif argument.op == "num" and argument.data.q == 1 and 0 < argument.data <= 1000:
        steps.use(evaluate(eq(atom, Evaluator({}).value(atom))))
    elif (shift := _standard_shift(steps.context, argument)) > 0:
        lower = collected(argument - shift)
        steps.rearrange(argument, lower + shift)
        steps.use(gamma_law("gamma recurrence", lower, number(shift)))
    elif shift < 0:
        known = gamma_law("gamma recurrence", argument, number(-shift))
        rising = mul(*[argument + i for i in range(-shift)])
        goal = eq(atom, gamma(argument - shift) / rising)
        steps.use(joined(combination(goal, (known.conclusion, -1 / rising)), known))


def _polygamma(steps: Rewriting) -> None:
    atom, (order, argument) = steps.term, steps.term.args
    if argument is ONE:
        is_digamma = order is ZERO
        steps.use(
            special_law("digamma at one") if is_digamma else special_law("polygamma at one", order)
        )
    elif (shift := _standard_shift(steps.context, argument)) > 0:
        lower = collected(argument - 1)
        steps.rearrange(argument, lower + 1)
        steps.use(gamma_law("polygamma recurrence", order, lower))
    elif shift < 0:
        known = gamma_law("polygamma recurrence", order, argument)
        higher, total = known.conclusion.args
        goal = eq(atom, higher - add(*total.args[1:]))
        steps.use(joined(combination(goal, (known.conclusion, -ONE)), known))


def _binomial(steps: Rewriting) -> None:
    context, (top, bottom) = steps.context, steps.term.args
    shifts = []
    for count, name in ((bottom, "binomial below range"), (top - bottom, "binomial above range")):
        if is_whole(count) and context.find(lt(count, 0)):
            steps.use(gamma_law(name, top, bottom))
            return
        shifts.append(next((j for j in range(7) if context.find(lt(-1 - j, count))), None))
    if None not in shifts:
        steps.use(gamma_law("binomial by gamma", top, bottom, *map(number, shifts)))


def _abs(steps: Rewriting) -> None:
    (argument,) = steps.term.args
    for effort in (0, SIGN_EFFORT):
        if steps.context.find(le(0, argument), effort):
            return steps.use(law("abs of a nonnegative", argument))
        if steps.context.find(le(argument, 0), effort):
            return steps.use(law("abs of a nonpositive", argument))
    return None


def _choice(steps: Rewriting) -> None:
    condition = steps.term.args[0]
    for effort in (0, SIGN_EFFORT):
        for taken, reason in ((True, condition), (False, opposite(condition))):
            if steps.context.find(reason, effort):
                return steps.use(branch(steps.term, taken))
    return None


def _erfc(steps: Rewriting) -> None:
    (argument,) = steps.term.args
    if argument is ZERO:
        steps.use(evaluate(eq(steps.term, 1)))
    elif forms.leads_negative(argument):
        steps.use(special_law("erfc reflects", argument))


def _uppergamma(steps: Rewriting) -> None:
    order, argument = steps.term.args
    if argument is ZERO:
        steps.use(special_law("uppergamma at zero", order))
    elif 1 <= forms.coefficients(order).get(ONE, fmpq(0)) <= _LONGEST_SHIFT:
        steps.use(special_law("uppergamma recurrence", order, argument))


def _zeta(steps: Rewriting) -> None:
    order, argument = steps.term.args
    if order is ZERO and argument is not ZERO and is_natural(half := argument / 2):
        steps.use(special_law("zeta at an even number", half))


def _floor(steps: Rewriting) -> None:
    if forms.is_constant(steps.term) and (value := folded(steps.term)).op == "num":
        steps.use(evaluate(eq(steps.term, value)))


def _by(rule: Callable[..., Theorem], name: str) -> Callable[[Rewriting], None]:
    return lambda steps: steps.use(rule(name, *steps.term.args))


HEADS: dict[str, Callable[[Rewriting], None]] = {
    "log": _log,
    "exp": _exp,
    "pow": _power,
    "gamma": _gamma,
    "polygamma": _polygamma,
    "binomial": _binomial,
    "abs": _abs,
    "ite": _choice,
    "floor": _floor,
    "erfc": _erfc,
    "uppergamma": _uppergamma,
    "zeta": _zeta,
    "erf": _by(special_law, "erf by erfc"),
    "factorial": _by(gamma_law, "factorial as gamma"),
    "loggamma": _by(gamma_law, "loggamma as log"),
    "tan": _by(law, "tan by sin and cos"),
    **{name: _by(law, f"{name} by abs") for name in ("min", "max")},
    **{name: _by(law, f"{name} by exp") for name in ("sinh", "cosh", "tanh")},
}
