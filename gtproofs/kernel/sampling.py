"""What independent draws imply about the counts Phi_j and the masses M_j."""

from gtproofs.kernel.terms import Term, body_at, fresh, is_variable, is_whole, le
from gtproofs.kernel.theorems import Fact, require
from gtproofs.logic.sampling import (
    OUTCOME,
    SAMPLING,
    is_random,
    kind,
    operands,
)

MULTINOMIAL = Fact(
    "Multinomial law",
    "In n independent draws the count of one symbol is binomial, and the counts of two are"
    " trinomial.",
    "Feller, An Introduction to Probability Theory and Its Applications I, VI.2 and VI.9",
)
AVERAGES = Fact(
    "Linearity and monotonicity of averages",
    "Probabilities are nonnegative and sum to 1, so averages of bounded functions are linear and"
    " keep order, and may be summed in any order.",
    "Billingsley, Probability and Measure, Theorems 16.1 and 18.3",
)
BINDERS = {"symbols": ["p_u"], "pairs": ["p_u", "p_v"], "sum": ["j"], "sup": ["t"], "mean": [""]}
RANDOM = ("phi", "mass")


def bound_variables(binder: Term, *others: Term) -> tuple[Term, ...]:
    """Unused variables of the right kind to open the binder with."""
    if kind(binder) == "mean":
        return (OUTCOME,)
    stems = BINDERS[kind(binder)]
    return tuple(fresh(s, binder, *others, integer=binder.op == "sum") for s in stems)


def opened(binder: Term, variables: tuple[Term, ...]) -> Term:
    """The body at arbitrary values, named by variables that the binder does not mention."""
    require(kind(binder) in BINDERS, "not a sum, mean or supremum")
    require(len(set(variables)) == len(variables) == len(BINDERS[kind(binder)]), "wrong variables")
    sort = "integer" if binder.op == "sum" else "real"
    require(all(is_variable(v) and v.op == sort for v in variables), f"needs {sort} variables")
    require((OUTCOME in variables) == (kind(binder) == "mean"), "only a mean binds the outcome")
    require(binder.variables.isdisjoint(variables), "the variable is already in use")
    return body_at(binder, *variables)


def sample_conditions(atom: Term) -> list[Term]:
    require(kind(atom) in RANDOM and atom.args[-1] is OUTCOME, "not a count or a mass")
    require(
        all(is_whole(arg) and not is_random(arg) for arg in operands(atom)),
        "n and j must be fixed integers",
    )
    draws, seen = operands(atom)
    return [SAMPLING, le(0, draws), le(1 if kind(atom) == "phi" else 0, seen)]
