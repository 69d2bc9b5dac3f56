"""Inferences whose premises are about every count or every symbol."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gtproofs.kernel.definedness import branch_taken
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    build,
    eq,
    fresh,
    function_of,
    le,
    mul,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import (
    at,
    conjuncts,
    for_all,
    linked,
    mentioned,
    restated,
    resting_on,
    using,
)
from gtproofs.logic.sampling import OUTCOME, is_random, kind, operands, phi
from gtproofs.prover.concentration import masses, tilts
from gtproofs.prover.concentration.sums import exponential_series, head_within
from gtproofs.prover.forward import is_defined
from gtproofs.prover.givens import Given
from gtproofs.prover.sampling.weighted import MEAN, series_over


class Premise(NamedTuple):
    goal: Term
    conditions: Sequence[Term] = ()
    variables: Sequence[Term] = ()  # it is needed at all their values that meet the conditions

    def universal(self, proof: Theorem) -> Theorem:
        return for_all(self.variables, proof, *self.conditions)


class Inference(NamedTuple):
    premises: list[Premise]
    conclude: Callable[..., Theorem]  # from a proof of each premise, and then of each side premise
    side_premises: Sequence[Premise] = ()  # that something is defined


def _opened(universal: Term, *names: Term) -> Premise:
    """With the name of its sort for each variable."""
    variables = []
    while universal.op == "forall":
        (sort,) = universal.args[0].data
        variables += (named := [name for name in names if name.op == sort])
        require(len(named) == 1, f"needs one {sort} variable")
        require(variables[-1] not in universal.free, f"{variables[-1]} must be arbitrary")
        universal = body_at(universal, variables[-1])
    condition, goal = universal.args
    return Premise(goal, [part.conclusion for part in conjuncts(assume(condition))], variables)


def _require_fixed(*terms: Term) -> None:
    require(not any(map(is_random, terms)), "something depends on the sample that must not")


def _from_zero(total: Term, j: Term) -> Term:
    require(total.op == "sum" and total.args[0] is ZERO, "needs a finite sum that starts at 0")
    require(j.op == "integer" and j not in total.free, "the index must be an arbitrary integer")
    return body_at(total, j)


def series(total: Term, j: Term, pieces: Sequence[Sequence[Term]]) -> Inference:
    """A piece (c, x, d) is the series of c exp(x), started at j = d.

    If the pieces add up to terms that are never negative, no partial sum exceeds the whole.
    """
    body, infinite = _from_zero(total, j), series_over(j, ZERO)
    require(all(j not in part.free for piece in pieces for part in piece), f"a piece mentions {j}")
    sums = [exponential_series(*piece) for piece in pieces]
    terms = [body_at(each.conclusion.args[0], j) for each in sums]
    premises = [Premise(goal, [le(0, j)], [j]) for goal in (eq(body, add(*terms)), le(0, body))]

    def conclude(equal: Theorem, sign: Theorem) -> Theorem:
        linear = resting_on(infinite.expand(body, [(ONE, term) for term in terms], equal), *sums)
        head = using(head_within(infinite.of(body), total.args[1]), premises[1].universal(sign))
        whole = add(*[each.conclusion.args[1] for each in sums])
        value = restated(eq(infinite.of(body), whole), linear, *sums)
        return linked(total, resting_on(head, linear), value)

    return Inference(premises, conclude)


def _multiple(term: Term, name: str) -> tuple[Term, Term]:
    """The one count or mass in a product, and its coefficient."""
    factors = term.args if term.op == "mul" else (term,)
    random = [factor for factor in factors if is_random(factor)]
    require([kind(atom) for atom in random] == [name], f"{term} is not a multiple of one {name}")
    return random[0], mul(*[factor for factor in factors if not is_random(factor)])


def product(mean: Term, p: Term, j: Term, *spread: Any) -> Inference:
    """Bound the mean of exp(b M_k + the sum of c(j) Phi_j over k < j <= n), as in `tilts`.

    `spread` is nothing, or (share, rest, gated, peak), where the law of V is the summand of `rest`.
    """
    require(
        kind(mean) == "mean" and body_at(mean, OUTCOME).op == "exp",
        "not the mean of an exponential",
    )
    exponent = body_at(mean, OUTCOME).args[0]
    require(exponent.op == "add" and len(exponent.args) == 2, "the exponent must have two terms")
    tilt, total = sorted(exponent.args, key=lambda term: term.op == "sum")
    require(total.op == "sum", "the exponent must hold a sum over the counts")
    require(j.op == "integer" and j not in mean.free, "the index must be an arbitrary integer")
    (mass, b), (count, c) = _multiple(tilt, "mass"), _multiple(body_at(total, j), "phi")
    n, k = operands(mass)
    require(count is phi(n, j), "the counts must be those of the same sample")
    _require_fixed(n, k)
    _require_fixed(*total.args[:2])
    values = {tilts.n: n, tilts.k: k, tilts.b: b, tilts.c: function_of(j, c)}
    if spread:
        share, rest, gated, peak = spread
        _require_fixed(share, rest, peak)
        values |= {tilts.share: share, tilts.peak: peak, tilts.gate: ONE}
        values[tilts.V] = function_of((p, j), _from_zero(rest, j))
        lemma = (tilts.gated_bound if gated else tilts.ungated_bound)()
        stated = tilts.spread_premises(tilts.gate if gated else None)
    else:
        lemma, stated = tilts.plain_bound(), [tilts.PLAIN]
    theorem = at(lemma, values)
    premises = [_opened(substitute(each, values), p, j) for each in (*stated, tilts.COEFFICIENTS)]

    def conclude(*proofs: Theorem) -> Theorem:
        bound = using(theorem, *map(Premise.universal, premises, proofs))
        return _with_mean(bound, substitute(tilts.TILTED, values), mean, total, (k + 1, n))

    return Inference(premises[:-1], conclude, premises[-1:])


def _with_mean(
    bound: Theorem, ours: Term, mean: Term, total: Term, ends: Sequence[Term]
) -> Theorem:
    """The bound for the mean as it was written, if the limits of its `total` are these ends."""
    names = [fresh(stem, *mentioned(bound), mean, integer=True) for stem in ("low", "high")]
    general = substitute(body_at(mean, OUTCOME), {total: build("sum", *names, total.args[2])})
    ideal = MEAN.of(substitute(general, dict(zip(names, ends, strict=True))))
    same = Given(*bound.hypotheses).also(bound).same(ours, ideal)
    bound = restated(substitute(bound.conclusion, {ours: ideal}), bound, same)
    limits = [assume(eq(*pair)) for pair in zip(names, ends, strict=True)]
    bound = restated(substitute(bound.conclusion, {ideal: MEAN.of(general)}), bound, *limits)
    return at(bound, dict(zip(names, total.args, strict=False)))


def rare_event(
    event: Term, p: Term, mass: Term, height: Term, slope: Term, level: Term
) -> Inference:
    """Markov's inequality for the sum of p_u/Bin(k; n, p_u) over the symbols seen k times.

    Its mean is at most 1. On the event, `level` times each term is at least height + slope p_u,
    and these add up to at least 1.
    """
    require(event.op in COMPARISONS, "the event must be a comparison")
    require(kind(mass) == "mass", "not a mass")
    require(
        p not in (height + slope).free | event.free,
        "the line and event must be the same for every symbol",
    )
    _require_fixed(level, *operands(mass))
    values = dict(zip((masses.n, masses.k), operands(mass), strict=True))
    values |= {masses.height: height, masses.slope: slope, masses.level: level}
    large, under = (substitute(premise, values) for premise in masses.ON_THE_EVENT)
    each = _opened(under, p)
    premises = [Premise(large, [event]), each._replace(conditions=[event, *each.conditions])]

    def conclude(total: Theorem, line: Theorem) -> Theorem:
        one, sign, rare = (
            at(lemma(), {name: values[name] for name in values if name in _free(lemma())})
            for lemma in (
                masses.evidence_is_large,
                masses.evidence_is_positive,
                masses.evidence_is_rare,
            )
        )
        parts = [is_defined(part, total) for part in (height, slope)]
        one = using(one, total, each.universal(line), *parts)
        hit, evidence = build("ite", event, 1, 0), sign.conclusion.args[1]
        sides = [
            linked(hit, branch_taken(hit, held), bound)
            for held, bound in ((True, one), (False, sign))
        ]
        exists = MEAN.term(hit)
        below = cases(event, *sides)
        below = using(resting_on(below, exists), exists)
        order = MEAN.span.fact(
            "keeps order", function_of(OUTCOME, hit), function_of(OUTCOME, evidence)
        )
        return linked(MEAN.of(hit), resting_on(order, for_all(OUTCOME, below), rare), rare)

    return Inference(premises, conclude)


def _free(theorem: Theorem) -> frozenset[Term]:
    return frozenset().union(*[part.free for part in mentioned(theorem)])
