"""The terms that users can type, as LaTeX."""

import re

from gtproofs.kernel.terms import HALF, E, Term, is_natural, is_variable, power
from gtproofs.typeset.forms import figures

LATEX_SIGNS = {"lt": "<", "le": r"\leq", "eq": "=", "ne": r"\neq"}
GREEK = re.compile(
    "alpha|beta|gamma|delta|(var)?epsilon|zeta|eta|theta|kappa|lambda|[mn]u|xi|rho|sigma|tau|phi"
    "|chi|psi|omega|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_TEMPLATES = {
    "pi": r"\pi",
    "abs": r"\left|#\right|",
    "atan": r"\arctan\left(#\right)",
    "gamma": r"\Gamma\left(#\right)",
    "loggamma": r"\log\Gamma\left(#\right)",
    "polygamma": r"\psi^{(#)}\left(#\right)",
    "binomial": r"\binom{#}{#}",
    "defined": r"#\text{ is defined}",
    **{op: rf"\{op}\left(#\right)" for op in ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{op: rf"\{op}\left(#, #\right)" for op in ("min", "max")},
    **{op: f"# {sign} #" for op, sign in LATEX_SIGNS.items()},
}


def latex(term: Term) -> str:
    r"""
    >>> from gtproofs.kernel.terms import variable
    >>> print(latex(1 - variable("beta") ** 2 / (3 * variable("x_1"))))
    1 - \frac{{\beta}^{2}}{3\,x_{1}}
    """
    op, args = term.op, term.args
    if is_variable(term):
        ((stem, index),) = re.findall(r"^(.[^_\d]*)_?(.*)", term.data)
        return _word(stem) + f"_{{{_word(index)}}}" * bool(index)
    if op == "add":
        return joined_by_signs([latex(arg) for arg in args])
    if op in ("mul", "num") or is_reciprocal(term):
        return _product(args if op == "mul" else (term,))
    if op == "exp":
        return "e" if term is E else f"e^{{{latex(args[0])}}}"
    if op == "pow" and args[1] is HALF:
        return rf"\sqrt{{{latex(args[0])}}}"
    if op in ("pow", "factorial"):
        simple = is_variable(args[0]) or (is_natural(args[0]) and args[0].data < 10**6)
        base = f"{{{latex(args[0])}}}" if simple else _bracketed(args[0])
        return f"{base}!" if op == "factorial" else f"{base}^{{{latex(args[1])}}}"
    args = args[op == "apply" :]
    name = _word(term.args[0].data[0]) if op == "apply" else rf"\operatorname{{{op}}}"
    general = rf"{name}\left({', '.join('#' * len(args))}\right)"
    parts = map(latex, args)
    return re.sub("#", lambda _: next(parts), _TEMPLATES.get(op, general))


def _word(word: str) -> str:
    if GREEK.fullmatch(word):
        return "\\" + word
    plain = re.sub(r"[^\w']|_", r"\\_", word)
    return plain if len(word) < 2 or word.isdigit() else rf"\mathit{{{plain}}}"


def _bracketed(term: Term) -> str:
    return rf"\left({latex(term)}\right)"


def _product(factors: tuple[Term, ...]) -> str:
    sign = ""
    above: list[Term | str] = []
    below: list[Term | str] = []
    for factor in factors:
        if factor.op == "num":
            sign = "-" * (factor.data < 0)
            above += [_digits(part) for part in figures(abs(factor.data.p))]
            below += [_digits(part) for part in figures(factor.data.q)]
        elif is_reciprocal(factor):
            below.append(power(factor.args[0], -factor.args[1]))
        else:
            above.append(factor)
    if not below:
        return sign + _juxtaposed(above, alone=False)
    return rf"{sign}\frac{{{_juxtaposed(above)}}}{{{_juxtaposed(below)}}}"


def _digits(figure: str) -> str:
    return re.sub(r"\^(\d+)", r"^{\1}", figure)


def _juxtaposed(factors: list[Term | str], alone: bool = True) -> str:
    printed = ""
    for factor in factors:
        part = factor if isinstance(factor, str) else latex(factor)
        is_loose = part[0] == "-" or (isinstance(factor, Term) and factor.op == "add")
        if is_loose and not (alone and len(factors) == 1):
            part = rf"\left({part}\right)"
        printed += (r" \cdot " if re.match(r"\{?\d", part) else r"\,") * bool(printed) + part
    return printed or "1"


def joined_by_signs(parts: list[str]) -> str:
    signed = (f"- {part[1:]}" if part[0] == "-" else f"+ {part}" for part in parts[1:])
    return " ".join([parts[0], *signed])


def is_reciprocal(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].data < 0
