"""Inequalities between an exponential and a power such as x^n, from their value at x = 0."""

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.terms import ONE, ZERO, Term, le, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.calculus.monotonicity import Scaling, from_anchor
from gtproofs.prover.context import Context, need


def from_zero_base(context: Context, goal: Term, effort: int) -> Theorem:
    """Differentiate the goal as it is written: its normal form has exp(n log x), undefined at 0."""
    need(
        not forms.is_opaque(goal)
        and any(part.op in ("exp", "uppergamma") for part in subterms(goal))
    )
    powers = [part.args for part in subterms(goal) if part.op == "pow" and part.args[1].variables]
    bases = [b for b, exponent in powers if b.op == "real" and b not in exponent.variables]
    name = need(bases)[0]
    context.prove(le(0, name), 0)
    return from_anchor(context, goal, Scaling((0, 0), gap(goal), ONE, ZERO), name, ZERO, 1, effort)
