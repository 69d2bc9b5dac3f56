"""The steps of Markov's, Cantelli's and Chernoff's methods, solved for the probability"""

from sympy import Lambda

from gtproofs.derivations.lemmas.norms import cauchy_schwarz
from gtproofs.derive import (
    Mean,
    Proof,
    claim,
    integers,
    random_sequences,
    random_variables,
    reals,
    sequences,
)

FOR_THE_PROVER = True

X, Y = random_variables("X Y")
W, w = random_sequences("W"), sequences("w")
i, k, n = integers("i k n")
a, c, d, t, v, x = reals("a c d t v x")

markov_solved = claim(
    "lemma.markov_solved",
    "Markov's inequality, for a variable with any lower bound",
    "P[X >= t] <= d",
    ["X >= a", "a < t", "E[X] - a <= d*(t - a)"],
)


@markov_solved.proof
def _(proof: Proof) -> None:
    proof.have("(t - a)*P[X >= t] <= E[X] - a", "at every outcome")


cantelli_solved = claim(
    "lemma.cantelli_solved",
    "Cantelli's inequality, by the moments about the threshold",
    "P[X >= t] <= d",
    ["E[X - t] < 0", "d < 1", "(1 - d)*E[(X - t)^2] <= E[X - t]^2"],
)


@cantelli_solved.proof
def _(proof: Proof) -> None:
    parabola = proof.have(
        "P[X >= t] <= 1 + 2*a*E[X - t] + a^2*E[(X - t)^2]", "at every outcome", where="a >= 0"
    )
    proof.have("P[X >= t] <= d", by=parabola.at({a: "(d - 1)/E[X - t]"}))


_RATE = "(2*x/(t + c*x))"
best_rate = claim(
    "lemma.best_rate",
    "The rate at which a sub-gamma exponent reaches -x",
    [f"0 < {_RATE}", f"c*{_RATE} < 1", f"v*{_RATE}^2/(2*(1 - c*{_RATE})) - t*{_RATE} <= -x"],
    ["0 < x", "0 <= c", "c*x < t", "2*v*x <= (t - c*x)^2"],
)

_EXCESS = "((y - c*x)/(v + c*(y - c*x)))"
rate_for_mean = claim(
    "lemma.rate_for_mean",
    "A rate at which a sub-gamma exponent is below a line",
    [
        f"0 < {_EXCESS}",
        f"c*{_EXCESS} < 1",
        f"x + v*{_EXCESS}^2/(2*(1 - c*{_EXCESS})) < y*{_EXCESS}",
    ],
    ["0 < v", "0 <= c", "c*x <= t", "2*v*x <= (t - c*x)^2", "t < y"],
)

jensen = claim("lemma.jensen_exponential", "Jensen's inequality for exp", "exp(E[X]) <= E[exp(X)]")


second_moment = claim("lemma.second_moment", "A variance is not negative", "E[X]^2 <= E[X^2]")
covariance = claim("lemma.covariance", "A correlation is at most 1", "Cov[X, Y]^2 <= Var[X]*Var[Y]")


_SQUARES = "(n - k + 1)*sum({}, i, k, n)"
square_of_sum = claim(
    "lemma.square_of_sum",
    "The mean square of a sum of dependent variables",
    f"E[sum(W[i], i, k, n)^2] <= {_SQUARES.format('E[W[i]^2]')}",
    "k <= n",
)
variance_of_sum = claim(
    "lemma.variance_of_sum",
    "The variance of a sum of dependent variables",
    f"Var[sum(W[i], i, k, n)] <= {_SQUARES.format('Var[W[i]]')}",
    "k <= n",
)


@square_of_sum.proof
def _(proof: Proof) -> None:
    each = proof.have(f"sum(w[i], i, k, n)^2 <= {_SQUARES.format('w[i]^2')}", by=cauchy_schwarz)
    squares = proof.have("E[sum(W[i]^2, i, k, n)] = sum(E[W[i]^2], i, k, n)")
    whole = proof.have(
        "E[sum(W[i], i, k, n)^2] <= (n - k + 1)*E[sum(W[i]^2, i, k, n)]",
        by=[each.at({w: Lambda(i, W[i])}), squares],
    )
    proof.have(*square_of_sum.statement, by=[whole, squares])


@variance_of_sum.proof
def _(proof: Proof) -> None:
    centred = proof.have("E[sum(W[i] - E[W[i]], i, k, n)^2] = Var[sum(W[i], i, k, n)]")
    bound = square_of_sum.at({W: Lambda(i, W[i] - Mean(W[i]))})
    proof.have(*variance_of_sum.statement, by=[centred, bound])
