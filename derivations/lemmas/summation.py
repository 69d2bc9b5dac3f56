"""Summation"""

from gtproofs.derive import claim, integers, sequences

FOR_THE_PROVER = True

d, m, n = integers("d m n")
x, y = sequences("x y")

telescoping = claim(
    "lemma.telescoping",
    "A telescoping sum",
    "sum(x[i], i, m, n) = y[n+1] - y[m]",
    ["m <= n + 1", "x[i] = y[i+1] - y[i] for m <= i <= n"],
)

binomial_theorem = claim(
    "lemma.binomial_theorem",
    "The binomial theorem",
    "sum(binomial(n, k)*a^k*b^(n-k), k, 0, n) = (a + b)^n",
    "n >= 0",
)
