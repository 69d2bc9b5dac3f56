"""The counts Phi_k and the masses M_k: their ranges, and their first and second moments."""

from typing import NamedTuple

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import absurd, cases, next_integer, rewrite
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
from gtproofs.prover.forward import (
    abbreviated,
    applied,
    characterised,
    described_as,
    either_way,
    folded,
    hence,
    is_defined,
    meeting,
    obtained,
    shown,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    chance_of_counts,
    count_sign,
    counted,
    counts_add_up,
    n,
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


def _trinomial_law(left: Tally, right: Tally) -> Term:
    trinomial = build("binomial", n, i) * build("binomial", n - i, j)
    powers = x ** (i + left.shift) * y ** (j + right.shift) * (1 - x - y) ** (n - i - j)
    return where(le(i + j, n), trinomial * powers)


def _moment(left: Tally, right: Tally | None = None) -> Term:
    if right is None:
        return over_symbols(x, _binomial_law(i, left.shift))
    diagonal = over_symbols(x, _binomial_law(i, 1 + left.shift + right.shift))
    return over_pairs((x, y), _trinomial_law(left, right)) + where(eq(i, j), 1) * diagonal


def moment_formula(*atoms: Term) -> Term:
    """What `first_moment` or `second_moment` says the mean of their product is."""
    tallies, values = zip(*map(_tally, atoms, (i, j)), strict=True)
    return substitute(_moment(*tallies), values[0] | values[-1])


def _mean_of_total(total: Total, weight: Term, times: tuple[Term, ...], formula: Term) -> Theorem:
    """The mean of a weighted total over the symbols with these counts, if it is defined."""
    chances = dict(zip((x, y), map(P, total.variables), strict=False))
    multinomial = chance_of_counts(n, total.variables, times)
    event, chance = body_at(multinomial.conclusion.args[0], OUTCOME), multinomial.conclusion.args[1]
    general = substitute(chance, {value: name for name, value in chances.items()})
    valid = [le(0, n), *[le(0, each) for each in times], *[lt(0, name) for name in chances]]
    goal = eq(weight * general, formula)
    same = either_way(
        formula.args[0], lambda case: hence(unfolded(goal, ["power_term"]), case, *valid)
    )
    same = at(folded(goal, same, "power_term"), chances)
    weight, formula = substitute(weight, chances), substitute(formula, chances)
    scaled = resting_on(
        MEAN.expand(weight * event, [(weight, event)], *total.conditions), multinomial
    )
    scaled = using(scaled, hence(defined(weight), *total.conditions))
    value = resting_on(
        rewrite(scaled.conclusion.args[1], multinomial.conclusion), scaled, multinomial
    )
    each = linked(MEAN.of(weight * event), scaled, value, same)
    moved = total.averaged(weight * event, count_sign(), at(count_sign(), {u: v}))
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
    total = resting_on(
        _mean_of_total(AVERAGE, _weight(tally.shift, x), (tally.times,), formula), same
    )
    goal = eq(MEAN.of(tally.atom), _moment(tally))
    return _from_conditions(abbreviated(linked(goal.args[0], same, total), _NAMES, goal), tally)


def first_moment(atom: Term) -> Theorem:
    """The mean of a count or a mass, by the binomial law."""
    tally, values = _tally(atom, i)
    return at(_first_moment(tally), values)


@proved_once
def _second_moment(left: Tally, right: Tally) -> Theorem:
    product, shift = left.atom * right.atom, 1 + left.shift + right.shift
    own, same_times = _weight(shift, P(u)) * seen(n, u, i), where(eq(i, j), 1)
    # On the diagonal the two counts are one.
    small = resting_on(
        AVERAGE.dominate(own, left.body(), at_most_whole(1), count_sign()), _value(left)
    )
    size = _ranges(left)[2]
    small = hence(le(small.conclusion.args[0], size.conclusion.args[1]), small, _value(left), size)
    diagonal = AVERAGE.expand(P(u) * left.body() * right.body(), [(same_times, own)], count_sign())
    diagonal = using(resting_on(diagonal, small), hence(defined(same_times)))
    expanded = resting_on(
        product_of_averages(left.body(), right.body()), _value(left), _value(right), diagonal
    )
    weight = _weight(left.shift, x) * _weight(right.shift, y)
    joint = substitute(weight, {x: P(u), y: P(v)}) * seen(n, u, i) * seen(n, v, j)
    apart = left.body() * right.body(v)
    regrouped = resting_on(
        PAIRS.same(joint, apart, shown(identity(apart, joint), *PAIRS.conditions)), expanded
    )
    parts = [(ONE, product), (-same_times, AVERAGE.of(own))]
    rest = MEAN.expand(
        PAIRS.of(joint), parts, _value(left), _value(right), expanded, diagonal, regrouped
    )
    sizes = [_ranges(tally)[2] for tally in (left, right)]
    exists = _mean_exists(of_operator("mul", *sizes)), _mean_exists(small)
    rest = using(rest, *exists, hence(defined(-same_times)))
    formulas = _trinomial_law(left, right), _binomial_law(i, shift)
    pairs = resting_on(_mean_of_total(PAIRS, weight, (i, j), formulas[0]), rest)
    singles = using(_mean_of_total(AVERAGE, _weight(shift, x), (i,), formulas[1]), exists[1])
    goal = eq(MEAN.of(product), _moment(left, right))
    theorem = abbreviated(hence(unfolded(goal, _NAMES), rest, pairs, singles), _NAMES, goal)
    return _from_conditions(theorem, left, right)


def second_moment(left: Term, right: Term) -> Theorem:
    """The mean of a product of two, from one sample, by the trinomial law."""
    (first, values), (second, others) = _tally(left, i), _tally(right, j)
    require(values[n] is others[n], "the two must come from one sample")
    return at(_second_moment(first, second), values | others)
