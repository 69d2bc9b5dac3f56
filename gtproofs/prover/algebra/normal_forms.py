"""Rewriting terms over common atoms, so that identities become a matter of arithmetic.

The rule for each function is in `exponentials`, `trigonometry` or `other_functions`.
"""

from collections.abc import Callable, Iterator
from itertools import permutations

from gtproofs.kernel.algebra import combination, identity
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import chain, rewrite
from gtproofs.kernel.terms import ONE, Term, defined, le
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import SIGN_EFFORT, Context, attempt, check_time, joined, under_way
from gtproofs.prover.forms import collected, is_opaque, outer_atoms

_SEALED = forms.OPAQUE - {"apply"}
_MOST_ROUNDS = 12


class Rewriting:
    """A chain of equations from a term. Side conditions are discharged once, at the end."""

    def __init__(self, context: Context, term: Term) -> None:
        self.context, self.start, self.term = context, term, term
        self._links: list[Theorem] = []

    def use(self, *equations: Theorem | None) -> None:
        """Replace the left side of each equation by its right side."""
        given = [equation for equation in equations if equation]
        if all(e.conclusion.args[0] is e.conclusion.args[1] for e in given):
            return
        link = given[0]
        if link.conclusion.args[0] is not self.term:
            link = joined(rewrite(self.term, *[e.conclusion for e in given]), *given)
        if link.conclusion.args[1] is not self.term:
            self._links.append(link)
            self.term = link.conclusion.args[1]

    def rearrange(self, old: Term, new: Term) -> None:
        if old is not new:
            self.use(identity(old, new))

    def normalise(self) -> None:
        parts = outer_atoms(self.term)
        equations = [e for part in parts if (e := normal_atom(self.context, part))]
        if equations:
            changed = {equation.conclusion.args[0] for equation in equations}
            kept = [p for p in parts if p not in changed and p.op in (*_SEALED, "ite")]
            self.use(*equations, *[identity(part, part) for part in kept])

    def theorem(self) -> Theorem | None:
        """start = term, or None if nothing has changed."""
        if self.term is self.start:
            return None
        if len(self._links) == 1:
            return self.context.close(self._links[0])
        whole = chain(self.start, *[link.conclusion for link in self._links])
        return self.context.close(joined(whole, *self._links))

    def conclude(self, goal: Term, proof: Theorem) -> Theorem:
        """The goal, whose gap is the start, from a comparison whose gap is the end."""
        if proof.conclusion is goal:
            return proof
        if not (equation := self.theorem()):
            return self.context.close(combination(goal, (proof.conclusion,)), proof)
        step = combination(goal, (equation.conclusion, -ONE), (proof.conclusion,))
        return self.context.close(step, equation, proof)


def normalised(context: Context, term: Term) -> Rewriting:
    """The term over normal atoms."""
    steps = Rewriting(context, term)
    steps.normalise()
    align_powers(steps)
    return steps


def normal_atom(context: Context, atom: Term) -> Theorem | None:
    """An equation between the atom and its normal form, or None if it is left as it is."""
    if not atom.args:
        return None
    if atom not in context.normal_atoms:
        check_time()
        base = context.base
        shared = base is not context and not is_opaque(atom) and not forms.has_branches(atom)
        if shared and base.find(defined(atom), SIGN_EFFORT):
            return normal_atom(base, atom)
        with under_way(context.normal_atoms, atom):
            context.normal_atoms[atom] = attempt(_normal_atom, context, atom)
    return context.normal_atoms[atom]


def _normal_atom(context: Context, atom: Term) -> Theorem | None:
    steps = Rewriting(context, atom)
    if atom.op == "exp" and atom.args[0].op == "add":
        steps.use(law("exp of a sum", *atom.args[0].args))
    elif (
        atom.op in context.normal_rules and atom.op != "ite"
    ):  # these rules rely on expanded arguments
        steps.use(*[_normal_argument(context, arg) for arg in dict.fromkeys(atom.args)])
    elif atom.op != "ite":
        inner = _closed_parts(atom) if atom.op in _SEALED else atom.args[atom.op == "apply" :]
        steps.use(*[attempt(_normal_argument, context, arg) for arg in dict.fromkeys(inner)])
    if steps.term is atom and atom.op in context.normal_rules:
        context.normal_rules[atom.op](steps)
    if steps.term is not atom and atom.op not in _SEALED:
        steps.normalise()
    return steps.theorem()


def _normal_argument(context: Context, argument: Term) -> Theorem | None:
    steps = normalised(context, argument)
    steps.rearrange(steps.term, collected(steps.term))
    return steps.theorem()


def _closed_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a mean or sum that are polynomials in the parameters."""
    for arg in term.args:
        if arg.loose or arg.sort != "real" or needs(arg) or not forms.is_rational(arg):
            yield from _closed_parts(arg)
        else:
            yield arg


def align_powers(*chains: Rewriting) -> bool:
    """Write powers of a base that may be zero over common exponents, as in Euclid's algorithm."""
    for rounds in range(_MOST_ROUNDS):
        if not (split := _exponent_split(chains[0].context, [steps.term for steps in chains])):
            return rounds > 0
        for steps in chains:
            steps.use(split)
    return True


def _exponent_split(context: Context, terms: list[Term]) -> Theorem | None:
    powers = [a for a in forms.atoms(*terms) if a.op == "pow" and a.args[1].op != "num"]
    pairs = [
        (high, low, collected(high.args[1] - low.args[1]))
        for high, low in permutations(powers, 2)
        if high.args[0] is low.args[0]
    ]
    for high, low, excess in sorted(pairs, key=lambda pair: len(forms.summands(pair[2]))):
        if context.find(le(0, excess)):
            steps = Rewriting(context, high)
            steps.rearrange(high.args[1], low.args[1] + excess)
            steps.use(law("sum of exponents", high.args[0], low.args[1], excess))
            steps.normalise()
            if equation := attempt(steps.theorem):
                return equation
    return None


def by_law(rule: Callable[..., Theorem], name: str) -> Callable[[Rewriting], None]:
    """The rule that applies one law to a function's arguments."""
    return lambda steps: steps.use(rule(name, *steps.term.args))
