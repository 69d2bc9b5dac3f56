"""The shapes of witness that a statement is searched in, the simplest first. Untrusted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product, zip_longest

from flint import ctx

from gtproofs.kernel.definitions import mean, series
from gtproofs.kernel.terms import (
    COMPARISONS,
    FOLDS,
    INTEGER,
    Term,
    body_at,
    fresh,
    name_of,
    signature,
    substitute,
    subterms,
)
from gtproofs.logic.shapes import conjuncts
from gtproofs.prover.context import FAILURES
from gtproofs.refuter import laws, sequences
from gtproofs.refuter.analytic import ABOUT_MEANS
from gtproofs.refuter.domains import PRECISION, Domain
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.problems import Problem, Shape
from gtproofs.refuter.sequences import CONSTANT, FAMILIES, Family, Formula, Index
from gtproofs.refuter.unrolling import LONGEST, Unrolling
from gtproofs.typeset.notions import random_variables

_MOST_SIZES, _MOST_ENTRIES = 9, 30


def problems(goals: Sequence[Term], hypotheses: Sequence[Term]) -> Iterator[Problem]:
    seen = set()
    for shape in Shapes(goals, hypotheses):
        with suppress(*FAILURES):  # it would be too large
            problem = Problem(goals, hypotheses, shape)
            key = (*problem.goals, *problem.hypotheses, *problem.recurrences.values())
            if key not in seen:
                seen.add(key)
                yield problem


class Shapes:
    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term]) -> None:
        self.relations, self.hypotheses = [*goals, *hypotheses], hypotheses
        free = sorted({v for r in self.relations for v in r.free - r.variables}, key=name_of)
        self.defined = sequences.definitions(hypotheses)
        self.rules = sequences.recurrences(hypotheses)
        self.stated = laws.Stated.of(hypotheses)
        random = random_variables(*self.relations) | {*self.stated.laws, *self.stated.draws}
        random |= {v for name in random & self.defined.keys() for v in self.defined[name].free}
        random |= {name for name, rule in self.defined.items() if rule.free & random}
        self.random = [v for v in free if v in random and signature(v).parameters[-1] != INTEGER]
        self.is_measured = any(p.data in (mean, *ABOUT_MEANS) for p in subterms(*self.relations))
        self.others = [name for name in free if name not in self.random]

    def __iter__(self) -> Iterator[Shape]:
        if not (self.random or self.others):
            yield Shape()
            return
        lists = self._lists()
        formulas = self._formulas()
        yield from islice(formulas, 1 + bool(self.rules))
        yield from islice(lists, 3)
        for pair in zip_longest(formulas, lists):
            yield from filter(None, pair)

    def _formulas(self) -> Iterator[Shape]:
        """For any length. A random variable is constant, unless it has a named law."""
        for family in (CONSTANT, *FAMILIES) if self.others else [CONSTANT]:
            for use_rules in (True, False) if self.rules else [False]:
                yield self._with_formulas(family, use_rules)

    def _with_formulas(self, family: Family, use_rules: bool) -> Shape:
        shape = Shape()
        rules = {
            name: r for name, r in self.rules.items() if use_rules and name not in self.defined
        }
        for name in (v for v in self.others if v not in rules and v not in self.defined):
            sequences.add_formula(shape, name, family)
        self._complete(shape, 1, [1], False)
        sequences.add_recurrences(shape, rules)
        return shape

    def _complete(
        self, shape: Shape, atoms: int, indices: Sequence[int], vary: bool, apart: bool = False
    ) -> Shape:
        """With the random variables, and whatever equations define."""
        if names := [name for name in self.random if name not in self.defined]:
            stated = self.stated.apart(names) if apart else self.stated
            laws.add_variables(shape, names, stated, atoms, indices, vary, self.is_measured)
        for name, definition in self.defined.items():
            shape.values[name] = substitute(definition, shape.values)
            shape.parts.append(Formula(name, definition, name in self.random))
        return shape

    def _lists(self) -> Iterator[Shape]:
        """With the integers that set the lengths fixed, so that sums can be written out."""
        sizes = self._sizes()
        tails = ("last", "zero", "geometric") if self._is_endless() else [None]
        kinds = [(1, False, False)]
        if self.random:
            kinds = [(atoms, vary, False) for atoms in (2, 3, 4) for vary in (False, True)]
            kinds.insert(2, (2, False, True))
        choices = product(enumerate(sizes), enumerate(kinds))
        ranked = sorted(choices, key=lambda pair: pair[0][0] + pair[1][0])
        for (rank, size), (_, (atoms, vary, apart)) in ranked:
            used = self._indices(size, rank + 1)
            indices = sorted({index[0] for name in self.random for index in used.get(name, ())})
            if len(indices) * atoms > 12 and vary:
                continue
            for tail in tails:
                shape = Shape(dict(size))
                for name in (name for name in self.others if name not in self.defined):
                    if name in used and len(used[name]) <= _MOST_ENTRIES:
                        is_single = len(used[name][0]) == 1
                        sequences.add_list(shape, name, used[name], tail if is_single else None)
                    else:
                        sequences.add_formula(shape, name, FAMILIES[rank % len(FAMILIES)])
                yield self._complete(shape, atoms, indices or [1], vary, apart)

    def _sizes(self) -> list[dict[Term, Term]]:
        names = {v for part in subterms(*self.relations) for v in _lengths(part) if v.op == INTEGER}
        if not names:
            return [{}] * (4 if self.others else 1)
        parts = [part for h in self.hypotheses for part in conjuncts(h)]
        own = [h for h in parts if h.op in COMPARISONS and is_plain(h) and h.variables <= names]
        domain = Domain(own, names)
        with ctx.workprec(PRECISION):
            points = list(islice(domain.simple_points(), 25 * len(names) ** 2))
        short = [p for p in points if all(v.op == "num" and abs(v.data) < LONGEST for v in p)]
        short.sort(key=lambda p: (sum(v.data < 0 for v in p), max(v.data for v in p)))
        chosen = [*short[: _MOST_SIZES - 4], *short[_MOST_SIZES - 4 :: 2][: 4 * len(names) ** 2]]
        return [dict(zip(domain.variables, point, strict=True)) for point in chosen]

    def _indices(self, size: dict[Term, Term], length: int) -> dict[Term, list[Index]]:
        """Those that the statement reads. Where a range has no end, its first few."""
        unrolling = Unrolling()
        parts = list(subterms(*[unrolling(substitute(r, size)) for r in self.relations]))
        lows = [p.args[0] for p in parts if p.op in FOLDS or (p.op == "named" and p.data == series)]
        starts = {int(low.data) for low in lows if low.op == "num"}
        found: dict[Term, set[Index]] = {}
        for part in (p for p in parts if p.op == "apply" and p.args[0].op == "function"):
            sorts = signature(part.args[0]).parameters
            places = [
                arg for arg, sort in zip(part.args[1:], sorts, strict=True) if sort == INTEGER
            ]
            if places and (len(places) == len(sorts) or part.args[0] in self.random):
                early = [start + step for start in starts for step in range(length)]
                options = [[int(p.data)] if p.op == "num" else early for p in places]
                found.setdefault(part.args[0], set()).update(product(*options))
        return {name: _filled(used) for name, used in found.items() if used}

    def _is_endless(self) -> bool:
        """Whether it matters how a sequence goes on after its listed terms."""
        for part in subterms(*self.relations):
            if part.free.isdisjoint(self.others) or part.loose:
                continue
            if part.op == "named" and (part.data == series or part.data.name == "limit"):
                return True
            if part.op == "forall" and part.args[0].data == (INTEGER,):
                body = body_at(part, index := fresh("i", part, integer=True))
                guard = conjuncts(body.args[0]) if body.op == "implies" else []
                if not any(g.op in ("le", "lt") and index in g.args[0].free for g in guard):
                    return True
        return False


def _filled(used: set[Index]) -> list[Index]:
    """Without short gaps, since a condition may tie each term to the next."""
    (low, *more), (high, *_) = min(used), max(used)
    return sorted(used) if more or high - low > LONGEST else [(i,) for i in range(low, high + 1)]


def _lengths(part: Term) -> frozenset[Term]:
    """The variables in an index, or in the range of a binder whose body has a function variable."""
    if part.op == "apply":
        return part.variables
    if part.free == part.variables:
        return frozenset()
    if part.op in FOLDS or (part.op == "named" and part.data.name == "minimum"):
        return part.args[0].variables | part.args[1].variables
    return part.args[0].variables if part.op == "implies" else frozenset()
