"""Which named formulas a claim needs, and where each is first defined."""

import re
from collections.abc import Iterable, Sequence

from gtproofs.claims.results import Binding, Result
from gtproofs.typeset.formulas import Formula
from gtproofs.typeset.symbols import RELATIONS

CAPTION = (
    "Every formula under a verdict is our encoding of the paper, and names that the paper lacks are"
    " ours. A claim about a distribution p holds for every distribution on a countable alphabet,"
    " unless its conditions name one. Of n draws, Phi_k counts the symbols seen exactly k times and"
    " M_k is their total probability; a superscript in round brackets gives another number of"
    " draws. A subscript on square brackets replaces a parameter that the name does not show; in a"
    " summand, such a probability is p_u or p_v."
)


class Notation:
    """Each definition of a report, numbered, under the fullest form that its name takes."""

    def __init__(self, claims: Sequence[Result]) -> None:
        self._fullest: dict[tuple[str, str], Binding] = {}
        for binding in (binding for claim in claims for binding in claim.definitions):
            known = self._fullest.get(_key(binding), binding)
            self._fullest[_key(binding)] = max(known, binding, key=_length)
        self._numbers = {key: number for number, key in enumerate(self._fullest, 1)}
        self._first = {_key(b): claim.id for claim in claims[::-1] for b in claim.definitions}

    @property
    def all(self) -> list[Binding]:
        return list(self._fullest.values())

    def number(self, binding: Binding) -> int:
        return self._numbers[_key(binding)]

    def introduced(self, claim: Result) -> list[Binding]:
        """Those that no earlier claim uses."""
        return [binding for binding in claim.definitions if self._first[_key(binding)] == claim.id]


def in_sight(claim: Result, with_steps: bool = False) -> list[Binding]:
    """Without those that occur only inside other definitions."""
    steps = [step.relation for step in claim.steps if with_steps]
    return _named_in([*claim.statement, *claim.where, *steps], claim)


def needed(claim: Result) -> list[Binding]:
    """All that it takes to read the statement."""
    found = in_sight(claim)
    for binding in found:
        found += [more for more in _named_in([binding.value], claim) if more not in found]
    return found


def equation(binding: Binding) -> Formula:
    if any(box.head in RELATIONS for box in binding.name.boxes):  # it names a condition
        return Formula.made("{} means {}", r"#1 \text{ means } #2", binding.name, binding.value)
    return Formula.made("{} = {}", "#1 = #2", binding.name, binding.value)


def _named_in(formulas: Iterable[Formula], claim: Result) -> list[Binding]:
    words = set(re.findall(r"\w+", " ".join(map(str, formulas))))
    return [b for b in claim.definitions if b.name.text.partition("(")[0].strip('"') in words]


def _key(binding: Binding) -> tuple[str, str]:
    return binding.name.text, binding.value.text


def _length(binding: Binding) -> int:
    return len(binding.name.latex) + len(binding.value.latex)
