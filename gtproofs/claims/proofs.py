"""Writing a proof step by step, and having the kernel check each step as it is written."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import sympy

from gtproofs.claims.model import (
    Claim,
    Eq,
    Instance,
    Le,
    Location,
    Lt,
    Verdict,
    parts,
    standing,
)
from gtproofs.claims.stating import exact, relations
from gtproofs.errors import InputError
from gtproofs.kernel import calculus, logic
from gtproofs.kernel.facts import SOURCES, fact
from gtproofs.kernel.terms import (
    Term,
    body_at,
    build,
    function_of,
    is_variable,
    le,
    lt,
    name_of,
    substitute,
)
from gtproofs.kernel.theorems import Refused, Theorem, cut, instantiate
from gtproofs.logic import deduction
from gtproofs.logic.extrema import bounds_worst_case
from gtproofs.logic.padding import padded_instance
from gtproofs.logic.sampling import SAMPLING, kind
from gtproofs.logic.shapes import conjuncts
from gtproofs.prover.search import Stuck
from gtproofs.refuter.sampling.standing import without_standing
from gtproofs.syntax.general import Exists
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.sampling import Sup
from gtproofs.syntax.translation import instantiation

if TYPE_CHECKING:
    from gtproofs.claims.runs import Run

AUTOMATIC = "found by the prover"  # the reason given for a step that the derivation left out


@dataclass(frozen=True, eq=False)
class Step:
    """One line of a proof. Cite it in a later line as it is, or through `at`."""

    relation: Any
    where: tuple[Any, ...]  # conditions beyond the claim's own
    reason: str
    cited: tuple[Claim, ...]
    location: Location
    continues: bool  # a later link of a chain
    theorems: tuple[Theorem, ...]
    failure: str
    is_blocked: bool  # it fails only because something that it cites does

    def at(self, values: Mapping[Any, Any]) -> Instance:
        return Instance(self, values)


class Blocked(Stuck):
    """A step cites something that is not proved."""


@dataclass(frozen=True)
class Link:
    compare: Callable[..., Any]
    formula: Any
    reason: str
    uses: tuple[Any, ...]
    location: Location


def citations(*given: Any) -> tuple[Any, ...]:
    """What a step cites, as one flat tuple: `by=` takes one thing or a list of them."""
    return tuple(
        use
        for item in given
        for use in (citations(*item) if isinstance(item, list | tuple) else [item])
    )


def equals(formula: Any, reason: str = "", *uses: Any, by: Any = ()) -> Link:
    """The next link of a chain: `= formula`, for this reason, `by` these claims and steps."""
    return Link(Eq, exact(formula), reason, citations(uses, by), Location.of_caller())


def at_most(formula: Any, reason: str = "", *uses: Any, by: Any = ()) -> Link:
    """The next link of a chain: `<= formula`."""
    return Link(Le, exact(formula), reason, citations(uses, by), Location.of_caller())


def less_than(formula: Any, reason: str = "", *uses: Any, by: Any = ()) -> Link:
    """The next link of a chain: `< formula`."""
    return Link(Lt, exact(formula), reason, citations(uses, by), Location.of_caller())


class Proof:
    """The steps of one claim. Each is proved under the claim's conditions and its own `where`.

    The statement itself is concluded at the end, from the steps that no other step cites.
    """

    def __init__(self, hypotheses: Sequence[Term], run: Run) -> None:
        self._run, self.search = run, run.search  # a step that searches with it is cached
        self._hypotheses = tuple(hypotheses)
        self._given: tuple[Any, ...] = ()  # by the enclosing `given` blocks
        self._witnesses: list[tuple[Term, Step]] = []  # each with the step that says it exists
        self._unsaid: list[Term] = []  # standing hypotheses that only the steps need
        self._lines: list[Step] = []
        self._uncited: list[Step] = []
        self._assumed: set[Term] = set()  # what the cited assumptions say

    def have(
        self, relation: Any, reason: str = "", *uses: Any, by: Any = (), where: Any = ()
    ) -> Step:
        """One relation, which the prover derives from the claims and steps in `by`."""
        stated = relations(relation)
        if len(stated) != 1:
            raise InputError("a step states one comparison; use chain for several")
        cited = citations(uses, by)
        return self._keep(self._derived(stated[0], reason, cited, where, Location.of_caller()))

    def cite(self, *claims: Claim) -> None:
        """Repeat the statements of other claims as steps."""
        for cited in claims:
            for relation in cited.statement:
                self.have(relation, cited.title, by=cited)

    def chain(self, start: Any, *links: Link, where: Any = ()) -> Step:
        """`start = ... <= ... < ...`. The result relates its two ends."""
        if not links or not all(isinstance(link, Link) for link in links):
            raise InputError("a chain is a formula followed by equals, at_most or less_than links")
        steps, left = list[Step](), start
        for link in links:
            relation = link.compare(left, link.formula)
            steps.append(
                self._derived(relation, link.reason, link.uses, where, link.location, bool(steps))
            )
            left = link.formula
        compare = next(c for c in (Lt, Le, Eq) if any(link.compare is c for link in links))

        def join(hypotheses: Sequence[Term], proved: Sequence[Theorem]) -> Theorem:
            joined = logic.chain(proved[0].conclusion.args[0], *[t.conclusion for t in proved])
            return cut(joined, *proved)

        return self._keep(self._step(compare(start, left), "", steps, where, join, shown=False))

    def given(self, *conditions: Any) -> AbstractContextManager[None]:
        """The steps in the block hold where these conditions do, as if each had them as `where`.

        This fixes an index or argument: such a step is then used at every value that meets them.
        """
        return self._within(relations(conditions))

    @contextmanager
    def _within(self, conditions: tuple[Any, ...]) -> Iterator[None]:
        outer, self._given = self._given, (*self._given, *conditions)
        try:
            yield
        finally:
            self._given = outer

    def obtain(
        self, name: sympy.Symbol, conditions: Any, reason: str = "", *, by: Any = ()
    ) -> Step:
        """Show that some value meets the conditions, and call it `name` in the steps below."""
        witness = to_term(name)
        if self._given or not is_variable(witness):
            raise InputError("obtain takes one symbol, and stands outside any `given` block")
        if any(witness in term.free for term in self._standing()):
            raise InputError(f"{name} is in use already, so it cannot name a witness")
        stated = Exists(name, list(relations(conditions)))
        step = self._derived(stated, reason, citations(by), (), Location.of_caller())
        self._witnesses.append((witness, step))
        return step

    def _standing(self) -> list[Term]:
        """The claim's conditions, and what is known of the witnesses so far."""
        found = [body_at(to_term(step.relation), name) for name, step in self._witnesses]
        return [
            *self._hypotheses,
            *self._unsaid,
            *[part for whole in found for part in conjuncts(whole)],
        ]

    def increasing(
        self,
        function: Any,
        variable: sympy.Symbol,
        low: Any,
        high: Any,
        reason: str = "the derivative is not negative",
        *uses: Any,
        by: Any = (),
        where: Any = (),
        strictly: bool = False,
    ) -> Step:
        """`function` at `low` is at most its value at `high`, by the sign of its derivative."""
        function, low, high = map(exact, (function, low, high))
        f, x, a, b = map(to_term, (function, variable, low, high))
        ends = (function.xreplace({variable: sympy.sympify(end)}) for end in (low, high))
        relation = (Lt if strictly else Le)(*ends)

        def by_slope(hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> Theorem:
            indices = _indices(function)
            closed, inner = ([*hypotheses, order(a, x), order(x, b)] for order in (le, lt))
            continuity = self.search(calculus.continuous(f, x), closed, [], indices)
            rising = build("lt" if strictly else "le", 0, calculus.slope_of(f, x))
            slope = self.search(rising, inner, lemmas, indices)
            monotone = calculus.monotone(f, x, a, b, continuity, slope)
            return self.search(to_term(relation), hypotheses, [monotone], indices)

        return self._keep(self._step(relation, reason, citations(uses, by), where, by_slope))

    def induction(
        self, relation: Any, variable: sympy.Symbol, start: Any, base: Any, step: Any
    ) -> Step:
        """`relation` for all variable >= start.

        `base` gives it at the start. `step` gives it at variable + 1, and has the relation and
        variable >= start as its `where`.
        """
        (relation,) = relations(relation)
        claim, n, first = map(to_term, (relation, variable, start))

        def by_induction(hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> Theorem:
            fixed, indices = [h for h in hypotheses if n not in h.variables], _indices(relation)
            at_start = self._theorems(Instance(base, {variable: start}))
            begun = self.search(substitute(claim, {n: first}), fixed, at_start, indices)
            assumed = [*fixed, le(first, n), claim]
            carried = self.search(
                substitute(claim, {n: n + 1}), assumed, self._theorems(step), indices
            )
            return logic.induct(n, first, begun, carried)

        reason = f"induction on {variable}"
        return self._keep(self._step(relation, reason, (base, step), (), by_induction))

    def _derived(
        self,
        relation: Any,
        reason: str,
        uses: Sequence[Any],
        where: Any,
        location: Location,
        continues: bool = False,
    ) -> Step:
        def search(hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> Theorem:
            return self.search(to_term(relation), hypotheses, lemmas, _indices(relation))

        return self._step(relation, reason, uses, where, search, location, continues)

    def _step(
        self,
        relation: Any,
        reason: str,
        uses: Sequence[Any],
        where: Any,
        search: Callable[[Sequence[Term], Sequence[Theorem]], Theorem],
        location: Location | None = None,
        continues: bool = False,
        shown: bool = True,
    ) -> Step:
        if not isinstance(reason, str):
            raise InputError("a step's reason is in words; give what it cites as by=...")
        conditions = (*self._given, *relations(where))
        sources = [_source(use) for use in uses]
        self._uncited = [step for step in self._uncited if step not in sources]
        theorems: tuple[Theorem, ...] = ()
        try:
            lemmas = [theorem for use in uses for theorem in self._theorems(use)]
            outside = [use for use in uses if not isinstance(_source(use), Step)]
            wanted = (h for use in outside for t in self._theorems(use) for h in t.hypotheses)
            borrowed = [h for h in wanted if kind(h) == "standing"]
            borrowed += [SAMPLING] * bounds_worst_case(to_term(relation))
            own = list(map(to_term, conditions))
            for unsaid in (*standing(relation, *conditions), *sorted(borrowed, key=hash)):
                self._unsaid += [unsaid] * (unsaid not in (*self._standing(), *own))
            theorems = (search([*self._standing(), *own], lemmas),)
            trusted = [use for use in uses if self._is_trusted(_source(use))]
            self._assumed |= {t.conclusion for use in trusted for t in self._theorems(use)}
        except (Stuck, Refused) as error:
            failure, is_blocked = (
                str(error) or "the prover found no proof",
                isinstance(error, Blocked),
            )
        else:
            failure, is_blocked = "", False
        cited = tuple(dict.fromkeys(source for source in sources if isinstance(source, Claim)))
        place = location or Location.of_caller()
        step = Step(
            relation, conditions, reason, cited, place, continues, theorems, failure, is_blocked
        )
        self._lines += [step] * shown
        return step

    def _theorems(self, use: Any) -> tuple[Theorem, ...]:
        if isinstance(use, Theorem):
            return (use,)
        if isinstance(use, Instance):
            given = ((k, exact(v) if isinstance(v, str) else v) for k, v in use.values.items())
            values = dict(instantiation(name, value) for name, value in given)
            return tuple(_instance(theorem, values) for theorem in self._theorems(use.source))
        if isinstance(use, Step):
            if use.failure:
                raise Blocked(
                    f"it rests on the step at line {use.location.line}, which is not proved"
                )
            return use.theorems
        if not isinstance(use, Claim):
            raise InputError(f"a step can cite claims and earlier steps, not {use!r}")
        if use.expect is Verdict.REFUTED or not (found := self._run.attempt(use)).complete:
            raise Blocked(f"it rests on {use.id}, which is not proved")
        return found.theorems

    def _is_trusted(self, source: Any) -> bool:
        if isinstance(source, Step):
            return any(theorem.conclusion in self._assumed for theorem in source.theorems)
        return isinstance(source, Claim) and self._run.attempt(source).is_assumed

    def _keep(self, step: Step) -> Step:
        self._uncited.append(step)
        return step

    def _conclude(
        self, relation: Any, goal: Term, hypotheses: Sequence[Term], location: Location
    ) -> Theorem | None:
        """The goal from the uncited steps; a line is shown unless one of them is just that."""
        steps = list(self._uncited)
        for theorem in (t for step in steps for t in step.theorems):
            if theorem.establishes(goal, hypotheses):
                return theorem
            if theorem.establishes(goal, [*hypotheses, *self._unsaid]):
                return without_standing(theorem, hypotheses)

        def search(_: Sequence[Term], lemmas: Sequence[Theorem]) -> Theorem:
            theorem = self.search(goal, self._standing(), lemmas, _indices(relation))
            for name, step in reversed(self._witnesses):
                theorem = deduction.taking(name, self._theorems(step)[0], theorem)
            return without_standing(theorem, hypotheses) if self._unsaid else theorem

        reason = "from the steps above" if steps else AUTOMATIC
        last = self._step(relation, reason, steps, (), search, location)
        self._uncited = steps
        return last.theorems[0] if last.theorems else None


def by_rule(rule: Callable[..., Theorem], *formulas: Any) -> Theorem:
    """A kernel rule applied to formulas, to cite in a step."""
    return rule(*map(to_term, formulas))


def textbook(name: str, /, **values: Any) -> Theorem:
    """A fact of the kernel, to cite in a step, with formulas or `Lambda`s for its variables."""
    if name not in SOURCES:
        close = difflib.get_close_matches(name, SOURCES, 3)
        hint = f"; the nearest are {', '.join(map(repr, close))}" * bool(close)
        raise InputError(f"there is no textbook fact {name!r}{hint}")
    names = sorted({name_of(v) for part in deduction.mentioned(fact(name)) for v in part.free})
    if unknown := sorted(values.keys() - {*names}):
        raise InputError(f"the fact {name!r} has no {unknown[0]}; it has {', '.join(names)}")
    try:
        return deduction.textbook(name, **{key: _value(each) for key, each in values.items()})
    except Refused as refusal:
        raise InputError(f"the fact {name!r} does not take these values ({refusal})") from None


def _value(formula: Any) -> Term:
    if isinstance(formula, sympy.Lambda):
        return function_of(list(map(to_term, formula.variables)), to_term(formula.expr))
    return to_term(exact(formula))


def _instance(theorem: Theorem, values: dict[Term, Term]) -> Theorem:
    if all(map(is_variable, values)):
        return instantiate(theorem, tuple(values.items()))
    return padded_instance(theorem, values)


def _source(use: Any) -> Any:
    return _source(use.source) if isinstance(use, Instance) else use


def _indices(formula: Any) -> list[Term]:
    """The author's names for the variables of finite sums and suprema, outermost first."""
    names = []
    for part in parts(formula):
        if isinstance(part, sympy.Sum):
            names += reversed(part.variables)
        elif isinstance(part, Sup):
            names.append(part.args[1])
    return list(dict.fromkeys(map(to_term, names)))
