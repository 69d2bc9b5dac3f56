"""What independent draws imply about the counts Phi_j and the masses M_j."""

from gtproofs.kernel.bounded import pair_variables, sample_conditions
from gtproofs.kernel.terms import Term, build, eq, le, mul
from gtproofs.kernel.theorems import Fact, Sequent, require, rule
from gtproofs.logic.sampling import expectation, kind, operands, over_pairs, over_symbols

MULTINOMIAL = Fact(
    "Multinomial law",
    "In n independent draws the count of one symbol is binomial, and the counts of two are"
    " trinomial.",
    "Feller, An Introduction to Probability Theory and Its Applications I, VI.2 and VI.9",
)


@rule()
def not_negative(atom: Term) -> Sequent:
    """Counts and masses are not negative."""
    return sample_conditions(atom), le(0, atom)


@rule()
def within_sample(atom: Term) -> Sequent:
    """A mass is at most 1, and j Phi_j is at most n."""
    conditions = sample_conditions(atom)
    draws, seen = operands(atom)
    return conditions, le(atom, 1) if kind(atom) == "mass" else le(seen * atom, draws)


@rule(MULTINOMIAL)
def first_moment(atom: Term) -> Sequent:
    """The binomial law of one count."""
    return sample_conditions(atom), eq(expectation(atom), _one_symbol(atom))


@rule(MULTINOMIAL)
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
