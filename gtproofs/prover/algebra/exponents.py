"""Equations between exponentials whose exponents have different denominators."""

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import exp
from gtproofs.kernel.terms import Term, fresh, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, restated, using
from gtproofs.prover import forms
from gtproofs.prover.context import Context, need


def over_one_denominator(context: Context, goal: Term, effort: int) -> Theorem:
    """With a variable for its reciprocal, the exponents are polynomials and have a normal form."""
    atoms = [atom for side in goal.args for atom in forms.outer_atoms(side) if atom.op == "exp"]
    poles = [(b, -e) for atom in atoms for b, e in forms.factors(atom.args[0])[1] if e < 0]
    need(any(base.op == "add" for base, _ in poles) and len(set(poles)) > 1)
    common = forms.product(list(dict(sorted(poles, key=lambda pole: pole[1])).items()))
    w = fresh("w", goal, *context.ordered)
    scaled = {atom: forms.collected(atom.args[0] * common) for atom in atoms}
    general = substitute(goal, {atom: exp(top * w) for atom, top in scaled.items()})
    proof = at(context.prove(general, effort), {w: 1 / common})
    steps = [(atom, identity(atom.args[0], top / common)) for atom, top in scaled.items()]
    equations = [using(rewrite(atom, step.conclusion), step) for atom, step in steps]
    return context.close(restated(goal, proof, *equations))
