"""Named laws, by their spellings and the names of their parameters."""

from collections.abc import Callable, Sequence

from gtproofs.errors import InputError
from gtproofs.kernel.terms import Term
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.vocabulary import named_laws
from gtproofs.typeset.hints import Hints

_LAWS = {  # other spellings, and the parameters
    "Bernoulli": ("ber bern", "p"),
    "Rademacher": ("rad", ""),
    "Binomial": ("bin binom", "n p"),
    "Poisson": ("poi pois", "mean"),
    "Uniform": ("u unif", "a b"),
    "Exponential": ("exp", "rate"),
    "Normal": ("n gaussian", "mean variance"),
    "ChiSquare": ("chi2 chisq chisquared χ2", "k"),
}
_KEYWORDS: dict[tuple[str, str], tuple[str, Callable[[Term], Term]]] = {
    **{("Normal", name): ("variance", lambda sd: sd**2) for name in ("sd", "std", "sigma")},
    **{("Exponential", name): ("rate", lambda mean: 1 / mean) for name in ("mean", "scale")},
    ("Normal", "var"): ("variance", lambda variance: variance),
}


def law_named(spelling: str) -> str | None:
    word = spelling.lower()
    return next(
        (n for n, (others, _) in _LAWS.items() if word in (n.lower(), *others.split())), None
    )


def has_law(hints: Hints, subject: Term, name: str, given: Sequence[tuple[str, Term]]) -> Term:
    """Each parameter comes with its keyword, or an empty one."""
    wanted, values = _LAWS[name][1].split(), {}
    for place, (keyword, value) in enumerate(given[: len(wanted)]):
        keyword, converted = _KEYWORDS.get((name, keyword), (keyword, lambda same: same))
        values[keyword or wanted[place]] = converted(value)
    if len(given) != len(wanted) or set(values) != set(wanted):
        raise InputError(f"write this law as {name}" + f"({', '.join(wanted)})" * bool(wanted))
    if any(OUTCOME in value.free for value in values.values()):
        raise InputError(f"the parameters of {name} cannot be random")
    return named_laws()[name](
        hints.function_of([OUTCOME], subject), *map(values.__getitem__, wanted)
    )
