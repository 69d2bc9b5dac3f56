"""The twelve numbered results, as the paper writes them."""

from gtproofs.derive import Main

_GT = r"R_n(\hat{M}_k^{GT}, \Delta)"
_SMALL = r"o\left(\frac{1}{n}\right)"
_PEAK = r"(k+1; n, \frac{k}{n-1})"
_LAST = r"\frac{(k+2)(n-1)}{(n-k-1)^2} \mathrm{Bin}(k+2; n, \frac{k+1}{n-1}) + " + _SMALL
_PAIR_ROOT = r"\sqrt{8 \pi^3 e^{-2} k^2 (1 - 2k/n)}"
_ROOT = r"\sqrt{2 \pi k (1 - k/n)}"
_TRIANGLE = r"\max_{q_1, q_2 \in \Delta_2}"


def _decay(left: str, right: str) -> str:
    return rf"\exp(-n D_{{KL}}({left} \| {right}))"


MAIN = [
    Main(
        "Theorem 1",
        ["painsky.thm1", "painsky.thm1.order"],
        "p. 9",
        r"For fixed $k \ge 0$, $$R_n(\hat{M}_k^{GT}, p) = \frac{-(k+1)^2}{n(n-2k)(n-2k-1)}"
        r" \mathbb{E}(\Phi_{k+1}^2) + \left(\frac{k+1}{n}\right)^2 \mathbb{E}(\Phi_{k+1})"
        rf" + \frac{{(k+1)(k+2)}}{{(n-k)(n-k-1)}} \mathbb{{E}}(\Phi_{{k+2}}) + {_SMALL}$$",
    ),
    Main(
        "Proposition 2",
        "painsky.prop2",
        "p. 9",
        r"For $\psi : [0,1]^2 \to \mathbb{R}$, $$\sum_{u \ne v} p(u) p(v) \psi(p(u), p(v)) \le"
        rf" {_TRIANGLE} \psi(q_1, q_2)$$ where $\Delta_2$ has $q_1, q_2 \ge 0$ and"
        r" $q_1 + q_2 \le 1$.",
    ),
    Main(
        "Proposition 3",
        "painsky.prop3",
        "p. 9",
        r"For $\phi : [0,1] \to \mathbb{R}$,"
        r" $$\sum_u p(u) \phi(p(u)) \le \max_{q \in [0,1]} \phi(q)$$",
    ),
    Main(
        "Theorem 4",
        ["painsky.thm4", "painsky.thm4.order"],
        "p. 10",
        r"For fixed $k \ge 1$: if $f^*_{n,k+1} \le f^{\max}_{n,k+1}$, then"
        rf" $${_GT} \le \frac{{(n-2k)(n-2k-1)(k+1)^2}}{{4n^3}} + {_LAST}$$ and otherwise"
        rf" $${_GT} \le \frac{{-(k+1)^2 (n-1)^2}}{{k^2 n (n-2k)^2}} \mathrm{{Bin}}^2{_PEAK}"
        rf" + \left(\frac{{k+1}}{{n}}\right)^2 \frac{{n-1}}{{k}} \mathrm{{Bin}}{_PEAK} + {_LAST}$$",
    ),
    Main(
        "Theorem 5",
        ["painsky.thm5", "painsky.thm5.order"],
        "p. 11",
        rf"For fixed $k \ge 1$ and $n \gg k$, $${_GT} \le \frac{{g(k)}}{{n}} + {_SMALL}$$",
    ),
    Main(
        "Theorem 6",
        "painsky.thm6",
        "p. 14",
        rf"For $0 < 2k < n$, $${_GT} \le"
        rf" \frac{{(q_1^* - k/n)^2 / (q_1^* - 1/2)^2}}{{{_PAIR_ROOT}}} {_decay('2k/n', '2q_1^*')}"
        rf" + \frac{{(1 - k/n)(k/n + 1/n)}}{{(1 - t_1^*) {_ROOT}}} {_decay('k/n', 't_1^*')}"
        rf" + \frac{{t_2^*}}{{{_ROOT}}} {_decay('k/n', 't_2^*')}$$"
        r" where $t_1^* = k/(n-1)$, $t_2^* = (k+1)/(n+1)$, and $q_1^*$ is the better of the roots"
        r" $q_1^{\pm}$ of (30).",
    ),
    Main(
        "Corollary 7",
        "painsky.cor7",
        "p. 15",
        rf"For $0 < 2k < n$, $${_GT} \le \sqrt{{\frac{{2}}{{\pi}}}}"
        r" \frac{\sqrt{k}}{n \sqrt{1 - k/n}} + O\left(\frac{1}{\sqrt{k} n}\right)$$",
    ),
    Main(
        "Theorem 8",
        "painsky.thm8",
        "p. 16",
        r"For $1 < 2k \le n$, $$R_n(\hat{M}_k^{ML}, \Delta) \le"
        rf" \frac{{(1 - (k/n)/q_2^*)^2}}{{{_PAIR_ROOT}}} {_decay('2k/n', '2q_2^*')}"
        rf" + \frac{{(q^* - k/n)^2 / q^*}}{{{_ROOT}}} {_decay('k/n', 'q^*')}$$"
        r" where $q_2^*$ and $q^*$ are the better of the roots $q_2^{\pm}$ and $q^{\pm}$ of (38).",
    ),
    Main(
        "Theorem 9",
        ["painsky.thm9", "painsky.thm9.order"],
        "p. 17",
        r"For every $k \ge 0$, the hybrid that uses Good-Turing for $k \le n^{2/5}$ and ML beyond"
        r" has $$R_n(\hat{M}_k^{hyb}, \Delta) = O(n^{-4/5})$$",
    ),
    Main(
        "Proposition 10",
        "painsky.prop10",
        "p. 18",
        rf"With $\omega$ as in (50), $${_TRIANGLE} \omega(q_1, q_2)"
        r" = \max_{q \in [0, 1/2]} \omega(q, q)$$",
    ),
    Main(
        "Proposition 11",
        "painsky.prop11",
        "p. 28",
        rf"With $\rho$ as in (28), $${_TRIANGLE} \rho(q_1, q_2)"
        r" = \max_{q \in [0, 1/2]} \rho(q, q)$$",
    ),
    Main(
        "Proposition 12",
        "painsky.prop12",
        "p. 29",
        rf"With $\psi$ as in Section 5, $${_TRIANGLE} \psi(q_1, q_2)"
        r" = \max_{q \in [0, 1/2]} \psi(q, q)$$",
    ),
]
