"""Shapes for random variables: small finite laws, and the named laws. Untrusted.

Each variable is a function of one draw of `UNIFORM`. Independent ones have different draws.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from typing import NamedTuple

from gtproofs.kernel.computing import UNIFORM
from gtproofs.kernel.definitions import independent
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    REAL,
    TOTAL,
    ZERO,
    Signature,
    Term,
    add,
    body_at,
    function_of,
    lt,
    name_of,
    number,
    signature,
    substitute,
    variable,
    variable_of,
)
from gtproofs.prover.rounding import folded
from gtproofs.refuter.existence import Quantile, stepwise
from gtproofs.refuter.problems import Exact, Shape
from gtproofs.refuter.sequences import label, parameter, plain_places
from gtproofs.refuter.unrolling import (
    Law,
    Unrolling,
    described,
    is_independence,
    is_law,
    normalised,
)

INDEX, OMEGA = variable("#index", integer=True), variable("#outcome")
_ANY = function_of(OMEGA, ZERO)  # stands in a law's term for the variable that has it
_ONE_VARIABLE = Signature((REAL,), TOTAL)
_LONGEST_TABLE = 200


class Stated(NamedTuple):
    """What the hypotheses say of the random variables' laws and independence."""

    laws: dict[Term, Term]  # for a sequence, in terms of INDEX
    draws: dict[Term, Term]  # a number, or INDEX

    @classmethod
    def of(cls, hypotheses: Sequence[Term]) -> "Stated":
        stated = cls({}, {})
        for claim in (part for hypothesis in hypotheses for part in _claims(hypothesis)):
            if is_law(claim) and (name := _member(claim.args[0](OMEGA))):
                stated.laws.setdefault(name, claim.data(_ANY, *claim.args[1:]))
            elif is_independence(claim):
                is_sequence = claim.data == independent
                for place, member in enumerate(claim.args, 1):
                    if name := _member(member(*[INDEX] * is_sequence, OMEGA)):
                        is_indexed = is_sequence or _is_sequence(name)
                        stated.draws.setdefault(name, INDEX if is_indexed else number(place))
        return stated

    def apart(self, names: Sequence[Term]) -> "Stated":
        """As if each of these, and each term of a sequence, were stated to be independent."""
        own = {v: INDEX if _is_sequence(v) else number(-100 - i) for i, v in enumerate(names)}
        return Stated(self.laws, own | self.draws)


def _claims(hypothesis: Term) -> Iterator[Term]:
    if hypothesis.op == "forall" and hypothesis.args[0].data == ("integer",):
        yield from _claims(body_at(hypothesis, INDEX))
    elif hypothesis.op in ("and", "implies"):
        for part in hypothesis.args[hypothesis.op == "implies" :]:
            yield from _claims(part)
    else:
        yield hypothesis


def _member(term: Term) -> Term | None:
    return term.args[0] if term.op == "apply" and term.args[-1] is OMEGA else None


def _is_sequence(name: Term) -> bool:
    return len(signature(name).parameters) > 1


def _function(name: Term, body: Term) -> Term:
    sorts = signature(name).parameters
    others = [variable_of(f"#other{place}", sort) for place, sort in enumerate(sorts[1:-1])]
    return function_of([*[INDEX] * _is_sequence(name), *others, OMEGA], body)


@dataclass
class Draw:
    """A draw with its law, and the variables that depend on it with their values at each atom."""

    index: Term
    law: Law
    indices: Sequence[int]  # at which a sequence's terms may differ in law
    members: dict[Term, Sequence[Term]] = field(default_factory=dict)

    def make(self, exact: Exact) -> None:
        drawn = UNIFORM(self.index, OMEGA)
        if isinstance(self.law, Term):
            law = exact(self.law.args[1]), *map(exact, self.law.args[2:])
            size = folded(law[0]).data if self.law.data.name == "Binomial" else None
            if size is None or size > _LONGEST_TABLE:
                return self._named(exact, self.law.data(_ANY, *map(folded, law)))
            values = list(map(number, range(int(size) + 1)))
            chances = [folded(exact(described(self.law)[1].args[1](value))) for value in values]
            members = dict.fromkeys(self.members, values)
            self._describe_named(exact, self.law.data(_ANY, *map(folded, law)))
        else:
            chances = [folded(exact(chance)) for chance in self.law]
            members = {name: [folded(exact(v)) for v in row] for name, row in self.members.items()}
            self._describe(exact, chances, members)
        possible = [place for place, chance in enumerate(chances) if chance is not ZERO]
        cuts = list(accumulate(chances[place] for place in possible))
        for name, row in members.items():
            exact.point[name] = _function(name, stepwise(drawn, cuts, [row[p] for p in possible]))
        return None

    def _named(self, exact: Exact, law: Term) -> None:
        """The first variable is left open, with nothing known but its law."""
        first, *_ = self.members
        quantile = variable_of(f"#quantile.{name_of(first)}", _ONE_VARIABLE)
        exact.constructed[quantile] = Quantile(law.data, law.args[1:])
        is_shared = _is_sequence(first) and self.index is not INDEX
        first = variable_of(f"{name_of(first)}'", _ONE_VARIABLE) if is_shared else first
        exact.hidden[first] = _function(first, quantile(UNIFORM(self.index, OMEGA)))
        for name in (name for name in self.members if name is not first):
            exact.point[name] = _function(name, first(*[INDEX] * _is_sequence(first), OMEGA))
        self._describe_named(exact, law)

    def _labels(self, exact: Exact, index: int | None = None) -> Iterator[tuple[Term, str]]:
        for name in self.members:
            places = plain_places(name, exact)[:-1]
            shown = places if index is None else [index, *places[1:]]
            yield name, label(name, shown) if places else name_of(name)

    def _relation(self) -> str:
        if self.index is INDEX:
            return ", independently"
        return ", the same for each index" * any(map(_is_sequence, self.members))

    def _describe_named(self, exact: Exact, law: Term) -> None:
        first, *others = (text for _, text in self._labels(exact))
        index = {INDEX: plain_places(next(iter(self.members)), exact)[0]}
        parameters = ", ".join(exact.text(substitute(a, index)) for a in law.args[1:])
        exact.described[first] = f"{law.data.name}({parameters}){self._relation()}"
        exact.described |= dict.fromkeys(others, first)

    def _describe(
        self, exact: Exact, chances: Sequence[Term], members: dict[Term, list[Term]]
    ) -> None:
        def law_at(index: int | None, columns: Sequence[tuple[str, Term, int]]) -> tuple[str, str]:
            atoms: Counter[str] = Counter()
            for place, chance in enumerate(chances):
                row = [substitute(members[n][place], {INDEX: number(i)}) for _, n, i in columns]
                value = _grouped(list(map(exact.text, row)))
                atoms[value] += substitute(chance, {INDEX: number(index or 0)})  # type: ignore[assignment]
            shares = {v: exact.text(c) for v, c in atoms.items() if exact.text(c) != "0"}  # type: ignore[arg-type]
            parts = [f"{v} with probability {c}" if c != "1" else v for v, c in shares.items()]
            return _grouped([text for text, _, _ in columns]), " and ".join(parts)

        varies = any(INDEX in t.free for row in (chances, *members.values()) for t in row)
        if not varies:
            name, law = law_at(None, [(text, name, 0) for name, text in self._labels(exact)])
            exact.described[name] = law + self._relation() * ("probability" in law)
            return
        columns = {i: [(text, n, i) for n, text in self._labels(exact, i)] for i in self.indices}
        if self.index is INDEX:
            found = (law_at(i, own) for i, own in columns.items())
            exact.described |= {name: f"{law}, independently" for name, law in found}
        else:
            together = {column[0]: column for own in columns.values() for column in own}
            exact.described |= [law_at(None, list(together.values()))]


def _grouped(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def add_variables(
    shape: Shape,
    names: Sequence[Term],
    stated: Stated,
    atoms: int,
    indices: Sequence[int],
    vary: bool,
    is_measured: bool,
) -> None:
    """With so many atoms. Variables share a draw where the hypotheses let them.

    With `vary`, a sequence's terms have their own laws at the indices. `is_measured` says whether
    any mean will be computed.
    """
    draws: dict[Term, Draw] = {}
    own = indices if vary else indices[:1]

    def varying(name: Term, role: str, is_indexed: bool) -> Term:
        choices = [parameter(name, f"{role}.{i}") for i in (own if is_indexed else own[:1])]
        return stepwise(INDEX, own, choices)

    for name in sorted(names, key=lambda name: (name not in stated.laws, name_of(name))):
        law, values = _given(stated.laws.get(name), shape)
        wanted = [stated.draws[name]] if name in stated.draws else []
        options = (*wanted, *map(number, range(-1, -len(names) - 2, -1)))
        index = next(i for i in options if i not in draws or _can_share(draws[i].law, law))
        if law is not None and any(
            INDEX in t.free for t in ([law] if isinstance(law, Term) else law)
        ):
            index = INDEX
        if index not in draws:
            if law is None:
                shares = [varying(name, f"chance{j}", index is INDEX) for j in range(atoms - 1)]
                law = [*shares, 1 - add(*shares)]
                at_each = (substitute(chance, {INDEX: number(i)}) for chance in law for i in own)
                shape.conditions += [lt(0, chance) for chance in at_each]
            elif is_measured and isinstance(law, Term) and law.data.name != "Binomial":
                shape.conditions.append(normalised(substitute(law, {INDEX: number(indices[0])})))
            draws[index] = Draw(index, law, indices)
        draw, drawn = draws[index], UNIFORM(index, OMEGA)
        if isinstance(draw.law, Term):
            draw.members[name], shape.values[name] = (), _function(name, drawn)
            continue
        values = values or [
            varying(name, f"value{j}", _is_sequence(name)) for j in range(len(draw.law))
        ]
        draw.members[name] = values
        shape.values[name] = _function(name, stepwise(drawn, count(1), values))

    def law_of(index: Term) -> Law:
        law = draws[index if index in draws else INDEX].law
        if isinstance(law, Term):
            return substitute(law, {INDEX: index})
        return [substitute(chance, {INDEX: index}) for chance in law]

    shape.parts += draws.values()
    shape.unrolling = Unrolling(law_of)


def _can_share(existing: Law, wanted: Law | None) -> bool:
    return not isinstance(existing, Term) if wanted is None else existing == wanted


def _given(law: Term | None, shape: Shape) -> tuple[Law | None, list[Term]]:
    """A named law as a draw's, with the values at its atoms if it has two."""
    if law is None:
        return None, []
    law = substitute(law, shape.values)
    if law.data.name == "Bernoulli":
        return [1 - law.args[1], law.args[1]], [ZERO, ONE]
    return ([HALF, HALF], [-ONE, ONE]) if law.data.name == "Rademacher" else (law, [])
