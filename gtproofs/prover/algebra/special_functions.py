"""The error function, the incomplete gamma function, Lambert's W and zeta."""

from collections.abc import Iterator

from gtproofs.kernel.algebra import combination, identity
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import special_law
from gtproofs.kernel.logic import restate
from gtproofs.kernel.terms import HALF, ONE, PI, ZERO, Term, build, eq, fresh, le, substitute
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import deepening
from gtproofs.prover.context import Context, Failed, joined


def tail_bound(atom: Term, length: int) -> Theorem:
    """A bound on erfc or uppergamma by so many terms of the asymptotic series.

    By the recurrence, the error is a multiple of uppergamma(a - length, x), which is positive.
    """
    rows: list[tuple[Term, ...]] = []
    lemmas, weight, total, side = [], ONE, ZERO, 1
    if atom.op == "erfc":
        lemmas.append(special_law("erfc by uppergamma", *atom.args))
        rows.append((lemmas[0].conclusion, -ONE))
        (a, x), weight = (HALF, atom.args[0] ** 2), 1 / PI**HALF
    else:
        a, x = atom.args
    for _ in range(length):
        lemmas.append(special_law("uppergamma recurrence", a, x))
        rows.append((lemmas[-1].conclusion, -weight))
        total += weight * lemmas[-1].conclusion.args[1].args[0]
        a -= 1
        weight, side = weight * a, side * (1 if a.data > 0 else -1)
    lemmas.append(special_law("uppergamma is positive", a, x))
    rows.append((lemmas[-1].conclusion, weight))
    bound = build("le" if weight is ZERO else "lt", *(total, atom)[::side])
    return joined(combination(bound, *[(*row[:-1], side * row[-1]) for row in rows]), *lemmas)


def uppergamma_bounds(atom: Term) -> Iterator[Theorem]:
    """For any order a. Each changes sides at a = 1."""
    a, x = atom.args
    recurrence, grows = (
        special_law(f"uppergamma {name}", a, x) for name in ("recurrence", "grows")
    )
    positive = special_law("uppergamma is positive", a - 1, x)
    leading = x ** (a - 1) * build("exp", -x)
    yield special_law("uppergamma is positive", a, x)
    for side in (ONE, -ONE):
        order, equation = le(0, side * (a - 1)), recurrence.conclusion
        first = combination(
            le(side * leading, side * atom), (equation, -side), (order, positive.conclusion)
        )
        second = combination(
            le(side * (x - a + 1) * atom, side * x * leading),
            (equation, side * x),
            (order, grows.conclusion),
        )
        yield from (joined(bound, recurrence, positive, grows) for bound in (first, second))


def inverting_lambertw(context: Context, goal: Term, effort: int) -> Theorem:
    """Take w = W(u) as a variable, in place of one that u = w exp(w) can be solved for."""
    atoms = [part for part in forms.transparent_parts(goal) if part.op == "lambertw"]
    for atom in sorted(atoms, key=rank):
        inverts = special_law("lambertw inverts", *atom.args)
        above, below = forms.fraction(atom.args[0])
        w = fresh("w", goal, *context.ordered)
        relation = forms.collected(above - below * w * build("exp", w))
        for x in sorted((x for x in atom.variables if x.op == "real"), key=rank):
            if x in forms.atoms(relation) and (line := forms.solved_for(relation, x)):
                slope, value = (substitute(part, {w: atom}) for part in line)
                step = combination(eq(x, value), (inverts.conclusion, below / slope))
                solved = context.close(joined(step, inverts))
                return _in_terms_of(context, goal, atom, w, solved, effort)
    raise Failed


def _in_terms_of(
    context: Context, goal: Term, atom: Term, w: Term, solved: Theorem, effort: int
) -> Theorem:
    same = context.close(identity(atom, atom))  # it keeps the variable inside the atom
    values = {solved.conclusion.args[0]: solved.conclusion.args[1], atom: atom}
    origins = {substitute(h, values): h for h in context.ordered}
    target, principal = substitute(goal, values), special_law("lambertw is principal", *atom.args)
    inner = context.under(substitute(h, {atom: w}) for h in (*origins, principal.conclusion))
    proof = instantiate(deepening(inner, substitute(target, {atom: w}), effort), ((w, atom),))
    equations = solved.conclusion, same.conclusion
    moved = [restate(new, old, *equations) for new, old in origins.items() if new is not old]
    proof = joined(restate(goal, target, *equations), joined(proof, principal, *moved))
    return context.close(proof, solved, same)
