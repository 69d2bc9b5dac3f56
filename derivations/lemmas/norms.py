"""Inner products and norms"""

from sympy import Abs, Lambda

from gtproofs.derive import Proof, at_most, claim, equals, integers, reals, sequences

FOR_THE_PROVER = True

i, m, n = integers("i m n")
a, b, t, u, v, p, q = reals("a b t u v p q")
x, y = sequences("x y")
EACH = "m <= i <= n"

cauchy_schwarz = claim(
    "lemma.cauchy_schwarz",
    "The Cauchy-Schwarz inequality",
    "sum(x[i]*y[i], i, m, n)^2 <= sum(x[i]^2, i, m, n)*sum(y[i]^2, i, m, n)",
)

young = claim(
    "lemma.young",
    "Young's inequality, as a weighted mean of two numbers",
    "u^t*v^(1-t) <= t*u + (1-t)*v",
    ["u >= 0", "v >= 0", "0 < t < 1"],
)

_X, _Y = "sum(x[i], i, m, n)", "sum(y[i], i, m, n)"
_MIXED = "sum(x[i]^t*y[i]^(1-t), i, m, n)"

interpolation = claim(
    "lemma.hoelder_interpolation",
    "Hölder's inequality, with exponents that add up to 1",
    f"{_MIXED} <= {_X}^t*{_Y}^(1-t)",
    ["0 < t < 1", f"x[i] >= 0 for {EACH}", f"y[i] >= 0 for {EACH}"],
)


@interpolation.proof
def _(proof: Proof) -> None:
    scaled = proof.have(
        "u^t*v^(1-t) <= a^t*b^(1-t)*(t*u/a + (1-t)*v/b)",
        "Young's inequality",
        by=young.at({u: u / a, v: v / b}),
        where=["u >= 0", "v >= 0", "a > 0", "b > 0"],
    )
    total = proof.have(
        f"{_MIXED} <= a^t*b^(1-t)*(t*{_X}/a + (1-t)*{_Y}/b)",
        "term by term",
        by=scaled.at({u: x[i], v: y[i]}),
        where=["a > 0", "b > 0"],
    )
    for name, whole in (("x", _X), ("y", _Y)):
        with proof.given(f"{whole} <= 0"):
            zero = proof.have(f"{name}[i] = 0 for {EACH}", "no term is negative")
            proof.have(f"{_MIXED} = 0", by=zero)
    with proof.given(f"{_X} > 0", f"{_Y} > 0"):
        proof.have(f"{_MIXED} <= {_X}^t*{_Y}^(1-t)", by=total.at({a: _X, b: _Y}))


def _powers(term: str, exponent: str = "p") -> str:
    return f"sum(abs({term})^{exponent}, i, m, n)"


hoelder = claim(
    "lemma.hoelder",
    "Hölder's inequality",
    f"sum(abs(x[i]*y[i]), i, m, n) <= {_powers('x[i]')}^(1/p)*{_powers('y[i]', 'q')}^(1/q)",
    ["p > 0", "q > 0", "1/p + 1/q = 1"],
)


@hoelder.proof
def _(proof: Proof) -> None:
    values = {x: Lambda(i, Abs(x[i]) ** p), y: Lambda(i, Abs(y[i]) ** q), t: 1 / p}
    mixed = "sum((abs(x[i])^p)^(1/p)*(abs(y[i])^q)^(1 - 1/p), i, m, n)"
    first, second = _powers("x[i]"), _powers("y[i]", "q")
    conjugate = proof.have("1 - 1/p = 1/q")
    roots = proof.have("abs(u*v) = (abs(u)^p)^(1/p)*(abs(v)^q)^(1 - 1/p)", by=conjugate)
    proof.chain(
        "sum(abs(x[i]*y[i]), i, m, n)",
        equals(mixed, "term by term", by=roots.at({u: x[i], v: y[i]})),
        at_most(f"{first}^(1/p)*{second}^(1 - 1/p)", by=interpolation.at(values)),
        equals(f"{first}^(1/p)*{second}^(1/q)", by=conjugate),
    )


hoelder_signed = claim(
    "lemma.hoelder_signed",
    "Hölder's inequality for an inner product",
    f"abs(sum(x[i]*y[i], i, m, n)) <= {_powers('x[i]')}^(1/p)*{_powers('y[i]', 'q')}^(1/q)",
    hoelder.where,
)


@hoelder_signed.proof
def _(proof: Proof) -> None:
    proof.have("abs(sum(x[i]*y[i], i, m, n)) <= sum(abs(x[i]*y[i]), i, m, n)", "term by term")
    proof.cite(hoelder)


minkowski = claim(
    "lemma.minkowski",
    "Minkowski's inequality",
    f"{_powers('x[i] + y[i]')}^(1/p) <= {_powers('x[i]')}^(1/p) + {_powers('y[i]')}^(1/p)",
    "p >= 1",
)


@minkowski.proof
def _(proof: Proof) -> None:
    both, first, second = map(_powers, ("x[i] + y[i]", "x[i]", "y[i]"))
    with proof.given("a > 0", "b > 0"):
        tangent = proof.have("b^p + p*b^(p-1)*(u - b) <= u^p", "a power is convex", where="u >= 0")
        mean = (u + v) / (a + b)
        convex = proof.have(
            "(u + v)^p/(a + b)^p <= (a*(u/a)^p + b*(v/b)^p)/(a + b)",
            "two tangents at the weighted mean",
            by=[tangent.at({u: u / a, b: mean}), tangent.at({u: v / b, b: mean})],
            where=["u >= 0", "v >= 0"],
        )
        each = proof.have(
            "abs(u + v)^p <= (a + b)^(p-1)*(a*abs(u)^p/a^p + b*abs(v)^p/b^p)",
            by=[
                convex.at({u: Abs(u), v: Abs(v)}),
                proof.have("abs(u + v)^p <= (abs(u) + abs(v))^p"),
            ],
        )
        total = proof.have(
            f"{both} <= (a + b)^(p-1)*(a*{first}/a^p + b*{second}/b^p)",
            "term by term",
            by=each.at({u: x[i], v: y[i]}),
        )
    positive = proof.have("abs(u)^p > 0", where="u != 0")
    for name, whole, other in (("x", first, second), ("y", second, first)):
        with proof.given(f"{whole} <= 0"):
            term = proof.have(f"abs({name}[i])^p <= 0", "no term is negative", where=EACH)
            zero = proof.have(
                f"{name}[i] = 0", by=[term, positive.at({u: f"{name}[i]"})], where=EACH
            )
            proof.have(f"{both} = {other}", by=zero)
    norms = {a: f"{first}^(1/p)", b: f"{second}^(1/p)"}
    with proof.given(f"{first} > 0", f"{second} > 0"):
        bound = proof.have(f"{both} <= ({norms[a]} + {norms[b]})^p", by=total.at(norms))
        proof.have(f"{both}^(1/p) <= {norms[a]} + {norms[b]}", "take roots", by=bound)


nested_norms = claim(
    "lemma.nested_norms",
    "The p-norm falls as p grows",
    f"{_powers('x[i]', 'q')}^(1/q) <= {_powers('x[i]')}^(1/p)",
    "0 < p <= q",
)


@nested_norms.proof
def _(proof: Proof) -> None:
    whole = _powers("x[i]")
    each = proof.have("u^q <= u^p*a^(q/p - 1)", where=["u >= 0", "u^p <= a"])
    with proof.given(EACH):
        term = proof.have("abs(x[i])^p <= sum(abs(x[j])^p, j, m, n)", "no term is negative")
        scaled = proof.have(
            "abs(x[i])^q <= abs(x[i])^p*sum(abs(x[j])^p, j, m, n)^(q/p - 1)",
            by=[term, each.at({u: Abs(x[i]), a: whole})],
        )
    total = proof.have(f"{_powers('x[i]', 'q')} <= {whole}*{whole}^(q/p - 1)", by=scaled)
    proof.have(f"{_powers('x[i]', 'q')} <= {whole}^(q/p)", by=total)
