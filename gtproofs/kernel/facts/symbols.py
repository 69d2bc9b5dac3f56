"""The variables in which the facts are stated."""

from collections.abc import Callable

from gtproofs.kernel.terms import FUNCTION, SEQUENCE, SET, Term, variable, variable_of
from gtproofs.kernel.theorems import Fact

Table = dict[str, Callable[[], list[Term]]]  # by name: the conditions, then the conclusion
Tables = dict[Fact, Table]

a, b, c, x, y = map(variable, "abcxy")
i, j, k, m, n = (variable(name, integer=True) for name in "ijkmn")
f, g, F, G = (variable_of(name, FUNCTION) for name in "fgFG")
s, t = (variable_of(name, SEQUENCE) for name in "st")
A, B = (variable_of(name, SET) for name in "AB")
