"""Normal forms of gamma, the special functions, and the functions with branches.

Factorials and binomials become gammas with a standard argument.
"""

from flint import fmpq

from gtproofs.kernel.algebra import combination, evaluate
from gtproofs.kernel.definedness import branch
from gtproofs.kernel.laws import gamma_law, law, special_law
from gtproofs.kernel.operators import absolute, gamma
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    eq,
    is_natural,
    is_whole,
    le,
    lt,
    mul,
    number,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.deduction import flipped
from gtproofs.prover import forms
from gtproofs.prover.algebra.exponentials import additive_parts
from gtproofs.prover.algebra.normal_forms import Rewriting, by_law
from gtproofs.prover.context import SIGN_EFFORT, Context, joined, need
from gtproofs.prover.forms import collected
from gtproofs.prover.rounding import folded

_LONGEST_SHIFT = 12


def _standard_shift(context: Context, argument: Term) -> int:
    """How far the argument lies above the standard one: the least positive with constant > 0."""
    constant = sum((part.data for part in additive_parts(argument) if part.op == "num"), fmpq(0))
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
    for sign in (a for a in forms.atoms(argument) if a.op == "pow" and a.args[0] is -ONE):
        rest = collected(substitute(argument, {sign: ONE}))
        if is_whole(sign.args[1]) and collected(argument - sign * rest) is ZERO:
            return _without_sign(steps, sign, rest)
    for effort in (0, SIGN_EFFORT):
        if steps.context.find(le(0, argument), effort):
            return steps.use(law("abs of a nonnegative", argument))
        if steps.context.find(le(argument, 0), effort):
            return steps.use(law("abs of a nonpositive", argument))
    return None


def _without_sign(steps: Rewriting, sign: Term, rest: Term) -> None:
    """|(-1)^m r| = |r|, since they are the roots of the same square."""
    (argument,), m, two = steps.term.args, sign.args[1], number(2)
    square = Rewriting(steps.context, sign**2)
    square.use(law("whole power of a power", -ONE, m, two))
    square.rearrange(m * 2, 2 * m)
    square.use(law("even power", -ONE, m))
    square.use(evaluate(eq(absolute(-ONE), 1)))
    square.use(law("power of one", 2 * m))

    def as_root(term: Term) -> Theorem:
        root = Rewriting(steps.context, size := absolute(term))
        root.rearrange(size, size ** (2 * HALF))
        root.use(flipped(law("power of a power", size, two, HALF)))
        root.use(flipped(law("even power", term, ONE)))
        return need(root.theorem())

    steps.use(as_root(argument))
    steps.rearrange(argument**2, sign**2 * rest**2)
    steps.use(square.theorem())
    steps.rearrange(steps.term.args[0], rest**2)
    steps.use(flipped(as_root(rest)))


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


RULES = {
    "gamma": _gamma,
    "polygamma": _polygamma,
    "binomial": _binomial,
    "abs": _abs,
    "ite": _choice,
    "floor": _floor,
    "erfc": _erfc,
    "uppergamma": _uppergamma,
    "zeta": _zeta,
    "erf": by_law(special_law, "erf by erfc"),
    "factorial": by_law(gamma_law, "factorial as gamma"),
    "loggamma": by_law(gamma_law, "loggamma as log"),
    **{name: by_law(law, f"{name} by abs") for name in ("min", "max")},
}
