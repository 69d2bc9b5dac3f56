"""Names as they are shown. No name can pass for a constant, a function of ours or a formula."""

import re
import unicodedata

from gtproofs.typeset.table import DISPLAYS

_LETTERS = (
    "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ "
    "lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω "
    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ"
)
GREEK: dict[str, str] = dict(re.findall(r"(\w+) (\w)", _LETTERS))
CONSTANTS = {
    **dict.fromkeys(("e", "E"), "e"),
    **dict.fromkeys(("pi", "π", "Pi", "PI"), "pi"),
    **dict.fromkeys(("euler_gamma", "EulerGamma", "eulergamma"), "euler_gamma"),
    **dict.fromkeys(("inf", "oo", "infinity", "Infinity", "Inf", "infty"), "inf"),
}
"""Each spelling of a constant."""
_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f]*(?:'*|\^?\*)")
_OURS = {
    name.lower()
    for display in DISPLAYS.values()
    for name in re.findall(r"^(\w\w+)[(\[]", display.text)
}


def shown_name(name: str, is_called: bool = False) -> str:
    """In quotes, if it could be mistaken.

    >>> print(shown_name("x_1"), shown_name("Pi"), shown_name("x < 1"), shown_name("exp", True))
    x_1 "Pi" "x < 1" "exp"
    """
    is_word = _WORD.fullmatch(name) and unicodedata.is_normalized("NFKC", name)
    is_ours = is_called and ((name.lower() in _OURS and name != "phi") or name in ("P", "O", "o"))
    if is_word and name not in CONSTANTS and not is_ours:
        return name
    return '"' + "".join(c if c.isprintable() and c != '"' else "?" for c in name) + '"'
