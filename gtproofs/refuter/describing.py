"""How a goal fails at a counterexample, for the user."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from flint import arb, ctx

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.computing import informed
from gtproofs.kernel.connectives import forall
from gtproofs.kernel.terms import (
    COMPARISONS,
    INTEGER,
    Term,
    eq,
    fresh,
    name_of,
    substitute,
    subterms,
    variable,
)
from gtproofs.kernel.values import Evaluator, enclose, settle
from gtproofs.logic.vocabulary import named_laws
from gtproofs.numerical.analysis import ACCURACY
from gtproofs.numerical.binders import is_rough
from gtproofs.numerical.evaluation import Program
from gtproofs.numerical.functions import UNDEFINED
from gtproofs.prover.tactics.scope import written_in_full
from gtproofs.refuter.examples import Example
from gtproofs.syntax.statements import exact_text
from gtproofs.typeset.hints import Hints

_WORK_FOR_EXACT_VALUES = 30_000


class Side(NamedTuple):
    value: Value | None
    undefined: Term | None = None  # the part that has no value


class Failure(NamedTuple):
    goal: Term
    undefined: Term | None
    values: tuple[Value | None, ...]  # of its sides, if it is a comparison
    texts: tuple[str, ...]


def listed(values: Mapping[str, str]) -> str:
    """
    >>> listed({"n": "2", "x[i] for i > 2": "0"})
    'n = 2, x[i] = 0 for i > 2'
    """
    parts = []
    for name, value in values.items():
        head, joint, scope = name.partition(" for ")
        sign = "~" if value.split("(")[0] in named_laws() else "="
        parts.append(f"{head} {sign} {value}{joint}{scope}")
    return ("; " if any(", " in part for part in parts) else ", ").join(parts)


def along(example: Example, hints: Hints) -> tuple[dict[str, str], str]:
    """The values of a witness that is a family, and a sentence on what happens along it."""
    assert example.family is not None and example.failed is not None
    _, counter, paths, subject = example.family
    parts = (p for p in subterms(example.failed) if p.op == "named" and p.data == subject.data)
    stated = next(p for p in parts if written_in_full(substitute(p, example.point)) is subject)
    names = hints.variables_of(stated.args[2], *example.point)
    j = fresh("j", *names, *example.point, sort=INTEGER)
    families = [
        {name_of(x): exact_text(substitute(v, {counter: j})) for x, v in pairs}
        for pairs in (zip(names, path.values(), strict=True) for path in paths)
    ]
    fixed, ways = example.witness.values, " and along ".join(map(listed, families))
    what = {
        "limit": f"the function has {'different limits' if paths[1:] else 'no finite limit'}",
        "o": "the ratio of the sides does not tend to 0",
    }.get(subject.data.name, "no constant serves")
    place = f"at {listed(fixed)}, " * bool(fixed)
    return fixed | families[0], f"{place}{what} along {ways} as the integer {j} grows"


def _sides(example: Example, digits: int) -> tuple[Side, ...]:
    """Of the failed goal, if it is a comparison."""
    if not example.failed or example.failed.op not in COMPARISONS:
        return ()
    return tuple(
        _side(example, example.witness.reduced(side), digits) for side in example.failed.args
    )


def _side(example: Example, term: Term, digits: int) -> Side:
    program, rough = Program([], recurrences=example.witness.recurrences), Side(None)
    program.longest = 200_000
    try:
        rough = Side(
            arb(value := program(term)(), abs(value) * (ACCURACY if is_rough(term) else 1e-12))
        )
    except UNDEFINED:
        rough = Side(None, term)
    except OverflowError:
        pass
    ties = {part: value.data for part, value in example.ties.items()}
    k, rules = variable("#k", integer=True), example.witness.recurrences.items()
    given = [forall(k, eq(name(k), terms(k))) for name, (_, terms) in rules]
    with suppress(Unsettled, RecursionError):
        try:
            if given and program.work < _WORK_FOR_EXACT_VALUES:
                return Side(settle(lambda: informed(*given).value(term)))
            if program.work < _WORK_FOR_EXACT_VALUES:
                with suppress(Unsettled):
                    return Side(enclose(term, ties, digits))
                return Side(settle(lambda: Evaluator(ties).value(term)))
        except Undefined as error:
            return Side(None, error.args[0] if error.args else term)
    return rough


def failure_of(example: Example) -> Failure:
    """With enough digits to tell the sides apart."""
    assert example.failed is not None
    for digits in (12, 25, 50, 110, 250, 1100):
        sides = _sides(example, digits + 5)
        texts = tuple(_shown(side, digits) for side in sides)
        is_coarse = any(
            isinstance(s.value, arb) and s.value.rel_accuracy_bits() < 50 for s in sides
        )
        if len(set(texts)) != 1 or "about" not in texts[0] or is_coarse or example.ties:
            break
    undefined = next(filter(None, (side.undefined for side in sides)), None)
    return Failure(example.failed, undefined, tuple(side.value for side in sides), texts)


def _shown(side: Side, digits: int) -> str:
    if side.value is None:
        return "undefined" if side.undefined else "not computed"
    if not isinstance(side.value, arb) and side.value.height_bits() < 4 * digits:
        return str(side.value)
    with ctx.workprec(4 * digits + 64):
        ball = arb(side.value)
        known = max(3, ball.rel_accuracy_bits() * 3 // 10)
        return f"about {ball.str(min(digits, known), radius=False)}"
