"""Normal forms of sines and cosines, and identities through common angles."""

from functools import reduce

from flint import fmpq

from gtproofs.kernel.algebra import combination, evaluate
from gtproofs.kernel.fractions import Field
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import cos, sin
from gtproofs.kernel.terms import HALF, ONE, PI, ZERO, Term, add, build, eq, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import Rewriting, by_law
from gtproofs.prover.context import Context, joined, need

_LARGEST_MULTIPLE = 12
_WAVES = ("sin", "cos")
_ROOT_3 = number(3) ** HALF
_COSINES = {fmpq(1, 6): _ROOT_3 / 2, fmpq(1, 4): number(2) ** HALF / 2, fmpq(1, 3): HALF}


def _wave(steps: Rewriting) -> None:
    """Take out right angles and a leading minus sign, and put in the values that are surds."""
    op, (angle,) = steps.term.op, steps.term.args
    turns = forms.coefficients(angle).get(PI, fmpq(0))
    is_constant = angle is turns * PI
    if angle is ZERO:
        steps.use(evaluate(eq(steps.term, int(op == "cos"))))
    elif is_constant and turns.q == 1:
        steps.use(law(f"{op} of a multiple of pi", number(turns)))
    elif is_constant and 2 * turns == 1:
        steps.use(law(f"{op} of a right angle"))
    elif is_constant and 2 * turns > 1:
        _by_sum(steps, steps.term, (turns.floor() or HALF.data) * PI)
    elif not is_constant and turns != 0 and turns.q <= 2:
        _by_sum(steps, steps.term, turns * PI)
    elif forms.leads_negative(angle):
        steps.use(law("sin is odd" if op == "sin" else "cos is even", angle))
    elif is_constant and turns in _COSINES:
        steps.use(_surd_value(steps.context, steps.term, turns))


def _arctangent(steps: Rewriting) -> None:
    atom, (argument,) = steps.term, steps.term.args
    if argument is ZERO:
        steps.use(evaluate(eq(atom, 0)))
    elif argument is ONE:
        known = law("atan of a reciprocal", ONE)
        steps.use(joined(combination(eq(atom, PI / 4), (known.conclusion, HALF)), known))
    elif forms.leads_negative(argument):
        steps.use(law("atan is odd", argument))


RULES = {"sin": _wave, "cos": _wave, "atan": _arctangent, "tan": by_law(law, "tan by sin and cos")}


def _by_sum(steps: Rewriting, wave: Term, part: Term) -> None:
    """The addition formula, to split this part off the wave's angle."""
    inner, rest = Rewriting(steps.context, wave), forms.collected(wave.args[0] - part)
    inner.rearrange(wave.args[0], part + rest)
    inner.use(law(f"{wave.op} of a sum", part, rest))
    steps.use(inner.theorem())


def _surd_value(context: Context, wave: Term, turns: fmpq) -> Theorem:
    """sin(pi) = 0 is a polynomial equation in the wave, and its other roots are plainly apart."""
    value = _COSINES[turns if wave.op == "cos" else HALF.data - turns]
    steps, zero = Rewriting(context, sin(PI)), law("sin of a multiple of pi", ONE)
    _expand(steps, {PI: turns})
    other = cos(turns * PI) if wave.op == "sin" else sin(turns * PI)
    polynomial, multiples = _without_squares(steps.term, other.op)
    field = Field(polynomial, value)
    cofactor = field.quotient(polynomial)[0] // field.quotient(value - wave)[0]
    scale, expansion = 1 / forms.as_term(field, cofactor), need(steps.theorem())
    rows = [(expansion.conclusion, scale), (zero.conclusion, -scale)]
    rows += [(theorem.conclusion, scale * multiple) for theorem, multiple in multiples]
    lemmas = [expansion, zero, *[theorem for theorem, _ in multiples]]
    return context.close(combination(eq(wave, value), *rows), *lemmas)


def _expand(steps: Rewriting, units: dict[Term, fmpq]) -> None:
    """Until each angle is plus or minus the unit of one monomial."""
    while True:
        for wave in (atom for atom in forms.outer_atoms(steps.term) if atom.op in _WAVES):
            monomial, multiple = next(iter(forms.coefficients(wave.args[0]).items()))
            unit = units[monomial] * monomial
            if wave.args[0] is -unit:
                steps.use(law("sin is odd" if wave.op == "sin" else "cos is even", -unit))
                break
            if wave.args[0] is not unit:
                _by_sum(steps, wave, unit if multiple > 0 else -unit)
                steps.rearrange(steps.term, forms.collected(steps.term))
                break
        else:
            return


def _without_squares(polynomial: Term, op: str) -> tuple[Term, list[tuple[Theorem, Term]]]:
    """The result is the polynomial plus these multiples of the gaps of Pythagoras' equations."""
    multiples = []
    for wave in [atom for atom in forms.outer_atoms(polynomial) if atom.op == op]:
        partner = build("cos" if op == "sin" else "sin", *wave.args)
        parts = forms.powers_of(polynomial, wave)
        reduced = add(
            *[c * (1 - partner**2) ** (i // 2) * wave ** (i % 2) for i, c in enumerate(parts)]
        )
        reduced = forms.collected(reduced)
        multiple = forms.collected((reduced - polynomial) / (1 - wave**2 - partner**2))
        polynomial = reduced
        multiples.append((law("Pythagoras", *wave.args), multiple))
    return polynomial, multiples


def common_angles(context: Context, goal: Term, effort: int) -> Theorem:
    """Expand sums and multiples of angles and use Pythagoras; at first only if that is shorter."""
    polynomial = goal.args[1]
    rows = [forms.coefficients(a.args[0]) for a in forms.outer_atoms(polynomial) if a.op in _WAVES]
    need(len(rows) > 1 and all(rows))
    units = {m: reduce(fmpq.gcd, [abs(r[m]) for r in rows if m in r]) for row in rows for m in row}
    need(all(sum(abs(c) / units[m] for m, c in row.items()) <= _LARGEST_MULTIPLE for row in rows))
    steps = Rewriting(context, polynomial)
    _expand(steps, units)
    options = [_without_squares(forms.collected(steps.term), op) for op in _WAVES]
    reduced, multiples = min(options, key=lambda option: len(forms.summands(option[0])))
    need(
        len(forms.summands(reduced)) < len(forms.summands(polynomial))
        or goal.op == "eq"
        or effort > 2
    )
    proof = context.prove(build(goal.op, 0, reduced), effort)
    corrections = [(theorem.conclusion, -multiple) for theorem, multiple in multiples]
    step = combination(build(goal.op, 0, steps.term), (proof.conclusion,), *corrections)
    return steps.conclude(goal, context.close(step, proof, *[theorem for theorem, _ in multiples]))
