"""Named distributions, and refutation along a family of witnesses."""

from collections.abc import Callable, Mapping, Sequence

from gtproofs.kernel.terms import (
    COMPARISONS,
    Term,
    defined,
    is_variable,
    is_whole,
    le,
    lt,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Fact, Theorem, require
from gtproofs.logic.sampling import (
    SAMPLING,
    is_random,
    is_sampled,
    kind,
    operands,
)


def _uniform_exists(size: Term) -> list[Term]:
    require(is_whole(size), "a uniform law needs a whole number of symbols")
    return [le(1, size)]


EXISTS: dict[str, Callable[..., list[Term]]] = {
    "uniform": _uniform_exists,  # p_u = 1/m on m symbols
    "geometric": lambda q: [lt(0, q), lt(q, 1)],  # p_i = (1-q)^(i-1) q
    "powerlaw": lambda s: [lt(1, s)],  # p_i proportional to i^-s
    "weibull": lambda k: [lt(0, k)],  # p_i = exp(-(i-1)^k) - exp(-i^k)
}
"""For each named law, the conditions on its parameters under which there is such a law."""


class FailingFamily:
    """What must be shown to refute "for some `constant`, the goal holds where the hypotheses do".

    Whatever the constant, some integer index is at least it and `start`. There the named law
    exists, and at the given values the hypotheses hold and the goal does not.
    """

    def __init__(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        values: Mapping[Term, Term],
        index: Term,
        start: int,
        law: Term | None,
        constant: Term | None,
    ) -> None:
        stated = goal.variables.union(*[h.variables for h in hypotheses])
        require(goal.op in COMPARISONS, "the goal must be a comparison")
        require(index.op == "integer" and index not in stated, "the index must be a new integer")
        require(all(map(is_variable, values)), "only variables take values")
        require(constant is None or is_variable(constant), "the constant must be a variable")
        require(constant not in values, "the constant cannot be chosen")
        for name, value in values.items():
            require(name.op == "real" or is_whole(value), "an integer variable needs a whole value")
            require(not is_random(value), "a value cannot depend on the sample")
        reached = [le(start, index), *([le(constant, index)] if constant else [])]
        require(type(start) is int, "the start must be a whole number")
        self.context = [*reached, SAMPLING, *[h for h in hypotheses if kind(h) == "standing"]]
        # Each obligation is a goal with the hypotheses that its proof may use.
        self.obligations: list[tuple[Term, list[Term]]] = []
        if law is not None:
            require(kind(law) == "law", "not a named law")
            (parameter,) = operands(law)
            require(not is_sampled(parameter), "the law's parameters cannot depend on the law")
            self.obligations += [(needed, reached) for needed in EXISTS[law.data.name](parameter)]
            self.context.append(law)
        failure = [substitute(relation, values) for relation in (*hypotheses, opposite(goal))]
        self.obligations += [(r, self.context) for r in (*map(defined, values.values()), *failure)]

    def confirm(self, theorems: Sequence[Theorem]) -> frozenset[Fact]:
        """The facts that the refutation rests on. Raises Refused unless it is complete."""
        require(len(theorems) == len(self.obligations), "an obligation is missing")
        for theorem, (goal, hypotheses) in zip(theorems, self.obligations, strict=True):
            shown = type(theorem) is Theorem and theorem.establishes(goal, hypotheses)
            require(shown, f"{goal} is not shown")
        return frozenset().union(*[theorem.facts for theorem in theorems])
