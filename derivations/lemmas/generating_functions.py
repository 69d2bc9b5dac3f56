"""Bounds on generating functions, from a range, a variance or a named law"""

from typing import Any

from gtproofs.derive import Claim, Proof, at_most, claim, equals, integers, random_variables, reals

FOR_THE_PROVER = True

X = random_variables("X")
n = integers("n")
a, b, c, h, m, p, r, s, t, v, y = reals("a b c h m p r s t v y")

hoeffding_exponent = claim(
    "lemma.exponent.hoeffding",
    "The generating function of a coin is sub-Gaussian",
    "1 - p + p*exp(h) <= exp(p*h + h^2/8)",
    "0 <= p <= 1",
)
poisson_above = claim(
    "lemma.exponent.poisson_above",
    "The Poisson exponent is sub-gamma on the right",
    "exp(h) - 1 <= h + h^2/(2*(1 - h/3))",
    "0 <= h < 3",
)
poisson_below = claim(
    "lemma.exponent.poisson_below",
    "The Poisson exponent is sub-Gaussian on the left",
    "exp(h) - 1 <= h + h^2/2",
    "h <= 0",
)
gamma_above = claim(
    "lemma.exponent.gamma_above",
    "The gamma exponent is sub-gamma on the right",
    "-log(1 - h) <= h + h^2/(2*(1 - h))",
    "0 <= h < 1",
)
gamma_below = claim(
    "lemma.exponent.gamma_below",
    "The gamma exponent is sub-Gaussian on the left",
    "-log(1 - h) <= h + h^2/2",
    "h <= 0",
)
bennett_parabola = claim(
    "lemma.exponent.bennett",
    "A parabola above the exponential, up to a point",
    "exp(y) <= 1 + y + y^2*(exp(h) - 1 - h)/h^2",
    ["y <= h", "h > 0"],
)
bernstein_parabola = claim(
    "lemma.exponent.bernstein",
    "A simpler parabola above the exponential",
    "exp(y) <= 1 + y + y^2/(2*(1 - h/3))",
    ["y <= h", "0 <= h < 3"],
)

_MEAN, _BELOW_M = "E[exp(s*X)]", "s*E[X] <= s*m"
_EXPONENTS: dict[str, str] = {}  # by id
_MEANS: dict[str, str] = {}


def _bound(name: str, title: str, exponent: str, *where: str, of: str = _MEAN) -> Claim:
    _EXPONENTS[id := f"lemma.generating.{name}"], _MEANS[id] = exponent, of
    return claim(id, title, f"{of} <= exp({exponent})", where)


def _weaker(name: str, title: str, than: Claim, exponent: str, *where: str, by: Any) -> Claim:
    """A bound that follows from another, whose exponent is smaller."""
    mean, smaller = _MEANS[than.id], _EXPONENTS[than.id]
    weaker = _bound(name, title, exponent, *where, of=mean)

    @weaker.proof
    def _(proof: Proof) -> None:
        larger = proof.have(f"{smaller} <= {exponent}", by=by)
        known = at_most(f"exp({smaller})", by=than)
        proof.chain(mean, known, at_most(f"exp({exponent})", by=larger))

    return weaker


def _like_poisson(name: str, exact: Claim, mean: str, size: Any, *where: str) -> list[Claim]:
    """The two tails of mean*(exp(size*s) - 1)/size."""
    square, rate = f"{mean}*s + {mean}*{size}*s^2", {h: size * s}
    right = f"{square}/(2*(1 - {size}*s/3))", *where, "s >= 0", f"{size}*s < 3"
    left = f"{square}/2", *where, "s <= 0"
    return [
        _weaker(
            f"{name}_upper", "Sub-gamma on the right", exact, *right, by=poisson_above.at(rate)
        ),
        _weaker(
            f"{name}_lower", "Sub-Gaussian on the left", exact, *left, by=poisson_below.at(rate)
        ),
    ]


def _like_gamma(name: str, exact: Claim, shape: str, size: Any, law: str) -> list[Claim]:
    """The two tails of -shape*log(1 - size*s)."""
    square, rate = f"{shape}*({size})*s + {shape}*({size})^2*s^2", {h: size * s}
    right = f"{square}/(2*(1 - ({size})*s))", law, "s >= 0", f"({size})*s < 1"
    left = f"{square}/2", law, "s <= 0"
    return [
        _weaker(f"{name}_upper", "Sub-gamma on the right", exact, *right, by=gamma_above.at(rate)),
        _weaker(f"{name}_lower", "Sub-Gaussian on the left", exact, *left, by=gamma_below.at(rate)),
    ]


chord = claim(
    "lemma.generating.chord",
    "A variable in an interval is at its worst on the ends",
    f"{_MEAN} <= exp(s*a)*(1 - p + p*exp(s*(b - a)))",
    ["a <= X <= b", "a < b", "E[X] = a + p*(b - a)"],
)


@chord.proof
def _(proof: Proof) -> None:
    line = "exp(s*a) + ({} - a)*(exp(s*b) - exp(s*a))/(b - a)"
    convex = proof.have("exp(p*h) <= 1 - p + p*exp(h)", "convexity", where="0 <= p <= 1")
    share = convex.at({p: (y - a) / (b - a), h: s * (b - a)})
    each = proof.have(f"exp(s*y) <= {line.format('y')}", by=share, where="a <= y <= b")
    proof.have(f"{_MEAN} <= {line.format('E[X]')}", by=each.at({y: X}))


hoeffding = _bound(
    "hoeffding", "Hoeffding's lemma", "s*m + s^2*(b - a)^2/8", "a <= X <= b", _BELOW_M
)


@hoeffding.proof
def _(proof: Proof) -> None:
    within = proof.have("a <= E[X]"), proof.have("E[X] <= b")
    with proof.given("a < b"):
        share = "(E[X] - a)/(b - a)"
        coin = hoeffding_exponent.at({p: share, h: s * (b - a)})
        proof.chain(
            _MEAN,
            at_most(f"exp(s*a)*(1 - {share} + {share}*exp(s*(b - a)))", by=chord.at({p: share})),
            at_most(f"exp(s*a)*exp({share}*(s*(b - a)) + (s*(b - a))^2/8)", by=[coin, *within]),
            equals("exp(s*E[X] + s^2*(b - a)^2/8)"),
            at_most("exp(s*m + s^2*(b - a)^2/8)"),
        )
    with proof.given("b <= a"):
        proof.chain(
            _MEAN,
            at_most("exp(s*a)", "it is constant"),
            at_most("exp(s*m + s^2*(b - a)^2/8)", by=within),
        )


_FROM_ZERO = "0 <= X <= b", "b > 0", _BELOW_M
linear = claim(
    "lemma.generating.linear",
    "A variable between 0 and b, by its mean",
    f"{_MEAN} <= 1 + m*(exp(s*b) - 1)/b",
    _FROM_ZERO,
)


@linear.proof
def _(proof: Proof) -> None:
    proof.have(f"{_MEAN} <= 1 + E[X]*(exp(s*b) - 1)/b", by=chord.at({a: 0, p: "E[X]/b"}))
    for side in ("s > 0", "s < 0", "s = 0"):
        proof.have("E[X]*(exp(s*b) - 1) <= m*(exp(s*b) - 1)", where=side)


relative = _bound("relative", "As for a coin", "log(1 + m*(exp(s*b) - 1)/b)", *_FROM_ZERO)
relative_poisson = _bound("relative_poisson", "As for a count", "m*(exp(s*b) - 1)/b", *_FROM_ZERO)


@relative.proof
def _(proof: Proof) -> None:
    proof.have(f"0 < {_MEAN}")
    proof.cite(linear)


@relative_poisson.proof
def _(proof: Proof) -> None:
    proof.chain(
        _MEAN, at_most("1 + m*(exp(s*b) - 1)/b", by=linear), at_most("exp(m*(exp(s*b) - 1)/b)")
    )


relative_upper, relative_lower = _like_poisson(
    "relative", relative_poisson, "m", b, *_FROM_ZERO, "m >= 0"
)

_ABOVE = "X <= a", "a - c <= b", "E[(X - c)^2] <= v", "s >= 0", _BELOW_M


def _by_parabola(bound: Claim, curvature: str, parabola: Claim) -> Claim:
    @bound.proof
    def _(proof: Proof) -> None:
        each = proof.have(
            f"exp(s*(y - c)) <= 1 + s*(y - c) + (y - c)^2*{curvature}",
            by=parabola.at({y: s * (y - c), h: s * b}),
            where=["y <= a", "s > 0"],
        )
        flat = proof.have(
            f"exp(s*(y - c)) <= 1 + s*(y - c) + (y - c)^2*{curvature}", where=["s <= 0"]
        )
        each = proof.have(
            f"exp(s*(y - c)) <= 1 + s*(y - c) + (y - c)^2*{curvature}",
            by=[each, flat],
            where="y <= a",
        )
        each = proof.have(
            f"exp(s*y) <= exp(s*c)*(1 + s*(y - c) + (y - c)^2*{curvature})", by=each, where="y <= a"
        )
        spread = proof.have("E[(X - c)^2]*t <= v*t", where="t >= 0").at({t: curvature})
        gain = proof.have(
            f"s*(E[X] - c) + E[(X - c)^2]*{curvature} <= s*(m - c) + v*{curvature}", by=spread
        )
        tangent = proof.have("exp(s*c)*(1 + t) <= exp(s*c + t)").at(
            {t: f"s*(m - c) + v*{curvature}"}
        )
        proof.chain(
            _MEAN,
            at_most(f"exp(s*c)*(1 + s*(E[X] - c) + E[(X - c)^2]*{curvature})", by=each.at({y: X})),
            at_most(f"exp(s*c)*(1 + s*(m - c) + v*{curvature})", by=gain),
            at_most(f"exp(s*c + s*(m - c) + v*{curvature})", by=tangent),
            equals(f"exp({_EXPONENTS[bound.id]})"),
        )

    return bound


_BENNETT, _BERNSTEIN = "((exp(s*b) - 1 - s*b)/b^2)", "(s^2/(2*(1 - s*b/3)))"
bennett = _bound("bennett", "Bennett's lemma", f"s*m + v*{_BENNETT}", *_ABOVE, "b > 0")
bernstein = _bound(
    "bernstein", "Bernstein's lemma", f"s*m + v*{_BERNSTEIN}", *_ABOVE, "b >= 0", "s*b < 3"
)
_by_parabola(bennett, _BENNETT, bennett_parabola)
_by_parabola(bernstein, _BERNSTEIN, bernstein_parabola)

normal = _bound("normal", "A normal variable", "s*m + v*s^2/2", "X ~ Normal(m, v)")
uniform = _bound(
    "uniform", "A uniform variable", "s*(a + b)/2 + s^2*(b - a)^2/24", "X ~ Uniform(a, b)"
)

_POISSON = "X ~ Poisson(r)"
poisson = _bound("poisson", "A Poisson variable", "r*(exp(s) - 1)", _POISSON)
poisson_upper, poisson_lower = _like_poisson("poisson", poisson, "r", 1, _POISSON)

_BINOMIAL = "X ~ Binomial(n, p)"
binomial = _bound("binomial", "A binomial variable", "n*log(1 - p + p*exp(s))", _BINOMIAL)
binomial_hoeffding = _weaker(
    "binomial_hoeffding",
    "A binomial variable is sub-Gaussian",
    binomial,
    "n*(p*s + s^2/8)",
    _BINOMIAL,
    by=hoeffding_exponent.at({h: s}),
)
binomial_poisson = _weaker(
    "binomial_poisson",
    "A binomial variable is sub-Poisson",
    binomial,
    "n*p*(exp(s) - 1)",
    _BINOMIAL,
    by=(),
)
binomial_upper, binomial_lower = _like_poisson("binomial", binomial_poisson, "n*p", 1, _BINOMIAL)


def _by_coin(name: str, side: int) -> Claim:
    """Bernstein's bound for each trial, whose centred value times s is at most |s|."""
    size, where = f"({side}*s)", (f"{side}*s >= 0", f"{side}*s < 3")
    each = f"p*s + p*(1 - p)*s^2/(2*(1 - {size}/3))"
    bound = _bound(name, "A binomial variable, by its variance", f"n*({each})", _BINOMIAL, *where)

    @bound.proof
    def _(proof: Proof) -> None:
        values = ("s*(1 - p)", "-s*p")
        chance = proof.have("0 <= p"), proof.have("p <= 1")
        ends = [
            proof.have(
                f"exp({end}) <= 1 + {end} + ({end})^2/(2*(1 - {size}/3))",
                by=[bernstein_parabola.at({y: end, h: size}), *chance],
            )
            for end in values
        ]
        gain = f"p*(1 - p)*s^2/(2*(1 - {size}/3))"
        coin = proof.chain(
            "1 - p + p*exp(s)",
            equals("exp(p*s)*(p*exp(s*(1 - p)) + (1 - p)*exp(-s*p))"),
            at_most(f"exp(p*s)*(1 + {gain})", by=[*ends, *chance]),
            at_most(
                f"exp({each})",
                by=proof.have("exp(c)*(1 + t) <= exp(c + t)").at({c: p * s, t: gain}),
            ),
        )
        positive = proof.have("1 - p + p*exp(s) > 0")
        logs = proof.have(f"log(1 - p + p*exp(s)) <= {each}", by=[coin, positive])
        larger = proof.have(f"{_EXPONENTS[binomial.id]} <= n*({each})", by=logs)
        known = at_most(f"exp({_EXPONENTS[binomial.id]})", by=binomial)
        proof.chain(_MEAN, known, at_most(f"exp(n*({each}))", by=larger))

    return bound


binomial_bernstein_upper = _by_coin("binomial_bernstein_upper", 1)
binomial_bernstein_lower = _by_coin("binomial_bernstein_lower", -1)

_NORMAL, _OF_SQUARE = "X ~ Normal(m, v)", "E[exp(s*(X - m)^2)]"
normal_square = _bound(
    "normal_square", "A normal square", "-log(1 - 2*v*s)/2", _NORMAL, "2*v*s < 1", of=_OF_SQUARE
)
normal_square_upper, normal_square_lower = _like_gamma(
    "normal_square", normal_square, "1/2", 2 * v, _NORMAL
)

_EXPONENTIAL, _CHI_SQUARE = "X ~ Exponential(r)", "X ~ ChiSquare(r)"
exponential = _bound(
    "exponential", "An exponential variable", "-log(1 - s/r)", _EXPONENTIAL, "s < r"
)
exponential_upper, exponential_lower = _like_gamma(
    "exponential", exponential, "1", 1 / r, _EXPONENTIAL
)
chi_square = _bound(
    "chi_square", "A chi-square variable", "-r/2*log(1 - 2*s)", _CHI_SQUARE, "2*s < 1"
)
chi_square_upper, chi_square_lower = _like_gamma("chi_square", chi_square, "r/2", 2, _CHI_SQUARE)


@binomial.proof
def _(proof: Proof) -> None:
    positive = proof.have("1 - p + p*exp(s) > 0")
    proof.chain(
        _MEAN, equals("(1 - p + p*exp(s))^n"), equals("exp(n*log(1 - p + p*exp(s)))", by=positive)
    )


@uniform.proof
def _(proof: Proof) -> None:
    even = proof.have("(exp(h) - exp(-h))/(2*h) <= exp(h^2/6)", where="h > 0")
    odd = proof.have("(exp(h) - exp(-h))/(2*h) <= exp(h^2/6)", by=even.at({h: -h}), where="h < 0")
    both = proof.have("(exp(h) - exp(-h))/(2*h) <= exp(h^2/6)", by=[even, odd], where="h != 0")
    half, ceiling = "(s*(b - a)/2)", f"exp({_EXPONENTS[uniform.id]})"
    with proof.given("s != 0"):
        proof.chain(
            _MEAN,
            equals(f"exp(s*(a + b)/2)*((exp({half}) - exp(-{half}))/(2*{half}))"),
            at_most(f"exp(s*(a + b)/2)*exp({half}^2/6)", by=both.at({h: half})),
            equals(ceiling),
        )
    proof.have(f"{_MEAN} <= {ceiling}", where="s = 0")
