"""Handing a goal to the arithmetic search, with its sums and other large parts as unknowns."""

from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.terms import COMPARISONS, FALSE, Term, is_whole, substitute, subterms, variable
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.logic.sampling import (
    kind,
)
from gtproofs.prover.forms import is_linear
from gtproofs.prover.search import find_proof
from gtproofs.prover.tactics.atoms import atoms, is_atom


def linked_to(goal: Term, relations: tuple[Term, ...]) -> list[Term]:
    """Relations about atoms that have no link to the goal would only slow the search."""
    linked = set(atoms(goal))
    usable = [r for r in relations if r.op in (*COMPARISONS, "defined")]
    if goal is FALSE:  # any of them may be the absurd one
        return usable
    for _ in usable if linked else ():
        for relation in usable:
            if not linked.isdisjoint(atoms(relation)):
                linked.update(atoms(relation))
    return [r for r in usable if linked.issuperset(atoms(r))]


def shared_blocks(goal: Term, relations: list[Term]) -> tuple[Term, ...]:
    """Large parts that the goal shares with what is known. Often their insides do not matter."""
    if goal.op == "defined":  # a maximum with a positive number is positive, whatever else it holds
        maxima = (part.args for part in subterms(goal) if part.op == "max" and not part.loose)
        floored = (x for c, x in maxima if c.op == "num" and c.data > 0)
        return tuple(x for x in floored if not _is_simple(x))
    statements = [evaluated_parts(r) for r in (goal, *relations)]
    sides = (side for r in relations for side in r.args if not _is_simple(side))
    choices = (part for part in subterms(*relations) if part.op == "ite")
    shared = [b for b in dict.fromkeys([*sides, *choices]) if sum(b in s for s in statements) > 1]
    extremes = (part for part in subterms(goal) if part.op in ("min", "max"))
    compared = {arg for extreme in extremes for arg in extreme.args if not _is_simple(arg)}
    if not compared.isdisjoint([*goal.args, *shared]):
        shared += sorted(compared.difference(shared), key=hash)
    return tuple(shared) if not statements[0].isdisjoint(shared) else ()


def _is_simple(term: Term) -> bool:
    return is_linear(term) or atoms(term) == (term,)


def by_arithmetic(
    goal: Term, relations: list[Term], blocks: tuple[Term, ...], seconds: float
) -> Theorem:
    unknowns = dict.fromkeys([*[a for r in (goal, *relations) for a in atoms(r)], *blocks])
    names = {term: _name(term, place) for place, term in enumerate(unknowns, 1)}
    given = [substitute(relation, names) for relation in relations]
    if blocks:
        outlined = {names[block] for block in blocks}
        given = [r for r in given if r.op != "eq" or is_linear(r) or r.variables & outlined]
    result = find_proof(substitute(goal, names), given, seconds)
    used = result.conclusion.variables.union(*[h.variables for h in result.hypotheses])
    values = tuple((name, atom) for atom, name in names.items() if name in used)
    return instantiate(result, values) if values else result


def _name(atom: Term, place: int) -> Term:
    return variable(f"[{place}]", integer=kind(atom) != "sum" and is_atom(atom) and is_whole(atom))
