"""What terms forget about how they were written. A hint changes a formula's look, not its sense."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

from gtproofs.kernel.terms import Operand, Term, fresh, function_of, name_of


class Order(Enum):
    """Whose order the terms of a sum and the factors of a product are in."""

    AUTHOR = "kept exactly, so that the text reads back as the same term"
    SEARCH = "kept, with the divisors gathered"
    SYMPY = "unknown, so the usual one is chosen"


@dataclass(eq=False)
class Hints:
    order: Order = Order.SEARCH
    names: dict[Term, list[tuple[str, ...]]] = field(default_factory=dict)  # of lambdas' variables
    mirrored: dict[Term, bool] = field(default_factory=dict)  # whether written with > or >=
    sides: dict[Term, tuple[Term, Term]] = field(default_factory=dict)  # f and g of f - g
    decimals: dict[Term, str] = field(default_factory=dict)  # how fractions were written
    moving: set[str] = field(default_factory=set)  # the variables of limits and orders
    random: set[Term] = field(default_factory=set)  # the functions that are random variables

    def function_of(self, variables: Sequence[Term], body: Operand) -> Term:
        """A lambda that will be printed with these names."""
        function, names = function_of(variables, body), tuple(map(name_of, variables))
        if names not in self.names.setdefault(function, []):
            self.names[function].append(names)
        return function

    def variables_of(self, function: Term, *others: Term) -> list[Term]:
        """Variables to open a lambda with: the author's, unless these terms use their names."""
        names = self.names.get(function, [("x",) * len(function.data)])[0]
        variables: list[Term] = []
        for name, sort in zip(names, function.data, strict=True):
            variables.append(fresh(name, function, *others, *variables, sort=sort))
        return variables

    def update(self, other: "Hints") -> None:
        for function, choices in other.names.items():
            self.names[function] = list(dict.fromkeys([*self.names.get(function, []), *choices]))
        self.mirrored |= other.mirrored
        self.sides |= other.sides
        self.decimals |= other.decimals
        self.moving |= other.moving
        self.random |= other.random
