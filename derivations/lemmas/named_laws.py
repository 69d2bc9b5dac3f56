"""Moments and generating functions of the named laws"""

from sympy import Lambda

from gtproofs.derivations.lemmas.binomials import binomial_theorem
from gtproofs.derive import (
    Claim,
    Eq,
    Proof,
    claim,
    equals,
    integers,
    random_variables,
    reals,
    sequences,
)

FOR_THE_PROVER = True

X = random_variables("X")
k, n = integers("k n")
x = sequences("x")
a, b, m, p, r, s, v = reals("a b m p r s v")


def _moments(name: str, law: str, *values: str) -> Claim:
    statement = [f"E[X^{power}] = {value}" for power, value in enumerate(values, 1)]
    title = f"The first moments of the {name.replace('_', '-')} law"
    return claim(f"lemma.{name}.moments", title, statement, f"X ~ {law}")


def _generating(name: str, law: str, value: str, *conditions: str) -> Claim:
    title = f"The generating function of the {name.replace('_', '-')} law"
    where = [f"X ~ {law}", *conditions]
    return claim(f"lemma.{name}.generating", title, f"E[exp(s*X)] = {value}", where)


normal = _generating("normal", "Normal(m, v)", "exp(s*m + v*s^2/2)")
normal_moments = _moments(
    "normal", "Normal(m, v)", "m", "m^2 + v", "m^3 + 3*m*v", "m^4 + 6*m^2*v + 3*v^2"
)
exponential = _generating("exponential", "Exponential(r)", "r/(r - s)", "s < r")
exponential_moments = _moments("exponential", "Exponential(r)", "1/r", "2/r^2", "6/r^3", "24/r^4")
chi_square = _generating("chi_square", "ChiSquare(r)", "(1 - 2*s)^(-r/2)", "2*s < 1")
chi_square_moments = _moments(
    "chi_square", "ChiSquare(r)", "r", "r*(r+2)", "r*(r+2)*(r+4)", "r*(r+2)*(r+4)*(r+6)"
)
uniform = _generating("uniform", "Uniform(a, b)", "(exp(s*b) - exp(s*a))/(s*(b - a))", "s != 0")
uniform_moments = _moments(
    "uniform",
    "Uniform(a, b)",
    *("(a + b)/2", "(a^2 + a*b + b^2)/3", "(a + b)*(a^2 + b^2)/4"),
    "(a^4 + a^3*b + a^2*b^2 + a*b^3 + b^4)/5",
)
bernoulli = _generating("bernoulli", "Bernoulli(p)", "1 - p + p*exp(s)")
bernoulli_moments = _moments("bernoulli", "Bernoulli(p)", "p", "p", "p", "p")
rademacher = _generating("rademacher", "Rademacher", "cosh(s)")
rademacher_moments = _moments("rademacher", "Rademacher", "0", "1", "0", "1")
poisson = _generating("poisson", "Poisson(r)", "exp(r*(exp(s) - 1))")
poisson_moments = _moments(
    "poisson", "Poisson(r)", "r", "r^2 + r", "r^3 + 3*r^2 + r", "r^4 + 6*r^3 + 7*r^2 + r"
)
binomial = _generating("binomial", "Binomial(n, p)", "(1 - p + p*exp(s))^n")
binomial_moments = _moments(
    "binomial",
    "Binomial(n, p)",
    *("n*p", "n*p + n*(n-1)*p^2", "n*p + 3*n*(n-1)*p^2 + n*(n-1)*(n-2)*p^3"),
    "n*p + 7*n*(n-1)*p^2 + 6*n*(n-1)*(n-2)*p^3 + n*(n-1)*(n-2)*(n-3)*p^4",
)
_MASS = "binomial(n, k)*p^k*(1-p)^(n-k)"


@binomial.proof
def _(proof: Proof) -> None:
    tilted = "sum(binomial(n, k)*(p*exp(s))^k*(1-p)^(n-k), k, 0, n)"
    proof.chain(
        "E[exp(s*X)]",
        equals(f"sum(exp(s*k)*{_MASS}, k, 0, n)"),
        equals(tilted),
        equals("(1 - p + p*exp(s))^n", by=binomial_theorem.at({a: "p*exp(s)", b: 1 - p})),
    )


balance = claim(
    "lemma.binomial.balance",
    "Neighbouring binomial masses balance",
    f"(1-p)*sum(k*x[k]*{_MASS}, k, 0, n) = p*sum((n-k)*x[k+1]*{_MASS}, k, 0, n)",
    ["n >= 0", "0 <= p <= 1"],
)


@balance.proof
def _(proof: Proof) -> None:
    following = "(k+1)*x[k+1]*binomial(n, k+1)*p^(k+1)*(1-p)^(n-k-1)"
    shifted = proof.have(f"sum(k*x[k]*{_MASS}, k, 0, n) = sum({following}, k, 0, n-1)")
    shorter = proof.have(
        f"sum((n-k)*x[k+1]*{_MASS}, k, 0, n) = sum((n-k)*x[k+1]*{_MASS}, k, 0, n-1)"
    )
    same = proof.have(f"(1-p)*sum({following}, k, 0, n-1) = p*sum((n-k)*x[k+1]*{_MASS}, k, 0, n-1)")
    proof.have(*balance.statement, by=[shifted, shorter, same])


@binomial_moments.proof
def _(proof: Proof) -> None:
    known = [proof.have(f"sum({_MASS}, k, 0, n) = 1", by=binomial_theorem.at({a: p, b: 1 - p}))]
    for power, stated in enumerate(binomial_moments.statement):
        weight = f"(n-k)*(k+1)^{power}" if power else "(n-k)"
        step = proof.have(
            f"(1-p)*sum(k^{power + 1}*{_MASS}, k, 0, n) = p*sum({weight}*{_MASS}, k, 0, n)",
            by=balance.at({x: Lambda(k, k**power)}),
        )
        known.append(
            proof.have(Eq(f"sum(k^{power + 1}*{_MASS}, k, 0, n)", stated.rhs), by=[step, *known])
        )
        proof.have(stated, by=known[-1])
