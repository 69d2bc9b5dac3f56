"""Shapes for sequences and functions: short lists, simple formulas, and recurrences. Untrusted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product

from gtproofs.kernel.definedness import needs
from gtproofs.kernel.terms import (
    INTEGER,
    ZERO,
    Term,
    add,
    body_at,
    build,
    fresh,
    function_of,
    le,
    lt,
    name_of,
    number,
    signature,
    substitute,
    subterms,
    variable,
    variable_of,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.shapes import conjuncts, linear_in
from gtproofs.prover import forms
from gtproofs.prover.rounding import folded
from gtproofs.refuter.existence import Recurrence, stepwise
from gtproofs.refuter.problems import Exact, Shape
from gtproofs.refuter.quantifiers import bounds
from gtproofs.syntax.statements import exact_text
from gtproofs.typeset.hints import Hints
from gtproofs.typeset.text import text

Index = tuple[int, ...]


def parameter(name: Term, role: object, integer: bool = False) -> Term:
    return variable(f"#{name_of(name)}.{role}", integer)


def places_of(name: Term) -> list[Term]:
    sorts = signature(name).parameters
    return [variable_of(f"#p{place}", sort) for place, sort in enumerate(sorts)]


def label(name: Term, places: Sequence[object]) -> str:
    brackets = "[]" if signature(name).parameters[0] == INTEGER else "()"
    return f"{name_of(name)}{brackets[0]}{', '.join(map(str, places))}{brackets[1]}"


def plain_places(name: Term, exact: Exact) -> list[Term]:
    """Variables to show a formula in."""
    taken, found = {name_of(v) for v in exact.point}, []
    for sort in signature(name).parameters:
        stems = "ijklm" if sort == INTEGER else "xytuv"
        names = (stem + "'" * primes for primes in count() for stem in stems)
        found.append(variable_of(stem := next(s for s in names if s not in taken), sort))
        taken.add(stem)
    return found


def formula_text(exact: Exact, body: Term) -> str:
    if body.op == "ite":
        first, second = (formula_text(exact, branch) for branch in body.args[1:])
        condition = exact.text(body.args[0])
        return first if first == second else f"{first} if {condition}, else {second}"
    return exact.text(_tidied(exact(body)))


def _tidied(term: Term) -> Term:
    """Without the factors of 0 and powers of 1 that simple values of the parameters leave."""
    term = build(term.op, *map(_tidied, term.args), data=term.data) if term.op in _TIDY else term
    if term.op == "pow" and (term.args[0] is number(1) or term.args[1] is ZERO):
        return number(1)
    return ZERO if term.op == "mul" and ZERO in term.args else term


_TIDY = ("add", "mul", "pow")


@dataclass(frozen=True)
class Formula:
    name: Term
    function: Term
    is_random: bool = False

    def make(self, exact: Exact) -> None:
        places = plain_places(self.name, exact)
        exact.point[self.name] = exact(self.function)
        shown = self.function(*places)
        if not (others := shown.free - shown.variables):
            exact.described[label(self.name, places)] = formula_text(exact, shown)
        elif self.is_random:
            name = label(self.name, places[:-1]) if places[1:] else name_of(self.name)
            exact.described[name] = text(
                substitute(self.function(*places[:-1], OUTCOME), exact.numbers),
                Hints(random=set(others)),
            )
        else:
            exact.described[label(self.name, places)] = exact_text(substitute(shown, exact.numbers))


def _constant(name: Term, i: Term) -> tuple[Term, list[Term]]:
    return parameter(name, "a"), []


def _geometric(name: Term, i: Term) -> tuple[Term, list[Term]]:
    ratio = parameter(name, "r")
    return parameter(name, "a") * ratio**i, [lt(0, ratio)]


def _power(name: Term, i: Term) -> tuple[Term, list[Term]]:
    scale = parameter(name, "a")
    return build("ite", le(i, 1), scale, scale * i ** parameter(name, "p")), []


def _linear(name: Term, i: Term) -> tuple[Term, list[Term]]:
    return parameter(name, "a") + parameter(name, "b") * i, []


def _two_levels(name: Term, i: Term) -> tuple[Term, list[Term]]:
    last = variable("#last", integer=True)  # the same for all sequences
    return build("ite", le(i, last), parameter(name, "a"), parameter(name, "b")), [le(1, last)]


Family = Callable[[Term, Term], tuple[Term, list[Term]]]
CONSTANT: Family = _constant
FAMILIES: tuple[Family, ...] = (_power, _geometric, _two_levels, _linear)


def add_formula(shape: Shape, name: Term, family: Family) -> None:
    places = places_of(name)
    body, conditions = family(name, add(*places))
    shape.values[name] = function_of(places, body)
    shape.conditions += conditions
    shape.parts.append(Formula(name, shape.values[name]))


@dataclass(frozen=True)
class Listed:
    name: Term
    function: Term
    indices: Sequence[Index]
    is_endless: bool  # whether the terms after those matter

    def make(self, exact: Exact) -> None:
        exact.point[self.name] = exact(self.function)
        for index in self.indices:
            exact.described[label(self.name, index)] = exact.text(self.function(*index))
        if self.is_endless and len(self.indices[-1]) == 1:
            (i,), (last,) = plain_places(self.name, exact), self.indices[-1]
            tail = self.function(i)
            tail = (
                tail.args[2]
                if tail.op == "ite" and tail.args[0] is le(i, last)
                else self.function(last)
            )
            exact.described[f"{label(self.name, [i])} for {i} > {last}"] = formula_text(exact, tail)


def add_list(shape: Shape, name: Term, used: Sequence[Index], tail: str | None) -> None:
    """A parameter for each term. Later terms repeat the last, or are "zero" or "geometric"."""
    places = places_of(name)
    axes = [sorted(set(axis)) for axis in zip(*used, strict=True)]

    def table(start: Index) -> Term:
        if len(start) == len(axes):
            return parameter(name, ".".join(f"{index:03}" for index in start))
        axis = axes[len(start)]
        return stepwise(places[len(start)], axis, [table((*start, index)) for index in axis])

    body, last = table(()), axes[0][-1]
    if tail in ("zero", "geometric"):
        ratio = parameter(name, "r")
        later = ZERO if tail == "zero" else table((last,)) * ratio ** (places[0] - last)
        body = build("ite", le(places[0], last), body, later)
        shape.conditions += [lt(0, ratio)] * (tail != "zero")
    shape.values[name] = function_of(places, body)
    shape.parts.append(Listed(name, shape.values[name], list(product(*axes)), tail is not None))


def _opened(hypothesis: Term) -> Iterator[tuple[list[Term], list[Term], Term]]:
    """Each comparison that it claims, with the variables that it binds and their conditions."""
    if hypothesis.op == "forall":
        name = fresh(
            f"#q{len(list(subterms(hypothesis)))}", hypothesis, sort=hypothesis.args[0].data[0]
        )
        if name.op != "function":
            yield from (([name, *v], g, c) for v, g, c in _opened(body_at(hypothesis, name)))
    elif hypothesis.op == "implies":
        guard = conjuncts(hypothesis.args[0])
        yield from ((v, [*guard, *g], c) for v, g, c in _opened(hypothesis.args[1]))
    elif hypothesis.op == "and":
        yield from (each for part in hypothesis.args for each in _opened(part))
    elif hypothesis.op in ("eq", "le"):
        yield [], [], hypothesis


def definitions(hypotheses: Sequence[Term]) -> dict[Term, Term]:
    """The functions that equations give outright, such as Z = X + Y, each after those it uses."""
    found: dict[Term, Term] = {}
    for names, guard, equation in (each for h in hypotheses for each in _opened(h)):
        for left, right in (equation.args, equation.args[::-1]) if equation.op == "eq" else ():
            right = substitute(right, found)
            if left.op != "apply" or left.args[0] in (*right.free, *found):
                continue
            if sorted(left.args[1:], key=hash) == sorted(names, key=hash):
                for condition in guard if needs(right) else ():
                    right = (
                        build("ite", condition, right, 0) if condition.op in ("le", "lt") else right
                    )
                new = {left.args[0]: function_of(left.args[1:], right)}
                found = {name: substitute(value, new) for name, value in found.items()} | new
                break
    return found


def recurrences(hypotheses: Sequence[Term]) -> dict[Term, Recurrence]:
    """Those that the hypotheses state, with any inequality taken as an equation."""
    found: dict[Term, Recurrence] = {}
    stated = [each for h in hypotheses for each in _opened(h) if len(each[0]) == 1]
    for (k,), guard, relation in sorted(stated, key=lambda each: each[2].op != "eq"):
        low = bounds(k, build("implies", build("and", *guard), relation))[0]
        terms = [p for p in subterms(relation) if p.op == "apply" and len(p.args) == 2]
        shifts = {p: forms.collected(p.args[1] - k) for p in terms if not p.loose}
        shifted = {p: int(s.data) for p, s in shifts.items() if s.op == "num" and s.data.q == 1}
        for newest in sorted(shifted, key=lambda p: (-shifted[p], p not in relation.args)):
            name, lead, x = newest.args[0], shifted[newest], variable("#newest")
            own = [shift for p, shift in shifted.items() if p.args[0] is name]
            looks_back = any(p.args[0] is name and p is not newest for p in terms)
            if name in found or k.op != INTEGER or abs(low) > 1e6:
                continue
            if not looks_back or lead < max(own):
                continue
            if newest in relation.args:
                value = relation.args[newest is relation.args[0]]
            elif line := linear_in(substitute(relation.args[1] - relation.args[0], {newest: x}), x):
                value = -line[1] / line[0]
            else:
                continue
            if newest not in subterms(value):
                numbered = [
                    p.args[1]
                    for p in subterms(*hypotheses)
                    if p.op == "apply" and p.args[0] is name
                ]
                earliest = int(low) + min(*own, lead - 1)
                start = min([earliest, *[int(i.data) for i in numbered if i.op == "num"]])
                first = tuple(parameter(name, f"{i:03}") for i in range(start, int(low) + lead))
                found[name] = Recurrence(
                    start, first, function_of(k, substitute(value, {k: k - lead}))
                )
                break
    return found


@dataclass(frozen=True)
class Recurring:
    name: Term
    rule: Recurrence

    def make(self, exact: Exact) -> None:
        start, first, step = self.rule
        rule = Recurrence(start, tuple(folded(exact(value)) for value in first), exact(step))
        exact.constructed[self.name] = rule
        for place, value in enumerate(first, start):
            exact.described[label(self.name, [place])] = exact.text(value)
        (k,) = plain_places(self.name, exact)
        later = f"{label(self.name, [k + 1])} for {k} >= {rule.last}"
        exact.described[later] = exact.text(_tidied(exact(step)(k + 1)))


def add_recurrences(shape: Shape, rules: dict[Term, Recurrence]) -> None:
    """After every other part, and each after those that it uses."""
    for name in sorted(rules, key=lambda name: len(rules[name].step.free & rules.keys())):
        shape.recurrences[name] = rules[name]
        shape.parts.append(Recurring(name, rules[name]))
