"""Inequalities between the moments of random variables"""

from gtproofs.derive import Claim, Proof, claim, random_variables, reals

FOR_THE_PROVER = True

Y, Z = random_variables("Y Z")
a, b, c, v, y = reals("a b c v y")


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
