"""Sums, limits, quantifiers and means, recognised in terms by equality with our own definitions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from gtproofs.kernel import definitions as core
from gtproofs.kernel.terms import (
    FOLDS,
    INTEGER,
    REAL,
    Definition,
    Signature,
    Term,
    body_at,
    build,
    fresh,
    function_of,
    mul,
    name_of,
    signature,
    sort_of,
    substitute,
    subterms,
    variable_of,
)
from gtproofs.logic import accrual, extrema, sampling, vocabulary  # noqa: F401  (it adds NOTIONS)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.shapes import conjuncts, ends_of, target_of
from gtproofs.typeset.forms import Form, conjunction, contains, listed
from gtproofs.typeset.names import shown_name
from gtproofs.typeset.table import LOOKS, Look

if TYPE_CHECKING:
    from gtproofs.typeset.reading import Reader

_INFINITIES = {1: Form("inf"), -1: Form("-inf")}
MOMENTS = (core.mean, vocabulary.variance, vocabulary.covariance)


def binds(term: Term) -> bool:
    return any(arg.op == "lambda" for arg in term.args)


def recognised(reader: Reader, term: Term) -> Form | None:
    if term.op == "named":
        read, kind = _notion(term.data) or (None, "")
        return read(reader, kind, *term.args) if read else _of_the_sample(reader, term)
    if term.op == "defined" and term.args[0].data in MOMENTS:
        return Form("finite", reader.forms(term.args))
    return _OPERATORS[term.op](reader, term.op, *term.args) if term.op in _OPERATORS else None


def is_standard(definition: Definition) -> bool:
    """Whether this is one of ours, which is printed in its usual notation."""
    return _notion(definition) is not None or definition in sampling.NOTIONS


def is_order(term: Term) -> bool:
    return term.op == "named" and (_notion(term.data) or [None])[0] is _order


def definition_name(definition: Definition) -> str:
    """In quotes, if it only borrows the name of one of ours."""
    name = definition.name
    written = LOOKS.get(definition, Look()).written or 0
    if is_standard(definition) or (name in ("e", "E", "P") and written > 1):
        return name
    ours = {
        "accumulates",
        "mutually_independent",
        *(each.name for each in (*_DEFINITIONS, *sampling.NOTIONS)),
    }
    return f'"{name}"' if name in ours else shown_name(name, is_called=True)


def _moving_sorts(definition: Definition) -> tuple[str, ...]:
    sorts = getattr(next(iter(definition.meaning.data), None), "parameters", ())
    return sorts if set(sorts) <= {REAL, INTEGER} else ()


@cache
def _notion(definition: Definition) -> tuple[Callable[..., Form | None], str] | None:
    name, sorts = definition.name, _moving_sorts(definition)
    if definition in _DEFINITIONS:
        return _DEFINITIONS[definition]
    if name == "limit" and sorts and definition == core.limit(sorts[0]):
        return _limit, name
    if name in ("O", "o", "Theta") and sorts and definition == vocabulary.order(name, sorts):
        return _order, name
    if name == "accumulates" and sorts and definition == vocabulary.accumulates(sorts):
        return _possible_approach, name
    if name == "mutually_independent":
        ours = vocabulary.mutually_independent(len(definition.meaning.data))
        return (_independent, "independent") if definition == ours else None
    return (_random, name) if vocabulary.named_laws().get(name) == definition else None


def _direct(reader: Reader, kind: str, *args: Term) -> Form:
    return Form(kind, reader.forms(args))


def _between(reader: Reader, kind: str, low: Term | None, high: Term | None, f: Term) -> Form:
    inner, (name,), body = reader.opened(f)
    ends = [reader.form(end) if end else _INFINITIES[sign] for end, sign in ((low, -1), (high, 1))]
    return Form(kind, (inner.form(body), inner.form(name), *ends))


def _series(reader: Reader, kind: str, low: Term, summand: Term) -> Form:
    return _between(reader, kind, low, None, summand)


def _over(reader: Reader, kind: str, within: Term, function: Term) -> Form:
    ends = ends_of(within)
    if ends and (kind != "integral" or None in ends):  # between finite ends, it is oriented
        return _between(reader, kind, *ends, function)
    inner, (name,), body = reader.opened(function, beside=[within])
    return Form(f"{kind} over", inner.forms([body, name, within(name)]))


def _derivative(reader: Reader, kind: str, point: Term, function: Term) -> Form:
    if point.op == REAL and point not in function.free:
        return Form("diff", reader.forms([function(point), point]))
    inner, (name,), body = reader.opened(function)
    return Form(kind, (*inner.forms([body, name]), reader.form(point)))


def _destination(reader: Reader, size: Term) -> Form | None:
    target = target_of(size)
    return reader.form(target) if isinstance(target, Term) else _INFINITIES.get(target or 0)


def _limit(reader: Reader, kind: str, within: Term, size: Term, function: Term) -> Form | None:
    if not (target := _destination(reader, size)):
        return None
    inner, (name,), body = reader.opened(function, beside=[within, size])
    parts = (inner.form(body), inner.declared(name), target)
    if conditions := conjuncts(within(name)):
        return Form("limit over", (*parts, conjunction(inner.chains(conditions))))
    return Form(kind, parts)


def _order(
    reader: Reader, kind: str, within: Term, size: Term, error: Term, scale: Term
) -> Form | None:
    inner, names, gap = reader.opened(error, beside=[within, size, scale])
    is_absolute = gap.op == "abs"
    if not (target := _destination(reader, size)) or (kind == "Theta" and not is_absolute):
        return None
    gap = gap.args[0] if is_absolute else gap
    left, right = inner.form(gap), Form(kind, (inner.form(scale(*names)),))
    if (sides := reader.hints.sides.get(gap)) and sides[0] - sides[1] is gap:
        left, main = inner.forms(sides)
        right = Form("add", (*(main.parts if main.kind == "add" else [main]), right))
    relation = Form("chain", (left, right), ("=" if is_absolute else "<=",))
    return Form("as", (relation, _approach(inner, names, target, within)))


def _possible_approach(reader: Reader, kind: str, within: Term, size: Term) -> Form | None:
    inner, names, _ = reader.opened(within, beside=[size])
    target = _destination(reader, size)
    return target and Form(kind, (_approach(inner, names, target, within),))


def _approach(inner: Reader, names: list[Term], target: Form, within: Term) -> Form:
    clauses = [Form("tends", (inner.declared(names[0]), target))]
    if names[1:]:
        clauses.append(Form("uniformly", (listed(map(inner.declared, names[1:])),)))
    if conditions := conjuncts(within(*names)):
        clauses.append(Form("with", (conjunction(inner.chains(conditions)),)))
    return listed(clauses)


def _outcomes(function: Term, *indices: Term) -> tuple[Term, set[Term]] | None:
    """The body at the unwritten outcome, if only random variables take that; and those."""
    if OUTCOME in function.free:
        return None
    body, takers = function(*indices, OUTCOME), set()
    for part in subterms(body):
        if part.op == "apply" and part.args[-1] is OUTCOME and OUTCOME not in part.args[:-1]:
            takers.add(part.args[0])
        elif OUTCOME in _written_arguments(part):
            return None
    return None if body is OUTCOME else (body, takers)


def _written_arguments(term: Term) -> tuple[Term, ...]:
    if _is_plainly_sampled(term):
        return sampling.operands(term)
    parameters = LOOKS.get(term.data, Look()).parameters if term.op == "named" else ()
    return term.args[:-1] if OUTCOME in parameters else term.args


def random_variables(*terms: Term) -> set[Term]:
    """The function variables whose means, probabilities or laws these terms speak of."""
    found: set[Term] = set()
    for part in subterms(*terms):
        read, _ = (part.op == "named" and _notion(part.data)) or (None, "")
        if read in (_random, _independent, _independent_sequence):
            for function in (arg for arg in part.args if arg.op == "lambda"):
                index = [fresh("i", function, integer=True)] * (len(function.data) - 1)
                found |= (_outcomes(function, *index) or (None, set()))[1]
    return found


def _random(reader: Reader, kind: str, *args: Term) -> Form | None:
    opened = [_outcomes(arg) if arg.op == "lambda" else (arg, set()) for arg in args]
    parts = reader.forms(each[0] for each in opened if each)
    if all(opened) and kind == "mean" and parts[0].kind == "test" and sampling.is_sampled(*args):
        return Form("probability", parts[0].parts)
    return Form(kind, parts) if all(opened) else None


def _independent(reader: Reader, kind: str, *args: Term) -> Form | None:
    form = _random(reader, kind, *args) if len(args) > 1 else None
    return form and Form(kind, (listed(form.parts),))


def _independent_sequence(reader: Reader, kind: str, sequence: Term) -> Form | None:
    inner, (index, _), _ = reader.opened(sequence)
    opened = _outcomes(sequence, index)
    is_plain = opened and opened[0].op == "apply" and opened[0].args[1:] == (index, OUTCOME)
    return Form(kind, (inner.form(opened[0]),)) if opened and is_plain else None


def _surely(reader: Reader, function: Term) -> Form | None:
    opened = _outcomes(function) if function.data == (REAL,) else None
    if opened and opened[1] and opened[1] <= reader.hints.random:
        return Form("surely", (conjunction(reader.chains(conjuncts(opened[0]) or [opened[0]])),))
    return None


def _some_distribution(reader: Reader, function: Term) -> Form | None:
    """The distribution and its draws go unwritten, so there must be no other in sight."""
    body = build("exists", function)
    for name in extrema.STANDING:
        if body.op != "exists" or body.args[0].data != (sort_of(name),) or name in body.free:
            return None
        body = body_at(body, name)
    first, *rest = conjuncts(body) or [body]
    is_plain = first is sampling.SAMPLING and rest
    return Form("for some p", (conjunction(reader.chains(rest)),)) if is_plain else None


def _worst_case(reader: Reader, kind: str, loss: Term) -> Form | None:
    if sampling.is_sampled(loss):
        return None
    return Form(kind, (reader.form(extrema.in_each_case(extrema.worst_case(loss))),))


def _quantifier(reader: Reader, op: str, function: Term) -> Form:
    if op == "forall" and (surely := _surely(reader, function)):
        return surely
    if op == "exists" and (some := _some_distribution(reader, function)):
        return some
    inner, names, body = reader.opened(function)
    while body.op == op and not (op == "forall" and _surely(inner, body.args[0])):
        inner, more, body = inner.opened(body.args[0])
        names += more
    declared = listed(inner.declared(name, real=True) for name in names)
    if op == "exists" or body.op != "implies":
        kind = "for some" if op == "exists" else "for all"
        return Form(kind, (conjunction(inner.chains([body])), declared))
    guard, claim = (conjunction(inner.chains([part])) for part in body.args)
    if len(names) == 1 and _is_index_range(guard, inner.form(names[0]), names[0], body.args[1]):
        return Form("for", (claim, guard))
    return Form("for all with", (claim, declared, guard))


def _is_index_range(guard: Form, shown: Form, name: Term, claim: Term) -> bool:
    """Whether `for 1 <= i <= n` leaves no doubt that it binds the integer i alone."""
    indexed = (p for p in subterms(claim) if p.op == "apply" and name in p.free)
    is_index = name.op == INTEGER and any(
        name in arg.free and sort == INTEGER
        for part in indexed
        for arg, sort in zip(part.args[1:], signature(part.args[0]).parameters, strict=True)
    )
    if not is_index or guard.kind != "chain" or contains(guard, lambda f: f.kind == "term"):
        return False
    lone = [side for side in guard.parts if side.kind == "name"]
    return guard.parts[1] == shown if len(guard.parts) == 3 else lone == [shown]


def _description(reader: Reader, op: str, function: Term) -> Form:
    inner, (name,), body = reader.opened(function)
    return Form(op, inner.forms([name, body]))


def _is_plainly_sampled(term: Term) -> bool:
    """Whether it is a notion of the standing distribution and draws, which go unwritten."""
    notion = sampling.notion_of(term)
    return (
        notion is not None and term.args[len(term.args) - len(notion.trailing) :] == notion.trailing
    )


def _of_the_sample(reader: Reader, term: Term) -> Form | None:
    if not _is_plainly_sampled(term):
        return None
    kind, operands = sampling.kind(term), sampling.operands(term)
    if kind in ("symbols", "pairs"):
        return _weighted(reader, kind, *operands)
    if kind == "counted":
        return _with_counts(reader, *operands)
    if kind == "sup":
        return _between(reader, kind, *operands)
    if kind in ("phi", "mass") and operands[0].data == "n":
        return Form(f"{kind} of n", reader.forms(operands[1:]))
    if term.data.name in ("Phi", "Mass", "uniform", "sampling"):
        return Form(term.data.name, reader.forms(operands))
    return Form("named", reader.forms(operands), term.data)


def _with_counts(reader: Reader, draws: Term, function: Term) -> Form:
    """The count of u is written N_u(n)."""
    chance = fresh("p", draws, function)
    count = variable_of(name_of(fresh("N_u", draws, function)), Signature((REAL,), "total"))
    body = function(chance, times := fresh("k", function, integer=True))
    return _weighted(
        reader, "symbols", function_of(chance, substitute(body, {times: count(draws)}))
    )


def _weighted(reader: Reader, op: str, function: Term) -> Form:
    """The summand with the probabilities that weight it. As p is positive, p p^(k - 1) is p^k."""
    inner, weights, body = reader.opened(function, usual=[f"p_{u}" for u in "uvwrs"])
    factors = list(body.args if body.op == "mul" else [body])
    for weight in reversed(weights):
        powers = [f for f in factors if weight in (f, *f.args[: f.op == "pow"])]
        if weight**-1 in powers:
            factors.remove(weight**-1)
        elif powers:
            exponent = 2 if powers[0] is weight else powers[0].args[1] + 1
            factors[factors.index(powers[0])] = weight**exponent
        else:
            factors.insert(0, weight)
    symbols = [Form("name", (), weight.data.removeprefix("p_")) for weight in weights]
    return Form(op, (inner.form(mul(*factors)), *symbols))


_OPERATORS: dict[str, Callable[..., Form | None]] = {
    **dict.fromkeys(FOLDS, _between),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    "integral": _over,
    "the": _description,
}
_DEFINITIONS: dict[Definition, tuple[Callable[..., Form | None], str]] = {
    vocabulary.ceil: (_direct, "ceil"),
    vocabulary.lowergamma: (_direct, "lowergamma"),
    vocabulary.minimum: (_between, "minimum"),
    vocabulary.oriented_integral: (_between, "integral"),
    vocabulary.infimum: (_over, "infimum"),
    core.supremum: (_over, "supremum"),
    extrema.worst_case: (_worst_case, "worst case"),
    core.series: (_series, "sum"),
    core.derivative_at: (_derivative, "derivative_at"),
    core.independent: (_independent_sequence, "independent"),
    **{moment: (_random, moment.name) for moment in (*MOMENTS, vocabulary.probability)},
}
