"""What a derivation file declares. Declaring a claim checks nothing and gives no verdict."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import sympy
from sympy.core.function import AppliedUndef

from gtproofs.claims.papers import require_types
from gtproofs.claims.stating import exact, relations, with_conditions
from gtproofs.errors import InputError
from gtproofs.kernel.terms import Term
from gtproofs.logic.sampling import (
    SAMPLING,
    bounded,
    is_sampled,
)
from gtproofs.syntax.notation import Definition, refuse_namesakes, to_term
from gtproofs.syntax.translation import declared_signs

if TYPE_CHECKING:
    from gtproofs.claims.proofs import Proof


class Verdict(StrEnum):
    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Flaw(StrEnum):
    """The kinds of finding, most serious first."""

    FALSE = "false"
    GAP = "gap in a proof"
    EDGE = "edge case"
    MISPRINT = "misprint"


@dataclass(frozen=True)
class Finding:
    """What is amiss in print, and a fair word on what survives.

    Only `printed` and `should_read` take LaTeX, between dollars.
    """

    flaw: Flaw
    amiss: str
    survives: str
    headline: bool = False  # it changes a main result of the paper
    _: KW_ONLY
    rank: int = 0  # among the headlines, the highest comes first
    pedantic: bool = False  # right, but only worth a footnote
    place: str = ""  # such as "p. 18"
    printed: str = ""  # the few words or symbols that the paper has
    should_read: str = ""
    same_as: str = ""  # the id of the claim whose finding this one repeats
    depends_on: str = ""  # such as "a transcription" or "our reading of Figure 4"

    def __post_init__(self) -> None:
        if self.flaw not in list(Flaw):
            raise InputError(f"a finding starts with a Flaw, such as Flaw.FALSE, not {self.flaw!r}")
        object.__setattr__(self, "flaw", Flaw(self.flaw))
        require_types(self, headline=int, rank=int, pedantic=bool)
        if bool(self.printed) != bool(self.should_read):
            raise InputError("a finding gives both `printed` and `should_read`, or neither")
        if self.headline and self.pedantic:
            raise InputError("a finding cannot be both a headline and pedantic")

    @property
    def precedence(self) -> tuple[bool, int, bool, int]:
        """The most serious is the least."""
        return not self.headline, -self.rank, self.pedantic, list(Flaw).index(self.flaw)


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    @classmethod
    def of_caller(cls) -> Location:
        """The nearest line that is outside this package's machinery."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("gtproofs.claims."):
            frame = frame.f_back
        return cls(frame.f_code.co_filename, frame.f_lineno)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Witness:
    """Where to look for a failure. It is only a hint: the kernel decides.

    `values` gives symbols exact numbers and function symbols sympy `Lambda`s; `p` holds the
    weights of a finite distribution.
    """

    values: Mapping[Any, Any] = field(default_factory=dict)
    p: Sequence[int | Fraction] = ()


@dataclass(frozen=True)
class Family:
    """Witnesses for every integer `index` >= `start`, which the erratum's proof shows to fail.

    A printed O() becomes an inequality in which `constant` is "some constant"; the proof may then
    assume constant <= index. `law` names the distribution, as in `Uniform(2)`.
    """

    index: sympy.Symbol
    values: Mapping[sympy.Symbol, Any]
    law: Any = None
    constant: sympy.Symbol | None = None
    start: int = 1


_FIELD_KINDS: dict[str, tuple[Any, str]] = {
    "id": (str, "an id, as a string, comes first"),
    "title": (str, "a title, as a string, comes after the id"),
    "remark": (str, "a remark is a string"),
    "derive": (Callable, "a proof is a function that takes a Proof"),
    "finding": (Finding | None, "a finding is a Finding"),
    "witness": (Witness | Family | None, "a witness is a Witness or a Family"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    id: str
    title: str
    remark: str
    location: Location

    def __post_init__(self) -> None:
        for name, (kind, wording) in _FIELD_KINDS.items():
            if name in vars(self) and not isinstance(vars(self)[name], kind):
                raise InputError(wording)
        if not re.fullmatch(r"\w[\w.-]*", self.id, re.ASCII):
            raise InputError(f"the id {self.id!r} may hold only letters, digits, '.', '_' and '-'")
        # The file being run owns the entry, whichever helper made it and whether or not it is
        # given a name, so that no claim goes unchecked.
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            declared_in(frame.f_globals).append(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    def _repr_markdown_(self) -> str:
        from gtproofs.claims.notebooks import entry_markdown

        return entry_markdown(self)


def declared_in(namespace: dict[str, Any]) -> list[Entry]:
    """The entries that running a module has declared, in that order."""
    return namespace.setdefault("__gtproofs_entries__", [])


@dataclass(frozen=True, eq=False, repr=False)
class Note(Entry):
    """A passage that makes no checkable claim. It gets no verdict."""


@dataclass(frozen=True, eq=False, repr=False)
class Computation(Entry):
    """A statement in words about a figure or table, checked case by case outside the kernel."""

    statement: str
    scope: str
    cases: Callable[[], Iterator[tuple[str, bool]]]
    expect: Verdict  # certified if each case is settled in ball arithmetic, otherwise tested
    finding: Finding | None


@dataclass(frozen=True, eq=False, repr=False)
class Claim(Entry):
    """Relations that hold for every distribution, wherever the conditions do."""

    statement: tuple[Any, ...]
    where: tuple[Any, ...]
    derive: Callable[[Proof], object]
    expect: Verdict  # a weaker verdict fails the check
    within: tuple[Any, ...] = ()  # if given, the proof covers only this part of the domain
    finding: Finding | None = None
    witness: Witness | Family | None = None
    source: str = ""  # where an assumption is published; empty for any other claim

    @cached_property
    def goals(self) -> tuple[Term, ...]:
        return tuple(map(to_term, self.statement))

    @cached_property
    def hypotheses(self) -> tuple[Term, ...]:
        return (*map(to_term, self.where), *standing(*self.statement, *self.where, *self.within))

    def at(self, values: Mapping[Any, Any]) -> Instance:
        """This claim with formulas in place of its variables, to cite in another proof."""
        return Instance(self, values)

    def proof(self, steps: Callable[[Proof], object]) -> Callable[[Proof], object]:
        """A decorator for the function that writes this claim's steps."""
        if not callable(steps):
            raise InputError("a proof is a function that takes a Proof")
        if self.source:
            raise InputError(f"{self.id} is an assumption; to prove it, declare it as a claim")
        if self.derive is not _no_steps:
            raise InputError(f"the claim {self.id} already has a proof")
        object.__setattr__(self, "derive", steps)  # the statement stays frozen
        return steps


@dataclass(frozen=True)
class Instance:
    source: Any  # a claim, or a step of the same proof
    values: Mapping[Any, Any]


def standing(*formulas: Any) -> list[Term]:
    """What goes unsaid: the draws come from a distribution, and each function is bounded."""
    applied = (part for part in parts(*formulas) if isinstance(part, AppliedUndef))
    calls = [to_term(part) for part in applied if not hasattr(part, "is_unbounded")]
    unsaid = [SAMPLING] * is_sampled(*map(to_term, formulas))
    return unsaid + list(dict.fromkeys(bounded(call.args[0]) for call in calls))


def parts(*formulas: Any) -> Iterator[sympy.Basic]:
    """Every part of the formulas, outermost first, with the insides of their definitions."""
    opened: set[type] = set()
    pending = list(reversed(formulas))
    while pending:
        part = pending.pop()
        yield part
        if isinstance(part, Definition) and type(part) not in opened:
            opened.add(type(part))
            pending.append(part.formula)
        pending += reversed(part.args)


_SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")


def _refuse_other_assumptions(name: str, declared: Mapping[str, Any], read: list[str]) -> None:
    """The kernel would not know of `even=True`, and might refute the claim at an odd number."""
    implied = sympy.Symbol(name, real=True, **dict.fromkeys(read, True)).assumptions0
    if any(value is not None and implied.get(key) != value for key, value in declared.items()):
        raise InputError(
            f"{name} has a sympy assumption that the kernel cannot read; state it in `where`"
        )


def _with_declared_signs(statement: tuple[Any, ...], where: Any) -> tuple[Any, ...]:
    """Sympy simplifies with a symbol's `positive=True`, so that has to be a stated condition."""
    conditions = list(relations(where))
    refuse_namesakes(*map(to_term, (*statement, *conditions)))
    found = set(parts(*statement, *conditions))
    for call in (part for part in found if isinstance(part, AppliedUndef)):
        _refuse_other_assumptions(call.name, type(call).default_assumptions, [])
    for symbol in sorted((part for part in found if isinstance(part, sympy.Symbol)), key=str):
        signs = [sign for sign in _SIGNS if symbol.assumptions0.get(sign)][:1]
        read = signs + ["integer"] * bool(symbol.is_integer)
        _refuse_other_assumptions(symbol.name, symbol.assumptions0, read)
        conditions += declared_signs(symbol)
    return tuple(conditions)


def _comparison(kind: Any) -> Callable[..., Any]:
    def compare(*sides: Any) -> Any:
        """A comparison that sympy does not try to decide. Three or more sides make a chain."""
        links = [kind(a, b, evaluate=False) for a, b in pairwise(map(exact, sides))]
        return links[0] if len(links) == 1 else links

    return compare


Eq, Le, Lt, Ne = map(_comparison, (sympy.Eq, sympy.Le, sympy.Lt, sympy.Ne))


def _no_steps(proof: Proof) -> None:
    """Leave the whole proof to the prover."""


def claim(
    id: str,
    title: str,
    statement: Any,
    where: Any = (),
    *,
    proof: Callable[[Proof], object] = _no_steps,
    remark: str = "",
    finding: Finding | None = None,
    within: Any = (),
    expect: str = "",
    witness: Witness | None = None,
) -> Claim:
    """Declare a claim. If it needs steps, write them in a function under `@the_claim.proof`.

    `expect` is the weakest verdict that counts as success: proved, or certified when `within`
    narrows the domain that the proof covers. `witness` is a case to try first, if it may be false.
    """
    (stated, where), part = with_conditions(statement, where), relations(within)
    if not stated:
        raise InputError(f"the claim {id} states nothing")
    if expect not in ("", Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED):
        raise InputError(f"expect must be proved, certified or tested, not {expect!r}")
    if isinstance(witness, Family):
        raise InputError("a Family needs a proof that it fails, so it belongs to an erratum")
    level = Verdict(expect or ("certified" if part else "proved"))
    domain = _with_declared_signs(stated, where)
    location = Location.of_caller()
    return Claim(id, title, remark, location, stated, domain, proof, level, part, finding, witness)


def erratum(
    id: str,
    title: str,
    printed: Any,
    where: Any = (),
    *,
    finding: Finding,
    witness: Witness | Family | None = None,
    proof: Callable[[Proof], object] = _no_steps,
    remark: str = "",
) -> Claim:
    """Declare a printed form that must be refuted. The claim `ID.corrected` must then hold."""
    stated, where = with_conditions(printed, where)
    domain = _with_declared_signs(stated, where)
    location = Location.of_caller()
    return Claim(
        id, title, remark, location, stated, domain, proof, Verdict.REFUTED, (), finding, witness
    )


def assumption(
    id: str, title: str, statement: Any, where: Any = (), *, source: str, remark: str = ""
) -> Claim:
    """Declare a published result, to cite without proof. It is tested, and it is named beside
    every verdict that rests on it."""
    if not (isinstance(source, str) and source.strip()):
        raise InputError(f"the assumption {id} needs a source, which says where it is published")
    stated, where = with_conditions(statement, where)
    if not stated:
        raise InputError(f"the assumption {id} states nothing")
    declared = (stated, _with_declared_signs(stated, where), _no_steps, Verdict.TESTED)
    return Claim(id, title, remark, Location.of_caller(), *declared, source=source)


def computation(
    id: str,
    title: str,
    statement: str,
    *,
    scope: str,
    cases: Callable[[], Iterable[tuple[str, bool]]],
    rigorous: bool,
    remark: str = "",
    finding: Finding | None = None,
) -> Computation:
    """Declare a statement that `cases` checks, yielding a description and an outcome for each."""
    level = Verdict.CERTIFIED if rigorous else Verdict.TESTED
    location = Location.of_caller()
    return Computation(
        id, title, remark, location, statement, scope, lambda: iter(cases()), level, finding
    )


def note(id: str, title: str, remark: str) -> Note:
    """Record a definition, citation or informal passage, and why it gets no verdict."""
    return Note(id, title, remark, Location.of_caller())
