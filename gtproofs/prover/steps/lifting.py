"""Search for one step of a derivation: cited lemmas, case splits, and sums taken term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gtproofs.kernel import bounded, families, sampling, sums
from gtproofs.kernel.algebra import combination
from gtproofs.kernel.definedness import branch
from gtproofs.kernel.logic import absurd, chain, rewrite
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    build,
    eq,
    le,
    mul,
    opposite,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Refused, Theorem, cut
from gtproofs.logic.sampling import (
    OUTCOME,
    expectation,
    is_random,
    kind,
    notion_of,
    uniform,
)
from gtproofs.prover.forms import is_linear
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import GUESS_SECONDS, OUTLINE_SECONDS, Situation
from gtproofs.prover.steps.totals import (
    LEAVES,
    atoms,
    guarded_choice,
    linear_form,
    quadratic_form,
    totals,
)
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.sampling import pu, pv

_SHARING_ROUNDS = 6
_SYMBOLS = (to_term(pu), to_term(pv))


class _Undecided(Exception):
    """The way forward depends on the comparison in `args[0]`."""


def derive(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> Theorem:
    """Prove the goal from the hypotheses and lemmas, or raise Stuck.

    A lemma whose conditions hold only in part is used in that case, and the goal must follow
    without it in the other. A lemma about `pu`, `pv`, the sample or one of the `indices` (the
    author's names for the variables of finite sums and suprema) is used inside the totals.
    """
    return _Step(Situation(tuple(hypotheses)), tuple(lemmas), tuple(indices)).prove(goal)


@dataclass(frozen=True)
class _Step:
    situation: Situation
    lemmas: tuple[Theorem, ...]  # not yet brought to bear
    indices: tuple[Term, ...]

    def prove(self, goal: Term) -> Theorem:
        try:
            return self._with_lemmas(goal)._prove(goal)
        except _Undecided as undecided:
            (comparison,) = undecided.args
        proofs = [self._case(goal, case) for case in (comparison, opposite(comparison))]
        return self.situation.joined(comparison, *proofs)

    def _case(self, goal: Term, case: Term) -> Theorem:
        situation = self.situation.assuming(case)
        try:
            return replace(self, situation=situation).prove(goal)
        except Stuck as stuck:
            if impossible := situation.suggests(FALSE):
                return cut(absurd(goal), impossible)
            raise Stuck(f"where {case}: {stuck}") from None

    def _knowing(self, *theorems: Theorem) -> _Step:
        return replace(self, situation=self.situation.knowing(*theorems))

    def _free(self, goal: Term) -> frozenset[Term]:
        return goal.variables.union(*[h.variables for h in self.situation.hypotheses])

    def _with_lemmas(self, goal: Term) -> _Step:
        hidden = {*_SYMBOLS, *self.indices} - self._free(goal)
        situation, waiting = self.situation, []
        for lemma in self.lemmas:
            stated = (lemma.conclusion, *lemma.hypotheses)
            for_a_mean = not is_random(goal) and any(kind(a) == "mean" for a in atoms(goal))
            if any(r.variables & hidden or (is_random(r) and for_a_mean) for r in stated):
                waiting.append(lemma)
            elif goal in situation.relations:
                break
            elif (applies := _applies(lemma, situation)) is True:
                situation = situation.knowing(lemma)
            elif applies is not False and lemma.conclusion not in situation.relations:
                raise _Undecided(applies)
        return replace(self, situation=situation, lemmas=tuple(waiting))

    def _prove(self, goal: Term) -> Theorem:
        if goal.op not in COMPARISONS or not atoms(goal) or goal in self.situation.relations:
            return self.situation.prove(goal)
        if choice := guarded_choice(goal):
            return self._rewritten(goal, [self._branch(choice)])
        failure = Stuck(f"no method applies to {goal}")
        for method in self._methods(goal):
            try:
                return method(goal)
            except Stuck as stuck:
                failure = stuck
            except Refused as refusal:
                failure = Stuck(str(refusal))
        raise failure

    def _methods(self, goal: Term) -> Iterator[Callable[[Term], Theorem]]:
        """The last method's failure is the one reported."""
        form = linear_form(goal)
        kinds = {kind(total) for total in form} - {ONE.op}
        known_totals = totals(*self.situation.relations)
        if self._uniform_sizes and not goal.variables and kinds & {"symbols", "pairs"}:
            yield lambda goal: self._rewritten(goal, self._openings(goal))  # it is just a number
        if known_totals or not kinds - {"sup"} or goal.op == "ne":
            yield self._by_known_atoms
        if equations := self._known_values(goal):
            yield lambda goal: self._rewritten(goal, equations)
        if kind(goal.args[0]) == "sup" and goal.op == "le":
            yield self._under_supremum
        if goal.op == "eq" and "sup" in kinds:
            yield self._both_ways
        shareable = kinds == {"pairs", "symbols"} and form[ONE] is not ZERO
        if goal.op == "le" and shareable and not self.lemmas:
            yield self._shared_out
        if (
            goal.op != "ne"
            and kinds - {"sup"}
            and not ("mean" in kinds and kinds - {"mean", "sup"})
        ):
            takers = [op for op in ("mean", "symbols", "pairs") if op in kinds]
            yield lambda goal: self._by_takers(goal, *takers[: 1 if form[ONE] is ZERO else 2])
        if openings := self._openings(goal):
            yield lambda goal: self._rewritten(goal, openings)

    def _branch(self, choice: Term) -> Theorem:
        taken = self.situation.decide(choice.args[0])
        if taken is None:
            raise _Undecided(choice.args[0])
        return self.situation.discharged(branch(choice, taken))

    def _rewritten(self, goal: Term, equations: Sequence[Theorem]) -> Theorem:
        values = {known.conclusion.args[0]: known.conclusion.args[1] for known in equations}
        return self.situation.restated(goal, self.prove(substitute(goal, values)), equations)

    def _known_values(self, goal: Term) -> list[Theorem]:
        """Known equations that say what a total of the goal is, in terms that are not yet here."""
        present = set(totals(goal))
        values = {
            relation.args[0]: relation
            for relation in self.situation.relations
            if relation.op == "eq" and relation.args[0] in present
        }
        lefts = {r.args[0] for r in self.situation.relations if r.op == "eq"}
        usable = [r for r in values.values() if lefts.isdisjoint(subterms(r.args[1]))]
        return [self.situation.prove(relation) for relation in usable]

    def _by_known_atoms(self, goal: Term) -> Theorem:
        """Arithmetic on the atoms, after identifying those that differ only in spelling."""
        known = dict.fromkeys(a for r in self.situation.relations for a in atoms(r))
        strangers = [atom for atom in atoms(goal) if atom not in known]
        step = self
        for atom in strangers:
            peers = [other for other in known if _head(other) == _head(atom)]
            if same := next(filter(None, (self._same(atom, other) for other in peers)), None):
                step = step._knowing(same)
            elif kind(atom) in LEAVES:
                known[atom] = None
        return step.situation.prove(goal)

    def _same(self, atom: Term, other: Term) -> Theorem | None:
        bare = _Step(Situation(self.situation.hypotheses), (), self.indices)
        try:
            if kind(atom) == "sup":
                return bare._both_ways(eq(atom, other))
            if kind(atom) not in LEAVES and atom.args[-1] is not other.args[-1]:
                return bare._lifted(eq(atom, other), kind(atom), symmetrise=False)
            differing = [eq(a, b) for a, b in zip(atom.args, other.args, strict=True) if a is not b]
            theorem = rewrite(atom, *differing)
            return self.situation.discharged(theorem, GUESS_SECONDS)
        except (Stuck, Refused, ValueError):
            return None

    def _variables(self, binder: Term, goal: Term) -> tuple[Term, ...]:
        default = bounded.bound_variables(binder, goal, *self.situation.relations, *_SYMBOLS)
        if kind(binder) == "mean":
            return default
        if kind(binder) in ("symbols", "pairs"):
            wished = _SYMBOLS[: len(default)]
        else:
            wished = tuple(i for i in self.indices if default and i.op == default[0].op)
        taken = self._free(goal).union(*[r.variables for r in self.situation.relations])
        unused = [name for name in wished if name not in taken][: len(default)]
        return tuple(unused) if len(unused) == len(default) else default

    def _inside(self, binder: Term, variables: tuple[Term, ...], goal: Term) -> _Step:
        """The step within a total. Any supremum in sight is at least its value at this place."""
        situation = self.situation.for_every(binder, variables, support_only=True)
        suprema = [t for t in totals(goal, *situation.relations) if kind(t) == "sup"]
        for place in variables if kind(binder) not in ("sum", "mean") else ():
            found = [sums.below_sup(supremum, place) for supremum in suprema]
            found = [t for t in found if all(map(situation.suggests, t.hypotheses))]
            situation = situation.knowing(*found)
            suprema = [t for f in found for t in totals(f.conclusion.args[0]) if kind(t) == "sup"]
        return replace(self, situation=situation)

    def _under_supremum(self, goal: Term) -> Theorem:
        supremum, ceiling = goal.args
        (place,) = variables = self._variables(supremum, goal)
        pointwise = le(bounded.opened(supremum, variables), ceiling)
        proved = self._inside(supremum, variables, ceiling).prove(pointwise)
        return self.situation.discharged(sums.least_bound(supremum, place, proved))

    def _both_ways(self, goal: Term) -> Theorem:
        left, right = goal.args
        halves = [le(left, right), le(right, left)]
        proofs = [
            self._under_supremum(h) if kind(h.args[0]) == "sup" else self.prove(h) for h in halves
        ]
        return self._knowing(*proofs).situation.prove(goal)

    def _lifted(self, goal: Term, taker: str, symmetrise: bool = True) -> Theorem:
        """Compare each kind of total term by term; the constant goes with the `taker` kind."""
        form = linear_form(goal)
        groups: dict[tuple[str | Term, ...], list[tuple[Term, Term]]] = {}
        constant = form.pop(ONE)
        for total, coefficient in form.items():
            if kind(total) == "sup":
                constant += coefficient * total
            else:
                groups.setdefault((kind(total), *total.args[:-1]), []).append((coefficient, total))
        weak = "eq" if goal.op == "eq" else "le"
        last = (goal.op, constant)  # the relation and constant that one summand must take
        summands: list[tuple[Term, Theorem]] = []
        for (family, *_), parts in groups.items():
            takes = family == taker and (family != "pairs" or goal.op == "le")
            (relation, share), last = (last, (weak, ZERO)) if takes else ((weak, ZERO), last)
            try:
                summands.append((ONE, self._lift(goal, relation, share, tuple(parts))))
            except Stuck as stuck:
                if family != "pairs" or not symmetrise:
                    raise
                try:
                    summands += self._symmetrised(goal, relation, share, tuple(parts))
                except Stuck:
                    raise stuck from None
        if last != (weak, ZERO):
            summands.append((ONE, self.situation.prove(build(last[0], 0, last[1]))))
        added = combination(goal, *[(weight, found.conclusion) for weight, found in summands])
        return self.situation.knowing(*[found for _, found in summands]).discharged(added)

    def _by_takers(self, goal: Term, first: str = "", second: str = "") -> Theorem:
        try:
            return self._lifted(goal, first)
        except Stuck as stuck:
            with suppress(Stuck):
                if second:
                    return self._lifted(goal, second)
            raise Stuck(f"term by term, {stuck}") from None

    def _shared_out(self, goal: Term) -> Theorem:
        """Find by bisection how much of the constant the sums over pairs need."""
        form = linear_form(goal)
        constant = form.pop(ONE)
        pairs, singles = (
            add(*[weight * total for total, weight in form.items() if kind(total) == family])
            for family in ("pairs", "symbols")
        )
        hasty = replace(self, situation=replace(self.situation, patience=OUTLINE_SECONDS))
        share = ZERO
        for round_ in range(1, _SHARING_ROUNDS + 1):
            found: list[Theorem] = []
            try:
                found.append(hasty._lifted(le(0, (1 - share) * constant + singles), "symbols"))
                found.append(hasty._lifted(le(0, share * constant + pairs), "pairs"))
            except Stuck as stuck:
                if share is ZERO and not found:
                    raise
                share, failure = share + (1 if found else -1) * HALF**round_, stuck
            else:
                added = combination(goal, *[(theorem.conclusion,) for theorem in found])
                return self.situation.knowing(*found).discharged(added)
        raise failure

    def _symmetrised(
        self, goal: Term, relation: str, constant: Term, parts: sums.Parts
    ) -> list[tuple[Term, Theorem]]:
        """Sums over pairs, compared after averaging each with its mirror image."""
        mirrors = [(coefficient, sums.mirror_pairs(total)) for coefficient, total in parts]
        both = (*parts, *[(c, mirror.conclusion.args[1]) for c, mirror in mirrors])
        doubled = self._lift(goal, relation, 2 * constant if constant is not ZERO else ZERO, both)
        return [(HALF, doubled), *[(-HALF * c, mirror) for c, mirror in mirrors]]

    def _lift(self, goal: Term, relation: str, constant: Term, parts: sums.Parts) -> Theorem:
        binder = parts[0][1]
        variables = self._variables(binder, goal)
        bodies = tuple((c, bounded.opened(total, variables)) for c, total in parts)
        pointwise = build(relation, 0, sums.combination(constant, bodies))
        proved = self._inside(binder, variables, pointwise).prove(pointwise)
        theorem = sums.lift(constant, parts, variables, proved)
        if le(0, constant) in theorem.hypotheses:
            theorem = cut(theorem, self._with_corners(constant).prove(le(0, constant)))
        return self.situation.discharged(theorem)

    def _with_corners(self, term: Term) -> Situation:
        """Each supremum in the term is at least its value at its lower end."""
        situation, suprema = self.situation, [t for t in totals(term) if kind(t) == "sup"]
        for supremum in suprema:
            corner = sums.below_sup(supremum, supremum.args[0])
            situation = situation.knowing(corner)
            suprema += [t for t in totals(corner.conclusion.args[0]) if kind(t) == "sup"]
        return situation

    @property
    def _uniform_sizes(self) -> list[Term]:
        return [h.args[-1] for h in self.situation.hypotheses if notion_of(h) is uniform]

    def _openings(self, goal: Term) -> list[Theorem]:
        """Equations that write the goal's totals in more elementary ones."""
        sizes = self._uniform_sizes
        beside_sums = any(kind(total) == "sum" for total in totals(goal))
        found: list[Theorem | None] = []
        for total in totals(goal):
            if kind(total) in ("symbols", "pairs") and sizes:
                found.append(families.on_uniform(total, sizes[0]))
            elif kind(total) not in ("sum", "sup") and _body(total).op == "sum" and beside_sums:
                found.append(sums.exchange_sums(total))
            elif kind(total) == "mean":
                found.append(self._moments(total))
        return [self.situation.discharged(equation) for equation in found if equation]

    def _moments(self, mean: Term) -> Theorem | None:
        """A mean of a quadratic, by linearity and the multinomial law."""
        body = bounded.opened(mean, (OUTCOME,))
        form = quadratic_form(body, lambda choice: self._branch(choice).conclusion.args[1])
        if form is None:
            return None
        laws_used = {
            factors: (sampling.first_moment if len(factors) == 1 else sampling.second_moment)(
                *factors
            )
            for factors in form
            if factors
        }
        moments = [self.situation.discharged(law) for law in laws_used.values()]
        if len(moments) == 1 and moments[0].conclusion.args[0] is mean:
            return moments[0]
        means = [form[factors] * expectation(mul(*factors)) for factors in laws_used]
        expansion = sum(means, form.get((), ZERO))
        bare = _Step(Situation(self.situation.hypotheses), (), ())
        linear = bare._lifted(eq(mean, expansion), "mean")
        opened = rewrite(expansion, *[moment.conclusion for moment in moments])
        joined = chain(mean, linear.conclusion, opened.conclusion)
        return self.situation.knowing(linear, *moments).discharged(cut(joined, opened))


def _body(total: Term) -> Term:
    return total.args[-1].args[0]


def _head(atom: Term) -> object:
    return atom.args[0] if atom.op == "apply" else (atom.op, atom.data)


def _applies(lemma: Theorem, situation: Situation) -> bool | Term:
    """Whether the lemma's conditions hold, or else the one that calls for a case split."""
    conditions = sorted(lemma.hypotheses.difference(situation.hypotheses), key=_simplest_first)
    if any(is_linear(c) and situation.decide(c) is False for c in conditions):
        return False
    for condition in conditions:
        if condition.op not in COMPARISONS:
            situation.prove(condition)
        elif not (holds := situation.decide(condition)):
            return condition if holds is None else False
    return True


def _simplest_first(relation: Term) -> tuple[bool, int, int]:
    return relation.op not in COMPARISONS, len(list(subterms(relation))), hash(relation)
