"""Notation that usually means something we do not read. It is refused, never read as arithmetic."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gtproofs.errors import InputError
from gtproofs.syntax.functions import BINDERS, FUNCTION_NAMES, function_named
from gtproofs.syntax.tokens import Token
from gtproofs.typeset.names import CONSTANTS, GREEK

MAX_VARIABLES = 50
ALSO_VARIABLES = ("gamma", "beta", "zeta", *BINDERS)  # functions only if a bracket follows

_NORM = "norms are not read; write sqrt(sum(x[i]^2, i, 1, n)), or |x| for a number"
_INNER = "vectors are not read; write an inner product as sum(x[i]*y[i], i, 1, n)"
_CONDITIONS = "give conditions with --where, and write 'at least' as >="
ADVICE = {
    **dict.fromkeys(("not", "¬"), "write the opposite relation"),
    **dict.fromkeys(("if", "where", "when", "implies", "given", "=>", "⇒", "⟹"), _CONDITIONS),
    **dict.fromkeys("‖∥", _NORM),
    **dict.fromkeys("⟨⟩⊤@", _INNER),
    **dict.fromkeys("≈≃≲≳≪≫∝≍", "state the error, as in f = g + O(h) as n -> inf"),
    **dict.fromkeys(("iid", "i.i.d"), "add the condition independent(X[i])"),
    **dict.fromkeys("⊥⫫", "write independent(X, Y)"),
    "∑": "write sum(f, i, a, b)",
    "∏": "write prod(f, i, a, b)",
    "∫": "write integral(f, x, a, b)",
    "∂": "write diff(f, x)",
    "'": "write a derivative as diff(f, x); transposes are not read",
    "_": "write a term of a sequence as x[i]",
    "%": "write a percentage as a fraction, and a remainder with floor",
    "\\": "LaTeX is not read; write sqrt(x), a/b and <=",
    "lg": "write log2 or log10",
    "nan": "it is not a number",
    "choose": "write binomial(n, k)",
    "mod": "write a remainder as a - m*floor(a/m)",
}
"""For signs and words that are never part of a formula."""
_USUAL_FUNCTIONS = {
    **dict.fromkeys(
        ("KL", "D_KL", "kl", "H", "TV", "Ent"),
        "write the divergence or entropy out, as in sum(p[i]*log(p[i]/q[i]), i, 1, n)",
    ),
    **dict.fromkeys(("Phi", "Φ"), "the normal distribution function is erfc(-x/sqrt(2))/2"),
    **dict.fromkeys(("O", "o", "Theta"), "an order needs its limit: add 'as n -> inf'"),
    **dict.fromkeys(("Omega", "Ω"), "write f = Omega(g) as g = O(f)"),
    **dict.fromkeys(("psi", "ψ"), "write digamma(x)"),
    **dict.fromkeys(("SD", "sd", "std"), "write sqrt(Var[X])"),
    **dict.fromkeys(("N", "Normal", "Poisson", "Bin"), "give a law as X ~ Normal(0, 1)"),
    **dict.fromkeys(("hat", "bar", "tilde"), "use a name such as p_hat"),
    "V": "write a variance as Var[X]",
    "W": "write Lambert's function as lambertw(x)",
    "C": "write a binomial coefficient as binomial(n, k)",
    "B": "write the beta function as beta(a, b)",
    "int": "write integral(f, x, a, b), or floor(x)",
    "norm": _NORM,
    "dot": _INNER,
}


def unknown_function(name: str) -> str:
    """Advice, which is never to make a product of it."""
    from difflib import get_close_matches

    near = get_close_matches(name.lower(), FUNCTION_NAMES, 1) if len(name) > 2 else []
    stem = function_named(name.partition("_")[0])
    if name in _USUAL_FUNCTIONS:
        return _USUAL_FUNCTIONS[name]
    if name.partition("_")[0] in ("E", "P", "Pr", "Var", "Cov"):
        return "leave out the subscript, and say what is random with --random"
    if stem in ("sum", "prod", "max", "min", "limit", "supremum", "log"):
        return "write it as in sum(f, i, a, b), maximum(f, i, a, b) or log(x, base)"
    return f"did you mean {near[0]}?" if near else "write its formula out; a sequence is x[i]"


def is_operator(name: str) -> bool:
    """Whether it is a known operator with a subscript, such as `E_p` or `sum_i`."""
    stem, mark, _ = name.partition("_")
    is_function = _is_function(stem) or function_named(stem) in BINDERS
    return bool(mark) and (is_function or stem in ("E", "P", "Pr", "Var", "Cov", "int"))


def is_word(name: str) -> bool:
    """Whether, before another factor, it looks like a function applied to that: `tr A`."""
    is_letter = len(name) < 2 or name in (*GREEK, *CONSTANTS, "eps")
    return is_operator(name) or (name.isalpha() and not is_letter)


def _is_function(name: str) -> bool:
    return function_named(name) not in (None, *ALSO_VARIABLES)


def variable_names(texts: Sequence[list[Token]]) -> set[str]:
    """The names that are plainly used as variables, once the texts are seen to be unambiguous."""
    names = {
        token.text
        for typed in texts
        for token, following in pairwise(typed)
        if token.kind == "name" and not _is_function(token.text)
        if following.text != "(" and not (following.text in ("[", "{") and following.attached)
        if token.text not in ("all", "some", "integer", "real", "is") or following.kind != "name"
    } - {*CONSTANTS, *ADVICE}
    if len(names) > MAX_VARIABLES:
        raise InputError(f"a statement may have at most {MAX_VARIABLES} variables")
    for name in sorted(names - {*GREEK, "eps"}):
        _refuse_run_together(name, names)
    _refuse_vector_notation([token for typed in texts for token in typed])
    return names


def _refuse_run_together(name: str, names: set[str]) -> None:
    pieces = sorted({*names, "e", "pi"} - {name}, key=len, reverse=True)
    piece = "|".join(map(re.escape, pieces))
    if applied := re.fullmatch(r"(E|[Vv]ar|[Cc]ov)([A-Z]+\d*)", name):
        raise InputError(f"{name} is ambiguous: write {applied[1]}[{applied[2]}], or rename it")
    for cut in range(len(name) - 1, 1, -1):
        argument = name[cut:]
        is_argument = argument in pieces or re.fullmatch(r"\d\w*|[kmnpxyz]", argument)
        if is_argument and _is_function(name[:cut]) and name[:cut] not in ("max", "min"):
            raise InputError(f"{name} is ambiguous: write {name[:cut]}({argument}), or rename it")
    if len(factors := re.findall(piece, name)) > 1 and "".join(factors) == name:
        raise InputError(f"{name} is ambiguous: write {'*'.join(factors)}, or use another name")
    if re.fullmatch(r"[a-z]C[a-z\d]", name):
        raise InputError(f"{name} is ambiguous: write binomial({name[0]}, {name[2]})")


def _refuse_vector_notation(typed: list[Token]) -> None:
    """Patterns that span several tokens, matched in a copy where only true spaces remain."""
    spelt = "".join(
        " " * (not token.attached) + ("\n" if token.kind == "end" else token.text)
        for token in typed
    )
    is_exponent_only = not re.search(r"(?<![\w^])T(?!\w)", spelt)
    transposed = r"(?:[^\W\d]\w*|[)\]])\^T\b" + ("" if is_exponent_only else r" ?[^\W\d]\b(?![(])")
    primed = re.findall(r"\w'(\s?\*\s?[^\W\d])?", spelt)
    always_leads = r"|\w+' ?\* ?\w+" * all(primed)  # as in x'*y
    patterns = {
        transposed: f"{_INNER}. If T is a number, write the power as ^(T)",
        r"\b(\w+)'(?: ?[^\W\d]\b|[^\W\d]|\*\1\b(?!'))"
        + always_leads: f"{_INNER}, and a derivative as diff(f, x)",
        r"<\w+, ?\w+>(?!=)": _INNER,
        r"\bd[a-z]? ?/ ?d[a-z]\b": "write a derivative as diff(f, x), or rename the variables",
        r"(?<![\w.])\d{1,3},0\d+": "write a number without commas, as 1000 or 1_000 or 0.05",
    }
    for pattern, advice in patterns.items():
        if found := re.search(pattern, spelt):
            raise InputError(f"{found[0][:40]} is ambiguous: {advice}")


def refuse_comma_in_number(function: str, typed: Sequence[Token]) -> None:
    """In `max(x, 1,500)` and `log(2,500)` the comma may be part of a number."""
    commas = [place for place, token in enumerate(typed[:-1]) if token.text == ","]
    if function not in ("min", "max", "log") or (function != "log" and len(commas) < 2):
        return
    is_spaced = any(not typed[place + 1].attached for place in commas)
    for before, comma, after in (typed[place - 1 : place + 2] for place in commas):
        is_tight = before.kind == after.kind == "number" and comma.attached and after.attached
        if is_tight and (is_spaced or (len(after.text) == 3 and after.text.isdigit())):
            raise InputError(
                f"{before.text[:20]},{after.text[:20]} is ambiguous: write one number without a"
                " comma, or put a space between two"
            )
