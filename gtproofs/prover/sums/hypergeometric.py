"""Gosper's and Zeilberger's algorithms, as proposals that are yet to be proved.

See M. Petkovšek, H. Wilf and D. Zeilberger, A = B, chapters 5 and 6.
"""

from collections.abc import Sequence

from gtproofs.kernel.fractions import is_arithmetic
from gtproofs.kernel.operators import exp, gamma
from gtproofs.kernel.terms import ONE, ZERO, Term, add, mul, substitute
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, need
from gtproofs.prover.memory import check_time
from gtproofs.prover.tactics.solving import shortest

_LONGEST_SHIFT, _HIGHEST_DEGREE = 8, 14


def _is_polynomial(term: Term, k: Term) -> bool:
    if term.op in ("add", "mul"):
        return all(_is_polynomial(arg, k) for arg in term.args)
    if term.op == "pow" and is_arithmetic(term) and term.args[1].data > 0:
        return _is_polynomial(term.args[0], k)
    return term is k or k not in term.free


def ratio(term: Term, k: Term) -> Term:
    """term(k + 1)/term(k), as a rational function of k. Raises Failed if it is none."""
    op, args = term.op, term.args
    if k not in term.free:
        return ONE
    if op == "mul":
        return mul(*[ratio(arg, k) for arg in args])
    if op == "pow" and is_arithmetic(term):
        return ratio(args[0], k) ** args[1]
    if op == "exp" or (op == "pow" and k not in args[0].free):
        step = _step(args[-1], k)
        return exp(step) if op == "exp" else args[0] ** step
    if op == "factorial":
        return ratio(gamma(args[0] + 1), k)
    if op == "binomial":
        top, bottom = args
        return ratio(gamma(top + 1) / gamma(bottom + 1) / gamma(top - bottom + 1), k)
    if op == "gamma":
        step = _step(args[0], k)
        count = int(step.data.p) if need(step.op == "num" and step.data.q == 1) else 0
        need(abs(count) <= _LONGEST_SHIFT)
        rising = mul(*[args[0] + i for i in range(min(count, 0), max(count, 0))])
        return rising if count >= 0 else 1 / rising
    need(all(_is_polynomial(side, k) for side in forms.fraction(term)))
    return substitute(term, {k: k + 1}) / term


def _step(term: Term, k: Term) -> Term:
    step = forms.collected(substitute(term, {k: k + 1}) - term)
    return need(k not in step.free and step)


def telescoper(term: Term, k: Term, n: Term | None = None) -> tuple[list[Term], Term]:
    """Numbers a and a term G, with a[0] term + a[1] term(n + 1) = G(k + 1) - G(k).

    Without n there is only a[0], which is 1.
    """
    factors = forms.multiplicands(term)
    polynomial = mul(*[factor for factor in factors if _is_polynomial(factor, k)])
    rest = mul(*[factor for factor in factors if not _is_polynomial(factor, k)])
    multiples, below = [polynomial], ONE
    if n:
        above, below = forms.fraction(ratio(rest, n))
        multiples = [polynomial * below, substitute(polynomial, {n: n + 1}) * above]
    a, b, c = _gosper_form(ratio(rest, k) * below / substitute(below, {k: k + 1}), k)
    earlier = substitute(b, {k: k - 1})
    columns = [_coefficients(-c * multiple, k) for multiple in multiples]
    degree = max(map(len, columns)) + 1
    need(degree <= _HIGHEST_DEGREE)
    powers = [k**power if power else ONE for power in range(degree)]
    steps = [_coefficients(a * substitute(x, {k: k + 1}) - earlier * x, k) for x in powers]
    solution = _dependence([*steps, *columns])
    scale = mul(*dict.fromkeys(forms.fraction(weight)[1] for weight in solution[degree:]))
    x = add(*[weight * power for weight, power in zip(solution, powers, strict=False)])
    weights = [shortest(weight * scale) for weight in solution[degree:]]
    return weights, _factored(earlier * x * scale / (c * below)) * rest


def _factored(term: Term) -> Term:
    constant, parts = forms.factors(term)
    return mul(constant, forms.product(parts))


def _gosper_form(quotient: Term, k: Term) -> tuple[Term, Term, Term]:
    """Polynomials with quotient = a/b * c(k + 1)/c, where no shift of b shares a factor with a."""
    constant, parts = forms.factors(quotient)
    need(all(count.q == 1 or k not in base.free for base, count in parts))
    fixed = constant * forms.product([part for part in parts if k not in part[0].free])
    above, below = (
        [base for base, count in parts if k in base.free for _ in range(side * int(count.p))]
        for side in (1, -1)
    )
    c = []
    for shift in range(1, _LONGEST_SHIFT):
        for factor in list(below):
            moved = substitute(factor, {k: k + shift})
            if same := next((f for f in above if k not in forms.collected(f / moved).free), None):
                above.remove(same)
                below.remove(factor)
                fixed *= forms.collected(same / moved)
                c += [substitute(factor, {k: k + step}) for step in range(shift)]
    return mul(fixed, *above), mul(*below), mul(*c)


def _coefficients(polynomial: Term, k: Term) -> list[Term]:
    above, below = forms.fraction(polynomial)
    need(k not in below.free)
    return [forms.collected(each / below) for each in forms.powers_of(above, k)]


def _dependence(columns: Sequence[list[Term]]) -> list[Term]:
    """Weights under which the columns add up to zero, the last of them being 1."""
    height = max(map(len, columns))
    rows = [[c[i] if i < len(c) else ZERO for c in columns] for i in reversed(range(height))]
    pivots: dict[int, list[Term]] = {}
    for place in range(len(columns) - 1):
        check_time()
        if row := next((row for row in rows if row[place] is not ZERO), None):
            rows.remove(row)
            row = [forms.collected(entry / row[place]) for entry in row]
            rows = [_reduced(other, row, place) for other in rows]
            pivots = {at: _reduced(other, row, place) for at, other in pivots.items()}
            pivots[place] = row
    if any(row[-1] is not ZERO for row in rows):
        raise Failed
    return [*[-pivots[i][-1] if i in pivots else ZERO for i in range(len(columns) - 1)], ONE]


def _reduced(row: list[Term], pivot: list[Term], place: int) -> list[Term]:
    if row[place] is ZERO:
        return row
    return [forms.collected(a - row[place] * b) for a, b in zip(row, pivot, strict=True)]
