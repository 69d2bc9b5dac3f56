"""How each operator and notion is displayed, as text and as mathematics.

In a template `#1` is the first part. In LaTeX it gets brackets unless the template encloses it, and
`#(1)` gets them only if it is a sum.
"""

from enum import IntEnum
from typing import NamedTuple

from gtproofs.kernel.terms import Definition, Term
from gtproofs.typeset.hints import Hints

Strength = IntEnum(
    "Strength", "FOR AS IMPLIES OR AND SURELY RELATION SUM OPERATOR PRODUCT POWER ATOM"
)
"""How tightly a formula holds together. An operator reaches over the product on its right."""


class Display(NamedTuple):
    text: str
    latex: str
    strength: Strength = Strength.ATOM
    needs: tuple[Strength, ...] = ()  # a weaker part is put in brackets


def _operator(text: str, latex: str) -> Display:
    return Display(text, latex, Strength.OPERATOR)


def _words(template: str, strength: Strength, *needs: Strength) -> Display:
    """The same words in both."""
    pieces = template.replace("#1", "\0#1\0").replace("#2", "\0#2\0").replace("#3", "\0#3\0")
    latex = "".join(p if p[0] == "#" else rf"\text{{{p}}}" for p in pieces.split("\0") if p)
    return Display(template, latex, strength, needs)


def _law(name: str, text: str, latex: str) -> Display:
    return Display(f"#1 ~ {name}{text}", rf"#1 \sim {latex}", Strength.RELATION)


_FOR, _AS, _IMPLIES, _OR, _AND, _SURELY, _RELATION, *_, _POWER, _ATOM = Strength
DISPLAYS: dict[str, Display] = {
    # The kernel's functions of numbers
    "e": Display("e", "e"),
    "pi": Display("pi", r"\pi"),
    "euler_gamma": Display("euler_gamma", r"\gamma_{\mathrm{E}}"),
    **{
        name: Display(f"{name}(#1)", rf"\{name}(#1)")
        for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    **{name: Display(f"{name}(#1)", rf"\operatorname{{{name}}}(#1)") for name in ("erf", "erfc")},
    "atan": Display("atan(#1)", r"\arctan(#1)"),
    "sqrt": Display("sqrt(#1)", r"\sqrt{#1}"),
    "abs": Display("Abs(#1)", r"\lvert #1\rvert"),
    "min": Display("Min(#1)", r"\min\{#1\}"),
    "max": Display("Max(#1)", r"\max\{#1\}"),
    "floor": Display("floor(#1)", r"\lfloor #1\rfloor"),
    "ceil": Display("ceil(#1)", r"\lceil #1\rceil"),
    "factorial": Display("#1!", "#1!", _POWER, (_ATOM,)),
    "binomial": Display("binomial(#1, #2)", r"\binom{#1}{#2}"),
    "gamma": Display("gamma(#1)", r"\Gamma(#1)"),
    "loggamma": Display("loggamma(#1)", r"\log\Gamma(#1)"),
    "polygamma": Display("polygamma(#1, #2)", r"\psi^{(#1)}(#2)"),
    "uppergamma": Display("uppergamma(#1, #2)", r"\Gamma(#1, #2)"),
    "lowergamma": Display("lowergamma(#1, #2)", r"\gamma(#1, #2)"),
    "lambertw": Display("lambertw(#1)", "W_{0}(#1)"),
    "zeta": Display("zeta(#1)", r"\zeta(#1)"),
    "zeta_derivative": Display("zeta_derivative(#1, #2)", r"\zeta^{(#1)}(#2)"),
    # Analysis
    "inf": Display("inf", r"\infty"),
    "-inf": Display("-inf", r"-\infty"),
    "term": Display("#1[#2]", "#1_{#2}"),
    "sum": _operator("sum(#1, #2, #3, #4)", r"\sum_{#2 = #3}^{#4} #(1)"),
    "prod": _operator("prod(#1, #2, #3, #4)", r"\prod_{#2 = #3}^{#4} #(1)"),
    "maximum": _operator("maximum(#1, #2, #3, #4)", r"\max_{#3 \leq #2 \leq #4} #(1)"),
    "minimum": _operator("minimum(#1, #2, #3, #4)", r"\min_{#3 \leq #2 \leq #4} #(1)"),
    "supremum": _operator("supremum(#1, #2, #3, #4)", r"\sup_{#3 < #2 < #4} #(1)"),
    "infimum": _operator("infimum(#1, #2, #3, #4)", r"\inf_{#3 < #2 < #4} #(1)"),
    "integral": _operator("integral(#1, #2, #3, #4)", r"\int_{#3}^{#4} #(1)\,\mathrm{d}#2"),
    "supremum over": _operator("supremum(#1, #2 with #3)", r"\sup_{#2 :\, #3} #(1)"),
    "infimum over": _operator("infimum(#1, #2 with #3)", r"\inf_{#2 :\, #3} #(1)"),
    "integral over": _operator("integral(#1, #2 with #3)", r"\int_{#3} #(1)\,\mathrm{d}#2"),
    "diff": _operator("diff(#1, #2)", r"\frac{\partial}{\partial #2} #(1)"),
    "derivative_at": Display(
        "derivative_at(#1, #2, #3)", r"[\frac{\partial}{\partial #2} #(1)]_{#2 = #3}"
    ),
    "limit": _operator("limit(#1, #2, #3)", r"\lim_{#2 \to #3} #(1)"),
    "limit over": _operator("limit(#1, #2, #3, #4)", r"\lim_{#2 \to #3,\; #4} #(1)"),
    "O": Display("O(#1)", "O(#1)"),
    "o": Display("o(#1)", "o(#1)"),
    "Theta": Display("Theta(#1)", r"\Theta(#1)"),
    "as": Display("#1 as #2", r"#1 \text{ as } #2", _AS, (_RELATION,)),
    "tends": Display("#1 -> #2", r"#1 \to #2", _RELATION),
    "accumulates": _words("it is possible that #1", _FOR),
    "uniformly": Display("uniformly in #1", r"\text{ uniformly in } #1", _AS),
    "with": Display("with #1", r"\text{ with } #1", _AS, (_OR,)),
    "integer": _words("integer #1", _ATOM),
    "real": _words("real #1", _ATOM),
    "function": _words("function #1", _ATOM),
    "sequence": _words("sequence #1", _ATOM),
    # Logic
    "true": _words("true", _ATOM),
    "false": _words("false", _ATOM),
    "defined": _words("#1 is defined", _RELATION),
    "finite": _words("#1 is finite", _RELATION),
    "not": _words("not #1", _SURELY, _ATOM),
    "implies": _words("#1 implies #2", _IMPLIES, _OR, _OR),
    "surely": _words("#1 surely", _SURELY, _RELATION),
    "for": _words("#1 for #2", _FOR, _AS, _OR),
    "for all": _words("#1 for all #2", _FOR, _AS),
    "for all with": _words("#1 for all #2 with #3", _FOR, _AS, _FOR, _OR),
    "for some": _words("#1 for some #2", _FOR, _AS),
    "the": _words("the #1 such that #2", _FOR),
    "lambda": Display("#1 -> #2", r"#1 \mapsto #2", _FOR),
    "with values": Display("[#1 with #2]", "[#1]_{#2}"),
    "if": _words("#1 if #2", _FOR),
    "else if": _words("#1 if #2", _FOR),
    "otherwise": _words("#1 otherwise", _FOR),
    "indicator": Display("1{#1}", r"\mathbf{1}\{#1\}"),
    "test": Display("1[#1]", r"\mathbf{1}[#1]"),  # undefined where its sides are
    # Probability
    "mean": Display("E[#1]", r"\mathbb{E}[#1]"),
    "variance": Display("Var[#1]", r"\operatorname{Var}[#1]"),
    "covariance": Display("Cov[#1, #2]", r"\operatorname{Cov}[#1, #2]"),
    "probability": Display("P[#1]", r"\mathbb{P}(#1)"),
    "independent": Display("independent(#1)", r"#1 \text{ are independent}", _RELATION),
    "Bernoulli": _law("Bernoulli", "(#2)", r"\mathrm{Bernoulli}(#2)"),
    "Rademacher": _law("Rademacher", "", r"\mathrm{Rademacher}"),
    "Binomial": _law("Binomial", "(#2, #3)", r"\mathrm{Binomial}(#2, #3)"),
    "Poisson": _law("Poisson", "(#2)", r"\mathrm{Poisson}(#2)"),
    "Uniform": _law("Uniform", "(#2, #3)", r"\mathrm{Uniform}(#2, #3)"),
    "Exponential": _law("Exponential", "(rate=#2)", r"\mathrm{Exponential}(\text{rate } #2)"),
    "Normal": _law("Normal", "(#2, variance=#3)", r"\mathrm{Normal}(#2, \text{variance } #3)"),
    "ChiSquare": _law("ChiSquare", "(#2)", r"\chi^{2}_{#2}"),
    # One distribution, and draws from it
    "symbols": _operator("sum_#2[#1]", r"\sum_{#2} #(1)"),
    "pairs": _operator("sum_(#2!=#3)[#1]", r"\sum_{#2 \neq #3} #(1)"),
    "sup": _operator("sup_(#3<=#2<=#4)[#1]", r"\sup_{#3 \leq #2 \leq #4} #(1)"),
    "Phi": Display("Phi(#1, #2)", r"\Phi_{#2}^{(#1)}"),
    "Mass": Display("Mass(#1, #2)", "M_{#2}^{(#1)}"),
    "phi of n": Display("Phi_#1", r"\Phi_{#1}", needs=(_ATOM,)),
    "mass of n": Display("M_#1", "M_{#1}", needs=(_ATOM,)),
    "uniform": Display(
        "p is uniform on #1 symbols", r"p \text{ uniform on } #1 \text{ symbols}", _RELATION
    ),
    "worst case": _operator("sup_p[#1]", r"\sup_{p} #(1)"),
    "for some p": _words("#1 for some distribution", _FOR, _AS),
    "sampling": _words("for every distribution", _RELATION),
}

SIGNS = {"<": "<", "<=": r"\leq", "=": "=", "!=": r"\neq", ">": ">", ">=": r"\geq"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Look(NamedTuple):
    """How a definition's author wants it shown. As text, that is by its name."""

    latex: str = ""
    parameters: tuple[Term, ...] = ()  # an argument that is its own parameter can go unwritten
    written: int | None = None  # how many arguments are written in any case
    hints: Hints | None = None  # for its formula


LOOKS: dict[Definition, Look] = {}
"""Filled in by whoever makes a definition. A certificate cannot add to it."""
