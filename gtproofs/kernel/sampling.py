"""What independent draws imply about the counts Phi_j and the masses M_j."""

from gtproofs.kernel.terms import Term, body_at, build, eq, fresh, is_variable, is_whole, le, mul
from gtproofs.kernel.theorems import Fact, Sequent, require
from gtproofs.logic.sampling import (
    OUTCOME,
    SAMPLING,
    expectation,
    is_random,
    kind,
    operands,
    over_pairs,
    over_symbols,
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


def pair_variables(*others: Term) -> tuple[Term, ...]:
    return fresh("p_u", *others), fresh("p_v", *others)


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


def first_moment(atom: Term) -> Sequent:
    """The binomial law of one count."""
    return sample_conditions(atom), eq(expectation(atom), _one_symbol(atom))


def second_moment(left: Term, right: Term) -> Sequent:
    """The joint law of two counts."""
    conditions = sample_conditions(left) + sample_conditions(right)
    (n, i), (draws, j) = operands(left), operands(right)
    require(n is draws, "the two must come from one sample")
    u, v = pair_variables(left, right)
    trinomial = build("binomial", n, i) * build("binomial", n - i, j)
    joint = trinomial * u ** _order(left) * v ** _order(right) * (1 - u - v) ** (n - i - j)
    pairs = over_pairs((u, v), build("ite", le(i + j, n), joint, 0))
    diagonal = build("ite", eq(i, j), 1, 0) * _one_symbol(left, weighted=kind(right) == "mass")
    return conditions, eq(expectation(mul(left, right)), pairs + diagonal)


def _order(atom: Term) -> Term:
    """The power of p_u left in the body, once the sum has taken one as its weight."""
    return operands(atom)[1] if kind(atom) == "mass" else operands(atom)[1] - 1


def _one_symbol(atom: Term, weighted: bool = False) -> Term:
    n, j = operands(atom)
    (u,) = pair_variables(atom)[:1]
    chance = build("binomial", n, j) * u ** (_order(atom) + int(weighted)) * (1 - u) ** (n - j)
    return over_symbols(u, build("ite", le(j, n), chance, 0))
