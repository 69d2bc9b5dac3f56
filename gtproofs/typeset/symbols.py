"""The LaTeX commands that a formula may use. Any other is refused, so none can run TeX's own."""

import re

from gtproofs.typeset.names import GREEK


def _table(pairs: str) -> dict[str, str]:
    return dict(re.findall(r"(\S+) (\S+)", pairs))


LETTERS = {f"\\{name}": letter for name, letter in GREEK.items()} | _table(
    r"\vartheta ϑ \varrho ϱ \Upsilon Υ \infty ∞ \partial ∂ \nabla ∇ \emptyset ∅ \top ⊤ \perp ⊥ "
    r"\star ⋆ \ast ∗ * ∗ \dagger † \circ ∘ \prime ′ ' ′ \dots … \ldots … \cdots ⋯ ! ! / / . . "
    r"| | \| ‖ \# # \% % \_ _ ? ? \forall ∀ \exists ∃ \vdots ⋮ \ddots ⋱"
)
OPERATIONS = _table(
    r"+ + - − \pm ± \mp ∓ \cdot ⋅ \times × \wedge ∧ \vee ∨ \cup ∪ \cap ∩ \setminus ∖ \otimes ⊗ "
    r"\oplus ⊕"
)
RELATIONS = _table(
    r"= = < < > > \leq ≤ \le ≤ \geq ≥ \ge ≥ \neq ≠ \ne ≠ \approx ≈ \sim ∼ \in ∈ \notin ∉ \to → "
    r"\rightarrow → \mapsto ↦ \mid ∣ \parallel ∥ \subset ⊂ \subseteq ⊆ \equiv ≡ \ll ≪ \gg ≫ : : "
    r"\propto ∝ \simeq ≃ \cong ≅ \asymp ≍ \prec ≺ \succ ≻ \preceq ⪯ \succeq ⪰ \lesssim ≲ "
    r"\gtrsim ≳"
)
PUNCTUATION = (",", ";")
SPACES = {" ": 0, r"\!": 0, r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, "\\ ": 0.3, r"\quad": 1}
SPACES[r"\qquad"] = 2
LARGE_OPERATORS = _table(r"\sum ∑ \prod ∏ \int ∫ \iint ∬ \sup sup \inf inf \lim lim")
FUNCTIONS = {
    f"\\{name}": name
    for name in [
        "log",
        "ln",
        "exp",
        "sin",
        "cos",
        "tan",
        "cot",
        "sinh",
        "cosh",
        "tanh",
        "arcsin",
        "arccos",
        "arctan",
        "min",
        "max",
        "det",
        "Pr",
    ]
}
OPENERS = _table(r"( ( [ [ \{ { \lvert | \lVert ‖ \lfloor ⌊ \lceil ⌈ \langle ⟨")
CLOSERS = _table(r") ) ] ] \} } \rvert | \rVert ‖ \rfloor ⌋ \rceil ⌉ \rangle ⟩")
CHARACTERS = LETTERS | OPERATIONS | RELATIONS | LARGE_OPERATORS | FUNCTIONS | OPENERS | CLOSERS

FONTS = {  # by their words in the names of Unicode's letters
    **dict.fromkeys((r"\mathrm", r"\operatorname"), ""),
    **dict.fromkeys((r"\boldsymbol", r"\bm"), "BOLD ITALIC"),
    r"\mathit": "ITALIC",
    r"\mathbf": "BOLD",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
}
ACCENTS = {
    **dict.fromkeys((r"\hat", r"\widehat"), "\u0302"),
    **dict.fromkeys((r"\tilde", r"\widetilde"), "\u0303"),
    **dict.fromkeys((r"\bar", r"\overline", r"\underline"), ""),
    r"\check": "\u030c",
    r"\dot": "\u0307",
    r"\vec": "\u20d7",
}
STACKS = (r"\frac", r"\tfrac", r"\dfrac", r"\binom")
ESCAPES = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}
