"""A function of n independent variables: McDiarmid's inequality, and Efron and Stein's.

Both are proved for the first m variables with the others fixed, by induction on m.
"""

from collections.abc import Callable

from gtproofs.kernel.connectives import forall, implies
from gtproofs.kernel.definitions import RANDOM_SEQUENCE, independent
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    FUNCTION,
    INTEGER,
    PARTIAL,
    SEQUENCE,
    ZERO,
    Signature,
    Term,
    as_argument,
    body_at,
    build,
    defined,
    eq,
    function_of,
    le,
    ne,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, conjuncts, for_all, restated, textbook, written_out
from gtproofs.logic.sampling import OUTCOME, where
from gtproofs.prover.concentration.draws import (
    Functional,
    finite_mean,
    is_bounded,
    reads_only,
    s,
    t,
)
from gtproofs.prover.concentration.sums import EVERYWHERE, Sequence, total
from gtproofs.prover.forward import applied, characterised
from gtproofs.prover.givens import Given, Reason
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.probability.means import cited
from gtproofs.prover.sampling.distribution import v
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.prover.shipped import shipped

k, m, n = (variable(name, integer=True) for name in "kmn")
x, y, rate, width, ceiling = map(variable, ("x", "y", "rate", "width", "ceiling"))
X, Y = variable_of("X", RANDOM_SEQUENCE), variable_of("Y", FUNCTION)
c, rest = variable_of("c", SEQUENCE), variable_of("rest", EVERYWHERE)
F = variable_of("F", Signature((SEQUENCE,), PARTIAL))
G = variable_of("G", Signature((INTEGER, SEQUENCE), PARTIAL))
_INDEX, _INDICES = (le(1, k), le(k, n)), (le(1, v), le(v, n))


def of(sequence: Sequence) -> Term:
    return F(function_of(v, sequence(v)))


def guess(index: Term) -> Functional:
    return lambda sequence: G(index, function_of(v, sequence(v)))


def sample(v: Term) -> Term:
    return X(v, OUTCOME)


def _spliced(end: Term, head: Sequence, others: Sequence) -> Sequence:
    return lambda v: build("ite", le(1, v), build("ite", le(v, end), head(v), others(v)), others(v))


def _changed(value: Term) -> Sequence:
    return lambda v: build("ite", eq(v, m + 1), value, rest(v))


def _mean(functional: Functional, end: Term, others: Sequence = rest) -> Term:
    return MEAN.of(functional(_spliced(end, sample, others)))


def _given_next(functional: Functional) -> Term:
    """The mean over the first m variables, as a function of the next."""
    return function_of(x, _mean(functional, m, _changed(x)))


_NEXT = sample(m + 1)
READS = reads_only(of, *_INDICES)
DIFFERENCES = forall(
    [k, s, t], le(of(s) - of(t), c(k)), *_INDEX, forall(v, eq(s(v), t(v)), *_INDICES, ne(v, k))
)


def _given(*facts: Term) -> Given:
    whole = written_out(assume(independent(as_argument(X))), "independent")
    return Given(independent(as_argument(X)), *facts).always(conjuncts(whole)[0])


def _agree(
    g: Given, stated: Theorem, first: Sequence, second: Sequence, *cited: Theorem
) -> Theorem:
    both = applied(stated, *[function_of(v, each(v)) for each in (first, second)])
    return g.meeting(both, (v,), lambda _: cited)


def _sized(g: Given, body: Term, bound: Term, reason: Reason | None = None) -> Theorem:
    """The mean is within a bound on the body."""
    within = g.because(le(absolute(body), bound), reason)
    g = g.also(finite_mean(g, body, bound, lambda _: within))
    sides = [
        g.termwise(
            le(side * MEAN.of(body), bound), OUTCOME, lambda _: within, among=[MEAN.of(body)]
        )
        for side in (1, -1)
    ]
    return g.prove(le(absolute(MEAN.of(body)), bound), *sides)


@shipped
def _next_last() -> Theorem:
    """The mean over the first m + 1 variables may be taken over the last of them last."""
    g = _given(le(0, m), READS).always(is_bounded(of, ceiling))
    earlier, given = variable_of("earlier", SEQUENCE), _given_next(of)
    both = function_of((earlier, x), of(_spliced(m, earlier, _changed(x))))
    fact = textbook("iterated mean", X=as_argument(X), H=both, n=m)

    at_next = g.either(
        eq(where(eq(v, m + 1), sample(v) - _NEXT), 0),
        eq(v, m + 1),
        lambda _: rewrite(sample(v), eq(v, m + 1)),
    )

    def written(value: Term) -> Sequence:
        return _spliced(m, lambda v: where(le(v, m), sample(v)), _changed(value))

    def equal(ours: Sequence, theirs: Sequence) -> Theorem:
        means = [_sized(g, of(each), ceiling) for each in (ours, theirs)]
        same = _agree(g, assume(READS), ours, theirs, at_next)
        return g.also(*means).termwise(
            eq(MEAN.of(of(ours)), MEAN.of(of(theirs))), OUTCOME, lambda _: same
        )

    inner = g.close(at(equal(written(x), _spliced(m, sample, _changed(x))), {x: _NEXT}))
    size = g.close(at(_sized(g, of(_spliced(m, sample, _changed(x))), ceiling), {x: _NEXT}))
    g = g.also(
        *[_sized(g, side, ceiling, lambda _: [inner, size]) for side in inner.conclusion.args]
    )
    outer = g.termwise(eq(*map(MEAN.of, inner.conclusion.args)), OUTCOME, lambda _: inner)
    joint = equal(written(_NEXT), _spliced(m + 1, sample, rest))
    return g.also(joint).prove(eq(_mean(of, m + 1), MEAN.of(given(_NEXT))), fact, joint, outer)


def _iterated(g: Given, functional: Functional, bound: Term, size: Reason, same: Reason) -> Given:
    """With `_next_last` for a function. The reasons say why it is bounded and reads 1, ..., n."""
    g = g.also(g.every(is_bounded(functional, bound), (s,), size))
    g = g.also(g.every(reads_only(functional, *_INDICES), (s, t), same))
    any_terms = variable_of("[terms]", SEQUENCE)
    return g.also(
        at(_next_last(), {F: function_of(any_terms, functional(any_terms)), ceiling: bound})
    )


def _same_value(g: Given) -> Theorem:
    return applied(assume(READS), as_argument(s), as_argument(t))


def _at_next(g: Given, theorem: Theorem) -> Theorem:
    return g.close(at(theorem, {x: _NEXT}))


@shipped
def _hoeffding() -> Theorem:
    """Hoeffding's lemma, for a variable no two of whose values differ by more than a width."""
    close = forall([x, y], le(Y(x) - Y(y), width))
    g = Given(close).always(
        for_all(x, Given(close).prove(defined(Y(x)), applied(assume(close), x, x)))
    )
    anywhere = function_of(x, le(0, 0))
    exists = textbook("supremum exists", A=anywhere, f=as_argument(Y), a=0, c=Y(0) + width)
    exists = g.meeting(exists, (x,), lambda _: applied(assume(close), x, 0))
    above, least, *_ = characterised(exists, "supremum")
    high = g.close(applied(above, OUTCOME))
    top, low = high.conclusion.args[1], applied(least, Y(OUTCOME) + width)
    low = g.meeting(low, (x,), lambda _: applied(assume(close), x, OUTCOME))
    g = g.always(*[for_all(OUTCOME, bound) for bound in (high, low)]).also(at(high, {OUTCOME: 0}))
    value, size = Y(OUTCOME), absolute(top) + absolute(width)
    small = g.prove(le(absolute(value), size))
    steep = at(
        Given(le(absolute(x), y)).prove(le(exp(rate * x), exp(absolute(rate) * y))),
        {x: value, y: size},
    )
    g = g.also(
        finite_mean(g, value, size),
        finite_mean(
            g, exp(rate * value), steep.conclusion.args[1], lambda g: g.close(steep, small)
        ),
    )
    lemma = g.close(
        cited(
            "lemma.generating.hoeffding",
            X=as_argument(Y),
            s=rate,
            a=top - width,
            b=top,
            m=MEAN.of(value),
        )
    )
    return g.prove(
        le(MEAN.of(exp(rate * value)), exp(rate * MEAN.of(value) + rate**2 * width**2 / 8)), lemma
    )


def _with_differences() -> Given:
    g = _given(le(0, n), READS, DIFFERENCES)
    value = for_all(
        s, g.prove(defined(of(s)), applied(assume(READS), as_argument(s), as_argument(s)))
    )
    zero = function_of(v, 0)
    sign = g.also(*_INDEX).prove(le(0, c(k)), applied(assume(DIFFERENCES), k, zero, zero))
    return g.always(value, for_all(k, sign, *_INDEX))


@shipped
def _range() -> Theorem:
    """Bounded differences make a bounded function."""
    g = _with_differences()

    def claim(end: Term) -> Term:
        return implies(le(end, n), le(of(_spliced(end, s, t)) - of(t), total(k, 1, end, c(k))))

    def base(g: Given) -> list[Theorem]:
        return [_agree(g, assume(READS), _spliced(ZERO, s, t), t), empty_sum(total(k, 1, 0, c(k)))]

    def step(before: Theorem) -> list[Theorem]:
        both = [function_of(v, _spliced(end, s, t)(v)) for end in (m + 1, m)]
        return [
            applied(before),
            applied(assume(DIFFERENCES), m + 1, *both),
            last_term(total(k, 1, m + 1, c(k))),
        ]

    inducted = g.induction(
        claim(m),
        m,
        0,
        lambda g: g.every(claim(ZERO), (), base),
        lambda g, before: g.every(claim(m + 1), (), lambda _: step(before)),
    )
    whole, zero = total(k, 1, n, c(k)), function_of(v, 0)
    same = _agree(g, assume(READS), _spliced(n, s, t), s)
    apart = g.prove(le(of(s) - of(t), whole), applied(at(inducted, {m: n})), same)
    sides = at(apart, {t: zero}), at(apart, {s: zero, t: as_argument(s)})
    return g.every(is_bounded(of, absolute(of(zero)) + whole), (s,), lambda _: sides)


def _by_induction(
    g: Given,
    claim: Callable[[Term], Term],
    base: Reason,
    step: Callable[[Given, Theorem], list[Theorem]],
) -> Theorem:
    """The claim at n, for any `rest`. The step is handed it at m, with x as the next term."""

    def every(end: Term) -> Term:
        return forall(rest, claim(end), le(end, n))

    def following(g: Given, before: Theorem) -> Theorem:
        had = applied(before, function_of(v, _changed(x)(v)))
        return g.every(every(m + 1), (rest,), lambda g: step(g, g.close(had)))

    inducted = g.induction(every(m), m, 0, lambda g: g.every(every(ZERO), (rest,), base), following)
    return g.close(applied(at(inducted, {m: n}), as_argument(rest)))


def _same_means(
    g: Given, functional: Functional, ours: Sequence, theirs: Sequence, reason: Reason
) -> Theorem:
    """If that of theirs is defined."""
    each = g.because(eq(functional(theirs), functional(ours)), reason)
    return g.close(MEAN.same(functional(ours), functional(theirs), each))


@shipped
def sub_gaussian() -> Theorem:
    """A function with bounded differences c(k) is sub-Gaussian, with variance sum(c(k)^2)/4."""
    g = _with_differences().always(_range())
    top = body_at(_range().conclusion, s).args[1]

    def tilted(sequence: Sequence) -> Term:
        return exp(rate * of(sequence))

    def spread(end: Term) -> Term:
        return rate**2 * total(k, 1, end, c(k) ** 2) / 8

    def claim(end: Term) -> Term:
        return le(_mean(tilted, end), exp(rate * _mean(of, end) + spread(end)))

    def base(g: Given) -> list[Theorem]:
        same = _agree(g, assume(READS), _spliced(ZERO, sample, rest), rest)
        values = []
        for functional in (of, tilted):
            constant = g.close(textbook("mean of a constant", a=functional(rest)))
            values += [
                constant,
                _same_means(
                    g.also(constant), functional, _spliced(ZERO, sample, rest), rest, lambda _: same
                ),
            ]
        return [*values, empty_sum(total(k, 1, 0, c(k) ** 2))]

    def step(g: Given, had: Theorem) -> list[Theorem]:
        steep = Given(le(absolute(x), y)).prove(le(exp(rate * x), exp(absolute(rate) * y)))
        steep = at(steep, {x: of(s), y: top})
        g = _iterated(g, of, top, lambda _: (), _same_value)
        g = _iterated(g, tilted, steep.conclusion.args[1], lambda _: steep, _same_value)
        plain, exponential = (fact for fact in g.latest(4) if fact.conclusion.op == "eq")
        given = _given_next(of)
        sides = [_spliced(m, sample, _changed(value)) for value in (x, y)]
        differ = applied(assume(DIFFERENCES), m + 1, *[function_of(v, side(v)) for side in sides])
        near = g.also(had, at(had, {x: y})).termwise(
            le(given(x) - given(y), c(m + 1)), OUTCOME, lambda _: differ
        )
        near = at(near, {x: X(m + 1, x), y: X(m + 1, y)})
        lemma = at(_hoeffding(), {Y: function_of(OUTCOME, given(_NEXT)), width: c(m + 1)})
        lemma = g.meeting(lemma, (x, y), lambda _: near)
        inner, scale = MEAN.of(exp(rate * given(_NEXT))), exp(spread(m))
        means = exponential.conclusion.args[1], inner
        averaged = g.also(lemma).termwise(
            le(means[0], scale * inner), OUTCOME, lambda g: _at_next(g, had)
        )
        joined = g.prove(
            eq(scale * lemma.conclusion.args[1], claim(m + 1).args[1]),
            plain,
            last_term(total(k, 1, m + 1, c(k) ** 2)),
        )
        return [exponential, averaged, g.times(lemma, scale), joined]

    bound = _by_induction(g, claim, base, step)
    g, same = g.also(bound), _agree(g, assume(READS), sample, _spliced(n, sample, rest))
    means = [
        _same_means(g, each, sample, _spliced(n, sample, rest), lambda _: same)
        for each in (of, tilted)
    ]
    goal = le(MEAN.of(tilted(sample)), exp(rate * MEAN.of(of(sample)) + spread(n)))
    return g.close(at(restated(goal, bound, *means), {rest: function_of(v, 0)}))


IGNORES = forall(
    [k, s, t],
    eq(guess(k)(s), guess(k)(t)),
    *_INDEX,
    forall(v, eq(s(v), t(v)), *_INDICES, ne(v, k)),
)
BOUNDS = is_bounded(of, ceiling), forall([k, s], le(absolute(guess(k)(s)), ceiling), *_INDEX)


@proved_once
def _square_of_mean() -> Theorem:
    value = Y(OUTCOME)
    mean, g = MEAN.of(value), Given(defined(MEAN.of(value)), defined(MEAN.of(value**2)))
    terms = g.termwise(le(2 * y * mean - y**2, MEAN.of(value**2)), OUTCOME)
    return g.close(terms)


@shipped
def efron_stein() -> Theorem:
    """The variance of a bounded function is at most the mean of the sum of (F - G(k))^2.

    G(k) is any bounded function that ignores the k-th variable.
    """
    g = _given(le(0, n), READS, IGNORES).always(*BOUNDS)

    def square(sequence: Sequence) -> Term:
        return of(sequence) ** 2

    def errors(end: Term) -> Functional:
        return lambda sequence: total(k, 1, end, (of(sequence) - guess(k)(sequence)) ** 2)

    def claim(end: Term) -> Term:
        return le(_mean(square, end) - _mean(of, end) ** 2, _mean(errors(end), end))

    def ignored(index: Term, ours: Sequence, theirs: Sequence) -> Theorem:
        return applied(
            assume(IGNORES), index, *[function_of(v, each(v)) for each in (ours, theirs)]
        )

    def small(g: Given, end: Term, sequence: Sequence) -> Theorem:
        whole, top = errors(end)(sequence), total(k, 1, end, 4 * ceiling**2)
        return g.prove(
            le(absolute(whole), top), g.termwise(le(0, whole), k), g.termwise(le(whole, top), k)
        )

    def same_errors(g: Given, end: Term, ours: Sequence, theirs: Sequence) -> Theorem:
        same = _agree(g, assume(READS), ours, theirs)
        return g.termwise(
            eq(errors(end)(ours), errors(end)(theirs)),
            k,
            lambda g: [same, g.meeting(ignored(k, ours, theirs), (v,), agreeing(ours))],
        )

    def agreeing(ours: Sequence) -> Reason:
        return lambda _: [applied(assume(forall(v, eq(s(v), t(v)), *_INDICES)), v)] * (ours is s)

    def base(g: Given) -> list[Theorem]:
        fixed = _spliced(ZERO, sample, rest)
        same, values = _agree(g, assume(READS), fixed, rest), []
        for functional in (of, square):
            constant = g.close(textbook("mean of a constant", a=functional(rest)))
            equal = _same_means(g.also(constant), functional, fixed, rest, lambda _: same)
            values.append(
                g.prove(eq(MEAN.of(functional(fixed)), functional(rest)), constant, equal)
            )
        return [*values, MEAN.expand(errors(ZERO)(fixed), [], empty_sum(errors(ZERO)(fixed)))]

    def step(g: Given, had: Theorem) -> list[Theorem]:
        top = total(k, 1, m + 1, 4 * ceiling**2)
        g = _iterated(g, of, ceiling, lambda _: (), _same_value)
        g = _iterated(g, square, ceiling**2, lambda _: (), _same_value)
        g = _iterated(
            g,
            errors(m + 1),
            top,
            lambda g: small(g, m + 1, s),
            lambda g: same_errors(g, m + 1, s, t),
        )
        plain, squared, longer = (fact for fact in g.latest(7) if fact.conclusion.op == "eq")
        here, fixed = _spliced(m, sample, _changed(x)), _spliced(m, sample, rest)
        error, guessed = of(here) - guess(m + 1)(here), _mean(guess(m + 1), m)
        h = g.also(had, _sized(g, error, 2 * ceiling), _sized(g, error**2, 4 * ceiling**2))
        h = h.also(
            _sized(g, guess(m + 1)(fixed), ceiling),
            _sized(g, errors(m + 1)(here), top, lambda g: small(g, m + 1, here)),
        )
        gap = _given_next(of)(x) - guessed
        linear = h.termwise(eq(MEAN.of(error), gap), OUTCOME, lambda _: ignored(m + 1, here, fixed))
        jensen = h.close(at(_square_of_mean(), {Y: function_of(OUTCOME, error), y: gap}))
        added = h.termwise(
            eq(_given_next(errors(m + 1))(x), _given_next(errors(m))(x) + MEAN.of(error**2)),
            OUTCOME,
            lambda _: last_term(errors(m + 1)(here)),
        )
        # The mean of h(X)^2 less the square of its mean is at most that of (h(X) - guessed)^2.
        each = h.prove(
            le(
                _given_next(square)(x) - 2 * guessed * _given_next(of)(x) + guessed**2,
                _given_next(errors(m + 1))(x),
            ),
            had,
            jensen,
            h.times(linear, gap),
            added,
        )
        outer = [fact.conclusion.args[1] for fact in (squared, plain, longer)]
        g = g.also(_sized(g, guess(m + 1)(fixed), ceiling))
        averaged = g.termwise(
            le(outer[0] - 2 * guessed * outer[1] + guessed**2, outer[2]),
            OUTCOME,
            lambda g: _at_next(g, each),
            among=outer,
        )
        return [
            averaged,
            squared,
            longer,
            g.times(plain, guessed),
            g.prove(le(0, (_mean(of, m + 1) - guessed) ** 2)),
        ]

    bound, spliced = _by_induction(g, claim, base, step), _spliced(n, sample, rest)
    g, same = g.also(bound), _agree(g, assume(READS), spliced, sample)
    means = [_same_means(g, each, sample, spliced, lambda _: same) for each in (of, square)]
    means.append(
        _same_means(g, errors(n), sample, spliced, lambda g: same_errors(g, n, spliced, sample))
    )
    goal = le(MEAN.of(square(sample)) - MEAN.of(of(sample)) ** 2, MEAN.of(errors(n)(sample)))
    return g.close(at(restated(goal, bound, *means), {rest: function_of(v, 0)}))
