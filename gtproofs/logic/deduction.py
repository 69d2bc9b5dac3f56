"""Derived rules. They take theorems where the kernel's rules take propositions."""

from collections.abc import Iterable, Mapping, Sequence

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import by_signs, combination, identity
from gtproofs.kernel.connectives import all_of, negation
from gtproofs.kernel.definedness import defined_by_parts, evaluated_parts, needs, presupposed
from gtproofs.kernel.facts import fact
from gtproofs.kernel.logic import chain, restate
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    Operand,
    Term,
    as_argument,
    as_term,
    body_at,
    build,
    defined,
    eq,
    fresh,
    name_of,
    ne,
)
from gtproofs.kernel.theorems import Theorem, assume, cut, instantiate


def mentioned(*theorems: Theorem) -> list[Term]:
    return [part for theorem in theorems for part in (theorem.conclusion, *theorem.hypotheses)]


def bound_by(binder: Term, *others: Term, stem: str = "x") -> Term:
    """A variable to open a binder with, new to it and to the other terms."""
    return fresh(stem, binder, *others, sort=binder.args[-1].data[0])


def using(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """`cut`, with only those lemmas that discharge something."""
    used = [x for x in lemmas if x.conclusion in theorem.hypotheses and x.rule != "assume"]
    return cut(theorem, *used) if used else theorem


def resting_on(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """`using`, where the lemmas also show that the terms they compare are defined."""
    wanted = sorted((h for h in theorem.hypotheses if h.op == "defined"), key=hash)
    shown = []
    for goal in wanted:
        part = goal.args[0]
        if source := next((x for x in lemmas if part in evaluated_parts(x.conclusion)), None):
            shown += [] if goal in source.hypotheses else [defined_by(source, part)]
    return using(theorem, *lemmas, *shown)


def defined_by(theorem: Theorem, part: Term) -> Theorem:
    """A part of what a theorem compares is defined."""
    return using(presupposed(theorem.conclusion, part, defined(part)), theorem)


def at(theorem: Theorem, values: Mapping[Term, Operand]) -> Theorem:
    """An instance, less the conditions that say a polynomial or the like is defined."""
    pairs = tuple((name, as_argument(as_term(v))) for name, v in values.items() if v is not name)
    instance = instantiate(theorem, pairs) if pairs else theorem
    trivial = [h for h in instance.hypotheses if h.op == "defined" and not needs(h)]
    return using(instance, *[defined_by_parts(h.args[0]) for h in sorted(trivial, key=hash)])


def textbook(name: str, /, **values: Operand) -> Theorem:
    """A fact, with values for its variables by name.

    >>> textbook("mean of a constant", a=2).conclusion.args[1]
    2
    """
    theorem = fact(name)
    named = {name_of(free): free for part in mentioned(theorem) for free in part.free}
    return at(theorem, {named[key]: value for key, value in values.items()})


def conjunction(*parts: Theorem) -> Theorem:
    if len(parts) == 1:
        return parts[0]
    return using(connectives.conjoin(all_of(*[part.conclusion for part in parts])), *parts)


def conjuncts(theorem: Theorem) -> list[Theorem]:
    """The parts of a conjunction, however it is nested."""
    whole = theorem.conclusion
    if whole.op != "and":
        return [theorem]
    parts = (using(connectives.conjunct(whole, part), theorem) for part in whole.args)
    return [each for part in parts for each in conjuncts(part)]


def supposing(condition: Term, theorem: Theorem) -> Theorem:
    """`condition` implies the conclusion. It may have been assumed whole, or part by part."""
    from_whole = conjuncts(assume(condition))
    return connectives.discharge(condition, using(theorem, *from_whole))


def consequence(implication: Theorem, *lemmas: Theorem) -> Theorem:
    """What an implication concludes. The parts of its condition become hypotheses."""
    condition = implication.conclusion.args[0]
    theorem = using(connectives.modus_ponens(implication.conclusion), implication)
    return using(using(theorem, _from_parts(condition)), *lemmas)


def _from_parts(proposition: Term) -> Theorem:
    if proposition.op != "and":
        return assume(proposition)
    return using(connectives.conjoin(proposition), *map(_from_parts, proposition.args))


def for_all(variables: Term | Sequence[Term], theorem: Theorem, *conditions: Term) -> Theorem:
    """Concludes `forall(variables, conclusion, *conditions)`."""
    theorem = supposing(all_of(*conditions), theorem) if conditions else theorem
    for variable in [variables] if isinstance(variables, Term) else reversed(variables):
        theorem = connectives.generalise(variable, theorem)
    return theorem


def instance(universal: Theorem, *values: Operand) -> Theorem:
    """What holds for all holds for these."""
    for value in values:
        stated = universal.conclusion
        variable = bound_by(stated)
        universal = using(
            at(connectives.specialise(stated, variable), {variable: value}), universal
        )
    return universal


def witnessed(existential: Term, *values: Operand) -> Theorem:
    """The existential statement, from the hypothesis that these values serve."""
    if not values:
        return _from_parts(existential)
    variable = bound_by(existential)
    theorem = at(connectives.exhibit(existential, variable), {variable: values[0]})
    return using(theorem, witnessed(body_at(existential, as_term(values[0])), *values[1:]))


def taking(variable: Term, existential: Theorem, theorem: Theorem) -> Theorem:
    """The theorem, no longer assuming of `variable` what the existential statement says."""
    stated = existential.conclusion
    whole = using(theorem, *conjuncts(assume(body_at(stated, variable))))
    return using(connectives.choose(stated, variable, whole), existential)


def by_alternatives(disjunction: Theorem, proofs: Iterable[Theorem]) -> Theorem:
    """Each proof concludes the same, and may assume its own alternative."""
    stated = disjunction.conclusion
    cases = [supposing(*pair) for pair in zip(stated.args, proofs, strict=True)]
    return using(connectives.either(stated, cases[0].conclusion.args[1]), disjunction, *cases)


def written_out(theorem: Theorem, *names: str) -> Theorem:
    """With the outermost uses of these definitions unfolded."""
    return using(connectives.unfold(theorem.conclusion, *names), theorem)


def flipped(equation: Theorem) -> Theorem:
    return using(chain(equation.conclusion.args[1], equation.conclusion), equation)


def linked(start: Term, *links: Theorem) -> Theorem:
    """The ends of a chain of comparisons."""
    return using(chain(start, *[link.conclusion for link in links]), *links)


def rearranged(goal: Term, theorem: Theorem, scale: Operand = 1) -> Theorem:
    """A comparison whose gap is that of the theorem, times a positive number."""
    if goal is theorem.conclusion:
        return theorem
    return resting_on(combination(goal, (theorem.conclusion, as_term(scale))), theorem)


def restated(goal: Term, theorem: Theorem, *equations: Theorem) -> Theorem:
    """The goal, which is the theorem's conclusion but for equals put for equals."""
    if goal is theorem.conclusion:
        return theorem
    step = restate(goal, theorem.conclusion, *[equation.conclusion for equation in equations])
    return using(step, theorem, *equations)


def with_arguments(term: Term, arguments: Sequence[Term]) -> Theorem:
    """The term equals that with other numbers as arguments, if it is defined and they are equal."""
    old, new, values = list(term.args), list(term.args), dict[Term, Term]()
    equations = []
    for place, (given, wanted) in enumerate(zip(term.args, arguments, strict=True)):
        if given is not wanted:  # by way of variables, so that nothing else is replaced
            old[place], new[place] = (fresh(f"{stem}{place}", term, *arguments) for stem in "uv")
            values |= {old[place]: given, new[place]: wanted}
            equations.append(eq(new[place], old[place]))
    left, right = (build(term.op, *each, data=term.data) for each in (old, new))
    step = restate(eq(left, right), eq(left, left), *equations)
    return at(using(step, identity(left, left)), values)


def by_truth(proposition: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """Both conclude the same: one from any proposition, and the other from its negation."""
    goal = if_true.conclusion
    denied = assume(negation(goal))
    untrue = supposing(proposition, consequence(denied, *conjuncts(if_true)))
    absurdity = consequence(denied, *conjuncts(using(if_false, untrue)))
    return using(connectives.by_contradiction(goal), supposing(negation(goal), absurdity))


def clash(comparison: Theorem, contrary: Theorem) -> Theorem:
    """From a comparison and its opposite, 0 != 0, and so 0 < 0."""
    sign = ONE if comparison.conclusion.op in ("lt", "le") else -ONE
    apart = combination(ne(0, 0), (comparison.conclusion,), (sign, contrary.conclusion))
    return using(by_signs(FALSE, ZERO, ne(0, 0)), using(apart, comparison, contrary))
