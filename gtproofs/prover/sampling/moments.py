"""The counts Phi_k and the masses M_k: their ranges, and their first and second moments."""

from typing import NamedTuple

from gtproofs.kernel.algebra import combination, identity
from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.definedness import branch, branch_taken
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import absurd, cases, next_integer
from gtproofs.kernel.operators import absolute, floor
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    body_at,
    build,
    defined,
    eq,
    le,
    lt,
    mul,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import (
    at,
    defined_by,
    linked,
    restated,
    resting_on,
    using,
    with_arguments,
    written_out,
)
from gtproofs.logic.sampling import (
    OUTCOME,
    is_random,
    kind,
    mass,
    operands,
    over_pairs,
    over_symbols,
    phi,
    where,
)
from gtproofs.prover.forms import collected, multiplicands
from gtproofs.prover.forward import (
    abbreviated,
    applied,
    by_algebra,
    characterised,
    described_as,
    either_way,
    folded,
    hence,
    is_defined,
    meeting,
    obtained,
    shown,
    with_values,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    after_one_more,
    chance_of_counts,
    count_sign,
    counted,
    counts_add_up,
    m,
    n,
    power_terms,
    seen,
    x,
    y,
)
from gtproofs.prover.sampling.distribution import AVERAGE, PAIRS, P, at_most_whole, u, v, whole_mass
from gtproofs.prover.sampling.pairs import product_of_averages
from gtproofs.prover.sampling.sizes import of_operator
from gtproofs.prover.sampling.sums import bounded_total
from gtproofs.prover.sampling.supports import SUPPORT_SIZE
from gtproofs.prover.sampling.weighted import MEAN, Total
from gtproofs.prover.tactics.atoms import atoms

i, j = (variable(name, integer=True) for name in "ij")
_NAMES = ("symbol_sum", "pair_sum")


class Tally(NamedTuple):
    """Phi or Mass in n draws, as an average over the symbols that are seen so many times."""

    name: str  # "mass", "phi", or "unseen" for a Phi that needs a finite support
    times: Term

    @property
    def atom(self) -> Term:
        return (mass if self.name == "mass" else phi)(n, self.times)

    @property
    def shift(self) -> int:
        """Each symbol counts for its probability to the power 1 + shift."""
        return 0 if self.name == "mass" else -1

    def body(self, symbol: Term = u) -> Term:
        return _weight(self.shift, P(symbol)) * seen(n, symbol, self.times)


def _weight(shift: int, chance: Term) -> Term:
    return chance**shift if shift else ONE


def _tally(atom: Term, times: Term) -> tuple[Tally, dict[Term, Term]]:
    """The general case of this atom, and the values that make it this one."""
    require(kind(atom) in ("phi", "mass") and atom.args[-1] is OUTCOME, "not a count or a mass")
    require(not any(map(is_random, operands(atom))), "n and k cannot depend on the sample")
    draws, own = operands(atom)
    name = "unseen" if kind(atom) == "phi" and own is ZERO else kind(atom)
    return Tally(name, times), {n: draws, times: own}


@proved_once
def _size(tally: Tally) -> Theorem:
    """A bound on the absolute value of its average."""
    body = tally.body()
    if tally.name == "mass":
        size = resting_on(AVERAGE.dominate(body, ONE, count_sign()), whole_mass())
        return restated(le(size.conclusion.args[0], 1), size, whole_mass())
    if tally.name == "unseen":
        size = AVERAGE.dominate(body, 1 / P(u), count_sign())
        stated = le(size.conclusion.args[0], SUPPORT_SIZE)
        return abbreviated(size, _NAMES, stated, defined(SUPPORT_SIZE))
    counts, share, valid = counted(n, u) / P(u), 1 / tally.times, le(1, tally.times)
    scaled = AVERAGE.expand(share * counts, [(share, counts)], valid, count_sign())
    scaled = using(resting_on(scaled, counts_add_up()), hence(defined(share), valid))
    size = resting_on(AVERAGE.dominate(body, share * counts, valid, count_sign()), scaled)
    return hence(le(size.conclusion.args[0], n / tally.times), size, scaled, counts_add_up(), valid)


def _whole(total: Term) -> Theorem:
    """A series of integers, if it converges, is its own floor."""
    below, start = floor(total), variable("N", integer=True)
    ends = [law("floor is below", total), law("floor is near", total)]
    room = build("min", total - below, below + 1 - total)
    description, exists = unfolded(total, ["series"]), written_out(assume(defined(total)), "series")
    limit = applied(characterised(exists)[0], room)

    def from_there(near: Theorem) -> Theorem:
        near = shown(applied(near, start))
        partial = next(a for a in atoms(near.conclusion) if a.op == "sum")
        stated = substitute(near.conclusion, {description: total})
        same = using(identity(description, description), exists)
        near = restated(stated, near, folded(eq(description, total), same, "series"))
        general = substitute(stated, {below: i, total: y, partial: j})
        gaps = [
            using(next_integer(a, b), hence(lt(a, b), general)) for a, b in ((i, j), (j, i + 1))
        ]
        return resting_on(at(hence(FALSE, *gaps), {y: total, i: below, j: partial}), near)

    impossible = using(absurd(eq(below, total)), obtained(start, limit, from_there))
    positive = at(
        hence(lt(0, build("min", y - x, x + 1 - y)), lt(x, y), lt(y, x + 1)), {x: below, y: total}
    )
    impossible = using(using(impossible, positive, is_defined(room)), ends[1], is_defined(below))
    tight = using(law("antisymmetry", below, total), ends[0])
    return cases(lt(below, total), impossible, tight)


@proved_once
def _value(tally: Tally) -> Theorem:
    """The atom is the average of its body."""
    name = "Mass" if tally.name == "mass" else "Phi"
    written, size = unfolded(tally.atom, [name]), _size(tally)
    valid = le(int(tally.name == "phi"), tally.times)
    average = AVERAGE.of(tally.body())
    if tally.name == "mass":
        value = resting_on(described_as(written, average, le(0, n), valid), size)
        return folded(eq(tally.atom, average), value, name)
    ones = where(lt(0, P(u)), seen(n, u, tally.times))
    total = AVERAGE.base.of(ones)
    same = resting_on(AVERAGE.base.same(ones, AVERAGE.weighed(tally.body()), count_sign()), size)
    value = resting_on(described_as(written.args[0], total, le(0, n), valid), same)
    whole = restated(
        eq(written, total), resting_on(_whole(total), is_defined(floor(total), same), same), value
    )
    return folded(eq(tally.atom, average), linked(written, whole, same), name)


@proved_once
def _ranges(tally: Tally) -> tuple[Theorem, Theorem, Theorem]:
    atom, value, times = tally.atom, _value(tally), tally.times
    sign = hence(
        le(0, atom), value, resting_on(AVERAGE.not_negative(tally.body(), count_sign()), value)
    )
    size = restated(le(absolute(atom), _size(tally).conclusion.args[1]), _size(tally), value)
    if tally.name != "phi":
        return sign, hence(le(atom, size.conclusion.args[1]), size), size
    top = hence(le(times * atom, n), hence(le(atom, n / times), size, le(1, times)), le(1, times))
    return (
        sign,
        top,
        hence(le(absolute(atom), n), sign, hence(le(atom, n), sign, top, le(1, times))),
    )


def ranges(atom: Term) -> list[Theorem]:
    """It is not negative. A mass is at most 1, k Phi_k at most n, and Phi_0 the support's size."""
    tally, values = _tally(atom, i)
    return [at(theorem, values) for theorem in _ranges(tally)[:2]]


def bounded_atom(atom: Term) -> Theorem:
    """A bound on its absolute value that does not depend on the sample."""
    tally, values = _tally(atom, i)
    return at(_ranges(tally)[2], values)


def as_average(atom: Term) -> Theorem:
    """Mass is the `AVERAGE` of `seen`, and Phi that of `seen`/p_u."""
    tally, values = _tally(atom, i)
    return at(_value(tally), values)


def _mean_exists(size: Theorem) -> Theorem:
    """From a bound on an absolute value."""
    mean = MEAN.of(size.conclusion.args[0].args[0])
    bound = meeting(bounded_total(mean, size.conclusion.args[1]), (OUTCOME,), size)
    return using(defined_by(bound, mean), is_defined(size.conclusion.args[1]))


def _binomial_law(times: Term, shift: int) -> Term:
    return where(
        le(times, n), build("binomial", n, times) * x ** (times + shift) * (1 - x) ** (n - times)
    )


def _trinomial_law(left_shift: int, right_shift: int) -> Term:
    trinomial = build("binomial", n, i) * build("binomial", n - i, j)
    powers = x ** (i + left_shift) * y ** (j + right_shift) * (1 - x - y) ** (n - i - j)
    return where(le(i + j, n), trinomial * powers)


def _before_last_draw(left: Tally, right: Tally) -> Term:
    """The trinomial law with j - 1 for j, times the chance y that the next draw makes that j."""
    return substitute(_trinomial_law(left.shift, right.shift + 1), {j: j - 1})


def _pair_law(left: Tally, right: Tally, more: int) -> Term:
    law = _trinomial_law(left.shift, right.shift)
    return where(le(1, j), _before_last_draw(left, right)) + (1 - y) * law if more else law


def _own_law(left: Tally, right: Tally, more: int) -> Term:
    """For a symbol that has both counts. With no more draws, they are taken to be equal."""
    law = _binomial_law(i, 1 + left.shift + right.shift)
    return (x * where(eq(i, j - 1), 1) + (1 - x) * where(eq(i, j), 1)) * law if more else law


def _moment(left: Tally, right: Tally | None = None, more: int = 0) -> Term:
    if right is None:
        return over_symbols(x, _binomial_law(i, left.shift))
    diagonal = (ONE if more else where(eq(i, j), 1)) * over_symbols(x, _own_law(left, right, more))
    return over_pairs((x, y), _pair_law(left, right, more)) + diagonal


def _two_tallies(left: Term, right: Term) -> tuple[tuple[Tally, Tally, int], dict[Term, Term]]:
    """Their general case, the smaller sample first, with how many more draws the other has."""
    more = collected(operands(right)[0] - operands(left)[0])
    require(more in (ZERO, ONE, -ONE), "the samples must differ by at most one draw")
    early, late = (right, left) if more is -ONE else (left, right)
    (first, values), (second, others) = _tally(early, i), _tally(late, j)
    return (first, second, int(more is not ZERO)), others | values


def moment_formula(*atoms: Term) -> Term:
    """What `first_moment` or `second_moment` says the mean of their product is."""
    if atoms[1:]:
        tallies, values = _two_tallies(*atoms)
        return substitute(_moment(*tallies), values)
    tally, values = _tally(atoms[0], i)
    return substitute(_moment(tally), values)


def _chances(total: Total) -> dict[Term, Term]:
    return dict(zip((x, y), map(P, total.variables), strict=False))


def _weighted_chance(total: Total, weight: Term, times: tuple[Term, ...], formula: Term) -> Theorem:
    """The weight times the chance that the total's symbols have these counts is the formula."""
    chances, multinomial = _chances(total), chance_of_counts(n, total.variables, times)
    mean, chance = multinomial.conclusion.args
    general = substitute(chance, {value: name for name, value in chances.items()})
    valid = [le(0, n), *[le(0, each) for each in times], *[lt(0, name) for name in chances]]
    goal = eq(weight * general, formula)
    same = either_way(
        formula.args[0], lambda case: hence(unfolded(goal, ["power_term"]), case, *valid)
    )
    same, weight = at(folded(goal, same, "power_term"), chances), substitute(weight, chances)
    return restated(eq(weight * mean, same.conclusion.args[1]), same, multinomial)


def binomial_chance(times: Term) -> Theorem:
    """The chance that u is seen so many times, from 0 to n."""
    law = _weighted_chance(AVERAGE, ONE, (times,), _binomial_law(times, 0))
    return linked(
        law.conclusion.args[0], law, resting_on(branch_taken(law.conclusion.args[1], True), law)
    )


def _count_signs(more: int) -> list[Theorem]:
    places = [(n + extra, symbol) for extra in range(more + 1) for symbol in (u, v)]
    return [at(count_sign(), {n: draws, u: symbol}) for draws, symbol in places]


def _mean_of_total(total: Total, law: Theorem, more: int = 0) -> Theorem:
    """The mean of a weighted total of events, if it is defined, from `_weighted_chance`."""
    weighted, formula = law.conclusion.args
    *factors, mean = multiplicands(weighted)
    weight, event = mul(*factors), body_at(mean, OUTCOME)
    scaled = resting_on(MEAN.expand(weight * event, [(weight, event)], *total.conditions), law)
    scaled = using(scaled, hence(defined(weight), *total.conditions))
    each = linked(MEAN.of(weight * event), scaled, law)
    moved = total.averaged(weight * event, *_count_signs(more))
    last = resting_on(total.same(formula, MEAN.of(weight * event), each), moved)
    return linked(moved.conclusion.args[0], moved, last)


def _from_conditions(theorem: Theorem, *tallies: Tally) -> Theorem:
    return shown(theorem, le(0, n), *[le(int(t.name == "phi"), t.times) for t in tallies])


@proved_once
def _first_moment(tally: Tally) -> Theorem:
    formula, value = _binomial_law(tally.times, tally.shift), _value(tally)
    same = using(
        MEAN.same(value.conclusion.args[1], tally.atom, value), _mean_exists(_ranges(tally)[2])
    )
    law = _weighted_chance(AVERAGE, _weight(tally.shift, x), (tally.times,), formula)
    total = resting_on(_mean_of_total(AVERAGE, law), same)
    goal = eq(MEAN.of(tally.atom), _moment(tally))
    return _from_conditions(abbreviated(linked(goal.args[0], same, total), _NAMES, goal), tally)


def first_moment(atom: Term) -> Theorem:
    """The mean of a count or a mass, by the binomial law."""
    tally, values = _tally(atom, i)
    return at(_first_moment(tally), values)


def _for_pairs(left: Tally, right: Tally, more: int) -> Theorem:
    weight = _weight(left.shift, x) * _weight(right.shift, y)
    now = _weighted_chance(PAIRS, weight, (i, j), _trinomial_law(left.shift, right.shift))
    if not more:
        return now
    before = _weighted_chance(PAIRS, y * weight, (i, j - 1), _before_last_draw(left, right))
    before = using(before, hence(le(0, j - 1), le(1, j)))
    law = chance_of_counts(n, (u, v), (i, j - 1))
    zero = at(power_terms()["vanishes"], {m: j - 1, x: P(v)})
    zero = using(zero, hence(lt(j - 1, 0), lt(j, 1)))
    never = restated(with_values(law.conclusion, zero), law, zero)
    scaled, choice = before.conclusion.args[0], where(le(1, j), before.conclusion.args[1])
    before = cases(
        le(1, j),
        linked(scaled, before, resting_on(branch(choice, True), before)),
        linked(
            scaled, resting_on(by_algebra(eq(scaled, 0), never), never, now), branch(choice, False)
        ),
    )
    step = resting_on(after_one_more((u, v), i, j), now, before)
    weight, formula = (substitute(t, _chances(PAIRS)) for t in (weight, _pair_law(left, right, 1)))
    parts = (step.conclusion, weight), (before.conclusion,), (now.conclusion, 1 - P(v))
    theorem = combination(eq(weight * step.conclusion.args[0], formula), *parts)
    return resting_on(theorem, step, before, now)


def _for_one_symbol(left: Tally, right: Tally, more: int) -> Theorem:
    shift = 1 + left.shift + right.shift
    now = _weighted_chance(AVERAGE, _weight(shift, x), (i,), _binomial_law(i, shift))
    if not more:
        return now
    own, weight, both = seen(n, u, i), _weight(shift, P(u)), []
    for times in (j - 1, j):
        same = where(eq(i, times), 1)
        mean = MEAN.expand(own * seen(n, u, times), [(same, own)], count_sign())
        both.append(using(resting_on(mean, now), hence(defined(same))))
    step = resting_on(after_one_more((u,), i, j), *both)
    formula = substitute(_own_law(left, right, 1), _chances(AVERAGE))
    parts = (step.conclusion, weight), (now.conclusion, formula.args[0])
    shares = (both[0].conclusion, weight, P(u)), (both[1].conclusion, weight, 1 - P(u))
    theorem = combination(eq(weight * step.conclusion.args[0], formula), *parts, *shares)
    return resting_on(theorem, step, now, *both)


@proved_once
def _second_moment(left: Tally, right: Tally, more: int) -> Theorem:
    onward, signs = {n: n + more}, _count_signs(more)
    values = _value(left), at(_value(right), onward)
    sizes = _ranges(left)[2], at(_ranges(right)[2], onward)
    product, other = left.atom * substitute(right.atom, onward), substitute(right.body(), onward)
    # On the diagonal the two counts are of one symbol.
    own = _weight(1 + left.shift + right.shift, P(u)) * seen(n, u, i)
    own, same_times = (own * seen(n + 1, u, j), ONE) if more else (own, where(eq(i, j), 1))
    small = resting_on(AVERAGE.dominate(own, left.body(), at_most_whole(1), *signs), values[0])
    small = hence(
        le(small.conclusion.args[0], sizes[0].conclusion.args[1]), small, values[0], sizes[0]
    )
    diagonal = AVERAGE.expand(P(u) * left.body() * other, [(same_times, own)], *signs)
    diagonal = using(resting_on(diagonal, small), hence(defined(same_times)))
    expanded = resting_on(product_of_averages(left.body(), other), *values, diagonal)
    weight = _weight(left.shift, P(u)) * _weight(right.shift, P(v))
    joint = weight * seen(n, u, i) * seen(n + more, v, j)
    apart = left.body() * substitute(other, {u: v})
    regrouped = resting_on(
        PAIRS.same(joint, apart, shown(identity(apart, joint), *PAIRS.conditions)), expanded
    )
    parts = [(ONE, product), (-same_times, AVERAGE.of(own))]
    rest = MEAN.expand(PAIRS.of(joint), parts, *values, expanded, diagonal, regrouped)
    exists = _mean_exists(of_operator("mul", *sizes)), _mean_exists(small)
    rest = using(rest, *exists, hence(defined(-same_times)))
    pairs = resting_on(_mean_of_total(PAIRS, _for_pairs(left, right, more), more), rest)
    singles = using(_mean_of_total(AVERAGE, _for_one_symbol(left, right, more), more), exists[1])
    goal = eq(MEAN.of(product), _moment(left, right, more))
    theorem = abbreviated(hence(unfolded(goal, _NAMES), rest, pairs, singles), _NAMES, goal)
    return _from_conditions(theorem, left, right)


def second_moment(left: Term, right: Term) -> Theorem:
    """The mean of a product of two, by the trinomial law. One sample may have one more draw."""
    tallies, values = _two_tallies(left, right)
    theorem = at(_second_moment(*tallies), values)
    mean, product = theorem.conclusion.args[0], left * right
    if mean is MEAN.of(product):
        return theorem
    # The same but for the order of the factors, and the spelling of the number of draws.
    known = body_at(mean, OUTCOME)
    twins = zip(
        known.args[:: 1 if values[n] is operands(left)[0] else -1], (left, right), strict=True
    )
    same = [with_arguments(twin, atom.args) for twin, atom in twins if twin is not atom]
    same = [using(e, *[identity(*h.args) for h in e.hypotheses if h.op == "eq"]) for e in same]
    each = resting_on(by_algebra(eq(known, product), *same), *same)
    each = resting_on(each, using(MEAN.term(known), defined_by(theorem, mean)))
    return linked(MEAN.of(product), resting_on(MEAN.same(product, known, each), theorem), theorem)
