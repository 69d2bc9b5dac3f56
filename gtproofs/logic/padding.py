"""A lemma about total functions serves a partial one, with zeros where that is undefined."""

from collections.abc import Mapping

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.connectives import define, fold, indicated
from gtproofs.kernel.definedness import branch, defined_by_parts, needs, presupposed
from gtproofs.kernel.terms import (
    TOTAL,
    Term,
    build,
    defined,
    eq,
    fresh,
    function_of,
    mapped,
    ne,
    signature,
    variable,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, by_truth, defined_by, for_all, restated, using

_x = variable("x")
or_zero = define("or_zero", [_x], build("ite", eq(build("indicator", defined(_x)), 1), _x, 0))


def plain(term: Term) -> Term:
    """Without any padding."""
    return mapped(term, lambda part, depth: plain(part.args[0]) if part.data == or_zero else None)


def unpadded(term: Term) -> Theorem:
    """or_zero(term) = term, where that is defined."""
    value = using(branch(or_zero.meaning(term), True), indicated(defined(term), True))
    return using(fold(eq(or_zero(term), term), or_zero.name), value)


def always_defined(term: Term) -> Theorem:
    """That or_zero(term) is defined."""
    choice, off = or_zero.meaning(term), indicated(defined(term), False)
    otherwise = using(
        branch(choice, False), restated(ne(*choice.args[0].args), evaluate(ne(0, 1)), off)
    )
    parts = [presupposed(defined(term), need.args[0], need) for need in needs(term)]
    taken = using(branch(choice, True), indicated(defined(term), True), *parts)
    whole = by_truth(defined(term), defined_by(taken, choice), defined_by(otherwise, choice))
    return using(fold(defined(or_zero(term)), or_zero.name), whole)


def padded_instance(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """An instance, in which the value of a total function need not be defined everywhere."""
    padded, totality = dict(values), []
    for name, value in values.items():
        if name.op == "function" and signature(name).result == TOTAL and value.op == "lambda":
            places = [fresh(f"x{i}", value, sort=sort) for i, sort in enumerate(value.data)]
            if needs(body := value(*places)):
                padded[name] = function_of(places, or_zero(body))
                totality.append(for_all(places, always_defined(body)))
            else:
                totality.append(for_all(places, defined_by_parts(body)))
    return using(at(theorem, padded), *totality)
