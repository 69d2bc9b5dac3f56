"""Linear arithmetic, in which each monomial is an unknown."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement

from flint import fmpq

from gtproofs.kernel.algebra import by_signs, combination, evaluate, possible_signs
from gtproofs.kernel.logic import absurd, cases, next_integer
from gtproofs.kernel.terms import FALSE, ONE, Term, is_variable, is_whole, le, lt, number, opposite
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.algebra.simplex import Row, cancelling_weights
from gtproofs.prover.context import Context, Failed, attempt, joined, need
from gtproofs.prover.segments import outward

Product = tuple[Term, ...]  # a summand of the kernel's `combination`
_MOST_PRODUCTS = 14


def _rows(products: Sequence[Product]) -> tuple[list[Product], list[Row], list[bool]]:
    labels: list[Product] = [()]
    rows: list[Row] = [{ONE: fmpq(1)}]
    strict = [True]
    for product in products:
        kinds = {relation.op for relation in product}
        value = product[0].args[1]
        for relation in product[1:]:
            value = forms.collected(value * relation.args[1])
        if "ne" not in kinds:
            labels.append(product)
            rows.append(forms.coefficients(value))
            strict.append(kinds == {"lt"})
        if "eq" in kinds:
            labels.append((*product, -ONE))
            rows.append(forms.coefficients(forms.negated(value)))
            strict.append(False)
    return labels, rows, strict


def linear_summands(
    polynomial: Term, strict: bool, products: Sequence[Product]
) -> list[Product] | None:
    """The polynomial as a positive combination of 1 and the products of facts."""
    labels, rows, stricts = _rows(products)
    denial = {monomial: -c for monomial, c in forms.coefficients(polynomial).items()}
    weights = cancelling_weights([*rows, denial], [*stricts, not strict])
    if not weights or len(rows) not in weights:
        return None
    total = weights.pop(len(rows))
    return [(number(weight / total), *labels[i]) for i, weight in weights.items()]


def contradiction(facts: Sequence[Theorem], products: Iterable[Product] = ()) -> Theorem | None:
    labels, rows, strict = _rows([*[(fact.conclusion,) for fact in facts], *products])
    if weights := cancelling_weights(rows, strict):
        terms = [(number(weight), *labels[i]) for i, weight in weights.items()]
        return joined(combination(FALSE, *terms), *facts)
    return None


def from_contradiction(goal: Term, proof: Theorem) -> Theorem:
    return proof if goal is FALSE else joined(absurd(goal), proof)


def linear(context: Context, goal: Term, effort: int) -> Theorem:
    """A sum of facts and of monomials with known signs."""
    polynomial, known = goal.args[1], list(context.facts)
    if not all(forms.is_linear(fact.conclusion) for fact in known) or not forms.is_linear(goal):
        known = related_facts(context, polynomial)
        rows = [polynomial, *[fact.conclusion.args[1] for fact in known]]
        for monomial in dict.fromkeys(m for row in rows for m in forms.coefficients(row)):
            if monomial is not ONE and forms.is_constant(monomial):
                known += enclosure(monomial)
            elif monomial is not ONE and not is_variable(monomial):
                known += filter(None, [_signed(context, monomial)])
    return _combined(context, goal, known, [(fact.conclusion,) for fact in known])


def enclosure(constant: Term) -> tuple[Theorem, ...]:
    """Facts that put a constant monomial between two close rationals."""
    sides = constant - outward(constant, False), outward(constant, True) - constant
    return tuple(filter(None, [attempt(evaluate, le(0, side)) for side in sides]))


def related_facts(context: Context, polynomial: Term) -> list[Theorem]:
    """The linear facts, and the others that shared monomials link with the polynomial."""
    found = [fact for fact in context.facts if forms.is_affine(fact.conclusion)]
    waiting = [fact for fact in context.facts if fact not in found]
    reached = set(forms.coefficients(polynomial))
    loose = reached - {m for fact in found for m in forms.coefficients(fact.conclusion.args[1])}
    reached = (loose | {m for m in reached if is_variable(m)}) - {ONE}
    while linked := [f for f in waiting if not reached.isdisjoint(_monomials(f))]:
        found += linked
        waiting = [fact for fact in waiting if fact not in linked]
        reached |= {m for fact in linked for m in _monomials(fact) if m is not ONE}
    return found


def _monomials(fact: Theorem) -> dict[Term, fmpq]:
    return forms.coefficients(fact.conclusion.args[1])


def _signed(context: Context, monomial: Term) -> Theorem | None:
    """The sign of a monomial, from those of its atoms."""
    signs = [
        (is_variable(atom) and context.base.sign(atom)) or context.sign(atom)
        for atom in forms.outer_atoms(monomial)
    ]
    known = list(filter(None, signs))
    possible = possible_signs(monomial, *[sign.conclusion for sign in known])
    if {-1, 1} <= possible:
        return None
    form = -monomial if -1 in possible else monomial
    goal = le(0, form) if 0 in possible else lt(0, form)
    return attempt(
        context.close, by_signs(goal, form, *[sign.conclusion for sign in known]), *known
    )


def products_of_facts(context: Context, goal: Term, effort: int) -> Theorem:
    """A sum of facts and of their products in pairs."""
    parts = set(forms.atoms(goal.args[1]))
    known = [f for f in context.facts if not parts.isdisjoint(forms.atoms(f.conclusion.args[1]))]
    known = [fact for fact in known if len(_monomials(fact)) <= 6][:_MOST_PRODUCTS]
    relations = [fact.conclusion for fact in known if fact.conclusion.op != "ne"]
    products = [*[(r,) for r in relations], *combinations_with_replacement(relations, 2)]
    return _combined(context, goal, known, products)


def by_denial(context: Context, goal: Term, effort: int) -> Theorem:
    """The opposite of a comparison of integers gains 1, and its products with facts are absurd."""
    need(forms.is_linear(goal) and is_whole(goal.args[1]) and context.base is not context)
    denied = context.assuming(opposite(goal))
    known = [fact for fact in denied.facts if fact.conclusion.op != "ne"][: 2 * _MOST_PRODUCTS]
    simple = [fact.conclusion for fact in known if forms.is_linear(fact.conclusion)]
    proof = denied.contradiction or contradiction(known, combinations_with_replacement(simple, 2))
    return context.close(cases(goal, assume(goal), from_contradiction(goal, need(proof))))


def _combined(
    context: Context, goal: Term, known: list[Theorem], products: list[Product]
) -> Theorem:
    polynomial, strict = goal.args[1], goal.op == "lt"
    if terms := linear_summands(polynomial, strict, products):
        return context.close(combination(goal, *terms), *known)
    if strict or not is_whole(polynomial):
        raise Failed
    terms = need(linear_summands(forms.collected(polynomial + 1), True, products))
    above = context.close(combination(lt(-1, polynomial), *terms), *known)
    return joined(next_integer(-ONE, polynomial), above)
