"""That a term is defined."""

from gtproofs.kernel.definedness import (
    defined_by_parts,
    evaluated_parts,
    in_domain,
    needs,
    sufficient_conditions,
)
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import defined_by
from gtproofs.prover.context import attempt, need
from gtproofs.prover.tactics.arithmetic import by_arithmetic, rewritten
from gtproofs.prover.tactics.atoms import atoms, is_atom
from gtproofs.prover.tactics.families import head
from gtproofs.prover.tactics.instances import instances
from gtproofs.prover.tactics.propositions import by_branches
from gtproofs.prover.tactics.scope import Scope
from gtproofs.prover.tactics.spelling import respelled


def is_defined(scope: Scope, goal: Term, depth: int) -> Theorem:
    (term,) = goal.args
    for fact in scope.facts:
        if term in evaluated_parts(fact.conclusion):
            return defined_by(fact, term)
    if needs(term) != {goal}:
        return scope.close(defined_by_parts(term), depth=depth)
    if (home := scope.home(term)) is not scope and (theorem := home.find(goal, depth)):
        return theorem
    if is_atom(term):
        return _atom(scope, term, depth)
    if term.op == "ite" and (theorem := attempt(by_branches, scope, goal, depth)):
        return theorem
    for alternative in range(len(sufficient_conditions(term))):
        if theorem := attempt(scope.close, in_domain(term, alternative)):
            return theorem
    return by_arithmetic(scope, goal, depth)


def _atom(scope: Scope, atom: Term, depth: int) -> Theorem:
    for theorem in instances(scope, [atom], atom):
        if atom in evaluated_parts(theorem.conclusion):
            return defined_by(theorem, atom)
    for fact in scope.facts:
        for known in atoms(fact.conclusion):
            if known in evaluated_parts(fact.conclusion) and (
                same := respelled(scope, known, [atom])
            ):
                return defined_by(same, atom)
    for family in scope.families(atom):
        method = family.definedness.get(head(atom))
        if method and (found := attempt(method, scope, atom, depth)):
            return found
    return defined_by(need(rewritten(scope, atom)), atom)
