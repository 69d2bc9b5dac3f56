"""Writing a long lemma as on paper: under given facts, with the side conditions left out.

Unlike the tactic engine this never searches for the shape of a proof, only for its arithmetic.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import combination, gap, identity
from gtproofs.kernel.definedness import (
    branch,
    branch_taken,
    defined_by_parts,
    evaluated_parts,
    needs,
)
from gtproofs.kernel.fractions import is_arithmetic
from gtproofs.kernel.logic import cases, restate
from gtproofs.kernel.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Operand,
    Term,
    add,
    as_term,
    body_at,
    build,
    defined,
    eq,
    fresh,
    is_whole,
    le,
    lt,
    mul,
    opposite,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic import totals
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    defined_by,
    for_all,
    linked,
    mentioned,
    rearranged,
    restated,
    resting_on,
    textbook,
    using,
)
from gtproofs.logic.matching import match
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover import forms
from gtproofs.prover.forward import applied, by_induction, first_choice, folded, hence, selected
from gtproofs.prover.search import Stuck, try_proof
from gtproofs.prover.spellings import apart, leaves, spelling
from gtproofs.prover.tactics.atoms import atoms, is_atom, with_atoms

_LINEAR_WORK = 20_000
Reason = Callable[["Given"], Theorem | Sequence[Theorem]]
"""What to cite for a goal, as a function of the facts that are given there."""


class Given:
    """Some facts. A theorem that a method returns has no other hypotheses than theirs.

    >>> from gtproofs.kernel.terms import bind, variable
    >>> i, n = variable("i", True), variable("n", True)
    >>> goal = le(bind("sum", (i,), i, 1, n), bind("sum", (i,), i**2, 1, n))
    >>> Given().termwise(goal, i).hypotheses
    frozenset()
    """

    def __init__(self, *facts: Term | Theorem) -> None:
        self._assumed: frozenset[Term] = frozenset()
        self._facts: tuple[Theorem, ...] = ()
        self._rules: tuple[tuple[Theorem, list[Term], Term], ...] = ()
        self._proved: ChainMap[Term, Theorem] = ChainMap()
        self._spent: frozenset[Term] = frozenset()  # rewritten in the cases so far
        self._add(facts)

    def _add(self, facts: Sequence[Term | Theorem]) -> None:
        for fact in facts:
            theorem = self.close(fact) if isinstance(fact, Theorem) else assume(fact)
            self._assumed |= theorem.hypotheses
            for part in conjuncts(theorem):
                self._facts += (part,)
                self._proved[part.conclusion] = part

    def also(self, *facts: Term | Theorem) -> Given:
        """With these propositions assumed, and these theorems known."""
        inner = copy(self)
        inner._proved = self._proved.new_child()
        inner._add(facts)
        return inner

    def always(self, *universals: Term | Theorem) -> Given:
        """Each is about one atom, and is used unasked for every atom of that shape."""
        inner = self.also(*universals)
        for fact in inner._facts[len(self._facts) :]:
            names, _, body = self._opened(fact.conclusion, ())
            shape = next(atom for atom in atoms(body) if atom.free.issuperset(names))
            inner._rules += ((fact, names, shape),)
        return inner

    def close(self, theorem: Theorem, *cited: Theorem) -> Theorem:
        """With its other hypotheses proved."""
        wanted = sorted(theorem.hypotheses - self._assumed, key=hash)
        return using(theorem, *[self.prove(hypothesis, *cited) for hypothesis in wanted])

    def prove(self, goal: Term, *cited: Theorem) -> Theorem:
        """By arithmetic on the atoms, however they are spelled, and by cases on indicators."""
        if goal not in self._proved:
            self._proved[goal] = self._found(goal, [self.close(theorem) for theorem in cited])
        return self._proved[goal]

    def _found(self, goal: Term, cited: list[Theorem]) -> Theorem:
        if same := next((theorem for theorem in cited if theorem.conclusion is goal), None):
            return same
        if goal.op in ("forall", "implies"):
            return self.every(goal, (), lambda _: cited)
        if goal.op == "and":
            return conjunction(*[self.prove(part, *cited) for part in goal.args])
        if goal.op == "defined":
            return self._defined(goal.args[0], cited)
        if goal.op not in COMPARISONS:
            raise Stuck(f"{goal} is not given")
        return self._compared(goal, self._with_relevant(goal, cited))

    def _with_relevant(self, goal: Term, cited: list[Theorem]) -> list[Theorem]:
        """With the comparisons that are known of their atoms, and of no others."""
        seen = atoms(goal, *[theorem.conclusion for theorem in cited])
        about, spellings = [t for atom in seen for t in self._about(atom)], {*map(spelling, seen)}
        relevant = [
            fact
            for fact in self._facts
            if fact.conclusion.op in COMPARISONS
            and spellings.issuperset(map(spelling, atoms(fact.conclusion)))
        ]
        return list({t.conclusion: t for t in (*cited, *about, *relevant)}.values())

    def _about(self, atom: Term) -> Iterator[Theorem]:
        for universal, names, shape in self._rules:
            if (values := match(shape, atom, names)) is not None:
                with suppress(Stuck):
                    yield self.close(applied(universal, *[values[name] for name in names]))

    def _compared(self, goal: Term, known: list[Theorem]) -> Theorem:
        stated = [goal, *[theorem.conclusion for theorem in known]]
        here, choice = self.also(*known), next(filter(None, map(first_choice, stated)), None)
        if not choice and (equations := here._respellings(atoms(*stated))):
            return self._rewritten(goal, known, equations)
        if not choice:
            try:
                theorem = _linearly(goal, known) or hence(goal, *known)
            except Stuck:
                listed = "; ".join(str(theorem.conclusion) for theorem in known)
                raise Stuck(f"{goal} did not follow from {listed}") from None
            return using(theorem, *map(here.prove, theorem.hypotheses - self._assumed))

        def by_value(case: Given) -> Theorem:
            which = case._facts[-1]
            value = selected(choice, which)
            if choice.op == "ite" and case._source(choice):
                value = using(branch_taken(choice, which.conclusion is choice.args[0]), which)
            more = case._with_relevant(goal, [*known, which])
            more = [t for t in more if t in (*known, which) or t.conclusion not in self._spent]
            case._spent |= {theorem.conclusion for theorem in more}
            return case._rewritten(goal, more, [case.close(value)])

        return here.split(choice.args[0], by_value)

    def _rewritten(self, goal: Term, known: list[Theorem], equations: list[Theorem]) -> Theorem:
        values = {e.conclusion.args[0]: e.conclusion.args[1] for e in equations}
        simpler = [restated(substitute(t.conclusion, values), t, *equations) for t in known]
        return restated(goal, self._compared(substitute(goal, values), simpler), *equations)

    def _respellings(self, parts: Sequence[Term]) -> list[Theorem]:
        first: dict[Term, Term] = {}
        pairs = [(part, first.setdefault(spelling(part), part)) for part in parts]
        return [self.same(part, other) for part, other in pairs if part is not other]

    def same(self, left: Term, right: Term) -> Theorem:
        """left = right, where they differ only in the arithmetic of their parts."""
        goal = eq(left, right)
        if left is right or is_arithmetic(left) or is_arithmetic(right):
            equations = self._respellings([*dict.fromkeys([*leaves(left), *leaves(right)])])
            values = {e.conclusion.args[0]: e.conclusion.args[1] for e in equations}
            inner = self.also(*equations)
            return restated(goal, inner.close(identity(*substitute(goal, values).args)), *equations)
        if left.op == "ite" and left.args[0] is right.args[0]:
            return self.split(left.args[0], lambda case: case._same_branch(left, right))
        if self._source(right) and not self._source(left):
            return hence(goal, self.same(right, left))
        if (span := span_of(left)) and left.args[-1] is not right.args[-1]:
            inside, index = self._inside(span, left, right)
            bodies = body_at(left, index), body_at(right, index)
            each = inside.also(span.fact("has defined terms", left.args[-1], **_at(span, index)))
            equal = for_all(index, each.same(*bodies), *span.conditions(index))
            first = self.close(using(totals.of_equal_terms(span, index, *bodies), equal))
            middle = first.conclusion.args[1]
            rest = [self.also(first).same(middle, right)] if middle is not right else []
            return linked(left, first, *rest)
        return self._same_arguments(left, right)

    def _same_arguments(self, left: Term, right: Term) -> Theorem:
        values: dict[Term, Term] = {}
        shapes = apart(left, right, values, left, right)
        names = list(values)
        equations = [eq(new, old) for old, new in zip(names[::2], names[1::2], strict=True)]
        step = restate(eq(*shapes), eq(shapes[0], shapes[0]), *equations)
        step = at(using(step, identity(shapes[0], shapes[0])), values)
        return self.also(*[self.same(*substitute(e, values).args) for e in equations]).close(step)

    def _same_branch(self, left: Term, right: Term) -> Theorem:
        ends = [branch(side, self._facts[-1].conclusion is left.args[0]) for side in (left, right)]
        middle = self.same(*[end.conclusion.args[1] for end in ends])
        return self.also(middle).close(linked(left, ends[0], middle, ends[1]))

    def _source(self, term: Term, cited: Sequence[Theorem] = ()) -> Theorem | None:
        known = (*cited, *self._facts)
        return next((t for t in known if term in evaluated_parts(t.conclusion)), None)

    def _defined(self, term: Term, cited: list[Theorem]) -> Theorem:
        goal = defined(term)
        if source := self._source(term, cited):
            return defined_by(source, term)
        if goal not in needs(term):
            return self.close(defined_by_parts(term), *cited)
        if term.op == "ite":
            return self.split(
                term.args[0],
                lambda case: defined_by(case.close(selected(term, case._facts[-1]), *cited), term),
            )
        if not is_atom(term):
            return self._compared(goal, self._with_relevant(goal, cited))
        if source := next(self._about(term), None):
            return defined_by(source, term)
        if term.op == "sum":
            return self.close(Span("sum", term.args[:2]).fact("is defined", term.args[2]))
        known = atoms(*[theorem.conclusion for theorem in (*cited, *self._facts)])
        if twin := next(
            (a for a in known if a is not term and spelling(a) is spelling(term)), None
        ):
            return defined_by(self.also(*cited).same(twin, term), term)
        if term.op == "named" and not span_of(term):
            meaning = self.prove(defined(term.data.meaning(*term.args)), *cited)
            return folded(goal, meaning, term.data.name)
        raise Stuck(f"{term} is not known to be defined")

    def _opened(
        self, stated: Term, variables: Sequence[Term]
    ) -> tuple[list[Term], list[Term], Term]:
        names = list[Term]()
        while stated.op == "forall":
            sort = stated.args[0].data[0]
            unused = fresh("x", stated, *names, *self._assumed, *mentioned(*self._facts), sort=sort)
            names.append(variables[len(names)] if len(names) < len(variables) else unused)
            stated = body_at(stated, names[-1])
        if stated.op == "implies":
            return names, [stated.args[0]], stated.args[1]
        return names, [], stated

    def every(
        self, stated: Term, variables: Sequence[Term], reason: Reason | None = None
    ) -> Theorem:
        """A universal statement, from what is cited for arbitrary values with these names."""
        names, conditions, body = self._opened(stated, variables)
        return for_all(names, self._under(conditions).because(body, reason), *conditions)

    def meeting(self, theorem: Theorem, variables: Sequence[Term], reason: Reason) -> Theorem:
        """`close`, with a reason for each universal hypothesis that is not yet known."""
        wanted = sorted(filter(_is_substantial, theorem.hypotheses - {*self._proved}), key=hash)
        return self.also(*[self.every(h, variables, reason) for h in wanted]).close(theorem)

    def _under(self, conditions: Sequence[Term]) -> Given:
        parts = [part.conclusion for whole in conditions for part in conjuncts(assume(whole))]
        return self.also(*parts)

    def because(self, goal: Term, reason: Reason | None) -> Theorem:
        cited = reason(self) if reason else ()
        return self.prove(goal, *([cited] if isinstance(cited, Theorem) else cited))

    def split(self, comparison: Term, prove: Callable[[Given], Theorem]) -> Theorem:
        """What `prove` concludes both where the comparison holds and where it fails."""
        both = (comparison, opposite(comparison))
        if settled := next((self._proved[case] for case in both if case in self._proved), None):
            return prove(self.also(settled))
        return self.close(cases(comparison, *[prove(self.also(case)) for case in both]))

    def either(
        self, goal: Term, comparison: Term, holds: Reason | None, fails: Reason | None = None
    ) -> Theorem:
        """The goal, by cases."""
        return self.split(
            comparison,
            lambda case: case.because(
                goal, holds if case._facts[-1].conclusion is comparison else fails
            ),
        )

    def induction(
        self,
        claim: Term,
        name: Term,
        start: Operand,
        base: Reason,
        step: Callable[[Given, Theorem], Theorem | Sequence[Theorem]],
    ) -> Theorem:
        """The claim from start <= name. `step` is handed the claim, to give it at name + 1."""
        first = self.because(substitute(claim, {name: as_term(start)}), base)
        later, following = self.also(le(start, name), claim), substitute(claim, {name: name + 1})
        return by_induction(
            name, start, first, lambda had: later.because(following, lambda g: step(g, had)), claim
        )

    def _inside(self, span: Span, *terms: Term) -> tuple[Given, Term]:
        others = (*terms, *self._assumed, *mentioned(*self._facts))
        index = fresh("i", *others, integer=span.is_discrete)
        return self.also(*span.conditions(index)), index

    def termwise(
        self,
        goal: Term,
        index: Term,
        reason: Reason | None = None,
        among: Sequence[Term] = (),
        where: Term | None = None,
    ) -> Theorem:
        """A linear relation between totals, from that between their terms at `index`.

        They are those `among`, or else those that run where the first in the goal does. What is
        left must vanish, unless they are means. With `where`, the reason is for that case alone.
        """
        found = among or [atom for atom in atoms(goal) if span_of(atom)]
        span = span_of(found[0])
        assert span is not None
        found = [total for total in found if span_of(total) == span]
        zeros = dict.fromkeys(found, ZERO)
        rest = with_atoms(gap(goal), zeros)
        scales = (with_atoms(gap(goal), zeros | {total: ONE}) - rest for total in found)
        parts = [
            (forms.collected(c), body_at(t, index)) for c, t in zip(scales, found, strict=True)
        ]
        known: list[tuple[Theorem, Term]] = []  # totals of known value, each with its multiple
        if (rest := forms.collected(rest)) is not ZERO:
            parts.append((rest, ONE))
            known.append((textbook("mean of a constant", a=1), rest))
        whole = add(*[coefficient * term for coefficient, term in parts])
        if goal.op == "eq":
            linear, each = totals.expansion(span, index, ZERO, parts), eq(whole, 0)
            known.append((span.fact("of zero"), -ONE))
        else:
            linear, each = totals.comparison(span, index, parts), le(0, whole)
        here = self.also(*[value for value, _ in known])
        terms = [span.fact("has defined terms", t.args[-1], **_at(span, index)) for t in found]
        inside = here.also(*span.conditions(index))
        inside = inside.also(*[term for term, t in zip(terms, found, strict=True) if t.op != "sum"])
        shown = inside.either(each, where, reason) if where else inside.because(each, reason)
        linear = using(linear, for_all(index, shown, *span.conditions(index)))
        summands = [(value.conclusion, multiple) for value, multiple in known]
        return here.also(linear).close(combination(goal, (linear.conclusion,), *summands))

    def times(self, theorem: Theorem, factor: Operand) -> Theorem:
        """Both sides multiplied. The factor of an inequality is shown not to be negative."""
        stated, factor = theorem.conclusion, as_term(factor)
        goal = build(stated.op, *[factor * side for side in stated.args])
        scale = factor if stated.op == "eq" else le(0, factor)
        return self.also(theorem).close(resting_on(combination(goal, (stated, scale)), theorem))

    def divided(self, goal: Term, factor: Term, *cited: Theorem) -> Theorem:
        """A comparison, from what the cited say of it multiplied by a positive factor."""
        scaled = self.prove(build(goal.op, *[factor * side for side in goal.args]), *cited)
        positive = self.prove(lt(0, 1 / factor))
        whole = combination(goal, (scaled.conclusion, positive.conclusion))
        return self.also(scaled).close(whole)

    def latest(self, count: int) -> tuple[Theorem, ...]:
        """The facts that were added last."""
        return self._facts[-count:]

    def meaning(self, atom: Term) -> Theorem:
        """An abbreviation is equal to what it stands for."""
        written = atom.data.meaning(*atom.args)
        name = fresh("y", atom)
        same = connectives.fold(eq(atom, name), atom.data.name)
        return self.close(using(at(same, {name: written}), identity(written, written)))


def _linearly(goal: Term, known: Sequence[Theorem]) -> Theorem | None:
    """With each product taken for one unknown, which is quick and mostly enough."""
    names: dict[Term, Term] = {}

    def linear(relation: Term) -> Term:
        above, below = forms.fraction(gap(relation))
        parts = [(c, forms.collected(m / below)) for m, c in forms.coefficients(above).items()]
        for _, product in parts:
            if product.op != "num":
                names.setdefault(product, variable(f"[{len(names)}]", is_whole(product)))
        return build(relation.op, 0, add(*[mul(c, names.get(m, m)) for c, m in parts]))

    if goal.op not in COMPARISONS:
        return None
    given = {linear(t.conclusion): t for t in known if t.conclusion.op in COMPARISONS}
    if not (proof := try_proof(linear(goal), given, 0, _LINEAR_WORK)):
        return None
    values = {name: product for product, name in names.items()}
    used = [rearranged(substitute(h, values), given[h]) for h in sorted(proof.hypotheses, key=hash)]
    free = frozenset().union(*[part.variables for part in mentioned(proof)])
    return rearranged(goal, using(at(proof, {x: values[x] for x in values if x in free}), *used))


def _is_substantial(stated: Term) -> bool:
    """Whether it is universal, and says more than that something is defined."""
    body = stated
    while body.op in ("forall", "lambda", "implies"):
        body = body.args[-1]
    return stated.op == "forall" and body.op != "defined"


def _at(span: Span, index: Term) -> dict[str, Term]:
    return {"i" if span.is_discrete else "x": index}
