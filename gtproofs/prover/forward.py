"""Writing a general lemma forwards, with the arithmetic of each line left to the search."""

from collections.abc import Callable
from math import inf

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.definedness import branch, defined_by_parts, evaluated_parts, needs
from gtproofs.kernel.logic import cases, induct
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    Operand,
    Term,
    as_term,
    body_at,
    eq,
    fresh,
    is_whole,
    opposite,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    consequence,
    defined_by,
    flipped,
    for_all,
    instance,
    mentioned,
    restated,
    resting_on,
    supposing,
    taking,
    using,
    written_out,
)
from gtproofs.prover.search import find_proof
from gtproofs.prover.tactics.atoms import atoms, is_atom, with_atoms


def hence(goal: Term, *premises: Theorem | Term) -> Theorem:
    """The goal, by arithmetic on the atoms of the premises. A premise that is a term is assumed.

    Indicators, and choices between atoms, are taken by cases. A premise whose own hypothesis fails
    in a case is left out there. Atoms that no premise shows to be defined are assumed to be.

    >>> from gtproofs.kernel.terms import FUNCTION, le, variable_of
    >>> f = variable_of("f", FUNCTION)
    >>> hence(le(0, f(1) ** 3), le(1, f(1))).hypotheses == {le(1, f(1))}
    True
    """
    known = [each if isinstance(each, Theorem) else assume(each) for each in premises]
    if same := _stating(goal, known):
        return same
    if goal.op == "defined" and (is_atom(goal.args[0]) or not needs(goal)):
        return is_defined(goal.args[0], *known)
    if goal.op == "eq" and (same := _stating(eq(*goal.args[::-1]), known)):
        return flipped(same)
    if goal.op == "eq" and goal.args[0] is goal.args[1]:
        parts = [is_defined(h.args[0], *known) for h in sorted(needs(goal), key=hash)]
        return using(identity(*goal.args), *parts)
    if choice := first_choice(goal):
        return _by_cases(goal, choice, known)
    given = [theorem.conclusion for theorem in known if theorem.conclusion.op in COMPARISONS]
    found = enumerate(atoms(goal, *given))
    names = {atom: variable(f"[{place}]", integer=is_whole(atom)) for place, atom in found}
    theorem = find_proof(with_atoms(goal, names), [with_atoms(r, names) for r in given], inf)
    used = frozenset().union(*[part.variables for part in mentioned(theorem)])
    return resting_on(at(theorem, {x: atom for atom, x in names.items() if x in used}), *known)


def _stating(goal: Term, known: list[Theorem]) -> Theorem | None:
    return next((theorem for theorem in known if theorem.conclusion is goal), None)


def first_choice(term: Term) -> Term | None:
    if term.op == "indicator" and term.args[0].op in COMPARISONS:
        return term
    if term.op == "ite" and atoms(*term.args[1:]):
        return term
    return None if is_atom(term) else next(filter(None, map(first_choice, term.args)), None)


def _by_cases(goal: Term, choice: Term, known: list[Theorem]) -> Theorem:
    condition = choice.args[0]

    def where(case: Theorem) -> Theorem:
        kept = [t for t in known if opposite(case.conclusion) not in t.hypotheses]
        value = selected(choice, case)
        kept += [value] * (choice.op == "indicator")
        simpler = hence(substitute(goal, {choice: value.conclusion.args[1]}), *kept, case)
        if choice.op == "ite" and any(part in value.hypotheses for part in _needs(value)):
            value = using(value, *[is_defined(h.args[0], simpler, *kept) for h in _needs(value)])
        return restated(goal, simpler, value)

    if given := _stating(condition, known) or _stating(opposite(condition), known):
        return where(given)
    proofs = [where(assume(case)) for case in (condition, opposite(condition))]
    return resting_on(cases(condition, *proofs), *known)


def _needs(equation: Theorem) -> list[Term]:
    return sorted(needs(equation.conclusion.args[1]), key=hash)


def is_defined(term: Term, *premises: Theorem) -> Theorem:
    """From the premises, where they evaluate its parts."""
    if source := next((t for t in premises if term in evaluated_parts(t.conclusion)), None):
        return defined_by(source, term)
    theorem = resting_on(defined_by_parts(term), *premises)
    inner = [h for h in needs(term) if h in theorem.hypotheses and not is_atom(h.args[0])]
    return using(theorem, *[hence(h, *premises) for h in sorted(inner, key=hash)])


def selected(choice: Term, case: Theorem) -> Theorem:
    """The value of a choice or indicator, where `case` says that its comparison holds or fails."""
    condition = choice.args[0]
    holds = case.conclusion is condition
    if choice.op == "ite":
        return using(branch(choice, holds), case)
    reason = case if holds else supposing(condition, hence(FALSE, condition, case))
    return using(connectives.indicated(condition, holds), reason)


def with_values(term: Term, *equations: Theorem) -> Term:
    """With the right side of each equation in place of its left."""
    return substitute(term, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})


def by_algebra(goal: Term, *equations: Theorem) -> Theorem:
    """An equation that is algebra once these values are put in."""
    simpler = with_values(goal, *equations)
    return restated(goal, identity(*simpler.args), *equations)


def either_way(comparison: Term, prove: Callable[[Term], Theorem]) -> Theorem:
    """What `prove` concludes both from the comparison and from its opposite."""
    return cases(comparison, prove(comparison), prove(opposite(comparison)))


def meeting(theorem: Theorem, variables: tuple[Term, ...], *premises: Theorem | Term) -> Theorem:
    """Discharge each universal hypothesis, which follows at these variables from the premises."""
    for stated in sorted((h for h in theorem.hypotheses if h.op == "forall"), key=hash):
        body, conditions = stated, list[Term]()
        for name in variables:
            body = body_at(body, name)
        if body.op == "implies":
            condition, body = body.args
            conditions = [part.conclusion for part in conjuncts(assume(condition))]
        proved = hence(body, *premises, *conditions)
        theorem = using(theorem, for_all(variables, proved, *conditions))
    return theorem


def applied(universal: Theorem, *values: Operand) -> Theorem:
    """What holds for all holds for these. Its conditions become hypotheses."""
    theorem = instance(universal, *values)
    return consequence(theorem) if theorem.conclusion.op == "implies" else theorem


def shown(theorem: Theorem, *premises: Theorem | Term) -> Theorem:
    """With the hypotheses that are a matter of arithmetic proved from the premises."""
    known = [each if isinstance(each, Theorem) else assume(each) for each in premises]
    kept = {h for premise in known for h in premise.hypotheses}
    theorem = resting_on(theorem, *known)
    wanted = sorted(filter(_is_arithmetic, theorem.hypotheses - kept), key=hash)
    return using(theorem, *[hence(h, *known) for h in wanted])


def _is_arithmetic(relation: Term) -> bool:
    return relation.op in COMPARISONS or (
        relation.op == "defined" and not is_atom(relation.args[0])
    )


def obtained(name: Term, existential: Theorem, prove: Callable[..., Theorem]) -> Theorem:
    """What `prove` concludes from the parts of an existential statement about `name`."""
    parts = conjuncts(assume(body_at(existential.conclusion, name)))
    return taking(name, existential, prove(*parts))


def by_induction(
    name: Term, start: Operand, base: Theorem, step: Callable[[Theorem], Theorem], claim: Term
) -> Theorem:
    """The claim, from start <= name. `step` takes it as a theorem, and gives it at name + 1."""
    first, following = as_term(start), step(assume(claim))
    if claim not in following.hypotheses:  # the rule reads the claim off the hypotheses
        following = consequence(supposing(claim, following))
    return induct(name, first, base, following)


def abbreviated(theorem: Theorem, names: tuple[str, ...], *stated: Term) -> Theorem:
    """With these propositions in place of the conclusion and hypotheses that they unfold to."""
    for proposition in stated:
        if unfolded(proposition, names) is theorem.conclusion:
            theorem = using(connectives.fold(proposition, *names), theorem)
        else:
            theorem = using(theorem, connectives.unfold(proposition, *names))
    return theorem


def folded(goal: Term, theorem: Theorem, *names: str) -> Theorem:
    """The goal, from what it is with these definitions written out, one after another."""
    if not names:
        return theorem
    return using(
        connectives.fold(goal, names[0]), folded(unfolded(goal, names[:1]), theorem, *names[1:])
    )


def characterised(exists: Theorem, *names: str) -> list[Theorem]:
    """The properties of a defined term that these definitions unfold to a description."""
    for name in names:
        exists = written_out(exists, name)
    return conjuncts(using(connectives.described(exists.conclusion.args[0]), exists))


def described_as(description: Term, value: Term, *premises: Theorem | Term) -> Theorem:
    """The one number with a property, which is a conjunction of comparisons, is this value."""
    name, other = (fresh(stem, description, value) for stem in ("y", "z"))
    theorem = at(connectives.unique(description, name), {name: value})
    theorem = meeting(theorem, (other,), *premises)
    whole = body_at(description, value)
    return using(theorem, conjunction(*[hence(part, *premises) for part in whole.args]))
