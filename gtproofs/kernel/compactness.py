"""A continuous term is bounded on a closed bounded region."""

from gtproofs.kernel.connectives import exists, forall
from gtproofs.kernel.operators import OPERATORS, absolute
from gtproofs.kernel.terms import FOLDS, REAL, Term, defined, fresh, is_variable, le
from gtproofs.kernel.theorems import Fact, Sequent, require, rule

EXTREME_VALUES = Fact(
    "Extreme value theorem",
    "A continuous function on a closed bounded set is bounded",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, Theorem 4.15",
)


def is_continuous(term: Term, moving: frozenset[Term]) -> bool:
    """Whether its form makes the term continuous in these variables wherever it is defined."""
    op, args = term.op, term.args
    if term.variables.isdisjoint(moving) or op == REAL:
        return True
    if op in ("add", "mul", "min", "max"):
        fixed, free = args[:0], args
    elif op == "pow" and not (args[0].op == "num" and args[0].data > 0):  # 0^e jumps at e = 0
        fixed, free = args[1:], args[:1]
    elif op in FOLDS:
        fixed, free = args[:2], (args[2](fresh("i", term, integer=True)),)
    elif op == "ite":
        fixed, free = args[:1], args[1:]
    elif op == "pow" or (op in OPERATORS and OPERATORS[op].slope):
        fixed, free = args[:-1], args[-1:]
    else:
        return False
    is_steady = all(arg.variables.isdisjoint(moving) for arg in fixed)
    return is_steady and all(is_continuous(arg, moving) for arg in free)


@rule(EXTREME_VALUES)
def extreme_value(term: Term, *region: tuple[Term, ...]) -> Sequent:
    """A continuous function on a closed bounded set is bounded.

    Each part of the region is (variable, low, high), or else (condition,) with no real one in it.
    """
    names, moving, inside, wanted = list[Term](), frozenset[Term](), list[Term](), []
    for first, *ends in region:
        require(len(ends) in (0, 2), "a variable has two ends")
        if not ends:
            require(first.variables.isdisjoint(moving), "the region may not be closed")
            inside.append(first)
            continue
        is_new = is_variable(first) and all(first not in each.free for each in (*inside, *ends))
        require(is_new, "not a new variable")
        require(all(is_continuous(end, moving) for end in ends), "an end may jump")
        wanted += [forall(names, defined(end), *inside) for end in ends]
        names.append(first)
        moving |= {first} if first.op == REAL else set()
        inside += [le(ends[0], first), le(first, ends[1])]
    require(is_continuous(term, moving), "the term may jump")
    ceiling = fresh("B", term, *inside)
    bounded = exists(ceiling, forall(names, le(absolute(term), ceiling), *inside))
    return [*wanted, forall(names, defined(term), *inside)], bounded
