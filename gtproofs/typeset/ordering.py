"""The order in which a mathematician writes terms and factors, which sympy does not keep."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from gtproofs.typeset.forms import Form, fraction_of, number_form, reciprocal
from gtproofs.typeset.hints import Order
from gtproofs.typeset.table import DISPLAYS, LOOKS, Look, Strength

_FIRST_LETTERS = {"n": 0, "m": 1, "k": 2}  # n - k, but k n
_HALF, _ONE = number_form(fmpq(1, 2)), number_form(1)


def is_operator(form: Form) -> bool:
    """Whether it reaches over everything to its right, as a sum or a supremum does."""
    return form.kind in DISPLAYS and DISPLAYS[form.kind].strength is Strength.OPERATOR


def divisor_of(form: Form, order: Order) -> Form | None:
    """What a factor divides by, if it is better written so than as a negative power."""
    if not (divisor := reciprocal(form)):
        return None
    exponent = form.parts[1].label
    wanted = {Order.AUTHOR: exponent == -1, Order.SYMPY: exponent.q <= 2}.get(order, True)
    return divisor if wanted else None


def tidied(form: Form) -> Form:
    """In the usual order, and with the signs, fractions and roots that sympy split put together."""
    form = form._replace(parts=tuple([tidied(part) for part in form.parts]))
    if form.kind == "add":
        return Form("add", _ordered_terms(form.parts))
    return _product(form.parts) if form.kind == "mul" else form


def _factors(term: Form) -> tuple[fmpq, list[Form]]:
    return fraction_of(term.parts if term.kind == "mul" else [term])


def _times(value: fmpq, factors: Sequence[Form]) -> Form:
    parts = (*[number_form(value)] * (value != 1 or not factors), *factors)
    return parts[0] if len(parts) == 1 else Form("mul", parts)


def _product(factors: Sequence[Form]) -> Form:
    value, others = fraction_of(factors)
    above, below = list[Form](), list[Form]()
    for factor in others:
        if factor.kind == "add":  # sympy turns -(k + 1)/n into (-k - 1)/n, and halves each term
            terms = list(map(_factors, factor.parts))
            denominators = {each.q for each, _ in terms}
            scale = fmpq(1, min(denominators) if len(denominators) == 1 else 1)
            scale *= -1 if all(each < 0 for each, _ in terms) else 1
            if scale != 1:
                factor = Form("add", _ordered_terms([_times(c / scale, rest) for c, rest in terms]))
            value *= scale
        exponent = factor.parts[0].label if factor.kind == "exp" else None
        if isinstance(exponent, fmpq) and exponent < 0 and exponent.q == 1:
            below.append(Form("e") if exponent == -1 else Form("exp", (number_form(-exponent),)))
        elif divisor := divisor_of(factor, Order.SYMPY):
            below.append(divisor)
        elif factor.kind == "sqrt" and _is_count(n := factor.parts[0]) and value.q % n.label.p == 0:
            value *= n.label  # sqrt(2)/2 is 1/sqrt(2)
            below.append(factor)
        else:
            above.append(factor)
    above, below = (sorted(_under_one_root(side), key=_factor_key) for side in (above, below))
    return _times(value, [*above, *(Form("pow", (each, number_form(-1))) for each in below)])


def _is_count(form: Form) -> bool:
    return form.kind == "number" and form.label > 0 and form.label.q == 1


def _under_one_root(factors: list[Form]) -> list[Form]:
    """Only positive constants join a root, so that it stays real wherever it was."""
    squares = {factor: _square(factor) for factor in factors}
    roots = [factor for factor, square in squares.items() if square]
    joining = [root for root in roots if (base := _power(root)[0]).kind == "pi" or _is_count(base)]
    joining += [root for root in roots if root not in joining and root.kind == "sqrt"][:1]
    if len(joining) < 2 or len(squares) < len(factors):
        return factors
    inside = _product([factor for root in joining for factor in squares[root]])
    return [*(factor for factor in factors if factor not in joining), Form("sqrt", (inside,))]


def _square(factor: Form) -> tuple[Form, ...]:
    """The factors of a root's square; none for anything else."""
    base, exponent = _power(factor)
    if exponent.kind != "number" or exponent.label.q != 2 or exponent.label < 0:
        return ()
    if exponent != _HALF:
        return (Form("pow", (base, number_form(2 * exponent.label))),)
    return base.parts if base.kind == "mul" else (base,)


def _ordered_terms(terms: Sequence[Form]) -> tuple[Form, ...]:
    variables = {name for term in terms for name in _variables(term)}
    is_series = len(variables) == 1 and all(map(_is_monomial, terms))

    def key(term: Form) -> tuple[Any, ...]:
        sign = not is_series and _is_negative(term)
        return term.kind == "number", sign, -_degree(term), _letters(term)

    ordered = sorted(terms, key=key)
    *others, last = ordered
    is_small = all(_is_monomial(term) and _degree(term) <= 0 for term in others)
    is_offset = last == _ONE and len(others) == 1 and not any(v.is_integer for v in variables)
    if last.kind == "number" and (is_small or is_offset):  # 1 + k/n and 1 + x, but k + 1
        ordered = [last, *others]
    leader = next((place for place, term in enumerate(ordered) if not _is_negative(term)), 0)
    return ordered.pop(leader), *ordered


def _is_negative(term: Form) -> bool:
    return _factors(term)[0] < 0


def _power(factor: Form) -> tuple[Form, Form]:
    if factor.kind == "sqrt":
        return factor.parts[0], _HALF
    if (
        factor.kind == "pow"
        and factor.parts[1].label == -1
        and factor.parts[0].kind in ("pow", "sqrt")
    ):
        base, exponent = _power(factor.parts[0])
        return base, number_form(-exponent.label) if exponent.kind == "number" else exponent
    return (factor.parts[0], factor.parts[1]) if factor.kind == "pow" else (factor, _ONE)


def _variables(form: Form) -> set[Form]:
    parts = form.parts[:1] if form.kind in ("symbols", "pairs") else form.parts
    inside = (name for part in parts[form.kind in ("call", "term") :] for name in _variables(part))
    return {form} if form.kind == "name" else set(inside)


def _factor_key(factor: Form) -> tuple[Any, ...]:
    base = _power(factor)[0]
    letters = sorted(name.label for name in _variables(base))
    return _rank(factor), letters, base.kind != "number", len(base.parts)


def _rank(factor: Form) -> int:
    base, exponent = _power(factor)
    is_whole = exponent.kind == "number" and all(name.is_integer for name in _variables(base))
    if is_operator(base) or base.kind == "log":
        return 11 + is_operator(base)
    if exponent == _HALF:
        return 8 if _variables(base) else 1
    if base.kind == "exp":
        return 9
    if base.kind == "binomial" or (
        base.kind == "named" and r"\binom" in LOOKS.get(base.label, Look()).latex
    ):
        return 4
    if base.kind in ("name", "term"):
        return 2 if is_whole and base.kind == "name" else 5
    if base.kind in ("add", "mul"):
        return 3 if is_whole and _is_polynomial(base) else 6
    return 1 if base.kind in ("number", "pi", "e") else 10


def _is_polynomial(form: Form) -> bool:
    if form.kind == "pow":
        return _is_count(form.parts[1]) and _is_polynomial(form.parts[0])
    return form.kind in ("name", "number", "add", "mul") and all(map(_is_polynomial, form.parts))


def _is_monomial(term: Form) -> bool:
    return all(_power(f)[0].kind in ("name", "number", "pi", "e") for f in _factors(term)[1])


def _degree(term: Form) -> float:
    """Roughly how fast it grows, so that a main term comes before a remainder."""
    if term.kind in ("mul", "add"):
        degrees = list(map(_degree, term.parts))
        return sum(degrees) if term.kind == "mul" else max(degrees)
    if term.kind in ("pow", "sqrt"):
        base, exponent = _power(term)
        is_small = exponent.kind == "number" and exponent.label.height_bits() < 60
        return _degree(base) * (float(exponent.label) if is_small else 1)
    if term.kind in ("name", "number", "pi", "e"):
        return term.kind == "name"
    return 9 if is_operator(term) else -9 if term.kind in ("O", "o", "Theta") else 1.5


def _letters(term: Form) -> list[tuple[int, str, float]]:
    powers = {
        _power(f)[0].label: _degree(f) for f in _factors(term)[1] if _power(f)[0].kind == "name"
    }
    return sorted(
        (
            _FIRST_LETTERS.get(name.label, len(_FIRST_LETTERS)),
            name.label,
            -powers.get(name.label, 1),
        )
        for name in _variables(term)
    )
