"""A claim together with its conditions, as `prove` and `replay` state it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gtproofs.kernel.terms import Term
from gtproofs.typeset.latex import LATEX_SIGNS, latex
from gtproofs.typeset.text import RELATION_SIGNS, text


@dataclass(frozen=True)
class Statement:
    """Wherever all the hypotheses are true, so are all the goals. Each is a comparison."""

    goals: tuple[Term, ...]
    hypotheses: tuple[Term, ...] = ()

    @property
    def variables(self) -> list[Term]:
        found = {v for relation in (*self.goals, *self.hypotheses) for v in relation.variables}
        return sorted(found, key=lambda v: v.data)

    @property
    def claim(self) -> str:
        return " and ".join(chains(self.goals))

    @property
    def where(self) -> list[str]:
        return chains(self.hypotheses)

    @property
    def integers(self) -> list[str]:
        return [v.data for v in self.variables if v.op == "integer"]

    @property
    def scope(self) -> str:
        """Such as 'all real x and integer n'; empty without variables."""
        kinds = {k: [v.data for v in self.variables if v.op == k] for k in ("real", "integer")}
        groups = [f"{kind} {', '.join(names)}" for kind, names in kinds.items() if names]
        return f"all {' and '.join(groups)}" if groups else ""

    @property
    def latex(self) -> str:
        integers = [rf"{latex(v)} \in \mathbb{{Z}}" for v in self.variables if v.op == "integer"]
        conditions = r",\ ".join([*chains(self.hypotheses, typeset=True), *integers])
        claim = r",\quad ".join(chains(self.goals, typeset=True))
        return claim + rf"\quad\text{{for }} {conditions}" * bool(conditions)

    def __str__(self) -> str:
        scope = f" for {self.scope}" * bool(self.scope)
        return self.claim + scope + f" with {' and '.join(self.where)}" * bool(self.where)


def chains(comparisons: Sequence[Term], typeset: bool = False) -> list[str]:
    """Comparisons as text, joined where they meet, and with a lone constant on the right.

    >>> from gtproofs.kernel.terms import le, lt, variable
    >>> x, y = variable("x"), variable("y")
    >>> chains([lt(0, x), le(x, 1), le(2, y)])
    ['0 < x <= 1', 'y >= 2']
    """
    runs: list[list[Term]] = []
    for link in comparisons:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.args[1] is link.args[0]
            and link.args[0].variables
            and "ne" not in (last.op, link.op)
        ):
            runs[-1].append(link)
        else:
            runs.append([link])
    return [_chain(run, typeset) for run in runs]


def _chain(links: list[Term], typeset: bool) -> str:
    show, signs = (latex, LATEX_SIGNS) if typeset else (text, RELATION_SIGNS)
    left, right = links[0].args
    if len(links) == 1 and links[0].op in ("lt", "le") and right.variables and not left.variables:
        mirrored = signs[links[0].op].replace("<", ">").replace("leq", "geq")
        return f"{show(right)} {mirrored} {show(left)}"
    return " ".join([show(left), *(f"{signs[link.op]} {show(link.args[1])}" for link in links)])


def exact_text(value: Term) -> str:
    """A witness's value, in a form that sympy reads, and `Fraction` too if it is a literal."""
    return str(value.data) if value.op == "num" else re.sub(r"\be\b", "exp(1)", text(value))
