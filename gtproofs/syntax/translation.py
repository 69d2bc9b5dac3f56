"""Sympy formulas as terms. Nothing is simplified, and sympy decides nothing."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy
from sympy.core.function import AppliedUndef

from gtproofs.errors import InputError
from gtproofs.kernel import terms
from gtproofs.kernel.connectives import all_of, any_of, implies, negation
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.terms import (
    INTEGER,
    PARTIAL,
    REAL,
    SEQUENCE,
    TOTAL,
    Signature,
    Sort,
    Term,
    build,
    lt,
    substitute,
    variable_of,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.syntax import binders
from gtproofs.syntax.binders import End
from gtproofs.syntax.functions import applied, function_named
from gtproofs.syntax.symbols import RandomVariable
from gtproofs.typeset.hints import Hints, Order
from gtproofs.typeset.latex import latex
from gtproofs.typeset.table import LOOKS, Look


class Notation(sympy.Function):
    """A function that sympy leaves alone, with a meaning as a term.

    If that is a definition of no standard notation, `template` is its LaTeX, as in `Look`.
    """

    template = ""
    is_real = True
    is_commutative = True

    if TYPE_CHECKING:  # sympy declares that calling a Function class gives another class

        def __new__(cls, *args: Any, **options: Any) -> Any: ...

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        raise NotImplementedError

    def translated(self, translator: "Translator") -> Term:
        args = list(map(translator.term, self.args))
        term = self.meaning(*args)
        translator.note(self, args, term)
        return term

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        translator = Translator(keeps_names=True)
        printed = latex(translator.term(self), translator.hints)
        return printed if exp is None else rf"\left({printed}\right)^{{{exp}}}"

    def _eval_evalf(self, prec: int) -> None:
        return None  # sympy would look for a function of the same name in mpmath


_OPERATORS = {
    sympy.Add: "add",
    sympy.Mul: "mul",
    sympy.Pow: "pow",
    sympy.Abs: "abs",
    sympy.binomial: "binomial",
    sympy.polygamma: "polygamma",
    **{getattr(sympy, name): name for name in UNARY if hasattr(sympy, name)},
}
_RELATIONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">": "lt", ">=": "le"}
_CONNECTIVES: dict[type, Callable[..., Term]] = {
    sympy.And: all_of,
    sympy.Or: any_of,
    sympy.Implies: implies,
    sympy.Not: negation,
}
_CONSTANTS = {sympy.pi: terms.PI, sympy.E: terms.E, sympy.EulerGamma: build("euler_gamma")}


class Translator:
    """With `keeps_names`, a formula from `define` stays a named definition, for display."""

    def __init__(self, keeps_names: bool = False) -> None:
        self.keeps_names, self.hints = keeps_names, Hints(Order.SYMPY)
        self._terms: dict[Any, Term] = {}

    def term(self, formula: Any) -> Term:
        if isinstance(formula, Term | int | Fraction):
            return terms.as_term(formula)
        if not isinstance(formula, sympy.Basic):
            raise InputError(f"{formula!r} is not an exact sympy formula")
        if formula not in self._terms:
            try:
                self._terms[formula] = self._translated(formula)
            except ValueError as error:
                raise InputError(str(error)) from None
        return self._terms[formula]

    def note(self, call: Notation, args: list[Term], term: Term) -> None:
        """Keep the names that a notation binds, and the look of the definition it stands for."""
        bound = [v for v in dict.fromkeys(args) if terms.is_variable(v) and v not in term.free]
        for function in term.args:
            if bound and function.op == "lambda" and function.data == tuple(v.op for v in bound):
                self.hints.function_of(bound, function(*bound))
        if (
            term.op == "named"
            and call.template
            and term.args[len(term.args) - len(args) :] == (*args,)
        ):
            LOOKS.setdefault(term.data, Look(call.template))

    def _translated(self, formula: Any) -> Term:
        kind = type(formula)
        if formula.is_Rational:
            return terms.number(Fraction(formula.p, formula.q))
        if formula.is_Float:
            raise InputError(
                f"{float(formula)} is a float; write an exact number, as Rational(1, 2)"
            )
        if isinstance(formula, RandomVariable):
            return self.function(formula)(OUTCOME)
        if formula.is_Symbol:
            suffix = f"_{formula.dummy_index}" if formula.is_Dummy else ""
            return terms.variable(formula.name + suffix, integer=bool(formula.is_integer))
        if formula in _CONSTANTS:
            return _CONSTANTS[formula]
        if isinstance(formula, Notation):
            return formula.translated(self)
        if kind in _SPECIAL:
            return _SPECIAL[kind](self, formula)
        if hasattr(kind, "is_functional"):
            return _functional(self, formula)
        args = [self.term(arg) for arg in formula.args]
        if isinstance(formula, AppliedUndef):
            return self.function(kind, (REAL,) * len(args))(*args)
        if formula.is_Relational:
            is_mirrored = ">" in formula.rel_op
            relation = build(_RELATIONS[formula.rel_op], *(args[::-1] if is_mirrored else args))
            self.hints.mirrored.setdefault(relation, is_mirrored)
            return relation
        if kind in _CONNECTIVES:
            return _CONNECTIVES[kind](*args)
        if kind in _OPERATORS:
            return build(_OPERATORS[kind], *args)
        is_sympys = isinstance(formula, sympy.Function) or kind in (sympy.Min, sympy.Max)
        if is_sympys and (name := function_named(kind.__name__)):
            return applied(name, args)
        raise InputError(f"{formula} is not something the kernel can read")

    def function(self, label: Any, sorts: tuple[Sort, ...] = ()) -> Term:
        """The function variable for a sympy function, or the label of a sequence or variable."""
        is_random = isinstance(label, RandomVariable)
        result = PARTIAL if getattr(label, "is_partial", False) else TOTAL
        function = variable_of(label.name, Signature(sorts + (REAL,) * is_random, result))
        self.hints.random |= {function} if is_random else set()
        return function

    def end(self, end: Any) -> End:
        return {sympy.oo: 1, -sympy.oo: -1}.get(end) or self.term(end)

    def bound(self, symbol: Any, sort: str | None, body: Term) -> Term:
        """The variable that a binder names."""
        if isinstance(symbol, sympy.IndexedBase) and sort is None:
            return self.function(symbol.label, (INTEGER,))
        name = self.term(symbol)
        if not terms.is_variable(name) or sort not in (None, name.op):
            kind = {INTEGER: "an integer ", REAL: "a real ", None: "a "}[sort]
            raise InputError(f"the index or variable {symbol} must be {kind}variable")
        refuse_namesakes(body, name)
        return name


def declared_signs(*symbols: Any) -> list[Any]:
    """What sympy takes for granted of each symbol, and simplifies with."""
    found = []
    for symbol in symbols:
        kind = sympy.Lt if symbol.is_nonzero else sympy.Le
        if symbol.is_nonnegative:
            found.append(kind(0, symbol, evaluate=False))
        elif symbol.is_nonpositive:
            found.append(kind(symbol, 0, evaluate=False))
        elif symbol.is_nonzero:
            found.append(sympy.Ne(symbol, 0, evaluate=False))
    return found


def refuse_other_sign(symbol: Any, *ends: Any) -> None:
    """With a positive x, sympy has already made x of Abs(x), wherever the range may go."""
    side = 1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else 0
    for end in ends if side else ():
        if (side * end).is_extended_nonpositive and not end.is_zero:
            raise InputError(f"{symbol} is declared with a sign, so it cannot run to {end}")


def refuse_namesakes(*parts: Term) -> None:
    """Two variables of one name would be printed as one, and read as two."""
    seen: dict[str, Term] = {}
    for free in sorted({free for part in parts for free in part.free}, key=terms.name_of):
        other = seen.setdefault(name := terms.name_of(free), free)
        if {other.op, free.op} == {INTEGER, REAL}:
            raise InputError(f"{name} names both an integer and a real symbol; use just one")
        if (
            other is not free
            and other.op == free.op == "function"
            and other.sort[0] == free.sort[0]
        ):
            raise InputError(f"{name} is both partial and total; text speaks only of total ones")


def _indexed(translator: Translator, formula: Any) -> Term:
    label, places = formula.base.label, list(map(translator.term, formula.indices))
    if {key for key, value in formula.base.assumptions0.items() if value} - _OF_ANY_REAL:
        raise InputError(f"{label} has a sympy assumption; state it in `where`, with ForAll")
    for place in (place for place in places if not binders.looks_whole(place)):
        raise InputError(f"the index {place} of {label} must be whole")
    outcome = [OUTCOME] * isinstance(label, RandomVariable)
    return translator.function(label, (INTEGER,) * len(places))(*places, *outcome)


def _functional(translator: Translator, formula: Any) -> Term:
    index, args = sympy.Dummy("i", integer=True), []
    for arg in formula.args:
        if isinstance(arg, sympy.IndexedBase):
            args.append(terms.function_of(translator.term(index), translator.term(arg[index])))
        elif binders.looks_whole(whole := translator.term(arg)):
            args.append(whole)
        else:
            raise InputError(f"{formula.name} takes sequences and integers, and {arg} is neither")
    sorts = tuple(SEQUENCE if arg.op == "lambda" else INTEGER for arg in args)
    return translator.function(type(formula), sorts)(*args)


def _piecewise(translator: Translator, formula: Any) -> Term:
    def choice(condition: sympy.Basic, yes: Term, no: Term) -> Term:
        if condition is sympy.true:
            return yes
        if isinstance(condition, sympy.And):
            return reduce(lambda inner, part: choice(part, inner, no), condition.args, yes)
        if isinstance(condition, sympy.Or):
            return reduce(lambda inner, part: choice(part, yes, inner), condition.args, no)
        return build("ite", translator.term(condition), yes, no)

    otherwise = terms.ONE / 0
    for value, condition in reversed(formula.args):
        otherwise = choice(condition, translator.term(value), otherwise)
    return otherwise


def _with_limits(translator: Translator, formula: Any) -> Term:
    op = {sympy.Sum: "sum", sympy.Product: "prod"}.get(type(formula))
    hints, total = translator.hints, translator.term(formula.function)
    for symbol, *limits in formula.limits:
        if len(limits) != 2:
            raise InputError("an integral needs both its ends")
        at = translator.bound(symbol, INTEGER if op else REAL, total)
        refuse_other_sign(symbol, *limits)
        low, high = map(translator.end, limits)
        if op is None:
            total = binders.integral(hints, at, total, low, high)
        elif isinstance(low, Term) and isinstance(high, Term):
            total = build(op, low, high, hints.function_of([at], total))
        else:
            total = binders.folded(hints, op, at, total, low, high)
    return total


def _derivative(translator: Translator, formula: Any) -> Term:
    body = translator.term(formula.expr)
    for symbol in formula.variables:
        body = binders.derivative(Hints(), translator.bound(symbol, REAL, body), body)
    return body


def _limit(translator: Translator, formula: Any) -> Term:
    body, target = translator.term(formula.args[0]), translator.end(formula.args[2])
    at, sides = translator.bound(formula.args[1], None, body), []
    if isinstance(target, Term):  # sympy's limits are from the right, unless told otherwise
        sides = {"+": [lt(target, at)], "-": [lt(at, target)]}.get(str(formula.args[3]), [])
        signs = map(translator.term, declared_signs(formula.args[1]))
        sides = list(dict.fromkeys([*sides, *signs]))
    return binders.limit(translator.hints, at, body, target, sides)


def _substitution(translator: Translator, formula: Any) -> Term:
    pairs = zip(*(map(translator.term, part) for part in formula.args[1:]), strict=True)
    return substitute(translator.term(formula.expr), dict(pairs))


def _order(translator: Translator, formula: Any) -> Term:
    raise InputError("sympy's O() drops terms on its own say; write BigO(f, h, n) for f = O(h)")


_OF_ANY_REAL = {key for key, value in sympy.Symbol("x", real=True).assumptions0.items() if value}
_SPECIAL: dict[type, Callable[[Translator, Any], Term]] = {
    **dict.fromkeys((sympy.Sum, sympy.Product, sympy.Integral), _with_limits),
    sympy.Indexed: _indexed,
    sympy.Piecewise: _piecewise,
    sympy.Derivative: _derivative,
    sympy.Limit: _limit,
    sympy.Subs: _substitution,
    sympy.Order: _order,
}


def _functional_instantiation(translator: Translator, name: Any, value: Any) -> tuple[Term, Term]:
    if not isinstance(value, sympy.Lambda):
        raise InputError(f"give {name} as a Lambda of a sequence, such as Lambda(x, x[1] + x[2])")
    body = translator.term(value.expr)
    places = [translator.bound(each, None, body) for each in value.variables]
    partial = {p: variable_of(terms.name_of(p), SEQUENCE) for p in places if p.op == "function"}
    body = substitute(body, {total: terms.as_argument(each) for total, each in partial.items()})
    places = [partial.get(place, place) for place in places]
    function = translator.function(name, tuple(map(terms.sort_of, places)))
    return function, terms.function_of(places, body)


def instantiation(name: Any, value: Any) -> tuple[Term, Term]:
    """A variable and its value. That of a function or sequence is a `Lambda`, or another one."""
    translator = Translator()
    if isinstance(name, RandomVariable):
        return translator.function(name), terms.function_of(OUTCOME, translator.term(value))
    if not isinstance(name, sympy.IndexedBase | sympy.FunctionClass):
        return translator.term(name), translator.term(value)
    if hasattr(name, "is_functional"):
        return _functional_instantiation(translator, name, value)
    is_sequence = isinstance(name, sympy.IndexedBase)
    given = value.variables if isinstance(value, sympy.Lambda) else [None]
    places = [sympy.Dummy(integer=is_sequence or None) for _ in given]
    body = value[tuple(places)] if isinstance(value, sympy.IndexedBase) else value(*places)
    variables = list(map(translator.term, places))
    label = name.label if is_sequence else name
    function = translator.function(label, tuple(each.op for each in variables))
    outcome = [OUTCOME] * isinstance(label, RandomVariable)
    return function, terms.function_of([*variables, *outcome], translator.term(body))
