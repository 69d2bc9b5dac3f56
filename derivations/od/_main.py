"""The paper's lemma, theorems and corollaries, in its notation."""

from gtproofs.derive import Main

_MEAN = r"\mathbf{E}[M_n]"
_LOWER, _UPPER = r"\underline{\rho}", r"\overline{\rho}"

MAIN = [
    Main(
        "Lemma",
        ["od.lemma.lower", "od.lemma.upper"],
        "Section III-A",
        rf"For $x, y \in [0, 1]$, $$(1-x)^n F(x) < {_MEAN} < (1-y)^n + F(y)$$"
        r" where $F(x) = \sum_{p_i \le x} p_i$ is the accrual function.",
    ),
    Main(
        "Theorem 1",
        ["od.thm1", "od.thm1.order"],
        "Section III-A",
        rf"If $0 < {_LOWER} \le {_UPPER} < \infty$ and $\delta > 0$, then from some $n$ on"
        rf" $$n^{{-({_UPPER} + \delta)}} \le {_MEAN} \le n^{{-({_LOWER} - \delta)}}$$"
        rf" Here ${_LOWER}$ and ${_UPPER}$ are the lower and upper limits of"
        r" $\log F(x) / \log x$ at 0.",
    ),
    Main(
        "Theorem 2",
        ["od.thm2.forward", "od.thm2.forward.order", "od.thm2.converse", "od.thm2.converse.order"],
        "Section III-B",
        r"Let $r > 0$. The estimator $\hat{M}_n = 1/n^r$ has bias of order $1/n^r$ whenever"
        rf" ${_LOWER} > r$. No estimator that ignores the sample has such a bias for every"
        rf" distribution with ${_UPPER} < r$.",
    ),
    Main(
        "First corollary",
        ["od.cor1", "od.cor1.order"],
        "Section III-B",
        r"Where both rates exceed 1, $\hat{M}_n = 1/n$ does as well as Good-Turing asymptotically.",
    ),
    Main(
        "Second corollary",
        ["od.cor2", "od.cor2.order"],
        "Section III-B",
        "Each estimator that ignores the sample does worse than Good-Turing on some distribution"
        " whose rates are below 1.",
    ),
]
