"""Typed text in a derivation file, as sympy formulas that mean exactly what was parsed."""

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import sympy

from gtproofs.errors import InputError
from gtproofs.kernel.terms import COMPARISONS, INTEGER, Term, is_proposition, substitute
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.shapes import conjuncts
from gtproofs.syntax.general import Proposition
from gtproofs.syntax.parsing import parse_statement, trees
from gtproofs.syntax.propositions import Propositions
from gtproofs.syntax.quantities import Names
from gtproofs.syntax.symbols import RandomVariable
from gtproofs.syntax.tokens import tokens
from gtproofs.syntax.translation import Notation, Translator
from gtproofs.typeset.hints import Hints

_RELATIONS = {"lt": sympy.Lt, "le": sympy.Le, "eq": sympy.Eq, "ne": sympy.Ne}


class Verbatim(Notation):
    """A term, as a function of its free variables, so that sympy can substitute in it."""

    term: Term
    hints: Hints
    variables: tuple[Term, ...]
    is_number = False

    def translated(self, translator: Translator) -> Term:
        translator.hints.update(self.hints)
        values = map(translator.term, self.args)
        return substitute(self.term, dict(zip(self.variables, values, strict=True)))

    def _sympystr(self, printer: Any) -> str:
        return str(Translator().term(self))


class Vocabulary:
    """The symbols that a file has declared, which say what each name in its texts is."""

    def __init__(self, in_sight: Mapping[str, Any] | None = None) -> None:
        values = {
            name: value.label if isinstance(value, sympy.IndexedBase) else value
            for name, value in (in_sight or {}).items()
            if isinstance(value, sympy.Expr | Number) and value is not vars(sympy).get(name)
        }
        self.symbols = {v.name: v for v in values.values() if isinstance(v, sympy.Symbol)}
        self.formulas = set(values) - set(self.symbols)  # names that Python gives another meaning

    def _names(self, texts: Sequence[str]) -> Names:
        used = {token.text for text in texts for token in tokens(text)} & set(self.symbols)
        random = {name for name in used if isinstance(self.symbols[name], RandomVariable)}
        return Names({name for name in used if self.symbols[name].is_integer}, random)

    def statement(self, claims: Sequence[str], where: Sequence[str]) -> tuple[list[Any], list[Any]]:
        """The relations and conditions, read together as `prove` reads them."""
        names = self._names([*claims, *where])
        try:
            read = parse_statement("; ".join(claims), where, [*names.integers], [*names.random])
        except InputError as error:
            raise _reworded(error) from None
        goals, conditions = (
            [self.formula(term, read.hints) for term in terms]
            for terms in (read.goals, read.hypotheses)
        )
        return goals, conditions

    def relations(self, text: str) -> list[Any]:
        term, hints = self._read(text)
        return [self.formula(part, hints) for part in conjuncts(term)]

    def number(self, text: str) -> Any:
        term, hints = self._read(f"({text}) = 0")
        if term.op != "eq":
            raise InputError(f"{text} is not a single formula")
        return self.formula(term.args[0], hints)

    def _read(self, text: str) -> tuple[Term, Hints]:
        try:
            (node,), names = trees([text], self._names([text]))
            Propositions(names).proposition(node)  # learns which names are indices
            reader = Propositions(names)
            return reader.proposition(node), reader.hints
        except InputError as error:
            raise _reworded(error) from None

    def formula(self, term: Term, hints: Hints) -> Any:
        if term.op in COMPARISONS:
            comparison = _RELATIONS[term.op](
                *(self.formula(side, hints) for side in term.args), evaluate=False
            )
            return comparison.reversed if hints.mirrored.get(term) else comparison
        if term.op == "num" and term not in hints.decimals:
            return sympy.Rational(int(term.data.p), int(term.data.q))
        variables = tuple(sorted(term.variables - {OUTCOME}, key=lambda each: each.data))
        symbols = list(map(self._symbol, variables))
        if term in variables:
            return symbols[0]
        bases = (Verbatim, Proposition) if is_proposition(term) else (Verbatim,)
        members = {"term": term, "hints": hints, "variables": variables, "nargs": len(symbols)}
        # Sympy tells functions apart by their names.
        return type(f"typed_{hash(term) % 2**61}", bases, members)(*symbols)

    def _symbol(self, name: Term) -> sympy.Symbol:
        if name.data in self.formulas:
            raise InputError(
                f"text cannot use the value that this file gives {name.data}:"
                " write the formula in sympy, or choose another name"
            )
        known, is_integer = self.symbols.get(name.data), name.op == INTEGER
        if (
            known is not None
            and type(known) is sympy.Symbol
            and bool(known.is_integer) == is_integer
        ):
            return known
        return sympy.Symbol(name.data, **{name.op: True})


def _reworded(error: InputError) -> InputError:
    words = str(error).replace("--integer", "integers()").replace("--where", "`where`")
    return InputError(words.replace("--random", "random_variables()"))
