"""A point that meets conditions on functions of whole sequences, which are taken to be 0."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.terms import (
    ZERO,
    Signature,
    Term,
    body_at,
    build,
    fresh,
    signature,
    substitute,
)
from gtproofs.logic.shapes import conjuncts
from gtproofs.refuter.examples import Example, confirmed


def functionals(*stated: Term) -> list[Term]:
    functions = {name for part in stated for name in part.free if name.op == "function"}
    return [f for f in functions if any(isinstance(p, Signature) for p in signature(f).parameters)]


def with_zeros(
    hypotheses: Sequence[Term], find: Callable[[Sequence[Term]], Example | None]
) -> Example | None:
    """`find` gets what is then asked of the other variables."""
    zeros = {
        f: build("lambda", ZERO, data=signature(f).parameters) for f in functionals(*hypotheses)
    }
    found = find([_without_sequences(substitute(h, zeros)) for h in hypotheses])
    if not found:
        return None
    return confirmed([], hypotheses, replace(found.witness, point={**found.point, **zeros}))


def _without_sequences(stated: Term) -> Term:
    """No weaker: with no conditions on the quantified sequences, if its conclusion ignores them."""
    names, body = list[Term](), stated
    while body.op == "forall":
        names.append(fresh("x", stated, *names, sort=body.args[0].data[0]))
        body = body_at(body, names[-1])
    sequences, conditions = {name for name in names if name.op == "function"}, []
    if body.op == "implies":
        conditions, body = conjuncts(body.args[0]), body.args[1]
    if not sequences or body.free & sequences:
        return stated
    kept = [condition for condition in conditions if not condition.free & sequences]
    return forall([name for name in names if name not in sequences], body, *kept)
