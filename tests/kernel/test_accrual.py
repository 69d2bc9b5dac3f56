"""Each law is tried on distributions whose features are worked out apart from the kernel."""

import itertools
import operator
from functools import cache
from inspect import signature

import mpmath
import pytest
from mpmath import inf, mpf

from gtproofs.kernel import accrual, calculus
from gtproofs.kernel.accrual import LOWER_RATE, UPPER_RATE, defined_feature, rank, ranked, tail
from gtproofs.kernel.terms import (
    ONE,
    body_at,
    defined,
    le,
    lt,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused
from gtproofs.logic import sampling as notions

GROUPS = (
    (accrual.RATE_LAWS, accrual.rate_law),
    (accrual.RANKING_LAWS, accrual.ranking_law),
    (accrual.GEOMETRIC_LAWS, accrual.geometric_series),
    (accrual.POWER_LAWS, accrual.zeta_series),
)
LAWS = {name: (laws[name], rule) for laws, rule in GROUPS for name in laws}
x, i = variable("x"), variable("i", integer=True)
SLACK = mpf(10) ** -40  # relative; sides closer than this count as equal
PLACES = [*range(1, 41), *[10**k for k in range(2, 15, 3)]]


@pytest.fixture(autouse=True)
def _precision():
    with mpmath.workdps(80):
        yield


class Undefined(Exception):
    pass


class Model:
    """A distribution given by its tails, with its rates known in closed form."""

    def __init__(self, tails, rates, law=None, size=inf, places=PLACES):
        self.tail, self.rates, self.law, self.size = cache(tails), rates, law, size
        self.places = [place for place in places if place <= size]
        self.rank, self.value = cache(self.rank), cache(self.value)

    def ranked(self, place):
        return self.tail(place) - self.tail(place + 1)

    def rank(self, level):
        if level <= 0:
            raise Undefined
        low, high = 0, 1
        while self.ranked(high) > level:
            low, high = high, 2 * high
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.ranked(middle) > level else (low, middle)
        return high

    def steps(self):
        """F at and just below the sampled probabilities, where its ratio to a power is extreme."""
        for place in self.places:
            level = self.ranked(place)
            yield level, self.accrued(level) if self.size < inf else self.tail(place)
            below = level * (1 - mpf(10) ** -30)
            yield below, self.accrued(below) if self.size < inf else self.tail(place + 1)

    def accrued(self, level):
        for place in self.places if self.size == inf else ():
            if self.ranked(place + 1) <= level < self.ranked(place):
                return self.tail(place + 1)
            if level == self.ranked(place):
                return self.tail(place)
        return self.tail(self.rank(level)) if level > 0 else mpf(0)

    def feature(self, name, *args):
        lower, upper = self.rates
        if name in ("lower_rate", "upper_rate"):
            if (rate := lower if name == "lower_rate" else upper) == inf:
                raise Undefined
            return rate
        if name == "capped_rate":
            return min(lower, *args)
        if name == "least_probability":
            return 0 if self.size == inf else self.ranked(self.size)
        if name == "below_until":
            return self._until([p for p, mass in self.steps() if mass >= p ** args[0]])
        if name == "above_until":
            failures = [mass ** (1 / args[0]) for p, mass in self.steps() if mass <= p ** args[0]]
            return self._until(failures)
        if name == "breach":
            side, factor, power, reach = args
            beyond = (
                p for p, m in self.steps() if p < reach and side * (m - factor * p**power) > 0
            )
            return next(beyond, reach / 2)
        if name == "negligible":
            return max(p for p, mass in self.steps() if mass <= args[0]) / 2
        if name != "rank" and args[0] < 1:
            raise Undefined
        return mpf(self.rank(*args)) if name == "rank" else getattr(self, name)(int(args[0]))

    def _until(self, failures):
        """A failure among the last points sampled stands for failures all the way down to 0."""
        first = min([mpf(1), *failures])
        return 0 if self.size == inf and first <= self.ranked(self.places[-1]) else first

    def value(self, term):
        if notions.kind(term) == "symbols":
            condition = body_at(term, x).args[0]
            level = self.value(condition.args[1])
            return self.accrued(level * (1 - SLACK) if condition.op == "lt" else level)
        args = [self.value(arg) for arg in notions.operands(term)]
        if notions.kind(term) == "feature":
            return self.feature(term.data.name, *args)
        if term.op == "num":
            return mpf(int(term.data.p)) / int(term.data.q)
        operations = {"add": lambda *a: mpmath.fsum(a), "mul": lambda *a: mpmath.fprod(a)}
        operations |= {"pow": operator.pow, "min": min, "exp": mpmath.exp, "pi": lambda: +mpmath.pi}
        return operations[term.op](*args)

    def holds(self, relation):
        if relation.op == "named":
            return relation in (self.law, notions.SAMPLING)
        try:
            left, right = (self.value(relation.args[side]) for side in (0, -1))
        except Undefined:
            return False
        if abs(left - right) <= SLACK * abs(left):
            return relation.op != "lt"
        return relation.op != "eq" and left < right


def finite(*weights):
    return Model(lambda j: mpf(sum(weights[j - 1 :])) / sum(weights), (inf, inf), size=len(weights))


def power_law(s):
    rate, total = 1 - 1 / mpf(s), mpmath.zeta(s)
    return Model(lambda j: mpmath.zeta(s, j) / total, (rate, rate), accrual.power_law(s))


def weibull(k, places):
    shape, law = mpf(int(k.data.p)) / int(k.data.q), accrual.weibull(k)
    return Model(lambda j: mpmath.exp(-((j - 1) ** shape)), (1, 1), law, places=places)


@cache
def models():
    def doubly_exponential(place):
        return mpf(2) ** (1 - 2 ** (place - 1))

    return [
        finite(1),
        finite(1, 1, 1, 1),
        finite(4, 2, 1, 1),
        Model(lambda j: (mpf(3) / 4) ** (j - 1), (1, 1), accrual.geometric(ONE / 4)),
        power_law(2),
        power_law(4),
        weibull(ONE / 2, PLACES),
        weibull(number(2), PLACES[:42]),
        Model(doubly_exponential, (1, 2), places=range(1, 13)),
    ]


# No exponent is so near a rate that the sampled points would not show the difference.
EXPONENTS = [ONE / 4, ONE * 5 / 8, ONE * 7 / 8, ONE * 3 / 2, number(3)]
CHOICES = {
    **dict.fromkeys("ab", EXPONENTS),
    "c": [ONE / 8, number(1), number(4)],
    "cap": [number(2)],
    "t": [ONE / 16],
    "x": [number(-1), ONE / 300, ONE / 8, ONE / 4, ONE * 2 / 3, number(1), ranked(3)],
    "e": [ONE / 10, number(2)],
    "i": [number(0), number(1), number(2), number(7), rank(ONE / 50)],
    "q": [ONE / 4],
    "s": [number(2), number(4)],
    "k": [ONE / 2, number(2)],
}


def instances(name):
    law, rule = LAWS[name]
    for terms in itertools.product(*[CHOICES[p] for p in signature(law).parameters]):
        for which in range(len(law(*terms)[1])):
            yield rule(name, which, *terms)


@pytest.mark.parametrize("name", LAWS)
def test_a_law_holds_wherever_its_conditions_do(name):
    met = 0
    for theorem, model in itertools.product(instances(name), models()):
        conditions = sorted(theorem.hypotheses, key=lambda h: h.op != "named")
        if all(map(model.holds, conditions)):
            met += 1
            assert model.holds(theorem.conclusion), (theorem, model.law, model.rates)
    assert met


def test_the_models_expose_a_false_law():
    assert not all(model.holds(le(UPPER_RATE, LOWER_RATE)) for model in models()[3:])
    assert not any(model.holds(lt(0, accrual.below_until(3))) for model in models()[3:])
    assert not any(model.holds(lt(0, accrual.above_until(ONE / 4))) for model in models())


def test_the_closed_form_rates_match_the_definition():
    for model in models()[3:]:
        ratios = [mpmath.log(mass) / mpmath.log(p) for p, mass in list(model.steps())[-2:]]
        assert ratios == pytest.approx(model.rates, abs=0.02)


def test_a_weibull_law_is_in_decreasing_order():
    for shape in (ONE / 10, ONE / 2, ONE, ONE * 11 / 10, number(3)):
        model = weibull(shape, ())
        assert all(model.ranked(j) > model.ranked(j + 1) for j in range(1, 40))


@pytest.mark.parametrize("place", [x, i / 2, 1 / rank(x), (rank(x) + 1) / 2, ranked(1)], ids=str)
def test_a_place_must_be_whole(place):
    with pytest.raises(Refused, match="whole"):
        accrual.ranking_law("tail", 0, place)
    with pytest.raises(Refused, match="whole"):
        defined_feature(tail(place))


@pytest.mark.parametrize("laws, rule", GROUPS, ids=lambda item: getattr(item, "__name__", ""))
def test_what_a_law_refuses(laws, rule):
    name = next(name for name, law in laws.items() if signature(law).parameters)
    terms = [i] * len(signature(laws[name]).parameters)
    wrong = {
        "no such law": ("unknown", 0, *terms),
        "other terms": (name, 0, *terms, i),
        "no such consequence": (name, -1, *terms),
        "the sample": (name, 0, *terms[1:], notions.phi(i, 1)),
    }
    for reason, inputs in wrong.items():
        with pytest.raises(Refused, match=reason):
            rule(*inputs)


def test_the_terms_of_a_law_must_be_defined():
    assert defined(1 / x) in accrual.rate_law("cap of a finite rate", 0, 1 / x).hypotheses
    assert defined(1 / x) in defined_feature(accrual.capped_rate(1 / x)).hypotheses


def test_a_partial_feature_is_defined_only_in_its_range():
    assert defined_feature(rank(x)).hypotheses == {notions.SAMPLING, lt(0, x)}
    assert defined_feature(ranked(i)).hypotheses == {notions.SAMPLING, le(1, i)}


@pytest.mark.parametrize(
    "term",
    [LOWER_RATE, UPPER_RATE, x, rank(notions.mass(i, 0))],
    ids=str,
)
def test_no_other_feature_is_taken_to_be_defined(term):
    with pytest.raises(Refused):
        defined_feature(term)


def test_a_feature_has_no_derivative():
    with pytest.raises(Refused):
        calculus.slope_of(rank(x), x)
