"""Inequalities between the moments of random variables"""

from gtproofs.derive import Claim, Proof, claim, random_variables, reals

FOR_THE_PROVER = True

Y, Z = random_variables("Y Z")
a, b, c, p, q, u, v, y, z = reals("a b c p q u v y z")


def _triangle(name: str, title: str, square: str, product: str) -> Claim:
    both, first, second = (square.format(term) for term in ("Y + Z", "Y", "Z"))
    stated = claim(name, title, f"sqrt({both}) <= sqrt({first}) + sqrt({second})")

    @stated.proof
    def _(proof: Proof) -> None:
        roots = proof.have("c <= sqrt(a)*sqrt(b)", where=["a >= 0", "b >= 0", "c^2 <= a*b"])
        bound = proof.have(f"{product}^2 <= {first}*{second}")
        cross = proof.have(
            f"{product} <= sqrt({first})*sqrt({second})",
            by=[bound, roots.at({a: first, b: second, c: product})],
        )
        expanded = proof.have(f"{both} = {first} + 2*{product} + {second}")
        whole = proof.have(
            "sqrt(v) <= sqrt(a) + sqrt(b)",
            where=["a >= 0", "b >= 0", "0 <= v <= (sqrt(a) + sqrt(b))^2"],
        )
        squared = proof.have(f"{both} <= (sqrt({first}) + sqrt({second}))^2", by=[cross, expanded])
        proof.have(*stated.statement, by=[squared, whole.at({v: both, a: first, b: second})])

    return stated


minkowski_for_means = _triangle(
    "lemma.minkowski_for_means", "Minkowski's inequality in mean square", "E[({})^2]", "E[Y*Z]"
)
deviation_of_sum = _triangle(
    "lemma.deviation_of_sum", "Standard deviations are subadditive", "Var[{}]", "Cov[Y, Z]"
)

fourth_moment = claim(
    "lemma.fourth_moment",
    "Littlewood's inequality between the first, second and fourth moments",
    "E[Y^2]^3 <= E[abs(Y)]^2*E[Y^4]",
)


@fourth_moment.proof
def _(proof: Proof) -> None:
    quartic = proof.have("3*c^2*y^2 <= 2*c^3*abs(y) + y^4", where="c >= 0")
    means = proof.have(
        "3*c^2*E[Y^2] <= 2*c^3*E[abs(Y)] + E[Y^4]", by=quartic.at({y: Y}), where="c >= 0"
    )
    with proof.given("E[abs(Y)] > 0"):
        proof.have(*fourth_moment.statement, by=means.at({c: "E[Y^2]/E[abs(Y)]"}))
    with proof.given("E[abs(Y)] <= 0", "E[Y^2] > 0"):
        proof.have(*fourth_moment.statement, by=means.at({c: "sqrt(E[Y^4]/E[Y^2] + 1)"}))
    proof.have(*fourth_moment.statement, where="E[Y^2] <= 0")


_MIXED, _FIRST, _SECOND = "E[abs(Y*Z)]", "E[abs(Y)^p]", "E[abs(Z)^q]"
hoelder_for_means = claim(
    "lemma.hoelder_for_means",
    "Hölder's inequality for random variables",
    f"{_MIXED} <= {_FIRST}^(1/p)*{_SECOND}^(1/q)",
    ["p > 0", "q > 0", "1/p + 1/q = 1"],
)


@hoelder_for_means.proof
def _(proof: Proof) -> None:
    (goal,) = hoelder_for_means.statement
    young = proof.have("u*v <= u^p/p + v^q/q", "Young's inequality", where=["u >= 0", "v >= 0"])
    with proof.given("a > 0", "b > 0"):
        each = proof.have(
            "abs(y*z)/(a*b) <= abs(y)^p/(p*a^p) + abs(z)^q/(q*b^q)",
            by=young.at({u: "abs(y)/a", v: "abs(z)/b"}),
        )
        means = proof.have(
            f"{_MIXED}/(a*b) <= {_FIRST}/(p*a^p) + {_SECOND}/(q*b^q)", by=each.at({y: Y, z: Z})
        )
        with proof.given(f"{_FIRST} <= a^p", f"{_SECOND} <= b^q"):
            shares = [
                proof.have(f"{_FIRST}/(p*a^p) <= 1/p"),
                proof.have(f"{_SECOND}/(q*b^q) <= 1/q"),
            ]
            unit = proof.have(f"{_MIXED}/(a*b) <= 1", by=[means, *shares])
            bound = proof.have(f"{_MIXED} <= a*b", by=unit)
    with proof.given(f"{_FIRST} > 0", f"{_SECOND} > 0"):
        proof.have(goal, by=bound.at({a: f"{_FIRST}^(1/p)", b: f"{_SECOND}^(1/q)"}))
    for name, own, other, rest in (
        (a, _FIRST, b, f"({_SECOND} + 1)^(1/q)"),
        (b, _SECOND, a, f"({_FIRST} + 1)^(1/p)"),
    ):
        with proof.given(f"{own} <= 0"):
            small = bound.at({name: f"{_MIXED}/(2*{rest})", other: rest})
            none = proof.have(f"{_MIXED} <= 0", "any bound serves", by=small, where=f"{_MIXED} > 0")
            proof.have(goal, by=proof.have(f"{_MIXED} <= 0", by=none))
