"""Terms as plain text, in the syntax that users type."""

from flint import fmpz

from gtproofs.kernel.terms import HALF, E, Term, body_at, fresh, mul, power
from gtproofs.logic.sampling import (
    OUTCOME,
    SAMPLING,
    kind,
    operands,
)

RELATION_SIGNS = {"lt": "<", "le": "<=", "eq": "=", "ne": "!="}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_NAMES = {"abs": "Abs", "min": "Min", "max": "Max"}


def text(term: Term) -> str:
    """
    >>> from gtproofs.kernel.terms import le, variable
    >>> x = variable("x")
    >>> text(le(-x / (2 * (1 - x)), (x + 1) ** -x))
    '-x/(2*(1 - x)) <= (x + 1)^(-x)'
    """
    return _printed(term)[0]


def _wrapped(term: Term, needed: int) -> str:
    printed, strength = _printed(term)
    return printed if strength >= needed else f"({printed})"


def _printed(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "num":
        printed, strength = _product((term,))
        return printed, _ATOM if printed.isdigit() else strength
    if op in ("real", "integer"):
        return term.data, _ATOM
    if term is E or op == "pi":
        return "e" if term is E else "pi", _ATOM
    if op in RELATION_SIGNS:
        return f"{text(args[0])} {RELATION_SIGNS[op]} {text(args[1])}", _SUM
    if op == "defined":
        return f"{text(args[0])} is defined", _SUM
    if op == "add":
        return joined_by_signs([text(arg) for arg in args]), _SUM
    if op == "mul" or is_reciprocal(term):
        return _product(args if op == "mul" else (term,))
    if op == "pow":
        if args[1] is HALF:
            return f"sqrt({text(args[0])})", _ATOM
        return f"{_wrapped(args[0], _ATOM)}^{_wrapped(args[1], _ATOM)}", _POWER
    if op == "factorial":
        return f"{_wrapped(args[0], _ATOM)}!", _POWER
    if kind(term) in ("symbols", "pairs", "sum", "sup", "mean") and not term.loose:
        return _binder(term), _ATOM
    if term is SAMPLING:
        return "for every distribution", _SUM
    if op == "function":
        return term.data[0], _ATOM
    name = text(args[0]) if op == "apply" else term.data.name if op == "named" else op
    return f"{_NAMES.get(name, name)}({', '.join(map(text, operands(term)))})", _ATOM


def joined_by_signs(parts: list[str]) -> str:
    signed = (f"- {part[1:]}" if part[0] == "-" else f"+ {part}" for part in parts[1:])
    return " ".join([parts[0], *signed])


def is_reciprocal(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].data < 0


def _product(factors: tuple[Term, ...]) -> tuple[str, int]:
    sign, above, below = "", [], []
    for factor in factors:
        if factor.op == "num":
            sign = "-" * (factor.data < 0)
            above += figures(abs(factor.data.p))
            below += figures(factor.data.q)
        elif is_reciprocal(factor):
            below.append(_wrapped(power(factor.args[0], -factor.args[1]), _POWER))
        else:
            above.append(_wrapped(factor, _POWER))
    printed = sign + ("*".join(above) or "1")
    if len(below) > 1:
        printed += f"/({'*'.join(below)})"
    elif below:
        printed += f"/{below[0]}"
    return printed, _SUM if sign else _PRODUCT


def figures(whole: fmpz) -> list[str]:
    """The factors to print for a whole number: a long run of zeros becomes a power of ten."""
    digits = str(whole)
    lead = digits.rstrip("0")
    zeros = len(digits) - len(lead)
    factors = [lead, f"10^{zeros}"] if 6 < zeros <= 1000 else [digits]
    return [factor for factor in factors if factor != "1"]


def _binder(term: Term) -> str:
    if kind(term) == "mean":
        return f"Mean({text(body_at(term, OUTCOME))})"
    if kind(term) in ("symbols", "pairs"):
        weights = [fresh(name, term) for name in ("p_u", "p_v")[: len(term.args[-1].data)]]
        over = "u" if kind(term) == "symbols" else "u != v"
        return f"sum({text(mul(*weights, body_at(term, *weights)))} over {over})"
    index = fresh("j" if term.op == "sum" else "t", term, integer=term.op == "sum")
    low, high = map(text, term.args[:2])
    return f"{kind(term)}({text(body_at(term, index))} over {low} <= {index.data} <= {high})"


Term.printer = staticmethod(text)  # type: ignore[method-assign]
