"""Names as LaTeX. A user's name is text, and never becomes a command of the user's choice."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from gtproofs.syntax.notation import Definition

Tags = tuple[tuple[type, str], ...]

_LETTERS = (
    "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ "
    "lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω "
    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ"
)
GREEK = dict(re.findall(r"(\w+) (\w)", _LETTERS))
_COMMANDS = {spelling: f"\\{name}" for name in GREEK for spelling in (name, GREEK[name])}
ESCAPES = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}


def name(spelling: str) -> str:
    r"""
    >>> print(name("q_1"), name("theta2"), name("n_max"), name(r"\input"))
    q_{1} \theta_{2} n_{\mathrm{max}} \text{\textbackslash{}input}
    """
    if parts := re.fullmatch(r"([^\W\d_]+)(?:_([^\W_]+)|(\d+))?('*|\^?\*)", spelling):
        stem, index, mark = parts[1], parts[2] or parts[3], parts[4]
        raised = f"^{{{mark[-1]}}}" if mark.strip("'") else mark
        return _word(stem) + (f"_{{{_word(index)}}}" if index else "") + raised
    return text(spelling)


def _word(word: str) -> str:
    if word in _COMMANDS:
        return _COMMANDS[word]
    if not word.isascii():
        return text(word)
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def text(words: str) -> str:
    visible = ("?" if unicodedata.category(c)[0] == "C" else c for c in words)
    return rf"\text{{{''.join(ESCAPES.get(c, c) for c in visible)}}}"


def tags_for(definitions: Iterable[type[Definition]]) -> Tags:
    """A subscript for each definition that would look like another: the rest of its name."""
    alike: dict[str, list[type]] = defaultdict(list)
    for definition in dict.fromkeys(definitions):
        alike[re.sub(r"#\(?\d\)?|\\left|\\right|[{}\s]", "", definition.template)].append(
            definition
        )
    found: list[tuple[type, str]] = []
    for rivals in (rivals for rivals in alike.values() if len(rivals) > 1):
        names = [rival.__name__.split("_") for rival in rivals]
        shared = set(names[0]).intersection(*names)
        rests = [" ".join(word for word in words if word not in shared) for words in names]
        if len(set(rests)) < len(rests):
            rests = [str(number) for number in range(1, len(rests) + 1)]
        found += [(rival, rest) for rival, rest in zip(rivals, rests, strict=True) if rest]
    return tuple(found)
