"""Floors, as integer unknowns between their defining bounds."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from math import lcm

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.fractions import is_root, rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import next_integer
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    Term,
    fresh,
    is_whole,
    le,
    lt,
    number,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import deepening, join_cases
from gtproofs.prover.context import Context, attempt, joined, need

_MOST_FLOORS, _LARGEST_MODULUS = 8, 12


def by_defining_bounds(context: Context, goal: Term, effort: int) -> Theorem:
    """Put an integer k with k <= u < k + 1 for floor(u). Failing that, split by remainders."""
    floors = _floors(goal, *[h for h in context.ordered if h.variables & goal.variables])
    need(0 < len(floors) <= _MOST_FLOORS)
    floors += [quotient for quotient in _quotients(floors) if quotient not in floors]
    used = (goal, *context.ordered)
    names = {term: fresh(f"k{i}", *used, integer=True) for i, term in enumerate(floors, 1)}
    lemmas = [lemma for term in floors for lemma in _bounds(context, term)]
    origins = [*context.ordered, *[lemma.conclusion for lemma in lemmas]]
    inner, target = context.under(substitute(h, names) for h in origins), substitute(goal, names)
    arguments = {name: substitute(term.args[0], names) for term, name in names.items()}
    arguments |= {n: n for n in sorted(goal.variables, key=rank) if n.op == "integer"}
    roots = [(name, argument) for name, argument in arguments.items() if name is not argument]
    cases = list(_remainders(arguments))
    if effort > 1:  # the values around 0 are often special, above all under a root
        special = [k for k, u in roots if len(roots) == 1 or any(map(is_root, forms.atoms(u)))]
        cases += [le(name, value) for name in special for value in (-2, -1, 0, 1)]

    def finish(case: Context) -> Theorem:
        squares = [lemma for pair in roots for lemma in _squared(case, *pair)]
        larger = case.assuming(*[lemma.conclusion for lemma in squares])
        return case.close(deepening(larger, target, effort), *squares)

    proof = _by_cases(inner, target, cases, finish)
    proof = instantiate(proof, tuple((name, term) for term, name in names.items()))
    return context.close(proof, *lemmas)


def _floors(*terms: Term) -> list[Term]:
    found = {part for term in terms for part in forms.transparent_parts(term) if part.op == "floor"}
    return sorted(found, key=rank)


def _quotients(floors: Sequence[Term]) -> Iterator[Term]:
    """floor(n/d) for the integers of a curved polynomial with denominator d, such as n^2/4."""
    for term in floors:
        argument = forms.collected(term.args[0])
        modulus = lcm(*[int(c.q) for c in forms.coefficients(argument).values()])
        is_curved = is_whole(forms.collected(modulus * argument)) and not forms.is_linear(argument)
        if is_curved and 1 < modulus <= _LARGEST_MODULUS:
            yield from (floor(n / modulus) for n in sorted(argument.variables, key=rank))


def _bounds(context: Context, term: Term) -> Iterator[Theorem]:
    (argument,) = term.args
    below, near = (context.close(law(f"floor is {name}", argument)) for name in ("below", "near"))
    yield from (below, near)
    # The bounds of the argument are rounded here, since linear programming cannot do it.
    least = next((c for c in map(number, (3, 2, 1, 0)) if context.find(le(c, argument), 1)), None)
    if least:
        above = combination(lt(least - 1, term), (le(least, argument),), (near.conclusion,))
        yield context.close(joined(next_integer(least - 1, term), above), near)
    most = next((c for c in map(number, (0, 1, 2)) if context.find(lt(argument, c), 1)), None)
    if most:
        under = combination(lt(term, most), (lt(argument, most),), (below.conclusion,))
        yield context.close(under, below)


def _squared(context: Context, name: Term, argument: Term) -> Iterator[Theorem]:
    """The bounds on a multiple of a square root, squared so that they can be rounded."""
    polynomial = forms.collected(argument)
    for root in (a for a in forms.atoms(polynomial) if a.op == "pow" and a.args[1] is HALF):
        line = forms.solved_for(polynomial, root) if root.variables else None
        if line and line[0].op == "num":
            ends = [(line[1] + k / line[0], kind) for k, kind in ((name, "le"), (name + 1, "lt"))]
            (low, below), (high, above) = ends[:: 1 if line[0].data > 0 else -1]
            for kind, sides in ((below, (low, root)), (above, (root, high))):
                step = law("powers increase" + " strictly" * (kind == "lt"), *sides, number(2))
                yield from filter(None, [attempt(context.close, step, effort=0)])


def _remainders(arguments: dict[Term, Term]) -> Iterator[Term]:
    """Comparisons that fix floor(c*u + e) - c*floor(u), which takes at most |c| + 1 values."""
    for (j, v), (k, u) in permutations(arguments.items(), 2):
        rows = [forms.coefficients(forms.collected(each)) for each in (v, u)]
        leading = next((monomial for monomial in rows[1] if monomial.variables), None)
        c = rows[0].get(leading, fmpq(0)) / rows[1][leading] if leading else fmpq(0)
        if c and c.q == 1 and abs(c) <= _LARGEST_MODULUS and not is_whole(u):
            shift = forms.collected(v - c * u)
            e = forms.coefficients(shift).get(ONE, fmpq(0))
            if is_whole(whole := forms.collected(shift - e)):
                low, high = (int((e + end).floor()) for end in sorted((0, c)))
                yield from (le(j - c * k - whole, value) for value in range(low - 1, high + 1))


def _by_cases(
    context: Context, goal: Term, cases: Sequence[Term], finish: Callable[[Context], Theorem]
) -> Theorem:
    if proof := context.find(goal):
        return proof
    if not cases:
        return finish(context)
    sides = (cases[0], opposite(cases[0]))
    if known := context.find(sides[0]) or context.find(sides[1]):
        larger = context.assuming(known.conclusion)  # as a hypothesis, it is rounded
        return context.close(_by_cases(larger, goal, cases[1:], finish), known)
    proofs = [_by_cases(context.assuming(side), goal, cases[1:], finish) for side in sides]
    return join_cases(context, cases[0], *proofs)
