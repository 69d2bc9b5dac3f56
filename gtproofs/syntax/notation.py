"""Named formulas, and the terms and values of sympy formulas."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, cast

import sympy

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Value
from gtproofs.kernel.connectives import define as abbreviate
from gtproofs.kernel.terms import COMPARISONS, Term, as_argument, build, name_of
from gtproofs.kernel.values import Evaluator, enclose, settle
from gtproofs.logic.sampling import OUTCOME, averaged_throughout, is_sampled
from gtproofs.syntax.symbols import integers, reals
from gtproofs.syntax.translation import Notation, Translator, refuse_namesakes
from gtproofs.typeset.hints import Hints
from gtproofs.typeset.table import LOOKS, Look

__all__ = ["Notation", "integers", "reals", "refuse_namesakes"]


class Definition(Notation):
    """A named formula; see `define`."""

    parameters: tuple[sympy.Symbol, ...]
    formula: sympy.Expr

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        names, body, _ = _body(cast(Any, cls), False)
        refuse_namesakes(body, *names)
        return averaged_throughout(terms.substitute(body, dict(zip(names, args, strict=True))))

    def translated(self, translator: Translator) -> Term:
        args = list(map(translator.term, self.args))
        hints = _body(self.func, translator.keeps_names)[2]
        translator.hints.random |= hints.random
        if not translator.keeps_names:
            return self.meaning(*args)
        definition, others = _abbreviation(self.func)
        return definition(*args, *map(as_argument, others))


@cache
def _body(named: Any, keeps_names: bool) -> tuple[list[Term], Term, Hints]:
    translator = Translator(keeps_names)
    names = list(map(translator.term, named.parameters))
    return names, translator.term(named.formula), translator.hints


@cache
def _abbreviation(named: Any) -> tuple[terms.Definition, list[Term]]:
    """The kernel's definition, whose last parameters are the formula's other free variables."""
    names, body, hints = _body(named, True)
    others = sorted(body.free - set(names), key=lambda v: (v is OUTCOME, name_of(v), v.op))
    definition = abbreviate(named.__name__, [*names, *others], body)
    LOOKS[definition] = Look(named.template, (*names, *others), len(names), hints)
    return definition, others


def define(name: str, parameters: Sequence[sympy.Symbol], formula: Any, latex: str = "") -> Any:
    r"""Name a formula, so that statements read like the paper. The search sees it written out.

    >>> x = reals("x")
    >>> square = define("square", [x], x * x, latex=r"S(#1)")
    >>> to_term(square(x + 1))
    (1 + x)^2
    """
    members = {
        "parameters": tuple(parameters),
        "formula": sympy.sympify(formula, strict=True),
        "template": latex,
        "nargs": len(parameters),
    }
    return type(name, (Definition,), members)


def expanded(formula: sympy.Basic) -> sympy.Basic:
    """The formula with its definitions written out, for sympy to differentiate or solve."""
    return formula.replace(
        lambda part: isinstance(part, Definition),
        lambda part: expanded(
            part.formula.xreplace(dict(zip(part.parameters, part.args, strict=True)))
        ),
    )


class Indicator(Notation):
    """1 where a condition holds and 0 elsewhere."""

    nargs = 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        (event,) = args
        if event.op in COMPARISONS and (OUTCOME not in event.free or is_sampled(event)):
            return build("ite", event, 1, 0)
        return build("indicator", event)


def to_term(formula: Any) -> Term:
    """Translate a sympy formula or relation, changing nothing."""
    return _translated(formula) if isinstance(formula, sympy.Basic) else Translator().term(formula)


@lru_cache(maxsize=20_000, typed=True)
def _translated(formula: sympy.Basic) -> Term:
    return Translator().term(formula)


def is_true(comparison: Any, values: Mapping[sympy.Symbol, int | Fraction]) -> bool:
    """A comparison of formulas in numbers alone, settled in ball arithmetic at these values."""
    term, place = to_term(comparison), point(values)
    return settle(lambda: Evaluator(place).holds(term))


def value_at(
    formula: Any, values: Mapping[sympy.Symbol, int | Fraction], digits: int = 15
) -> Value:
    """A rational or a ball that holds the formula's value, good to so many digits."""
    return enclose(to_term(formula), point(values), digits)


def point(values: Mapping[sympy.Symbol, int | Fraction]) -> dict[Term, Any]:
    """Exact values of sympy symbols, in the form that evaluators take."""
    return {to_term(symbol): terms.number(value).data for symbol, value in values.items()}
