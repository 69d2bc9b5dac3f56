"""Means and probabilities under the named laws, as sums and integrals."""

from collections.abc import Iterator
from functools import cache

from gtproofs.kernel.definedness import branch
from gtproofs.kernel.logic import induct, rewrite
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    ZERO,
    Term,
    add,
    as_argument,
    as_term,
    body_at,
    eq,
    function_of,
    is_natural,
    is_whole,
    le,
    substitute,
    subterms,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic import vocabulary
from gtproofs.logic.deduction import (
    at,
    conjuncts,
    flipped,
    for_all,
    instance,
    linked,
    restated,
    resting_on,
    taking,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import Span, of_equal_terms
from gtproofs.prover import forms, library
from gtproofs.prover.context import attempt, need
from gtproofs.prover.forward import hence
from gtproofs.prover.integrals import corners
from gtproofs.prover.probability import weighting
from gtproofs.prover.probability.finiteness import ceiling
from gtproofs.prover.probability.knowledge import is_law, law_of
from gtproofs.prover.probability.means import (
    at_outcome,
    by_algebra,
    chance,
    cited,
    follows,
    indicator,
    integrand,
    is_random,
    leaves,
    linear,
    mean_of,
    pieces,
    same,
)
from gtproofs.prover.sums.ranges import split_after, then
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated
from gtproofs.prover.tactics.summands import opened

_ENDS = {"Bernoulli": (0, 1), "Rademacher": (-1, 1), "Binomial": (0, vocabulary.a), "Poisson": (0,)}
_PARAMETERS = {
    "Bernoulli": "p",
    "Rademacher": "",
    "Binomial": "np",
    "Poisson": "r",
    "Uniform": "ab",
    "Exponential": "r",
    "Normal": "mv",
    "ChiSquare": "r",
}
_LOWER = {"ChiSquare": "chi_square"}
k = variable("k", integer=True)


def _parts(law: Theorem) -> tuple[list[Theorem], list[Theorem], Term]:
    """That the parameters are valid; the support and the probabilities; and what says both."""
    *valid, whole = conjuncts(written_out(law, law.conclusion.data.name))
    *support, chances = conjuncts(written_out(whole, whole.conclusion.data.name))
    return valid, [*support, written_out(chances, "probability")], whole.conclusion


def _ends(stated: Term) -> list[Term]:
    """The least value of a discrete law, and the greatest if it has one."""
    ends = map(as_term, _ENDS[stated.data.name])
    return [stated.args[1] if end is vocabulary.a else end for end in ends]


@cache
def _consequences(name: str) -> tuple[Term, list[Theorem]]:
    """A law with variables for its arguments, and what it says of them and of every outcome."""
    definition = vocabulary.named_laws()[name]
    parameters = map(variable, _PARAMETERS[name])
    stated = definition(as_argument(vocabulary.X), *parameters)
    valid, (support, _), whole = _parts(assume(stated))
    value, at_one = vocabulary.X(OUTCOME), instance(support, OUTCOME)
    if name not in _ENDS:
        return stated, [*valid, *[for_all(OUTCOME, part) for part in conjuncts(at_one)]]
    low, *high = _ends(stated)
    wanted = [le(low, value), *[le(value, end) for end in high]]
    if name in ("Bernoulli", "Rademacher"):
        wanted.append(eq((value - low) * (value - 1), 0))
    taken = conjuncts(assume(body_at(at_one.conclusion, k)))
    bounds = [taking(k, at_one, _from_mass(goal, *taken)) for goal in wanted]
    return stated, [*valid, *[for_all(OUTCOME, bound) for bound in bounds]]


def _from_mass(goal: Term, equal: Theorem, positive: Theorem) -> Theorem:
    """Something about the value k, whose mass is positive."""
    about_k = substitute(goal, {equal.conclusion.args[0]: k})
    return restated(goal, hence(about_k, positive), equal)


def consequences(scope: Scope) -> Iterator[Theorem]:
    """Of each law that the scope knows, for one variable or for each of a sequence."""
    given = [(theorem, tuple[Term, ...](), list[Term]()) for theorem in scope.known.values()]
    given += [(r.theorem, r.variables, sorted(r.conditions, key=hash)) for r in scope.rules]
    for law, variables, conditions in (each for each in given if is_law(each[0].conclusion)):
        stated, theorems = _consequences(law.conclusion.data.name)
        names = (vocabulary.X, *stated.args[1:])
        values = dict(zip(names, law.conclusion.args, strict=True))
        for theorem in theorems:
            theorem = using(at(theorem, values), law)
            inner = scope.assuming(*conditions) if conditions else scope
            if closed := attempt(inner.close, theorem):
                yield for_all(variables, closed, *conditions) if variables else closed


def are_in(scope: Scope) -> bool:
    return not scope.heads.isdisjoint(_PARAMETERS)


def is_settled(scope: Scope, event: Term, bound: Term) -> bool:
    """Whether the probability itself promises to be easier than a bound on it."""
    if not (found := attempt(_law_for, scope, event)):
        return False
    name = found[0].conclusion.data.name
    if name in ("Bernoulli", "Rademacher", "Uniform", "Exponential"):
        return True
    return not (bound.variables if name == "Normal" else event.variables - {OUTCOME})


def _law_for(scope: Scope, body: Term) -> tuple[Theorem, Term]:
    (leaf,) = need(are_in(scope) and len(leaves(body)) == 1 and leaves(body))
    return need(law_of(scope, leaf)), leaf


def by_table(scope: Scope, body: Term) -> Theorem:
    """A moment or generating function of a named law, or any mean under one with two values."""
    law, leaf = _law_for(scope, body)
    if found := attempt(_from_library, scope, law, leaf, body):
        return found
    need(law.conclusion.data.name in ("Bernoulli", "Rademacher"))
    return _by_change_of_variable(scope, law, leaf, body)


def by_law(scope: Scope, body: Term) -> Theorem:
    """E[body], for a function of one variable with a named law: a closed form, or else a total."""
    law, leaf = _law_for(scope, body)
    return attempt(_of_event, scope, law, leaf, body) or _by_change_of_variable(
        scope, law, leaf, body
    )


def arguments(law: Term) -> dict[str, Term]:
    """By the names that the library's lemmas give them."""
    return dict(zip(("X", *_PARAMETERS[law.data.name]), law.args, strict=True))


def _from_library(scope: Scope, law: Theorem, leaf: Term, body: Term) -> Theorem:
    stem, values = (
        f"lemma.{_LOWER.get(name := law.conclusion.data.name, name.lower())}",
        arguments(law.conclusion),
    )
    if body.op == "exp":
        constant, random = pieces(body.args[0])
        need(constant is ZERO and [*random] == [leaf])
        known = scope.close(
            cited(f"{stem}.generating", s=random[leaf], **values), law, depth=ARITHMETIC
        )
        return known if known.conclusion.args[0] is mean_of(body) else _as(scope, body, known)
    power = (
        ONE if body is leaf else need(body.op == "pow" and body.args[0] is leaf and body.args[1])
    )
    need(is_natural(power) and 1 <= power.data <= len(need(library.find(f"{stem}.moments")).goals))
    return scope.close(cited(f"{stem}.moments", int(power.data.p) - 1, **values), law)


def _as(scope: Scope, body: Term, known: Theorem) -> Theorem:
    """The same value, for another spelling of the variable."""
    summands = [(ONE, integrand(known.conclusion.args[0]))]
    return linked(mean_of(body), linear(scope.knowing(known), body, summands), known)


def _of_event(scope: Scope, law: Theorem, leaf: Term, body: Term) -> Theorem:
    """An event about a count is a combination of the events that it is at most a whole number."""
    need(body.op == "indicator" and law.conclusion.data.name in ("Binomial", "Poisson"))
    _, (support, masses), whole = _parts(law)
    event = body.args[0]
    if event.op == "eq" and event.args[0] is leaf and is_whole(event.args[1]):
        mass = scope.close(instance(masses, event.args[1]))
        return linked(mean_of(body), mass, _settled(scope, mass.conclusion.args[1]))
    index = scope.fresh("k", body, whole, sort=INTEGER)
    inner, at_index = scope.assuming(le(0, index), index=index), substitute(body, {leaf: index})
    ends = sorted(set(_last_values(scope, event, leaf)), key=lambda end: scope.sample(end).real)
    values = [int(_holds(scope, substitute(event, {leaf: e}))) for e in (*ends, ends[-1] + 1)]
    steps = zip(ends, values, values[1:], strict=False)
    summands = [(as_term(a - b), indicator(le(leaf, end))) for end, a, b in steps if a != b]
    summands.append((as_term(values[-1]), ONE))
    stepped = add(*[scale * term for scale, term in summands])
    each = inner.prove(eq(at_index, substitute(stepped, {leaf: index})), ARITHMETIC)
    below = [_up_to(scope, law, term.args[0].args[1]) for _, term in summands[:-1]]
    equation = linear(
        scope, body, summands, _at_its_value(scope, support, eq(body, stepped), index, each)
    )
    return scope.close(then(equation, textbook("mean of a constant", a=1), *below))


def _last_values(scope: Scope, event: Term, leaf: Term) -> Iterator[Term]:
    """Whole numbers after which the event may change its truth."""
    for _, difference in corners.switches(event, OUTCOME):
        for branch_ in _without_abs(difference):
            root = need(forms.solved_for(forms.fraction(branch_)[0], leaf))[1]
            last = (
                as_term(root.data.floor())
                if root.op == "num"
                else root
                if is_whole(root)
                else floor(root)
            )
            yield from (last, forms.collected(last - 1))


def _without_abs(term: Term) -> list[Term]:
    size = next((part for part in forms.atoms(term) if part.op == "abs" and is_random(part)), None)
    return [substitute(term, {size: side * size.args[0]}) for side in (1, -1)] if size else [term]


def _holds(scope: Scope, proposition: Term) -> bool:
    return bool(scope.find(proposition, ARITHMETIC))


def _at_its_value(
    scope: Scope, support: Theorem, goal: Term, index: Term, each: Theorem
) -> Theorem:
    """What holds of every whole number in the support holds of the variable."""
    taken = instance(support, OUTCOME)
    same, positive = conjuncts(assume(body_at(taken.conclusion, index)))
    proof = restated(goal, using(each, hence(le(0, index), positive)), same)
    return taking(index, taken, proof)


def _up_to(scope: Scope, law: Theorem, last: Term) -> Theorem:
    """P[X <= last] = the sum of the masses, by induction."""
    _, (support, masses), whole = _parts(law)
    leaf = whole.args[0](OUTCOME)
    n, index = (scope.fresh(stem, whole, last, sort=INTEGER) for stem in "nk")
    total = Span("sum", (ZERO, n)).total(index, whole.args[1](index))
    claim = eq(chance(le(leaf, n)), total)

    def split(case: Scope, end: Term, *events: Term) -> Theorem:
        goal = eq(indicator(le(leaf, end)), add(*map(indicator, events)))
        each = case.assuming(le(0, index), index=index).prove(
            substitute(goal, {leaf: index}), ARITHMETIC
        )
        summands = [(ONE, indicator(event)) for event in events] or [(ZERO, ONE)]
        return linear(case, goal.args[0], summands, _at_its_value(case, support, goal, index, each))

    base = follows(scope, substitute(claim, {n: -ONE}), split(scope, -ONE))
    later = scope.assuming(le(-1, n), claim)
    mass = instance(masses, n + 1)
    later = later.knowing(mass)
    parts = split_after(later, substitute(total, {n: n + 1}), n)
    one = later.close(textbook("sum of one term", s=total.args[-1], n=n + 1))
    step = by_algebra(
        substitute(claim, {n: n + 1}),
        split(later, n + 1, le(leaf, n), eq(leaf, n + 1)),
        assume(claim),
        mass,
        parts,
        one,
    )
    theorem = scope.close(at(induct(n, -ONE, base, later.close(step)), {n: last}), depth=ARITHMETIC)
    return linked(theorem.conclusion.args[0], theorem, _plain(scope, theorem.conclusion.args[1]))


def _settled(scope: Scope, term: Term) -> Theorem:
    """The term, with each choice of a mass function that the scope decides."""
    for part in subterms(term):
        if part.op == "ite" and not part.loose:
            for taken in (True, False):
                if value := attempt(scope.close, branch(part, taken)):
                    step = scope.close(resting_on(rewrite(term, value.conclusion), value))
                    return linked(term, step, _settled(scope, step.conclusion.args[1]))
    return scope.close(same(term, term))


def _plain(scope: Scope, total: Term) -> Theorem:
    """A total over a support, without the choices that say where the mass is."""
    span, inner, index, body = opened(scope, total)
    each = _settled(inner, body)
    return scope.close(
        flipped(of_equal_terms(span, index, *each.conclusion.args[::-1])),
        for_all(index, flipped(each), *span.conditions(index)),
        depth=ARITHMETIC,
    )


def _weighted(scope: Scope, law: Theorem, leaf: Term, body: Term) -> Theorem:
    """E[body] = a total, on the conditions that this exists and, unless it is a sum, body >= 0."""
    _, meaning, whole = _parts(law)
    value = scope.fresh("x", body, whole)
    values = {"F": whole.args[0], "g": function_of(value, substitute(body, {leaf: value}))}
    if law.conclusion.data.name in _ENDS:
        ends = _ends(law.conclusion)
        need(all(map(is_whole, ends)))
        values |= dict(zip("mn", ends, strict=False)) | {"s": whole.args[1]}
        kind = "sum" if len(ends) == 2 else "series"
    else:
        values, kind = values | {"A": whole.args[1], "f": whole.args[2]}, "integral"
    return using(weighting.weighted(kind, **values), *meaning)


def _places(scope: Scope, law: Term, leaf: Term, body: Term) -> Iterator[Theorem]:
    """That an event's threshold lies within the support, which an integral is cut by."""
    name, event = law.data.name, body.args[0]
    ends = {"Uniform": law.args[1:], "Exponential": (ZERO,), "ChiSquare": (ZERO,)}.get(name, ())
    if body.op == "indicator" and event.op in ("lt", "le") and (cut := isolated(leaf, *event.args)):
        for end, side in zip(ends, (1, -1), strict=False):
            yield from filter(None, [scope.find(le(*(end, cut.value)[::side]), ARITHMETIC)])


def _by_change_of_variable(scope: Scope, law: Theorem, leaf: Term, body: Term) -> Theorem:
    scope = scope.knowing(*consequences(scope))
    scope = scope.knowing(*_places(scope, law.conclusion, leaf, body))
    fact = _weighted(scope, law, leaf, body)
    total = fact.conclusion.args[1]
    value = _value(scope, total)
    if total.op != "sum" and not at_outcome(scope).find(le(0, body), ARITHMETIC):
        size = ceiling(scope, body)
        cover = size.conclusion.args[1] if size else 1 + body**2
        upper, lower = (_weighted(scope, law, leaf, each) for each in (body + cover, cover))
        known = scope.knowing(value, _value(scope, lower.conclusion.args[1]))
        fact = weighting.difference(known, body, total, upper, lower)
    return linked(mean_of(body), scope.close(resting_on(fact, value), depth=ARITHMETIC), value)


def _value(scope: Scope, total: Term) -> Theorem:
    """In closed form if there is one."""
    if total.op != "integral" and not (total.op == "sum" and total.args[1] is ONE):
        plain = _plain(scope, total)
        closed = rewritten(scope, plain.conclusion.args[1])
        return linked(total, plain, closed) if closed else plain
    if total.op == "sum":
        ends = range(int(total.args[0].data.p), 2)
        terms = [_settled(scope, body_at(total, as_term(end))).conclusion.args[1] for end in ends]
        return scope.prove(eq(total, add(*terms)))
    return rewritten(scope, total) or scope.close(same(total, total))
