"""A term as a combination of simple products in an index, with coefficients that lack it."""

from flint import fmpq

from gtproofs.kernel.fractions import is_root
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import ONE, ZERO, Term, add, body_at, build, le, lt, mul
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.totals import LINEAR, Span, expansion, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import need
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope

_MOST_SUMMANDS = 40


def opened(scope: Scope, total: Term) -> tuple[Span, Scope, Term, Term]:
    """A total's span, the scope inside it, its index, and the term at that index."""
    span = need(span_of(total))
    inner, index = scope.inside(span, total)
    return span, inner, index, body_at(total, index)


def expanded(scope: Scope, total: Term) -> Theorem | None:
    """The total as a combination of the totals of simple products, if it is not one itself."""
    return scope.home(total).once(_expanded, total)


def _expanded(scope: Scope, total: Term) -> Theorem:
    span, inner, index, body = opened(scope, total)
    need(span.kind in LINEAR and total not in scope.run.simple)
    summands = separated(inner, index, body)
    need(len(summands) != 1 or summands[0][0] is not ONE)
    scope.run.simple |= {span.total(index, product) for _, product in summands} - {total}
    depth = ARITHMETIC if any(map(span_of, atoms(body))) else SIDE
    return scope.close(expansion(span, index, body, summands), depth=depth)


def separated(scope: Scope, index: Term, term: Term) -> list[tuple[Term, Term]]:
    """Pairs of a coefficient and a product. This is a proposal, which is yet to be proved."""
    above, below = forms.fraction(_split(scope, index, term))
    constant, parts = forms.factors(below)
    fixed = constant * forms.product([part for part in parts if index not in part[0].free])
    varying = forms.product([part for part in parts if index in part[0].free])
    found: dict[Term, list[Term]] = {}
    need(len(forms.summands(above)) <= _MOST_SUMMANDS)
    for monomial in forms.summands(above):
        factors = forms.multiplicands(monomial)
        product = mul(*[f for f in factors if index in f.free])
        scale, product = forms.split_literal(_simplified(product / varying))
        found.setdefault(product, []).append(
            mul(scale, *[f for f in factors if index not in f.free])
        )
    pairs = [(_simplified(add(*scales) / fixed), product) for product, scales in found.items()]
    return [pair for pair in pairs if pair[0] is not ZERO]


def _simplified(term: Term) -> Term:
    constant, parts = forms.factors(term)
    return mul(constant, forms.product(parts)) if constant else ZERO


def _split(scope: Scope, index: Term, term: Term) -> Term:
    """With logs of products, and powers of products and of sums, taken apart."""
    op = term.op
    if index in term.free and span_of(term) and (inner := expanded(scope, term)):
        return _split(scope, index, inner.conclusion.args[1])
    if index not in term.free or op not in ("add", "mul", "pow", "exp", "log", "abs"):
        return term
    args = [_split(scope, index, arg) for arg in term.args]
    if op == "log" and (parts := _factors(scope, args[0])):
        return add(*[exponent * _logarithm(scope, index, base) for base, exponent in parts])
    if op == "exp":
        return mul(*map(exp, _by_index(index, args[0])))
    if op == "abs":
        if scope.find(le(0, term.args[0])):
            return args[0]
        fixed, varying = _apart(index, args[0])
        return term if fixed is ONE else build("abs", fixed) * build("abs", varying)
    if op != "pow":
        return build(op, *args)
    base, exponent = args
    if (
        base.op == "abs"
        and exponent.op == "num"
        and exponent.data.q == 1
        and exponent.data.p % 2 == 0
    ):
        return base.args[0] ** exponent
    if index not in base.free and scope.find(build("ne", base, 0)):
        return mul(*[base**part for part in _by_index(index, exponent)])
    if exponent.op != "num" or is_root(term):
        fixed, varying = _apart(index, base)
        if ONE not in (fixed, varying) and scope.find(le(0, fixed)) and scope.find(le(0, varying)):
            return fixed**exponent * varying**exponent
    return base**exponent


def _logarithm(scope: Scope, index: Term, base: Term) -> Term:
    if base.op == "exp":
        return _split(scope, index, base.args[0])
    if base.op == "pow" and scope.find(lt(0, base.args[0])):
        return base.args[1] * _split(scope, index, log(base.args[0]))
    return log(base)


def _factors(scope: Scope, term: Term) -> list[tuple[Term, fmpq]]:
    """Powers of positive bases, or none."""
    constant, parts = forms.factors(term)
    found = []
    for base, exponent in parts:
        if not scope.find(lt(0, base)):
            base, constant = forms.negated(base), constant * (-1) ** int(exponent.p % 2)
            if exponent.q != 1 or not scope.find(lt(0, base)):
                return []
        found.append((base, exponent))
    return [*found, *forms.prime_powers(constant)] if constant > 0 else []


def _apart(index: Term, term: Term) -> tuple[Term, Term]:
    """The factors without the index, and those with it."""
    factors = forms.multiplicands(term)
    fixed = mul(*[f for f in factors if index not in f.free])
    return fixed, mul(*[f for f in factors if index in f.free])


def _by_index(index: Term, term: Term) -> list[Term]:
    """The summands without the index and those with it, where there are any."""
    above, below = forms.fraction(term)
    parts = [part / below for part in forms.summands(above)]
    fixed = add(*[part for part in parts if index not in part.free])
    varying = add(*[part for part in parts if index in part.free])
    return [term] if ZERO in (fixed, varying) else [fixed, varying]
