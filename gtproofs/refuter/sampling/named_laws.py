"""Examples for conditions that no finite case can show, such as those on a rate.

The distribution is one of a named law. Shipped lemmas say that it exists, and enclose its features.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.connectives import all_of
from gtproofs.kernel.terms import (
    COMPARISONS,
    HALF,
    ONE,
    Term,
    body_at,
    build,
    function_of,
    le,
    signature,
    substitute,
    subterms,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume, conditions_for
from gtproofs.kernel.values import Evaluator
from gtproofs.logic import accrual
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    mentioned,
    restated,
    taking,
    using,
    written_out,
)
from gtproofs.logic.matching import match
from gtproofs.logic.sampling import DRAWS, PROBABILITIES, SAMPLING, kind, notion_of, uniform
from gtproofs.prover import library
from gtproofs.prover.memory import OutOfTime, remembering
from gtproofs.prover.sampling.existence import for_some
from gtproofs.prover.sampling.levels import levels, x
from gtproofs.prover.sampling.populations import for_some_of
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps import quantifiers
from gtproofs.prover.steps.abstraction import by_arithmetic
from gtproofs.prover.steps.meanings import meaning_of
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.examples import Example, Witness, for_some_values
from gtproofs.refuter.search import find_point

_TRIED = (uniform(1), accrual.power_law(2), accrual.geometric(HALF), uniform(4))
_EXISTS = {
    "geometric": "od.exists.geometric",
    "powerlaw": "od.exists.power",
    "weibull": "od.exists.weibull",
}
_KNOWN = {
    "uniform": ("od.known.uniform", "od.known.uniform.negligible"),
    "geometric": (
        "od.known.geometric",
        "od.law.geometric",
        "od.known.geometric.accrual",
        "od.ex.geometric.lower",
    ),
    "powerlaw": (
        "od.power.rate",
        "od.known.power",
        "od.known.power.below",
        "od.known.power.above",
        "od.power.envelope",
        "od.power.leading",
    ),
    "weibull": ("od.known.weibull", "od.law.weibull"),
}
_ALWAYS = (
    *("od.until.below.range", "od.until.above.range", "od.accrual.threshold", "od.known.accrual"),
    *("od.breach", "od.rank.second"),
)
_SECONDS_FOR_A_POINT, _SECONDS = (0.05, 1), 20  # most laws are ruled out at a glance
_PLACE = variable("#place")


def is_beyond_cases(hypotheses: Sequence[Term]) -> bool:
    parts = subterms(*hypotheses)
    return any(kind(p) in ("feature", "law") and notion_of(p) is not uniform for p in parts)


def population(law: Term) -> tuple[Theorem, Theorem]:
    """That some distribution has a description, and that the law follows from this."""
    parameter = law.args[-1]
    if notion_of(law) is uniform:
        flat = levels(1)
        values = {flat.chances[0]: 1 / parameter, flat.ends[0]: parameter}
        return at(flat.exists, values), at(flat.is_uniform, {**values, x: parameter})
    (drawn,) = library.theorems(_EXISTS[law.data.name])
    (name,) = drawn.conclusion.variables
    some_draws = assume(body_at(drawn.conclusion, PROBABILITIES))
    is_valid = conjuncts(written_out(assume(SAMPLING), "sampling"))[0]
    both = conjunction(is_valid, assume(notion_of(law)(name)))  # type: ignore[misc]
    theorem = taking(DRAWS, some_draws, for_some_of([PROBABILITIES], both))
    return at(taking(PROBABILITIES, drawn, theorem), {name: parameter}), assume(law)


def some_with_law(law: Term) -> Theorem:
    """That some distribution, with its draws, has the law."""
    exists, has_law = population(law)
    return for_some(
        exists, for_some_of([PROBABILITIES, DRAWS], conjunction(assume(SAMPLING), has_law))
    )


def valid(law: Term) -> list[Term]:
    """What its parameter must meet."""
    return [part.conclusion for part in meaning_of(law) if part.conclusion.op in COMPARISONS]


def example_by_law(hypotheses: Sequence[Term], hint: Mapping[Term, Term]) -> Example | None:
    """A confirmed example under the law that the hypotheses name, or else under one of a few."""
    laws = [h for h in hypotheses if kind(h) == "law"][:1] or _TRIED
    for seconds, law in product(_SECONDS_FOR_A_POINT, laws):
        with suppress(Stuck, Refused, OutOfTime), remembering(_SECONDS):
            point = _point(hypotheses, law, hint, seconds)
            stated = [*conditions_for(point), *[substitute(h, point) for h in hypotheses]]
            known = _Known(substitute(law, point))
            theorem = for_some_values(conjunction(*map(known.prove, stated)))
            exists, has_law = population(known.law)
            theorem = for_some(exists, using(theorem, has_law))
            theorem = using(
                theorem, *[quantifiers.derive(h, (), (), ()) for h in theorem.hypotheses]
            )
            return Example((), tuple(hypotheses), Witness(point), theorem)
    return None


def _point(
    hypotheses: Sequence[Term], law: Term, hint: Mapping[Term, Term], seconds: float
) -> dict[Term, Term]:
    """Numbers at which the hypotheses hold with each feature at either end of its enclosure."""
    free, found = all_of(*hypotheses).free - {PROBABILITIES, DRAWS}, dict(hint)
    if not hint:
        known = _Known(law)
        outline = [r for h in hypotheses for side in (0, 1) for r in known.outline(h, side)]
        conditions = list(dict.fromkeys(filter(is_plain, [*valid(law), *outline])))
        if _fails_outright(conditions) or not (example := find_point(conditions, seconds)):
            raise Stuck("the law does not suit")
        found = dict(example.point)
    return {name: found.get(name) or _one(name) for name in sorted(free, key=hash)}


def _fails_outright(conditions: Sequence[Term]) -> bool:
    """Whether one of those without a variable is false."""
    with suppress(Undefined, Unsettled):
        return not all(Evaluator({}).holds(c) for c in conditions if is_plain(c) and not c.free)
    return False


def _one(name: Term) -> Term:
    if name.op != "function":
        return ONE
    sorts = enumerate(signature(name).parameters)
    return function_of([variable_of(f"x{place}", sort) for place, sort in sorts], ONE)


class _Known:
    """What the lemmas say of the distribution with this law."""

    def __init__(self, law: Term) -> None:
        self.law, self._ids = law, (*_KNOWN[law.data.name], *_ALWAYS)

    def about(self, atom: Term) -> Iterator[tuple[str, int, dict[Term, Term], Term, list[Term]]]:
        """Each lemma that compares it with something: how to cite it, and what it then says."""
        for lemma in filter(None, map(library.find, self._ids)):
            names = all_of(*lemma.goals, *lemma.hypotheses).variables
            named = {h.args[-1]: self.law.args[-1] for h in lemma.hypotheses if kind(h) == "law"}
            for place, goal in enumerate(lemma.goals):
                for side in (
                    side for side in goal.args if goal.op in COMPARISONS and side.op == "named"
                ):
                    if (values := match(side, atom, names - named.keys())) is not None:
                        values |= named
                        conditions = [substitute(h, values) for h in lemma.hypotheses]
                        yield lemma.id, place, values, substitute(goal, values), conditions
                        break

    def outline(self, relation: Term, side: int) -> list[Term]:
        """With a lower (side 0) or upper bound for each feature, and the conditions of those."""
        if relation.op not in (*COMPARISONS, "defined"):
            return []
        for top in (atom for atom in atoms(relation) if kind(atom) == "sup"):
            ends = (substitute(relation, {top: body_at(top, end)}) for end in top.args[:2])
            return [le(*top.args[:2]), *[r for end in ends for r in self.outline(end, side)]]
        for atom in _features(relation):
            found = [(said, c) for *_, said, c in self.about(atom) if not _fails_outright(c)]
            if not found and kind(atom) == "feature":
                raise Stuck(f"nothing is known of {atom}")
            found.sort(key=lambda pair: pair[0].op != "eq" and pair[0].args[side] is atom)
            for said, conditions in found[:1]:
                simpler = substitute(relation, {atom: said.args[said.args[0] is atom]})
                return [r for each in (simpler, *conditions) for r in self.outline(each, side)]
        return [relation]

    def prove(self, goal: Term) -> Theorem:
        """From `SAMPLING` and the law."""
        given = (SAMPLING, self.law)
        if goal.op in ("lt", "le") and goal.args[0].op == "max":  # far quicker part by part
            parts = goal.args[0].args
            joined = by_arithmetic(goal, [build(goal.op, p, goal.args[1]) for p in parts], parts, 1)
            return using(joined, *map(self.prove, joined.hypotheses))
        for atom in _features(goal):
            for lemma in self._lemmas(atom):
                if lemma.conclusion.op == "eq" and lemma.conclusion.args[0] is atom:
                    value = using(lemma, *map(self.prove, lemma.hypotheses.difference(given)))
                    simpler = substitute(goal, {atom: value.conclusion.args[1]})
                    return restated(goal, self.prove(simpler), value)
        bodies = [body_at(part, _PLACE) for part in subterms(goal) if _binds_a_real(part)]
        lemmas = [lemma for atom in _features(goal, *bodies) for lemma in self._lemmas(atom)]
        needed = _features(*[h for h in mentioned(*lemmas) if h not in given])
        lemmas += [
            t for atom in needed if atom not in _features(goal, *bodies) for t in self._lemmas(atom)
        ]
        return quantifiers.derive(goal, given, lemmas, [_PLACE] * (goal.op != "forall"))

    def _lemmas(self, atom: Term) -> list[Theorem]:
        return [
            at(library.theorems(id)[place], values) for id, place, values, *_ in self.about(atom)
        ]


def _binds_a_real(term: Term) -> bool:
    return kind(term) in ("sup", "forall") and not term.loose and term.args[-1].data == ("real",)


def _features(*terms: Term) -> list[Term]:
    """Those with no bound variable, innermost first."""
    return [p for p in subterms(*terms) if kind(p) in ("feature", "symbols") and not p.loose]
