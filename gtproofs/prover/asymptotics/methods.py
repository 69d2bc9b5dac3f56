"""The table of methods for limits, orders, suprema and infima."""

from gtproofs.kernel.terms import COMPARISONS, Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import written_out
from gtproofs.prover.asymptotics import denials, limits, orders, paths, suprema
from gtproofs.prover.context import need
from gtproofs.prover.forward import applied
from gtproofs.prover.tactics.families import Family, Method, head
from gtproofs.prover.tactics.propositions import by_definitions
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


def by_known_orders(scope: Scope, goal: Term, depth: int) -> Theorem:
    """With the orders that are assumed written out, so that their constants get names."""
    written = (
        written_out(t, head(t.conclusion))
        for t in scope.known.values()
        if orders.is_order(t.conclusion)
    )
    usable = [scope.close(applied(t, 1)) if t.conclusion.op == "forall" else t for t in written]
    new = need([theorem for theorem in usable if theorem.conclusion not in scope.known])
    return scope.knowing(*new).prove(goal, depth)


def _by_definition(scope: Scope, goal: Term, depth: int) -> Theorem:
    return by_definitions(scope, goal, depth - 1, [head(goal)])


FAMILY = Family(
    goals=[
        Method(by_known_orders, ARITHMETIC, orders.NAMES, order=1),
        Method(orders.by_expansion, ARITHMETIC, orders.NAMES, order=2),
        Method(orders.by_guessing, 2, orders.NAMES, order=3),
        Method(paths.accumulation, ARITHMETIC, ("accumulates",), order=2),
        Method(_by_definition, 3, ("accumulates",), order=60),
        Method(denials.by_denial, ARITHMETIC, ("lt",), order=3),
        Method(limits.by_cases, 2, (*COMPARISONS, "defined"), order=8),
        Method(suprema.by_growth, ARITHMETIC, ("lt",), order=3),
        Method(suprema.by_each_value, 2, ("lt", "le"), order=20, as_written=True),
    ],
    definedness={"supremum": suprema.is_defined},
    rewrites={"limit": limits.value_of_limit, "supremum": suprema.value},
    bounds={"supremum": suprema.bounds},
)
