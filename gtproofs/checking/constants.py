"""The constants and thresholds of an order, read off its proof."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import Term, body_at, le, lt
from gtproofs.kernel.theorems import Theorem, in_order
from gtproofs.logic.shapes import target_of
from gtproofs.syntax.statements import Statement, chains, exact_text
from gtproofs.typeset.notions import is_order


class Constants(NamedTuple):
    """The error is at most `constant` times the scale, and for Theta at least `lower` times it,
    once the variable's size (|n|, or 1/|x - a|) has reached `threshold`."""

    constant: str
    lower: str | None
    threshold: str
    inequality: str


def constants_of(statement: Statement, proofs: Sequence[Theorem]) -> tuple[Constants, ...]:
    orders = (p for p in proofs if is_order(p.conclusion) and p.conclusion.data.name != "o")
    found = (list(dict.fromkeys(_found(statement, proof))) for proof in orders)
    note = ", in one case of the parameters"
    return tuple(
        c._replace(inequality=c.inequality + note * bool(cs[1:])) for cs in found for c in cs
    )


def _found(statement: Statement, proof: Theorem) -> Iterator[Constants]:
    """One for each case of the parameters that the proof takes."""
    order = proof.conclusion
    exhibits = [
        t for t in in_order(proof) if t.rule == "instantiate" and t.inputs[0].rule == "exhibit"
    ]

    def chosen(stated: Term) -> Iterator[list[Term]]:
        if stated.op != "exists":
            yield from chosen(stated.args[-1]) if stated.op == "and" else [[]]
        for value in (t.inputs[1][0][1] for t in exhibits if t.conclusion is stated):
            yield from ([value, *rest] for rest in chosen(body_at(stated, value)))

    for *lower, upper, start in chosen(unfolded(order, [order.data.name])):
        words = _inequality(statement, order, lower, upper, start)
        below = exact_text(lower[0]) if lower else None
        yield Constants(exact_text(upper), below, exact_text(start), words)


def _inequality(
    statement: Statement, order: Term, lower: list[Term], upper: Term, start: Term
) -> str:
    _, size, error, scale = order.args
    names = statement.hints.variables_of(error, order, upper, start)
    x, target, unit = names[0], target_of(size), absolute(scale(*names))
    if isinstance(target, Term):
        gap = absolute(x - target)
        reached = [lt(0, gap), le(gap, 1 / start)]
    else:
        reached = [le(start, x) if target == 1 else le(x, -start)]
    sides = [*[c * unit for c in lower], error(*names), upper * unit]
    where = " and ".join(chains(reached))
    return f"{' <= '.join(map(statement.text, sides))} for {where}"
