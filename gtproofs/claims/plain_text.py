"""Sympy formulas as a terminal shows them, with named formulas left as names."""

from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from gtproofs.syntax.notation import Definition, Notation


def plain_text(formula: sympy.Basic) -> str:
    """
    >>> from gtproofs.syntax.notation import integers
    >>> from gtproofs.syntax.sampling import Mass, Mean, SymbolSum, pu
    >>> n = integers("n")
    >>> plain_text(sympy.Eq(Mean(Mass(n, 0)), SymbolSum(pu * (1 - pu) ** n)))
    'E[M_0] = sum_u[p_u*(1 - p_u)^n]'
    """
    return _Printer().doprint(formula).replace("**", "^")


class _Printer(StrPrinter):
    def _print_Relational(self, relation: Any) -> str:
        sign = relation.rel_op.replace("==", "=")
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())  # 1 - p - q

    def _print_And(self, condition: Any) -> str:
        return self.stringify(condition.args, " and ", PRECEDENCE["And"])

    def _print_Or(self, condition: Any) -> str:
        return self.stringify(condition.args, " or ", PRECEDENCE["Or"])

    def _print_Exp1(self, constant: Any) -> str:
        return "e"

    def _print_factorial(self, call: Any) -> str:
        return f"{self._grouped(call.args[0])}!"

    def _print_Piecewise(self, choice: Any) -> str:
        cases = (
            self._print(value)
            + (" otherwise" if test is sympy.true else f" if {self._print(test)}")
            for value, test in choice.args
        )
        return "{" + "; ".join(cases) + "}"

    def _print_Sum(self, total: Any) -> str:
        limits = reversed(total.limits)  # sympy lists the innermost first
        ranges = ("sum_({}={}..{})".format(*map(self._print, limit)) for limit in limits)
        return f"{''.join(ranges)}[{self._print(total.function)}]"

    def _print_Notation(self, call: Any) -> str:
        name, args = type(call).__name__, [self._print(arg) for arg in call.args]
        if name in ("Phi", "Mass") and args[0] == "n":
            return f"{'M' if name == 'Mass' else name}_{self._grouped(call.args[1])}"
        if name in _TEMPLATES:
            return _TEMPLATES[name].format(*args)
        return self._print_Definition(call)

    def _print_Definition(self, call: Any) -> str:
        return self._print_Function(call) if call.args else type(call).__name__

    def _grouped(self, part: Any) -> str:
        is_simple = part.is_Symbol or (part.is_Integer and part >= 0)
        return self._print(part) if is_simple else f"({self._print(part)})"

    def _print(self, expr: Any, **kwargs: Any) -> str:
        # Sympy looks a function's method up by its own name only, never by its base classes.
        if isinstance(expr, Definition):
            return self._print_Definition(expr)
        if isinstance(expr, Notation):
            return self._print_Notation(expr)
        return super()._print(expr, **kwargs)


_TEMPLATES = {
    "SymbolSum": "sum_u[{}]",
    "PairSum": "sum_(u!=v)[{}]",
    "Sup": "sup_({2}<={1}<={3})[{0}]",
    "Mean": "E[{}]",
    "Indicator": "1[{}]",
    "Probability": "P[{}]",
    "Uniform": "p is uniform on {} symbols",
    "capped_rate": "Min(lower_rate, {})",
}
