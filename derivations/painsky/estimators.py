"""Definitions and earlier work (section 2)"""

from collections import Counter
from collections.abc import Iterator

from gtproofs.derive import Eq, Le, Mass, Mean, Proof, claim, computation, note
from gtproofs.occupancy.definitions import GT
from gtproofs.occupancy.formulas import k, n

eq1_2 = note(
    "painsky.eq1-2",
    "Equations (1) and (2)",
    "Definitions: Phi_k is the number of symbols that appear k times in n independent draws, and"
    " M_k is their total probability.",
)


def _banana() -> Iterator[tuple[str, bool]]:
    profile = Counter("banana".count(symbol) for symbol in "abcn")
    for times in range(4):
        yield f"Phi_{times} = {profile[times]}", profile[times] == 1


banana = computation(
    "painsky.banana",
    "The example after (1)",
    "For the sample b, a, n, a, n, a from the alphabet {a, b, c, n}, Phi_k = 1 for k = 0, ..., 3.",
    scope="the four values of k, by counting",
    cases=_banana,
    rigorous=True,
)

eq3_4 = note(
    "painsky.eq3-4",
    "Equations (3) and (4)",
    "Definitions of the add-c and Good-Turing estimators of M_k.",
)

eq5_8 = note(
    "painsky.eq5-8",
    "Equations (5) to (8)",
    "Rates cited from McAllester and Schapire (2000) and Drukh and Mansour (2005). They are quoted"
    " without constants or their dependence on the confidence level, and are not checked here.",
)

eq9_14 = note(
    "painsky.eq9-14",
    "Equations (9) to (14)",
    "Definitions of the smooth Good-Turing and profile maximum likelihood estimators, and of the"
    " risk, the additive risk and their worst cases. A bound on a worst case is stated here as a"
    " bound for every distribution.",
)

_bias = Mean(GT(n, k)) - Mean(Mass(n, k))


ms_bias = claim(
    "painsky.ms_bias",
    "The bias of Good-Turing",
    Le(-(k + 1) / (n - k), _bias, (k + 1) / (n - k)),
    [k >= 0, k < n],
    remark="Cited from McAllester and Schapire (2000) as an upper bound. It holds on both sides,"
    " and gives the bias of order 1/n that is cited from Juang and Lo (1994).",
)


@ms_bias.proof
def _(proof: Proof) -> None:
    estimate, next_mass = Mean(GT(n, k)), Mean(Mass(n, k + 1))
    proof.have(
        Eq((n - k) * _bias, (k + 1) * next_mass - k * estimate), "by the binomial law, term by term"
    )
    for mean in (estimate, next_mass):
        proof.have(Le(0, mean), "it is not negative on any sample")
        proof.have(Le(mean, 1), "it is at most 1 on every sample")
