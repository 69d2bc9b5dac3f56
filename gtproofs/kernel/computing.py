"""Evaluation that may use what is known: values, enclosures, recurrences and uniform draws."""

from contextlib import suppress
from math import prod
from typing import Any

from flint import arb, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.definitions import mean, uniform_draws
from gtproofs.kernel.terms import INTEGER, REAL, TOTAL, Signature, Term, body_at, fresh, variable_of
from gtproofs.kernel.theorems import Refused, Sequent, require, rule
from gtproofs.kernel.values import Evaluator, settle

UNIFORM = variable_of("#U", Signature((INTEGER, REAL), TOTAL))


class Informed(Evaluator):
    """A mean is a sum over boxes of draws, which are split whenever its body compares one."""

    def __init__(self, given: dict[Any, Any], point: Any = None, enclosing: Any = None) -> None:
        super().__init__(point or {}, enclosing)
        self.given = given
        self.boxes = enclosing.boxes if enclosing else {}  # by outcome: this one, then the rest

    def binding(self, point: Any) -> "Informed":
        return Informed(self.given, point, self)

    def _compute(self, term: Term) -> Value:
        if not self.enclosing and term in self.given:
            low, *high = map(self.value, self.given[term])
            return arb(low).union(*high) if high else low
        if term.op == "apply" and term.args[0] in self.given:
            key = term.args[0], self._whole(term.args[1])
            if key not in self.given:
                index, body = self.given[key[0]]
                self.given[key] = self.root.binding({index: key[1]}).value(body)
            return self.given[key]
        return (
            self._mean(term) if term.op == "named" and term.data == mean else super()._compute(term)
        )

    def _whole(self, term: Term) -> int:
        with suppress(Undefined):  # a function may have a value where its argument has none
            if not isinstance(value := self.value(term), arb) and value.q == 1:
                return int(value.p)
        raise Unsettled

    def _binds(self, name: Term) -> bool:
        return name in self.point or (
            isinstance(self.enclosing, Informed) and self.enclosing._binds(name)
        )

    def _mean(self, term: Term) -> Value:
        omega, total, boxes = fresh("omega", term), fmpq(0), [dict[Any, Any]()]
        body = body_at(term, omega)
        while boxes:
            inner = self.binding({omega: 0})
            inner.boxes, inner._known = {**self.boxes, omega: boxes}, {}  # omega has no one value
            value = inner.value(body)
            total += value * prod(high - low for low, high in boxes.pop(0).values())
        return total

    def holds(self, relation: Term) -> bool:
        draw = relation.args[0] if relation.op == "le" else relation
        if draw.op != "apply" or draw.args[0] is not UNIFORM or draw.args[2] not in self.boxes:
            return super().holds(relation)
        boxes, cut, index = self.boxes[draw.args[2]], self.value(relation.args[1]), draw.args[1]
        key = index if index.op == INTEGER and not self._binds(index) else self._whole(index)
        keys = {key, *boxes[0]}
        may_coincide = len(keys) > 1 and any(type(each) is Term for each in keys)
        low, high = boxes[0].get(key, (fmpq(0), fmpq(1)))
        if may_coincide or isinstance(cut, arb) or self.root.terms_left < 0:
            raise Unsettled
        if low < cut < high:
            self.root.terms_left -= 1
            boxes.insert(1, {**boxes[0], key: (cut, high)})
            boxes[0][key] = low, cut
        return bool(low < cut)


def informed(*given: Term) -> Informed:
    """Each is `part = value`, `low <= part and part <= high`, or `s(k) = value` for all k."""
    known: dict[Any, Any] = {}
    for each in given:
        index = fresh("k", each, integer=True)
        is_recurrence = each.op == "forall" and each.args[0].data == (INTEGER,)
        body = body_at(each, index) if is_recurrence else each
        if body is each and [part.op for part in body.args] == ["le", "le"] and body.op == "and":
            (low, part), (same, high) = (bound.args for bound in body.args)
            require(part is same, "an enclosure has two bounds on one part")
            known[part] = low, high
            continue
        require(body.op == "eq", "only an equation or an enclosure can be given")
        part, value = body.args
        require(body is each or (part.op, part.args[1:]) == ("apply", (index,)), "no recurrence")
        known |= {part: (value,)} if body is each else {part.args[0]: (index, value)}
    return Informed(known)


@rule()
def evaluate_given(goal: Term, *given: Term) -> Sequent:
    """By evaluation in ball arithmetic."""
    try:
        require(settle(lambda: informed(*given).is_true(goal)), "it is false")
    except Unsettled:
        raise Refused("it has no settled value") from None
    is_drawn = any(UNIFORM in each.free for each in (goal, *given))
    return [*given, *(uniform_draws(UNIFORM) if is_drawn else ())], goal
