"""When sums, means and suprema are defined: their bodies must be defined and bounded."""

from collections.abc import Iterable

from gtproofs.kernel.compactness import EXTREME_VALUES
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.terms import (
    Term,
    body_at,
    defined,
    fresh,
    is_natural,
    is_variable,
    is_whole,
    le,
    lt,
    subterms,
)
from gtproofs.kernel.theorems import Sequent, Theorem, require, rule
from gtproofs.logic.sampling import (
    OUTCOME,
    SAMPLING,
    bounded,
    is_random,
    is_sampled,
    kind,
    operands,
)

_CONTINUOUS = ("add", "mul", "min", "max", "polygamma", *[op for op in UNARY if op != "floor"])
_KEEP_BOUNDED = ("add", "mul", "min", "max", "abs", "exp", "sin", "cos", "atan", "tanh")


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


def range_of(binder: Term, variables: tuple[Term, ...], support_only: bool = False) -> list[Term]:
    """Where the variables run. Symbols of probability 0 carry no weight in a sum."""
    if kind(binder) == "mean":
        return []
    if kind(binder) in ("sum", "sup"):
        return [le(binder.args[0], variables[0]), le(variables[0], binder.args[1])]
    ceiling = [le(sum(variables), 1)] if variables else []
    return [(lt if support_only else le)(0, v) for v in variables] + ceiling


def outside(binder: Term, variables: tuple[Term, ...], hypotheses: Iterable[Term]) -> list[Term]:
    """The hypotheses, checked to say nothing about what the binder runs over."""
    kept = list(hypotheses)
    require(all(h.variables.isdisjoint(variables) for h in kept), "a hypothesis limits the range")
    return kept + [SAMPLING] * is_sampled(binder)


@rule(EXTREME_VALUES)
def bounded_body(binder: Term, variables: tuple[Term, ...], body_defined: Theorem) -> Sequent:
    """The body is defined and bounded on its range."""
    body = opened(binder, variables)
    require(body_defined.conclusion is defined(body), "the premise is about another term")
    span = range_of(binder, variables)
    conditions = outside(binder, variables, body_defined.hypotheses.difference(span))
    if binder.op == "sum":
        require(all(map(is_whole, binder.args[:2])), "the limits must be whole")
        conditions += map(defined, binder.args[:2])
    else:
        moving = _Moving(frozenset(variables))
        require(moving.is_bounded(body, kind(binder) != "mean"), "the body may be unbounded")
        conditions += [le(*binder.args[:2])] if kind(binder) == "sup" else []
        conditions += {bounded(part.args[0]) for part in subterms(body) if kind(part) == "call"}
    return conditions, defined(binder)


@rule()
def defined_atom(atom: Term) -> Sequent:
    """A count or mass is defined where its arguments are in range."""
    return sample_conditions(atom), defined(atom)


def sample_conditions(atom: Term) -> list[Term]:
    require(kind(atom) in RANDOM and atom.args[-1] is OUTCOME, "not a count or a mass")
    require(
        all(is_whole(arg) and not is_random(arg) for arg in operands(atom)),
        "n and j must be fixed integers",
    )
    draws, seen = operands(atom)
    return [SAMPLING, le(0, draws), le(1 if kind(atom) == "phi" else 0, seen)]


class _Moving:
    """Sufficient conditions on a term's form, as some variables (or the sample) move."""

    def __init__(self, variables: frozenset[Term]) -> None:
        self.variables = variables

    def moves(self, term: Term) -> bool:
        return not term.variables.isdisjoint(self.variables)

    def is_bounded(self, term: Term, compact: bool) -> bool:
        """`compact`: the term is known to be defined on a whole closed bounded range."""
        op, args = kind(term), operands(term)
        if not self.moves(term) or term in self.variables - {OUTCOME} or op == "call":
            return True
        if compact and self.is_continuous(term):
            return True
        if op in RANDOM:
            return not any(map(self.moves, args))
        if op == "ite":  # a moving condition leaves each branch a range that need not be closed
            closed = compact and not self.moves(args[0])
            return all(self.is_bounded(branch, closed) for branch in args[1:])
        if op == "pow":
            return is_natural(args[1]) and self.is_bounded(args[0], compact)
        if op in BINDERS and op != "mean":
            return self._binder_is_bounded(term, compact)
        return op in _KEEP_BOUNDED and all(self.is_bounded(arg, compact) for arg in args)

    def _binder_is_bounded(self, binder: Term, compact: bool) -> bool:
        inner = bound_variables(binder, *self.variables)
        body, limits = opened(binder, inner), operands(binder)[:-1]
        if binder.op == "sum":
            return not any(map(self.moves, limits)) and self.is_bounded(body, compact)
        # With limits that move continuously, the joint range is closed and bounded again.
        joint = _Moving(self.variables.union(inner))
        steady = compact and all(map(self.is_continuous, limits))
        return (steady or not limits) and joint.is_bounded(body, steady)

    def is_continuous(self, term: Term) -> bool:
        """Whether the term is continuous wherever it is defined."""
        op, args = term.op, term.args
        if not self.moves(term) or term in self.variables:
            return True
        if op == "pow":  # 0^e jumps at e = 0
            return not self.moves(args[1]) and self.is_continuous(args[0])
        if op == "ite":
            return not self.moves(args[0]) and all(map(self.is_continuous, args[1:]))
        if op == "sum":
            body = opened(term, bound_variables(term, *self.variables))
            return not any(map(self.moves, args[:2])) and self.is_continuous(body)
        return op in _CONTINUOUS and all(map(self.is_continuous, args))
