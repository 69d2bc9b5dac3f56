"""Have the kernel confirm an exact counterexample, and ask mpmath for a second opinion."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from flint import arb, ctx

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.refutation import Refutation, refute
from gtproofs.kernel.terms import Term, build, eq, number, opposite, substitute, subterms
from gtproofs.kernel.theorems import Refused, Theorem
from gtproofs.kernel.values import enclose
from gtproofs.prover.rounding import value_of
from gtproofs.prover.search import Stuck, find_proof
from gtproofs.refuter.second_opinion import mpmath_function
from gtproofs.typeset.text import text

_TIE_BITS = 1024
_SECONDS_PER_TIE = 0.3
_NEEDS_EXACT_ARGUMENTS = ("pow", "log", "gamma", "loggamma", "factorial", "binomial", "polygamma")


def confirmed(
    goals: Sequence[Term], hypotheses: Sequence[Term], witness: Mapping[Term, Term]
) -> Refutation | None:
    """The kernel's refutation at this witness, with proofs of whatever ties it needs."""
    with suppress(Refused):
        return refute(goals, hypotheses, witness)
    wanted = [substitute(r, witness) for r in (*hypotheses, *map(opposite, goals))]
    lemmas: list[Theorem] = []
    with ctx.workprec(_TIE_BITS):
        ties = list(dict.fromkeys(_ties(wanted)))
    for tie in ties:
        with suppress(Stuck, Refused):
            lemmas.append(find_proof(tie, (), _SECONDS_PER_TIE))
            return refute(goals, hypotheses, witness, lemmas=lemmas)
    return None


def _ties(relations: Sequence[Term]) -> Iterator[Term]:
    """Equalities that look true, and without which balls cannot evaluate the relations."""
    for part in subterms(*relations):
        arguments = part.args if part.op in _NEEDS_EXACT_ARGUMENTS else ()
        for argument in [build("cos", *part.args)] if part.op == "tan" else arguments:
            value = value_of(argument)
            if _is_tie(value - (whole := (value + 0.5).mid().floor())) and abs(whole) < 2**64:
                yield eq(argument, number(whole.unique_fmpz()))
        if part in relations and part.op in ("le", "eq") and part.args[0] is not part.args[1]:
            gap = value_of(part.args[1] - part.args[0])
            if _is_tie(gap) or not gap.is_finite():
                yield part


def _is_tie(gap: arb) -> bool:
    return gap.contains(0) and 0 < gap.rad() < arb(2) ** (-_TIE_BITS // 4)


def mpmath_agrees(refutation: Refutation) -> bool:
    """Whether an independent evaluation also finds the hypotheses true and the goal not."""
    from mpmath import mp

    witness = dict(refutation.witness)
    exact = {
        lemma.conclusion.args[0]: lemma.conclusion.args[1]
        for lemma in refutation.lemmas
        if lemma.conclusion.op == "eq"
    }

    def agrees(relation: Term, expected: bool) -> bool:
        instance = substitute(relation, witness)
        poles = {
            build("tan", *cosine.args): 1 / value
            for cosine, value in exact.items()
            if cosine.op == "cos" and value is number(0)
        }
        sides = [substitute(side, exact | poles) for side in instance.args]
        left, right = (mpmath_function(side, ())() for side in sides)
        if mp.isnan(left) or mp.isnan(right):
            return not expected and refutation.undefined is not None
        gap = right - left
        is_tie = abs(gap) <= mp.ldexp(1 + abs(left), -mp.prec // 2)
        if is_tie and (relation.op in ("le", "eq")) == expected:
            return True  # as far as floating point can tell
        holds = {"lt": gap > 0, "le": gap >= 0, "eq": gap == 0, "ne": gap != 0}[relation.op]
        return holds == expected and (expected or refutation.undefined is None)

    for bits in (256, 1024, 4096, 16384):
        with mp.workprec(bits):
            if agrees(refutation.failed, False) and all(
                agrees(h, True) for h in refutation.hypotheses
            ):
                return True
    return False


def side_values(refutation: Refutation) -> tuple[tuple[str, str], ...]:
    """Each side of the failed relation with its value, to enough digits to tell them apart."""
    sides, witness = refutation.failed.args, dict(refutation.witness)
    instances = [substitute(side, witness) for side in sides]
    for digits in (12, 25, 50, 110, 250, 1100):
        shown = [_shown(*pair, digits) for pair in zip(instances, refutation.sides, strict=True)]
        if (
            shown[0] != shown[1]
            or "about" not in shown[0]
            or refutation.lemmas
            or None in refutation.sides
        ):
            break
    return tuple(zip(map(text, sides), shown, strict=True))


def _shown(instance: Term, known: Value | None, digits: int) -> str:
    with suppress(Undefined, Unsettled):
        known = enclose(instance, {}, digits + 5)
    if known is None:
        return "undefined"
    if not isinstance(known, arb) and known.height_bits() < 4 * digits:
        return str(known)
    with ctx.workprec(4 * digits + 64):
        return f"about {arb(known).str(digits, radius=False)}"
