"""Entropy and divergences"""

from sympy import Abs, Lambda, sqrt

from gtproofs.derivations.lemmas.norms import cauchy_schwarz
from gtproofs.derive import Proof, claim, integers, reals, sequences

FOR_THE_PROVER = True

i, m, n = integers("i m n")
u, v = reals("u v")
p, q, x, y = sequences("p q x y")
POSITIVE = ["p[i] > 0 for m <= i <= n", "q[i] > 0 for m <= i <= n"]
DISTRIBUTIONS = [*POSITIVE, "sum(p[i], i, m, n) = 1", "sum(q[i], i, m, n) = 1"]
KL = "sum(p[i]*log(p[i]/q[i]), i, m, n)"
L1 = "sum(abs(p[i] - q[i]), i, m, n)"
AFFINITY = "sum(sqrt(p[i]*q[i]), i, m, n)"

log_sum = claim(
    "lemma.log_sum",
    "The log-sum inequality",
    f"sum(p[i], i, m, n)*log(sum(p[i], i, m, n)/sum(q[i], i, m, n)) <= {KL}",
    ["m <= n", *POSITIVE],
)

gibbs = claim("lemma.gibbs", "Gibbs' inequality", f"0 <= {KL}", DISTRIBUTIONS)

pinsker = claim("lemma.pinsker", "Pinsker's inequality", f"{L1}^2 <= 2*{KL}", DISTRIBUTIONS)


@pinsker.proof
def _(proof: Proof) -> None:
    each = proof.have(
        "abs(u - v)*t <= u*log(u/v) - u + v + t^2*(u + 2*v)/6",
        "3 (u - v)^2 is at most (2u + 4v)(u log(u/v) - u + v)",
        by=proof.have("3*(u - v)^2 <= (2*u + 4*v)*(u*log(u/v) - u + v)", where=["u > 0", "v > 0"]),
        where=["u > 0", "v > 0"],
    )
    total = proof.have(
        f"{L1}*t <= {KL} - sum(p[i], i, m, n) + sum(q[i], i, m, n)"
        " + t^2*(sum(p[i], i, m, n) + 2*sum(q[i], i, m, n))/6",
        "term by term",
        by=each.at({u: p[i], v: q[i]}),
    )
    proof.have(f"{L1}^2 <= 2*{KL}", by=total.at({reals("t"): L1}))


le_cam = claim(
    "lemma.le_cam",
    "Le Cam's inequality between total variation and affinity",
    f"{L1}^2 <= 4*(1 - {AFFINITY}^2)",
    DISTRIBUTIONS,
)


@le_cam.proof
def _(proof: Proof) -> None:
    apart, together = (f"sum((sqrt(p[i]) {sign} sqrt(q[i]))^2, i, m, n)" for sign in "-+")
    roots = sqrt(p[i]), sqrt(q[i])
    values = {x: Lambda(i, Abs(roots[0] - roots[1])), y: Lambda(i, roots[0] + roots[1])}
    proof.have(f"{L1}^2 <= {apart}*{together}", by=cauchy_schwarz.at(values))
    proof.have(f"{apart} = 2 - 2*{AFFINITY}")
    proof.have(f"{together} = 2 + 2*{AFFINITY}")


bretagnolle_huber = claim(
    "lemma.bretagnolle_huber",
    "The Bretagnolle-Huber inequality",
    f"{L1}^2 <= 4*(1 - exp(-{KL}))",
    ["m <= n", *DISTRIBUTIONS],
)


@bretagnolle_huber.proof
def _(proof: Proof) -> None:
    logs = proof.have(f"-{KL} <= 2*log({AFFINITY})", "Jensen's inequality")
    proof.have(f"exp(-{KL}) <= {AFFINITY}^2", by=logs)
    proof.cite(le_cam)
