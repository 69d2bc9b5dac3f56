"""Natural deduction for connectives, quantifiers, descriptions and definitions."""

from collections.abc import Sequence

from gtproofs.kernel.terms import (
    FALSE,
    Definition,
    Operand,
    Term,
    bind,
    body_at,
    build,
    defined,
    eq,
    fresh,
    function_of,
    mapped,
    sort_of,
)
from gtproofs.kernel.theorems import Sequent, Theorem, require, rule


def all_of(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else build("and", *parts)


def any_of(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else build("or", *parts)


def implies(condition: Term, consequence: Term) -> Term:
    return build("implies", condition, consequence)


def negation(proposition: Term) -> Term:
    return implies(proposition, FALSE)


def _quantified(op: str, variables: Term | Sequence[Term], body: Term) -> Term:
    for variable in [variables] if isinstance(variables, Term) else reversed(variables):
        body = bind(op, (variable,), body)
    return body


def forall(variables: Term | Sequence[Term], body: Term, *conditions: Term) -> Term:
    """For all values of the variables that meet the conditions."""
    return _quantified(
        "forall", variables, implies(all_of(*conditions), body) if conditions else body
    )


def exists(variables: Term | Sequence[Term], *parts: Term) -> Term:
    return _quantified("exists", variables, all_of(*parts))


def define(name: str, parameters: Sequence[Term], body: Operand) -> Definition:
    return Definition(name, function_of(parameters, body))


def unfolded(term: Term, names: Sequence[str]) -> Term:
    """With the outermost uses of the definitions of these names written out."""

    def change(part: Term, depth: int) -> Term | None:
        is_chosen = part.op == "named" and part.data.name in names
        return part.data.meaning(*part.args) if is_chosen else None

    return mapped(term, change)


def _opened(binder: Term, op: str, variable: Term) -> Term:
    require(binder.op == op, f"the proposition does not begin with {op}")
    require(variable in variable.free, "not a variable")
    require(binder.args[0].data == (sort_of(variable),), "the variable is of another sort")
    return body_at(binder, variable)


@rule()
def discharge(condition: Term, theorem: Theorem) -> Sequent:
    """What was assumed becomes a condition."""
    return theorem.hypotheses - {condition}, implies(condition, theorem.conclusion)


@rule()
def modus_ponens(implication: Term) -> Sequent:
    """Its condition holds."""
    require(implication.op == "implies", "not an implication")
    return [implication, implication.args[0]], implication.args[1]


@rule()
def by_contradiction(goal: Term) -> Sequent:
    """By contradiction."""
    return [negation(negation(goal))], goal


@rule()
def conjoin(conjunction: Term) -> Sequent:
    """Each part holds."""
    require(conjunction.op == "and", "not a conjunction")
    return conjunction.args, conjunction


@rule()
def conjunct(conjunction: Term, part: Term) -> Sequent:
    """One part of what is known."""
    require(conjunction.op == "and" and part in conjunction.args, "not a part of the conjunction")
    return [conjunction], part


@rule()
def disjoin(disjunction: Term, part: Term) -> Sequent:
    """One alternative holds."""
    require(disjunction.op == "or" and part in disjunction.args, "not one of the alternatives")
    return [part], disjunction


@rule()
def either(disjunction: Term, goal: Term) -> Sequent:
    """It follows from each alternative."""
    require(disjunction.op == "or", "not a disjunction")
    return [disjunction, *[implies(part, goal) for part in disjunction.args]], goal


@rule()
def generalise(variable: Term, theorem: Theorem) -> Sequent:
    """The variable was arbitrary."""
    require(all(variable not in h.free for h in theorem.hypotheses), "a hypothesis mentions it")
    return theorem.hypotheses, forall(variable, theorem.conclusion)


@rule()
def specialise(universal: Term, variable: Term) -> Sequent:
    """An instance of what holds for all."""
    return [universal], _opened(universal, "forall", variable)


@rule()
def exhibit(existential: Term, variable: Term) -> Sequent:
    """Here is one."""
    return [_opened(existential, "exists", variable)], existential


@rule()
def choose(existential: Term, variable: Term, theorem: Theorem) -> Sequent:
    """Take one that exists."""
    remaining = theorem.hypotheses - {_opened(existential, "exists", variable)}
    others = (existential, theorem.conclusion, *remaining)
    require(all(variable not in other.free for other in others), "the variable is in use")
    return [existential, *remaining], theorem.conclusion


@rule()
def described(description: Term) -> Sequent:
    """The number is the only one with the property that defines it."""
    require(description.op == "the", "not a description")
    y = fresh("y", description)
    only = forall(y, eq(description, y), body_at(description, y))
    return [defined(description)], all_of(body_at(description, description), only)


@rule()
def unique(description: Term, variable: Term) -> Sequent:
    """No other number has the property."""
    y = fresh("y", description, variable)
    only = forall(y, eq(y, variable), body_at(description, y))
    return [_opened(description, "the", variable), only], eq(description, variable)


@rule()
def indicated(proposition: Term, holds: bool) -> Sequent:
    """The value of an indicator."""
    value = eq(build("indicator", proposition), int(holds))
    return [proposition if holds else negation(proposition)], value


@rule()
def unfold(proposition: Term, *names: str) -> Sequent:
    """By definition."""
    return [proposition], unfolded(proposition, names)


@rule()
def fold(proposition: Term, *names: str) -> Sequent:
    """By definition."""
    return [unfolded(proposition, names)], proposition
