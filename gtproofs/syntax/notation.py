"""Sympy notation for formulas about distributions, and its translation into terms."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

import sympy
from sympy.core.function import AppliedUndef

from gtproofs.errors import InputError
from gtproofs.kernel import terms
from gtproofs.kernel.balls import Value
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.terms import REAL, TOTAL, Signature, Term, build
from gtproofs.kernel.values import Evaluator, enclose, settle
from gtproofs.logic.sampling import averaged_throughout


def reals(names: str) -> Any:
    return sympy.symbols(names, real=True)


def integers(names: str) -> Any:
    return sympy.symbols(names, integer=True)


class Notation(sympy.Function):
    """A function that sympy leaves alone, with a LaTeX template and a meaning as a term.

    In the template `#1` is the first argument, and `#(1)` the same in brackets if it is a sum.
    """

    template = ""
    is_atomic = True  # False if a power or product of it needs brackets
    is_real = True
    is_commutative = True

    if TYPE_CHECKING:  # sympy declares that calling a Function class gives another class

        def __new__(cls, *args: Any, **options: Any) -> Any: ...

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        raise NotImplementedError

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        def argument(match: re.Match[str]) -> str:
            value = self.args[int(match[1] or match[2]) - 1]
            printed = printer._print(value)
            return rf"\left({printed}\right)" if match[2] and value.is_Add else printed

        printed = re.sub(r"#(\d)|#\((\d)\)", argument, self.template)
        if exp is None:
            return printed
        plain = self.is_atomic and "^" not in self.template
        return f"{printed}^{{{exp}}}" if plain else rf"\left({printed}\right)^{{{exp}}}"

    def _eval_evalf(self, prec: int) -> None:
        return None  # sympy would look for a function of the same name in mpmath


class Definition(Notation):
    """A named formula; see `define`."""

    parameters: tuple[sympy.Symbol, ...]
    formula: sympy.Expr

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        names, body = list(map(to_term, cls.parameters)), to_term(cls.formula)
        refuse_namesakes(body, *names)
        return averaged_throughout(terms.substitute(body, dict(zip(names, args, strict=True))))


def define(name: str, parameters: Sequence[sympy.Symbol], formula: Any, latex: str = "") -> Any:
    r"""Name a formula, so that statements read like the paper. The kernel sees it written out.

    >>> x = reals("x")
    >>> square = define("square", [x], x * x, latex=r"S(#1)")
    >>> sympy.latex(square(x + 1)), to_term(square(x + 1))
    ('S(x + 1)', (1 + x)^2)
    """
    places = ", ".join(f"#{i + 1}" for i in range(len(parameters)))
    letters = re.sub(r"[^A-Za-z0-9]", "", name)
    members = {
        "parameters": tuple(parameters),
        "formula": sympy.sympify(formula, strict=True),
        "template": latex or rf"\mathrm{{{letters}}}\left({places}\right)",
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

    template, nargs = r"\mathbf{1}\left[#1\right]", 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return build("ite", args[0], 1, 0)


def refuse_namesakes(*parts: Term) -> None:
    """An integer and a real variable of one name would be printed as one, and read as two."""
    variables = {variable for part in parts for variable in part.variables}
    for name in sorted(variable.data for variable in variables if variable.op == "integer"):
        if terms.variable(name) in variables:
            raise InputError(f"{name} names both an integer and a real symbol; use just one")


def _bound(op: str, variables: tuple[Term, ...], body: Term, *limits: Term) -> Term:
    refuse_namesakes(body, *variables)
    return terms.bind(op, variables, body, *limits)


_OPERATORS = {
    sympy.Add: "add",
    sympy.Mul: "mul",
    sympy.Pow: "pow",
    sympy.Abs: "abs",
    sympy.binomial: "binomial",
    sympy.polygamma: "polygamma",
    sympy.StrictLessThan: "lt",
    sympy.LessThan: "le",
    sympy.Eq: "eq",
    sympy.Ne: "ne",
    **{getattr(sympy, name): name for name in UNARY if hasattr(sympy, name)},
}


def to_term(formula: Any) -> Term:
    """Translate a sympy formula or comparison, changing nothing."""
    if isinstance(formula, Term | int | Fraction):
        return terms.as_term(formula)
    if not isinstance(formula, sympy.Basic):
        raise InputError(f"{formula!r} is not an exact sympy formula")
    return _translated(formula)


@lru_cache(maxsize=20_000, typed=True)
def _translated(formula: Any) -> Term:
    kind = type(formula)
    if formula.is_Rational:
        return terms.number(Fraction(formula.p, formula.q))
    if formula.is_Float:
        raise InputError(f"{float(formula)} is a float; write an exact number, as Rational(1, 2)")
    if formula.is_Symbol:
        suffix = f"_{formula.dummy_index}" if formula.is_Dummy else ""
        return terms.variable(formula.name + suffix, integer=bool(formula.is_integer))
    if formula in (sympy.pi, sympy.E):
        return terms.PI if formula is sympy.pi else terms.E
    if kind is sympy.Piecewise:
        otherwise = terms.ONE / 0
        for value, condition in reversed(formula.args):
            otherwise = _choice(condition, to_term(value), otherwise)
        return otherwise
    if kind is sympy.Sum:
        total = to_term(formula.function)
        for index, *limits in formula.limits:
            if not index.is_integer:
                raise InputError(f"the index {index} of a sum must be an integer variable")
            total = _bound("sum", (to_term(index),), total, *map(to_term, limits))
        return total
    args = [to_term(arg) for arg in formula.args]
    if isinstance(formula, Notation):
        return formula.meaning(*args)
    if isinstance(formula, AppliedUndef):
        return terms.variable_of(formula.name, Signature((REAL,) * len(args), TOTAL))(*args)
    if kind in (sympy.Min, sympy.Max):
        return reduce(lambda a, b: build(kind.__name__.lower(), a, b), args)
    if kind in (sympy.StrictGreaterThan, sympy.GreaterThan):
        return build("le" if kind is sympy.GreaterThan else "lt", *reversed(args))
    if kind in _OPERATORS:
        return build(_OPERATORS[kind], *args)
    raise InputError(f"{formula} is not something the kernel can read")


def _choice(condition: sympy.Basic, yes: Term, no: Term) -> Term:
    if condition is sympy.true:
        return yes
    if isinstance(condition, sympy.And):
        return reduce(lambda inner, part: _choice(part, inner, no), condition.args, yes)
    if isinstance(condition, sympy.Or):
        return reduce(lambda inner, part: _choice(part, yes, inner), condition.args, no)
    return build("ite", to_term(condition), yes, no)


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
