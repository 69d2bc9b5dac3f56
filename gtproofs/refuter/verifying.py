"""Proving a proposition about concrete values: by evaluation, once its form is taken apart."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from flint import arb, ctx

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import by_signs, evaluate
from gtproofs.kernel.balls import Unsettled
from gtproofs.kernel.computing import UNIFORM, evaluate_given, informed
from gtproofs.kernel.connectives import negation, unfolded
from gtproofs.kernel.definedness import branch, defined_by_parts, needs
from gtproofs.kernel.definitions import independent
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ZERO,
    Term,
    bind,
    body_at,
    build,
    defined,
    eq,
    fresh,
    is_proposition,
    is_whole,
    number,
    opposite,
    substitute,
    subterms,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.kernel.values import LAST_PRECISION, settle
from gtproofs.logic import deduction
from gtproofs.logic.deduction import clash, conjuncts, consequence, supposing, using
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.memory import check_time
from gtproofs.prover.rounding import value_of
from gtproofs.prover.search import Stuck, try_proof
from gtproofs.refuter.evaluation import is_plain

Assumed = tuple[Term, ...]
_TIE_BITS, _WORK = 1024, 3000
_SECONDS_PER_TIE, _SECONDS_PER_SEARCH = 0.3, 1.5
_NEEDS_EXACT_ARGUMENTS = ("pow", "log", "gamma", "loggamma", "factorial", "binomial", "polygamma")
_CONNECTIVES = ("and", "or", "implies")


def is_quantified(proposition: Term) -> bool:
    if proposition.op in _CONNECTIVES:
        return any(map(is_quantified, proposition.args))
    return proposition.op not in (*COMPARISONS, "defined")


class Verifier:
    """Each method raises one of the prover's FAILURES if it finds no proof.

    `assumed` holds the conditions and cases on the way to a goal, which the theorem may rest on.
    """

    def __init__(self) -> None:
        self.known: dict[Term, Theorem] = {}  # about the variables that have no exact value
        self.given: list[Theorem] = []  # what evaluation may use
        self.starts: dict[Term, int] = {}  # of the recurrences among those
        self.reduced: Callable[[Term], Term] = lambda term: term  # for `numerical`
        self.ties: list[Theorem] = []  # that a closed term has a rational value

    def learn(self, *theorems: Theorem) -> None:
        self.known |= {theorem.conclusion: theorem for theorem in theorems}

    def prove(self, goal: Term, assumed: Assumed = ()) -> Theorem:
        check_time()
        if goal in assumed or goal in self.known:
            return self.known.get(goal) or assume(goal)
        if not is_quantified(goal):
            if theorem := attempt(self.evaluated, goal):
                return theorem
            if self.truth(goal) is False:
                return using(absurd(goal), need(self.by_linear(FALSE, assumed)))
            if theorem := self._with_ties(goal):
                return theorem
        return self._by_form(goal, assumed)

    def close(self, theorem: Theorem, assumed: Assumed = (), *lemmas: Theorem) -> Theorem:
        """With all its hypotheses proved, but those that are assumed."""
        wanted = sorted(theorem.hypotheses - {lemma.conclusion for lemma in lemmas}, key=hash)
        return using(theorem, *lemmas, *[self.prove(goal, assumed) for goal in wanted])

    def evaluated(self, goal: Term) -> Theorem:
        lemmas = [*self.ties, *self.given]
        stated = [lemma.conclusion for lemma in lemmas]
        if (whole := self._in_order(goal)) is not goal:
            theorem = using(evaluate_given(whole, *stated), *lemmas, *self.known.values())
            return using(connectives.conjunct(whole, goal), theorem)
        if self.given or any(part.op == "named" for part in subterms(goal)):
            return using(evaluate_given(goal, *stated), *lemmas, *self.known.values())
        return using(evaluate(goal, LAST_PRECISION, *stated), *lemmas)

    def truth(self, proposition: Term) -> bool | None:
        given = [lemma.conclusion for lemma in (*self.ties, *self.given)]
        with suppress(Unsettled):
            return settle(lambda: informed(*given).is_true(self._in_order(proposition)), 384)
        return None

    def _in_order(self, goal: Term) -> Term:
        """After the earlier terms of each recurrence, so that evaluation does not go deep."""
        i, earlier = fresh("i", goal, integer=True), []
        for part in subterms(goal) if self.starts else ():
            if part.op == "apply" and part.args[0] in self.starts and part.args[1].op == "num":
                start, last = self.starts[part.args[0]], part.args[1]
                each = build("indicator", defined(part.args[0](i)))
                earlier += [defined(bind("sum", (i,), each, start, last))] * (last.data > start + 9)
        return connectives.all_of(*earlier, goal)

    def seems_undefined(self, term: Term) -> bool:
        return approximate(defined(self.reduced(term))) < 0

    def by_linear(self, goal: Term, assumed: Assumed) -> Theorem | None:
        """By a little arithmetic on the variables and the draws."""
        given = [
            h for h in assumed if h.op in COMPARISONS and (goal is FALSE or h.free & goal.free)
        ]
        draws = [p for p in subterms(goal, *given) if p.op == "apply" and not p.loose]
        names = {draw: variable(f"#draw{place}") for place, draw in enumerate(draws)}
        wanted, *known = (substitute(relation, names) for relation in (goal, *given))
        linear, effort = list(filter(forms.is_linear, known)), int(not forms.is_linear(wanted))
        theorem = try_proof(wanted, linear, effort, _WORK) if linear and is_plain(wanted) else None
        return theorem and deduction.at(theorem, {name: draw for draw, name in names.items()})

    def searched(self, goal: Term, assumed: Assumed, seconds: float = 0) -> Theorem:
        """By the prover, which is told what is known of the goal's variables."""
        from gtproofs.prover.tactics import engine

        lemmas = [lemma for stated, lemma in self.known.items() if stated.free & goal.free]
        hypotheses = [*assumed, *[lemma.conclusion for lemma in lemmas]]
        try:
            return using(engine.prove(goal, hypotheses, seconds or _SECONDS_PER_SEARCH), *lemmas)
        except Stuck:
            raise Failed from None

    def _with_ties(self, goal: Term) -> Theorem | None:
        with ctx.workprec(_TIE_BITS):
            ties = list(dict.fromkeys(_ties(goal)))
        for tie in (t for t in ties if all(t is not known.conclusion for known in self.ties)):
            if lemma := attempt(self.searched, tie, (), _SECONDS_PER_TIE):
                self.ties.append(lemma)
                if theorem := attempt(self.evaluated, goal):
                    return theorem
        return None

    def _by_form(self, goal: Term, assumed: Assumed) -> Theorem:
        from gtproofs.refuter import existence, quantifiers

        op, args = goal.op, goal.args
        if op == "and":
            return deduction.conjunction(*[self.prove(part, assumed) for part in args])
        if op == "implies":
            return supposing(args[0], self._consequence(args[0], args[1], assumed))
        if op == "forall":
            return quantifiers.universal(self, goal, assumed)
        if op == "named" and goal.data == independent:
            return existence.independence(self, goal, assumed)
        if op == "named" and (law := self._of_draw(goal)):
            return law
        if op == "named":
            names = [goal.data.name]
            return using(connectives.fold(goal, *names), self.prove(unfolded(goal, names), assumed))
        if op == "defined" and needs(args[0]) != {goal}:
            return self.close(defined_by_parts(args[0]), assumed)
        if op in ("le", "eq") and args[0] is args[1]:
            return self.close(by_signs(goal, ZERO), assumed)
        if choice := first_choice(goal):
            return self._by_branches(goal, choice, assumed)
        if op == "or":
            for theorem in filter(None, (attempt(self.prove, part, assumed) for part in args)):
                return using(connectives.disjoin(goal, theorem.conclusion), theorem)
            need(goal.free)
            return self.searched(goal, assumed)
        if op == "exists":
            return quantifiers.existential(self, goal, assumed)
        return self._comparison(goal, assumed)

    def _of_draw(self, law: Term) -> Theorem | None:
        """What is known of every draw, for the one that this law speaks of."""
        draws = [p.args[1] for p in subterms(law) if p.op == "apply" and p.args[0] is UNIFORM]
        for stated, theorem in self.known.items() if draws and not draws[0].loose else ():
            if stated.op == "forall" and body_at(stated, draws[0]) is law:
                return deduction.instance(theorem, draws[0])
        return None

    def _comparison(self, goal: Term, assumed: Assumed) -> Theorem:
        if not goal.free and is_plain(goal):  # only a tie keeps balls from settling it
            need(goal.op in ("le", "eq"))
            return self.searched(goal, (), _SECONDS_PER_TIE)
        from gtproofs.refuter import analytic

        return attempt(analytic.computed, self, goal, assumed) or self.searched(goal, assumed)

    def _consequence(self, condition: Term, goal: Term, assumed: Assumed) -> Theorem:
        if goal is FALSE:
            return self.absurdity(assume(condition), assumed)
        inner = (*assumed, *[part.conclusion for part in conjuncts(assume(condition))])
        if (assumed or inner[2:]) and (impossible := self.by_linear(FALSE, inner)):
            return using(absurd(goal), impossible)
        return self.prove(goal, inner)

    def _by_branches(self, goal: Term, choice: Term, assumed: Assumed) -> Theorem:
        condition = choice.args[0]

        def taking(case: Theorem, inner: Assumed) -> Theorem:
            equation = self.close(branch(choice, case.conclusion is condition), inner, case)
            if goal.op == "defined" and goal.args[0] is choice:
                return deduction.defined_by(equation, choice)
            simpler = substitute(goal, {choice: equation.conclusion.args[1]})
            return deduction.restated(goal, self.prove(simpler, inner), equation)

        sides = (condition, opposite(condition))
        for case in sides:
            if case in assumed:
                return taking(assume(case), assumed)
            if not case.free and (theorem := attempt(self.evaluated, case)):
                return taking(theorem, assumed)
        for case in sides if goal.op != "defined" else ():
            if theorem := self.by_linear(case, assumed):
                return taking(theorem, assumed)
        proofs = [taking(assume(case), (*assumed, case)) for case in sides]
        parts = [self.prove(defined(side), assumed) for side in condition.args if needs(side)]
        return using(cases(condition, *proofs), *parts)

    def absurdity(self, false: Theorem, assumed: Assumed) -> Theorem:
        """That 0 < 0, from a theorem whose conclusion is false."""
        from gtproofs.refuter import analytic, quantifiers

        stated = false.conclusion
        op, args = stated.op, stated.args
        if not is_quantified(stated):
            denial = attempt(self.evaluated, negation(stated))
            need(denial or self.truth(stated) is not True)
            if denial := denial or self._with_ties(negation(stated)):
                return using(consequence(denial), *conjuncts(false))
        if op == "and":
            return first(attempt(self.absurdity, part, assumed) for part in conjuncts(false))
        if op == "or":
            proofs = [self.absurdity(assume(part), assumed) for part in args]
            return deduction.by_alternatives(false, proofs)
        if op == "implies":
            reason = conjuncts(self.prove(args[0], assumed))
            return self.absurdity(consequence(false, *reason), assumed)
        if op == "forall":
            return quantifiers.absurdity(self, false, assumed)
        if op in (*COMPARISONS, "defined") and (found := analytic.absurdity(self, false, assumed)):
            return found
        if op in COMPARISONS:
            return clash(false, self.prove(opposite(stated), assumed))
        return using(consequence(self.searched(negation(stated), assumed)), false)


def first_choice(term: Term) -> Term | None:
    """The first outermost `ite` whose condition has none, outside all binders but `exists`."""
    if term.op == "ite" and not term.loose:
        return first_choice(term.args[0]) or term
    if term.op == "lambda" and not is_proposition(term.args[0]):
        return None
    return next(filter(None, map(first_choice, term.args)), None)


def _ties(relation: Term) -> Iterator[Term]:
    """Equalities that look true, and without which balls cannot evaluate the relation."""
    for part in subterms(relation):
        arguments: Sequence[Term] = ()
        if part.op in (*_NEEDS_EXACT_ARGUMENTS, "floor", "tan") and not part.loose:
            arguments = [build("cos", *part.args)] if part.op == "tan" else part.args
        elif part.op == "named" and part.data.name == "ceil" and not part.loose:
            arguments = part.args
        for argument in (a for a in arguments if not (a.free or a.op == "num" or is_whole(a))):
            value = value_of(argument)
            if _is_tie(value - (whole := (value + 0.5).mid().floor())) and abs(whole) < 2**64:
                yield eq(argument, number(whole.unique_fmpz()))


def _is_tie(gap: arb) -> bool:
    return gap.contains(0) and 0 < gap.rad() < arb(2) ** (-_TIE_BITS // 4)
