"""Steps that use `prover.concentration.inferences`, which says what each premise is.

Each cites one claim or step for each premise, in order.
"""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from gtproofs.claims.proofs import Proof, Step, citations
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem, require
from gtproofs.prover.concentration import inferences
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.sampling import Mass, pu


def by_series(
    proof: Proof, bound: Any, pieces: Sequence[Any], reason: str = "", *uses: Any, by: Any = ()
) -> Step:
    """`bound` is `Sum(f, (j, 0, m)) <= ...`; a piece (c, x, d) is c exp(x), from j = d on."""
    uses = citations(uses, by)
    inputs = (bound.lhs, bound.lhs.variables[0], pieces)
    return _applied(proof, bound, reason, uses, inferences.series, inputs)


def by_poissonisation(
    proof: Proof,
    bound: Any,
    mean: Any,
    j: Any,
    reason: str = "",
    *uses: Any,
    by: Any = (),
    spread: Sequence[Any] = (),
) -> Step:
    """`bound` limits the `mean` of a product. `spread` is (share, rest, gated, peak)."""
    uses = citations(uses, by)
    inputs = (mean, pu, j, *spread)
    return _applied(proof, bound, reason, uses, inferences.product, inputs)


def by_markov_over_symbols(
    proof: Proof,
    bound: Any,
    mass: Mass,
    line: Sequence[Any],
    reason: str = "",
    *uses: Any,
    by: Any = (),
) -> Step:
    """`bound` is `Probability(event) <= level`, and `line` is (height, slope)."""
    uses = citations(uses, by)
    inputs = (bound.lhs.args[0], pu, mass, *line, bound.rhs)
    return _applied(proof, bound, reason, uses, inferences.rare_event, inputs)


def _applied(
    proof: Proof,
    relation: Any,
    reason: str,
    uses: Sequence[Any],
    inference: Callable[..., inferences.Inference],
    formulas: Sequence[Any],
) -> Step:
    inputs = _translated(formulas)
    indices = [to_term(formula) for formula in formulas if getattr(formula, "is_Symbol", False)]

    def search(hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> Theorem:
        premises, conclude, side_premises = inference(*inputs)
        require(len(lemmas) == len(premises), f"it has {len(premises)} premises: cite one for each")
        proofs = [
            proof.search(goal, [*hypotheses, *conditions], lemmas[place : place + 1], indices)
            for place, (goal, conditions, _) in enumerate([*premises, *side_premises])
        ]
        return proof.search(to_term(relation), hypotheses, [conclude(*proofs)], [])

    return proof._keep(proof._step(relation, reason, uses, (), search))


def _translated(item: Any) -> Any:
    if isinstance(item, list | tuple):
        return tuple(map(_translated, item))
    return item if isinstance(item, bool) else to_term(sympy.sympify(item, strict=True))
