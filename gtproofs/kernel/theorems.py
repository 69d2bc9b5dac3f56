"""Theorems, and the only way to make one: a function marked with `@rule`.

A theorem says: for all values of its free variables, if each hypothesis is true then so is the
conclusion. A comparison is true only if its sides are defined,
so a rule that needs a side condition simply adds it as a hypothesis, for `cut` to discharge.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from itertools import chain, repeat
from typing import Any, NoReturn, ParamSpec, get_origin

from gtproofs.kernel.terms import (
    TOTAL,
    Term,
    build,
    defined,
    fits,
    fresh,
    function_of,
    is_proposition,
    is_variable,
    is_whole,
    sort_of,
    substitute,
)
from gtproofs.kernel.terms import signature as signature_of

Sequent = tuple[Iterable[Term], Term]
_Inputs = ParamSpec("_Inputs")


class Refused(Exception):
    """A rule does not apply. The message names the rule and the condition that failed."""


@dataclass(frozen=True)
class Fact:
    """A textbook result that a rule assumes."""

    name: str
    statement: str
    citation: str


@dataclass(frozen=True)
class Assumption:
    """Somebody's published result, taken on trust and shown beside all that rests on it."""

    name: str
    statement: Term


class Theorem:
    __slots__ = ("hypotheses", "conclusion", "facts", "assumes", "rule", "inputs")
    hypotheses: frozenset[Term]
    conclusion: Term
    facts: frozenset[Fact]  # all that it rests on
    assumes: frozenset[Assumption]
    rule: str
    inputs: tuple[Any, ...]  # RULES[rule](*inputs) makes it again

    def __init__(self) -> None:
        raise Refused("only a kernel rule makes a theorem")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise Refused("a theorem cannot be changed")

    def establishes(self, goal: Term, hypotheses: Iterable[Term]) -> bool:
        """Whether this is the goal itself, resting on no hypothesis but those given."""
        return self.conclusion is goal and self.hypotheses.issubset(hypotheses)

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} |- {self.conclusion}"


RULES: dict[str, Callable[..., Theorem]] = {}
FACTS: dict[str, Fact] = {}


def rule(
    *facts: Fact, source: Callable[..., Fact | Assumption] | None = None
) -> Callable[[Callable[_Inputs, Sequent]], Callable[_Inputs, Theorem]]:
    """Make an inference rule of a kernel function that returns (hypotheses, conclusion).

    Its inputs are positional: terms, theorems, integers, strings, and tuples of these.
    The theorem rests on `facts`, and on what `source` makes of the inputs.
    """

    def register(function: Callable[_Inputs, Sequent]) -> Callable[_Inputs, Theorem]:
        name = function.__name__
        require(function.__module__.startswith("gtproofs.kernel."), "rules live in the kernel")
        require(name not in RULES, f"there is already a rule {name}")
        kinds = [_classes(each.annotation) for each in signature(function).parameters.values()]

        @wraps(function)
        def apply(*inputs: _Inputs.args, **named: _Inputs.kwargs) -> Theorem:
            try:
                require(not named, "inputs are positional")
                is_right = all(map(isinstance, inputs, chain(kinds, repeat(kinds[-1]))))
                require(is_right, "an input is of the wrong type")
                rests_on, assumes = frozenset(facts), frozenset[Assumption]()
                for premise in premises(inputs):
                    rests_on, assumes = rests_on | premise.facts, assumes | premise.assumes
                conditions, conclusion = function(*inputs, **named)
                if source and isinstance(basis := source(*inputs), Fact):
                    rests_on |= {basis}
                elif source and isinstance(basis, Assumption):
                    assumes |= {basis}
                hypotheses = frozenset(conditions)
                for stated in (conclusion, *hypotheses):
                    require(is_proposition(stated) and not stated.loose, "not a proposition")
            except Refused as refusal:
                raise Refused(f"{name}: {refusal}") from None
            theorem = object.__new__(Theorem)
            fields = (hypotheses, conclusion, rests_on, assumes, name, inputs)
            for field, value in zip(Theorem.__slots__, fields, strict=True):
                object.__setattr__(theorem, field, value)
            return theorem

        RULES[name] = apply
        FACTS.update({fact.name: fact for fact in facts})
        return apply

    return register


def _classes(annotation: Any) -> Any:
    """What an input must be. Else a term could pass for a constant, or a tuple for a variable."""
    return (Term, int) if annotation is Term else get_origin(annotation) or annotation


def premises(inputs: tuple[Any, ...]) -> Iterator[Theorem]:
    """The theorems among a rule's inputs. Anything that a certificate cannot hold is refused."""
    for item in inputs:
        if type(item) is Theorem:
            yield item
        elif type(item) is tuple:
            yield from premises(item)
        elif type(item) is Term:
            require(not item.loose, "a bound variable has escaped its binder")
        else:
            require(type(item) in (int, str, bool), f"cannot take a {type(item).__name__}")


def in_order(*theorems: Theorem) -> list[Theorem]:
    """Every theorem that these were made from, each once and after its premises."""
    done: dict[Theorem, None] = {}
    pending = list(reversed(theorems))
    while pending:  # proofs can be deeper than Python's stack
        if missing := [p for p in premises(pending[-1].inputs) if p not in done]:
            pending += reversed(missing)
        else:
            done[pending.pop()] = None
    return list(done)


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise Refused(failure)


@rule()
def assume(relation: Term) -> Sequent:
    return [relation], relation


@rule()
def cut(theorem: Theorem, *lemmas: Theorem) -> Sequent:
    """Replace the hypotheses that the lemmas conclude by the lemmas' own hypotheses."""
    remaining = theorem.hypotheses - {lemma.conclusion for lemma in lemmas}
    return remaining.union(*[lemma.hypotheses for lemma in lemmas]), theorem.conclusion


@rule(source=Assumption)
def postulate(name: str, statement: Term) -> Sequent:
    """A published result."""
    return [], statement


def conditions_for(values: Mapping[Term, Term]) -> list[Term]:
    """What makes each term a possible value of its variable."""
    conditions = []
    for name, value in values.items():
        require(name in name.free, "only a variable can be replaced")
        require(fits(value, sort_of(name)) and not value.loose, "a value is of the wrong sort")
        require(name.op != "integer" or is_whole(value), "an integer variable needs a whole value")
        if is_variable(name) and value.op != "num" and not is_variable(value):
            conditions.append(defined(value))
        elif name.op == "function" and signature_of(name).result == TOTAL:
            places = [fresh(f"x{i}", value, sort=sort) for i, sort in enumerate(value.data)]
            total = defined(value(*places))
            for place in reversed(places):
                total = build("forall", function_of(place, total))
            conditions.append(total)
    return conditions


@rule()
def instantiate(theorem: Theorem, pairs: tuple[tuple[Term, Term], ...]) -> Sequent:
    """Put terms for variables, and lambdas for function variables."""
    values = dict(pairs)
    conditions = conditions_for(values)
    relations = (theorem.conclusion, *theorem.hypotheses)
    conclusion, *hypotheses = (substitute(relation, values) for relation in relations)
    return [*hypotheses, *conditions], conclusion
