"""Elementary inequalities"""

from sympy import exp, log

from gtproofs.derive import Le, Proof, at_most, claim, equals, reals

x, y, a, b = reals("x y a b")

exp_tangent = claim("lemma.exp_tangent", "The tangent to exp at 0", Le(1 + x, exp(x)))
log_tangent = claim("lemma.log_tangent", "The tangent to log at 1", Le(log(x), x - 1), x > 0)


mean_power = claim(
    "lemma.mean_power",
    "Arithmetic and geometric means",
    Le(x**a * y**a, ((x + y) / 2) ** (2 * a)),
    [x >= 0, y >= 0, a >= 0],
)


@mean_power.proof
def _(proof: Proof) -> None:
    mean = (x + y) / 2
    means = proof.have(Le(x * y, mean**2), "the difference is a square")
    proof.chain(
        x**a * y**a,
        equals((x * y) ** a),
        at_most((mean**2) ** a, "powers keep order", by=means),
        equals(mean ** (2 * a)),
    )


_mode = a / (a + b)
_beta, _beta_at_mode = x**a * (1 - x) ** b, _mode**a * (1 - _mode) ** b


beta_peak = claim(
    "lemma.beta_peak",
    "The peak of a beta density",
    Le(_beta, _beta_at_mode),
    [Le(0, x, 1), a >= 0, b >= 0, a + b > 0],
)


@beta_peak.proof
def _(proof: Proof) -> None:
    inside = [x > 0, x < 1, a > 0, b > 0]
    left, right = x / _mode, (1 - x) / (1 - _mode)
    exponent = a * log(left) + b * log(right)
    tangents = log_tangent.at({x: left}), log_tangent.at({x: right})
    negative = proof.have(Le(exponent, 0), "two tangents to log", by=tangents, where=inside)
    proof.chain(
        _beta,
        equals(_beta_at_mode * exp(exponent)),
        at_most(_beta_at_mode, by=negative),
        where=inside,
    )
