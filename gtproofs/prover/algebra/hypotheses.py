"""Hypotheses as facts: comparisons of 0 with expanded polynomials in normal atoms."""

from flint import fmpq

from gtproofs.kernel.algebra import by_signs, combination, gap, possible_signs
from gtproofs.kernel.definedness import evaluated_parts, necessary_conditions, presupposed
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import chain, next_integer
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    ZERO,
    Term,
    build,
    eq,
    is_variable,
    is_whole,
    le,
    lt,
    number,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.algebra.linear import contradiction
from gtproofs.prover.algebra.normal_forms import Rewriting, normalised
from gtproofs.prover.context import SIGN_EFFORT, Context, attempt, joined


def learn_hypotheses(context: Context) -> None:
    if context.base is not context:
        context.facts.extend(context.base.facts)
        context.contradiction = context.base.contradiction
    for hypothesis in context.ordered:
        if context.base is context or hypothesis not in context.base.hypotheses:
            for theorem in _presuppositions(context, hypothesis):
                attempt(learn, context, theorem)
            if hypothesis.op in COMPARISONS:
                attempt(learn, context, assume(hypothesis))
            if hypothesis.op in ("lt", "le", "eq") and context.base is not context:
                attempt(_inherit_sign, context, hypothesis)
    for fact in list(context.facts):
        attempt(_sharpen, context, fact)
    context.contradiction = context.contradiction or contradiction(context.facts)
    context.failed.clear()
    context.exhausted.clear()
    context.segments.clear()
    settled = context.normal_atoms.items()
    context.normal_atoms = {atom: e for atom, e in settled if e or atom.op in forms.OPAQUE}


def _inherit_sign(context: Context, comparison: Term) -> None:
    """An unknown that is at least something positive is positive."""
    for low, high in [comparison.args, comparison.args[::-1]][: 1 + (comparison.op == "eq")]:
        unknown = is_variable(high) or high.op in forms.OPAQUE
        if unknown and low.op != "num" and not context.base.find(lt(0, high)):
            sign = context.find(lt(0, low)) or context.prove(le(0, low), 0)
            learn(context, context.close(chain(ZERO, sign.conclusion, comparison), sign))


def _presuppositions(context: Context, hypothesis: Term) -> list[Theorem]:
    """What the hypothesis tells by being defined, beyond what the linear ones do."""
    partial = sorted(filter(necessary_conditions, evaluated_parts(hypothesis)), key=rank)
    found = [
        presupposed(hypothesis, part, condition)
        for part in partial
        for condition in necessary_conditions(part)
        if forms.is_opaque(condition) or not context.base.find(condition, SIGN_EFFORT)
    ]
    context.proved.update({theorem.conclusion: theorem for theorem in found})
    return found


def learn(context: Context, theorem: Theorem) -> None:
    """Add a comparison to the facts."""
    fact = as_fact(context, theorem, normalised(context, gap(theorem.conclusion)))
    if fact and all(fact.conclusion is not known.conclusion for known in context.facts):
        context.facts.append(fact)
        context.failed.clear()


def as_fact(context: Context, theorem: Theorem, steps: Rewriting) -> Theorem | None:
    """The comparison, whose gap `steps` rewrites, without the factors that have a strict sign."""
    relation = theorem.conclusion
    constant, parts = forms.factors(steps.term)
    signs, removed, all_removed = [], [], True
    for index, (base, exponent) in enumerate(parts):
        last = index == len(parts) - 1 and all_removed
        sign = None if last and exponent > 0 else context.sign(base, SIGN_EFFORT * (exponent < 0))
        if sign and sign.conclusion.op == "lt":
            signs.append(sign)
            removed.append((base, -exponent))
        elif exponent < 0:  # multiply by an even power, which is positive
            signs += [sign] if sign else []
            even = -exponent if sign else 2 * fmpq((-exponent / 2).ceil())
            removed.append((base, even))
        all_removed = all_removed and sign is not None and sign.conclusion.op == "lt"
    scale = forms.product(removed) / (abs(constant) or 1)
    nonzero = [build("ne", base, 0) for base, exponent in parts if exponent < 0]
    reasons = [sign.conclusion for sign in signs]
    if not possible_signs(scale, *reasons) <= {1} and not possible_signs(scale, *reasons) <= {-1}:
        reasons += nonzero
    if 1 not in possible_signs(scale, *reasons):
        scale = -scale
    fact = build(relation.op, 0, forms.collected(steps.term * scale))
    if fact is not relation:
        factor, lemmas = scale, [theorem]
        if scale.op != "num":
            lemmas.append(context.close(by_signs(lt(0, scale), scale, *reasons), *signs))
            factor = lemmas[-1].conclusion
        terms = [(relation, factor)]
        if equation := steps.theorem():
            lemmas.append(equation)
            terms.append((equation.conclusion, scale))
        theorem = context.close(combination(fact, *terms), *lemmas)
    return _tightened(context, theorem)


def _tightened(context: Context, fact: Theorem) -> Theorem | None:
    """Round a whole inequality to its best constant; drop or note one that is a constant."""
    kind, polynomial = fact.conclusion.op, fact.conclusion.args[1]
    if polynomial.op == "num":
        value = polynomial.data
        if not {"lt": value > 0, "le": value >= 0, "eq": value == 0, "ne": value != 0}[kind]:
            context.contradiction = _absurdity(fact)
        return None
    constant = forms.coefficients(polynomial).get(ONE, fmpq(0))
    if kind not in ("lt", "le") or not is_whole(polynomial):
        return fact
    scale = abs(forms.factors(polynomial - constant)[0])
    if kind == "le" and (constant / scale).q == 1:
        return fact
    varying = forms.collected((polynomial - constant) / scale)
    limit = -constant / scale
    below = number(limit.floor() if kind == "lt" else limit.ceil() - 1)
    slack = number(limit) - below
    strict = combination(lt(below, varying), (fact.conclusion, number(1 / scale)), (slack,))
    rounded = joined(next_integer(below, varying), joined(strict, fact))
    result = le(0, forms.collected(gap(rounded.conclusion)))
    return joined(combination(result, (rounded.conclusion,)), rounded)


def _absurdity(fact: Theorem) -> Theorem:
    relation = fact.conclusion
    value = relation.args[1]
    if value is ZERO:
        return joined(by_signs(FALSE, ZERO, relation), fact)
    side = ONE if value.data < 0 else -ONE
    return joined(combination(FALSE, (relation, side), (-side * value,)), fact)


def _sharpen(context: Context, fact: Theorem) -> None:
    """From p != 0 and a weak sign get a strict one, and from 0 <= p <= 0 an equation."""
    kind, polynomial = fact.conclusion.op, fact.conclusion.args[1]
    if kind == "ne":
        for side, scale in ((polynomial, ONE), (forms.negated(polynomial), -ONE)):
            if weak := context.find(le(0, side)):
                unequal = joined(combination(build("ne", 0, side), (fact.conclusion, scale)), fact)
                return learn(
                    context, context.close(law("unequal and ordered", ZERO, side), weak, unequal)
                )
    elif kind == "le":
        known, negated = {other.conclusion for other in context.facts}, forms.negated(polynomial)
        may_reverse = context.base is context or le(0, negated) in known
        if may_reverse and eq(0, negated) not in known and context.find(le(polynomial, 0)):
            learn(context, context.close(law("antisymmetry", ZERO, polynomial), fact))
    return None
