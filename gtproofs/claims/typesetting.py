"""Formulas as LaTeX, written as a mathematician would write them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from enum import IntEnum
from functools import cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from gtproofs.claims import typesetting_boxes as boxes
from gtproofs.claims.typesetting_names import Tags, name, text
from gtproofs.claims.typesetting_order import (
    factors_of,
    is_negative,
    is_operator,
    ordered_factors,
    ordered_terms,
)
from gtproofs.syntax.notation import Definition, Notation
from gtproofs.syntax.sampling import Mass, Mean, Phi, pu, pv

_SIGNS = {"==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "<": "<", ">": ">"}
_REVERSED = {r"\geq": r"\leq", ">": "<", r"\leq": r"\geq", "<": ">"}
_FUNCTIONS = {
    "Abs": r"\lvert #\rvert",
    "Max": r"\max\{#\}",
    "Min": r"\min\{#\}",
    "atan": r"\arctan(#)",
    "ceiling": r"\lceil #\rceil",
    "floor": r"\lfloor #\rfloor",
    "gamma": r"\Gamma(#)",
    "loggamma": r"\log\Gamma(#)",
    **{op: rf"\{op}(#)" for op in ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
_PLACE = re.compile(r"#(\d)|#\((\d)\)")
_OPENING = re.compile(r"(^|[{(\[,;|=<>]|\\[lg]eq|\\\|\\,|\\text\{[^}]*\})\s*$")
_CLOSING = re.compile(r"\s*($|[})\],;|=<>+-]|\\(right|[lg]eq|in\b|,\\\||text))")
_SHORT = 3.2  # ems: the most that stands on either side of a slash by choice
_LONG, _LONGEST_EXPONENT = 14, 8
_ROUND = 10**6  # from here on, trailing zeros are written as a power of ten


class _Style(IntEnum):
    DISPLAY = 0  # fractions are stacked
    NESTED = 1  # short ones take a slash
    SCRIPT = 2  # all do


def latex(formula: sympy.Basic, tags: Tags = ()) -> str:
    r"""The formula or comparison in maths mode, without delimiters.

    `tags` are the subscripts that tell apart definitions with the same look.

    >>> n, k = sympy.symbols("n k", integer=True)
    >>> print(latex((1 - k / n) ** (n - 2 * k - 2) / sympy.sqrt(2 * sympy.pi * k)))
    \frac{(1 - k/n)^{n - 2 k - 2}}{\sqrt{2 \pi k}}
    """
    if isinstance(formula, sympy.Rational) and formula.q >= 100 and _ROUND % formula.q == 0:
        exact = Context(prec=formula.p.bit_length() + 6)
        return format(exact.divide(formula.p, formula.q), "f")
    return boxes.source(boxes.parse(_Printer(tags).show(formula, _Style.DISPLAY)))


def chained(comparisons: Iterable[Sequence[str]]) -> list[str]:
    r"""Join comparisons (left, sign, right) that meet. Any other sequence is kept as it is.

    >>> print(*chained([("q", ">", "0"), ("q", r"\leq", "1"), ("n", r"\geq", "2")]), sep=", ")
    0 < q \leq 1, n \geq 2
    """
    chains: list[list[str]] = []
    for comparison in map(list, comparisons):
        for chain in chains:
            if joined := _joined(chain, comparison):
                chain[:] = joined
                break
        else:
            chains.append(comparison)
    return [" ".join(chain) for chain in chains]


def _joined(first: list[str], second: list[str]) -> list[str]:
    if not all(len(chain) > 1 and chain[1] in _REVERSED for chain in (first, second)):
        return []
    first, second = (
        [_REVERSED.get(part, part) for part in chain[::-1]] if chain[1] in (">", r"\geq") else chain
        for chain in (first, second)
    )
    for low, high in ((first, second), (second, first)):
        if low[-1] == high[0] and not re.fullmatch(r"[-\d/]+|\\frac\{\d+\}\{\d+\}", high[0]):
            return low + high[1:]
    return []


class _Printer:
    def __init__(self, tags: Tags) -> None:
        self.tags = dict(tags)
        self.show = cache(self.written)  # a fraction tries its parts in several styles

    def written(self, part: Any, style: _Style) -> str:
        if isinstance(part, Notation):
            return self.notation(part, style)
        if part.is_Symbol:
            return name(part.name)
        if part.is_Add:
            first, *others = (self.term(term, style) for term in ordered_terms(part.args))
            return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in others)
        if part.is_Mul or part.is_Rational or _is_divisor(part):
            return self.product(part, style)
        if part.is_Pow:
            return self.power(part.base, part.exp, style)
        if part.is_Relational:
            return " ".join(self.comparison(part, style))
        if isinstance(part, sympy.And):
            conditions = chained(self.comparison(arg, style) for arg in part.args)
            return r" \text{ and } ".join(conditions)
        if isinstance(part, sympy.Or):
            return r" \text{ or } ".join(" ".join(self.comparison(a, style)) for a in part.args)
        if isinstance(part, sympy.Piecewise):
            return self.cases(part)
        if isinstance(part, sympy.Sum):
            limits = ([self.show(end, _Style.SCRIPT) for end in limit] for limit in part.limits)
            signs = [r"\sum_{{{} = {}}}^{{{}}} ".format(*limit) for limit in limits]
            return "".join(reversed(signs)) + self.operand(part.function, style)
        return self.function(part, style) if part.args else sympy.latex(part)

    def term(self, part: Any, style: _Style) -> str:
        return f"({self.show(part, style)})" if part.is_Add else self.show(part, style)

    def operand(self, part: Any, style: _Style) -> str:
        shown = self.show(part, style)
        return f"({shown})" if part.is_Add or shown[0] == "-" else shown

    def comparison(self, part: Any, style: _Style) -> list[str]:
        if part.is_Relational:
            return [self.show(part.lhs, style), _SIGNS[part.rel_op], self.show(part.rhs, style)]
        shown = self.show(part, style)
        return [f"({shown})" if isinstance(part, sympy.And | sympy.Or) else shown]

    def cases(self, choice: Any) -> str:
        rows = []
        for number, (value, test) in enumerate(choice.args):
            word = r"\text{else if }" if number else r"\text{if }"  # the first that holds is taken
            condition = rf"{word} {self.show(test, _Style.NESTED)}"
            when = r"\text{otherwise}" if test is sympy.true else condition
            rows.append(f"{self.show(value, _Style.NESTED)} & {when}")
        return boxes.CASES + r" \\ ".join(rows) + r"\end{cases}"

    def function(self, call: Any, style: _Style) -> str:
        first, inner = call.args[0], max(style, _Style.NESTED)
        if isinstance(call, AppliedUndef):
            return f"{name(call.name)}({self.listed(call.args, inner)})"
        if isinstance(call, sympy.exp):
            exponent = self.show(first, _Style.SCRIPT)
            if boxes.width(boxes.parse(exponent)) > _LONGEST_EXPONENT:
                return rf"\exp({self.show(first, inner)})"
            return "e" if first == 1 else f"e^{{{exponent}}}"
        if isinstance(call, sympy.factorial):
            return f"{self.base(first, inner)}!"
        if isinstance(call, sympy.binomial):
            return r"\binom{{{}}}{{{}}}".format(*(self.show(arg, inner) for arg in call.args))
        if isinstance(call, sympy.polygamma):
            return (
                rf"\psi^{{({self.show(first, _Style.SCRIPT)})}}({self.show(call.args[1], inner)})"
            )
        if isinstance(call, sympy.log) and (first.is_Symbol or (first.is_Integer and first > 0)):
            return rf"\log {self.base(first, inner)}"
        if isinstance(call, sympy.log) and isinstance(first, sympy.binomial):
            return rf"\log {self.show(first, inner)}"
        kind = type(call).__name__
        template = _FUNCTIONS.get(kind, f"{name(kind)}(#)")
        return template.replace("#", self.listed(call.args, inner if kind == "log" else style))

    def listed(self, parts: Sequence[Any], style: _Style) -> str:
        return ", ".join(self.show(part, style) for part in parts)

    def base(self, part: Any, style: _Style) -> str:
        """In brackets, unless an exponent after it could belong to nothing else."""
        shown = self.show(part, style)
        row = [box for box in boxes.parse(shown) if not box.head.isspace()]
        if part.is_Symbol or isinstance(part, Notation | AppliedUndef | sympy.Abs | sympy.binomial):
            is_raised = any(box.head in ("^", "'") for box in row) and not row[-1].is_bracketed
            is_whole = not (is_raised or _is_compound(shown) or isinstance(part, Mean))
        else:
            is_whole = shown.isdigit() or (part.is_Atom and len(row) == 1)
        return shown if is_whole else f"({shown})"

    def power(self, base: Any, exponent: Any, style: _Style) -> str:
        if exponent == sympy.S.Half:
            return rf"\sqrt{{{self.show(base, max(style, _Style.NESTED))}}}"
        return f"{self.base(base, style)}^{{{self.show(exponent, _Style.SCRIPT)}}}"

    def product(self, whole: Any, style: _Style) -> str:
        above, below = _fraction(whole)
        sign = "-" * is_negative(whole)
        if not below:
            return sign + self.factors(above, style, alone=False)
        inner = max(style, _Style.NESTED)
        bottom = self.factors(below, inner)
        # Whatever is tall or long stands after the fraction, not on top of it.
        is_light = not any(box.is_tall for box in boxes.parse(bottom))
        after = [f for f in above if f.atoms(sympy.Sum, sympy.Piecewise) or self.is_tall(f, inner)]
        after = [f for f in after if is_light or is_operator(f)]
        low = self.factors([factor for factor in above if factor not in after], inner)
        if after and is_light and boxes.width(boxes.parse(low)) > _LONG:
            after = [factor for factor in above if not factor.is_Number]
        above = [factor for factor in above if factor not in after]
        top = self.factors(above, inner)
        is_short = max(boxes.width(boxes.parse(side)) for side in (top, bottom)) <= _SHORT
        if not after and (style is _Style.SCRIPT or (style is _Style.NESTED and is_short)):
            bottom = self.factors(below, inner, alone=False)
            is_single = len(below) == 1 and not (r"\cdot" in bottom or bottom.startswith(r"\log "))
            top = self.factors(above, inner, alone=False, followed=True)
            return f"{sign}{top}/{bottom if is_single else f'({bottom})'}"
        rest = self.factors(after, style, alone=False) if after else ""
        return rf"{sign}\frac{{{top}}}{{{bottom}}} {rest}".rstrip()

    def is_tall(self, part: Any, style: _Style) -> bool:
        return any(box.is_tall for box in boxes.parse(self.show(part, style)))

    def factors(
        self, parts: Sequence[Any], style: _Style, alone: bool = True, followed: bool = False
    ) -> str:
        """Side by side. One that is `alone` in a numerator or denominator needs no brackets."""
        printed = ""
        for place, part in enumerate(parts, 1):
            if part.is_Integer:
                shown = _figures(int(part))
            else:
                shown = self.show(part, max(style, _Style.NESTED) if part.is_Add else style)
            is_open = is_operator(part) or shown.startswith(r"\log ")
            is_open &= followed or place < len(parts)
            is_loose = part.is_Add or isinstance(part, sympy.Piecewise)
            is_loose |= isinstance(part, Notation) and part.is_atomic and _is_compound(shown)
            if is_open or (is_loose and not (alone and len(parts) == 1)):
                shown = f"({shown})"
            if printed:
                is_wordy = shown.startswith((r"\math", r"\text")) or printed[-1] == "!"
                is_wordy |= bool(re.search(r"\\(mathrm|text)\{[^{}]*\}$", printed))
                printed += r" \cdot " if shown[0].isdigit() else r"\," if is_wordy else " "
            printed += shown
        return printed or "1"

    def notation(self, call: Any, style: _Style) -> str:
        """Arguments that the template leaves out are shown, unless they are the usual letters."""
        shown = _PLACE.sub(lambda place: self.argument(call, place, style), _template(call))
        if isinstance(call, Phi | Mass) and str(call.args[0]) != "n":
            return f"{shown}^{{({self.show(call.args[0], _Style.SCRIPT)})}}"
        if not isinstance(call, Definition) or not call.template:
            return shown
        used = {int(plain or bracketed) for plain, bracketed in _PLACE.findall(call.template)}
        changed = {
            usual: given
            for place, (usual, given) in enumerate(zip(call.parameters, call.args, strict=True), 1)
            if place not in used and str(usual) != str(given)
        }
        if list(changed.values()) in ([pu], [pu, pv]):  # a summand is about its sum's own symbols
            changed = {}
        changes = [
            rf"{name(a.name)} \mapsto {self.show(b, _Style.SCRIPT)}" for a, b in changed.items()
        ]
        if type(call) in self.tags:
            is_plain = shown.endswith(")") and not _is_compound(shown)
            shown = (shown if is_plain else f"({shown})") + f"_{{{text(self.tags[type(call)])}}}"
        return rf"[{shown}]_{{{', '.join(changes)}}}" if changes else shown

    def argument(self, call: Any, place: re.Match[str], style: _Style) -> str:
        if not 1 <= (number := int(place[1] or place[2])) <= len(call.args):
            return place[0]
        part = call.args[number - 1]
        before, after = place.string[: place.start()], place.string[place.end() :]
        if re.search(r"[_^]\{([^{}]|\{[^{}]*\})*$", before):
            style = _Style.SCRIPT
        elif call.is_atomic and not isinstance(call, Mean):
            style = max(style, _Style.NESTED)
        if place[2]:
            return self.operand(part, style)
        if before.endswith(("_", "^")):
            return f"{{{self.show(part, _Style.SCRIPT)}}}"
        is_fenced = _OPENING.search(before) and _CLOSING.match(after)
        shown = self.show(part, style) if is_fenced else self.base(part, style)
        return " " * bool(re.search(r"\\[a-zA-Z]+$", before)) + shown + " " * after[:1].isalpha()


def _template(call: Any) -> str:
    """A definition that was given no LaTeX is written by its name, as a variable would be."""
    spelling = type(call).__name__
    default = rf"\mathrm{{{re.sub('[^A-Za-z0-9]', '', spelling)}}}\left("
    if not call.template:
        places = ", ".join(f"#{i + 1}" for i in range(len(call.args)))
        return name(spelling) + f"({places})" * bool(call.args)
    if not call.template.startswith(default):
        return call.template
    return name(spelling) + f"({call.template.removeprefix(default)}" * bool(call.args)


def _is_compound(shown: str) -> bool:
    loose = {"+", "-", "/", r"\frac", r"\cdot", *boxes.LARGE_OPERATORS, *boxes.RELATION_SIGNS}
    return any(box.head in loose for box in boxes.parse(shown))


def _is_divisor(part: Any) -> bool:
    return bool(part.is_Pow and part.exp.is_Rational and part.exp < 0 and part.exp.q <= 2)


def _figures(number: int) -> str:
    digits = format(Decimal(number), "f")  # str refuses more than 4300 digits
    lead = digits.rstrip("0")
    if number < _ROUND or len(lead) > 2:
        return digits
    return rf"{lead} \cdot " * (lead != "1") + f"10^{{{len(digits) - len(lead)}}}"


def _fraction(product: Any) -> tuple[list[Any], list[Any]]:
    """The factors above and below the line, with the roots that sympy split put together again."""
    sides: tuple[list[Any], list[Any]] = ([], [])
    numbers = [1, 1]
    for factor in factors_of(product):
        if factor.is_Rational:
            numbers = [numbers[0] * abs(factor.p), numbers[1] * factor.q]
        elif _is_divisor(factor):
            base, exponent = factor.base, -factor.exp
            sides[1].append(base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False))
        elif isinstance(factor, sympy.exp) and factor.exp.is_Integer and factor.exp < 0:
            sides[1].append(sympy.exp(-factor.exp))
        else:
            sides[0].append(abs(factor) if factor.is_Number else factor)
    for root in [f for f in sides[0] if _is_root(f) and f.base.is_Integer and f.base > 0]:
        if numbers[1] % int(root.base) == 0:  # sqrt(2)/2 is 1/sqrt(2)
            numbers[1] //= int(root.base)
            sides[0].remove(root)
            sides[1].append(root)
    above, below = (
        [sympy.Integer(number)] * (number != 1) + ordered_factors(_under_one_root(side))
        for number, side in zip(numbers, sides, strict=True)
    )
    return above, below


def _is_root(part: Any) -> bool:
    return bool(part.is_Pow and part.exp == sympy.S.Half)


def _under_one_root(factors: list[Any]) -> list[Any]:
    """Only positive constants join a root, so that it stays real wherever it was."""
    halves = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp.q == 2 and f.exp > 0]
    roots = [f for f in halves if f.base is sympy.pi or (f.base.is_Integer and f.base > 0)]
    roots += [f for f in halves if _is_root(f) and f not in roots][:1]
    if len(roots) < 2:
        return factors
    inside = [f.base if _is_root(f) else f.base ** (2 * f.exp) for f in roots]
    root = sympy.Pow(sympy.Mul(*inside, evaluate=False), sympy.S.Half, evaluate=False)
    return [*(factor for factor in factors if factor not in roots), root]
