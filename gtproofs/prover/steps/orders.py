"""An order of growth, from cited bounds on risks, means and the like.

The search for orders knows nothing of distributions, so it sees each of these as some sequence.
"""

from collections.abc import Sequence
from itertools import permutations

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.connectives import forall
from gtproofs.kernel.terms import (
    COMPARISONS,
    PARTIAL,
    Signature,
    Term,
    fresh,
    function_of,
    le,
    name_of,
    substitute,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, for_all, mentioned, resting_on, using
from gtproofs.logic.extrema import worst_case
from gtproofs.logic.sampling import is_sampled
from gtproofs.prover.forms import collected
from gtproofs.prover.steps.situations import STEP_SECONDS, Situation
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.atoms import atoms


def derive(goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> Theorem:
    """The goal is an O, o or Theta statement. Raises Stuck."""
    lemmas = [lemma for lemma in lemmas if lemma.conclusion.op in COMPARISONS]
    names = _names(goal, hypotheses, lemmas)
    sides = [side(*names) for side in goal.args[2:]]
    given = [h for h in hypotheses if h.op in COMPARISONS]
    parts = list(filter(_is_of_sampling, atoms(*sides, *given, *mentioned(*lemmas))))
    if remainders := [found for lemma in lemmas if (found := _remainder(sides[0], lemma))]:
        lemmas, parts = remainders, [sides[0], *parts]
    outline, meanings = dict[Term, Term](), dict[Term, Term]()
    for place, atom in enumerate(parts):
        own = [name for name in names if name in atom.free]
        sort = Signature(tuple(name.op for name in own), PARTIAL) if own else "real"
        unknown = variable_of(f"[{place}]", sort)
        outline[atom] = unknown(*own) if own else unknown
        meanings[unknown] = function_of(own, atom) if own else atom
    known, stated = [], [substitute(h, outline) for h in given]
    for lemma in lemmas:
        own = [name for name in names if any(name in part.free for part in mentioned(lemma))]
        conditions = sorted((h for h in lemma.hypotheses if h.free & {*own}), key=hash)
        known.append(for_all(own, lemma, *conditions))
        stated.append(
            forall(own, *[substitute(t, outline) for t in (lemma.conclusion, *conditions)])
        )
    plain = goal.data(*goal.args[:2], *[function_of(names, substitute(s, outline)) for s in sides])
    theorem = at(engine.prove(plain, stated, STEP_SECONDS), meanings)
    return Situation(tuple(hypotheses)).discharged(using(theorem, *known))


def _remainder(error: Term, lemma: Theorem) -> Theorem | None:
    """The lemma as a bound on f - g, so that the main term g need not be expanded."""
    stated = lemma.conclusion
    if error.op != "add" or stated.op != "le":
        return None
    rest = collected(gap(stated) + error)
    if any(map(_is_of_sampling, atoms(rest))):
        return None
    return resting_on(combination(le(error, rest), (stated,)), lemma)


def _is_of_sampling(atom: Term) -> bool:
    return atom.sort == "real" and (is_sampled(atom) or atom.data == worst_case)


def _names(goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> Sequence[Term]:
    """The variables to open the order with: if possible, those that the lemmas speak of."""
    stated, sorts = mentioned(*lemmas), goal.args[2].data
    fixed = goal.free.union(*[h.free for h in hypotheses])
    spare = sorted({name for term in stated for name in term.variables - fixed}, key=name_of)
    for sort in sorts:
        spare.append(fresh("x", goal, *hypotheses, *stated, *spare, sort=sort))
    choices = (c for c in permutations(spare, len(sorts)) if tuple(v.op for v in c) == sorts)
    return max(choices, key=lambda c: len({*atoms(goal.args[2](*c))} & {*atoms(*stated)}))
