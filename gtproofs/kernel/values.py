"""The rigorous value of a term at a point: an exact rational where that is cheap, else a ball."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from flint import arb, ctx, fmpq

from gtproofs.kernel.balls import EXACT_BITS, Undefined, Unsettled, Value, as_integer, sign
from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import COMPARISONS, FOLDS, Term, build, fresh, is_proposition

_Answer = TypeVar("_Answer")
_FIRST_PRECISION = 96
LAST_PRECISION = 6144
MOST_TERMS = 100_000  # of all the sums and products in one evaluation
_FOLDED_BY = {"sum": ("add", 0), "prod": ("mul", 1), "maximum": ("max", None)}


def settle(attempt: Callable[[], _Answer], last_precision: int = LAST_PRECISION) -> _Answer:
    """Repeat at rising precision while the attempt raises Unsettled, up to a cap."""
    precision = _FIRST_PRECISION
    while True:
        try:
            with ctx.workprec(precision):
                return attempt()
        except Unsettled:
            if precision >= last_precision:
                raise
            precision *= 4


def enclose(term: Term, point: Mapping[Term, Value | int], digits: int = 15) -> Value:
    """The value, good to `digits` significant digits. Raises Undefined or Unsettled."""
    bits = digits * 10 // 3 + 8

    def attempt() -> Value:
        value = Evaluator(point).value(term)
        if isinstance(value, arb) and value.rel_accuracy_bits() < bits:
            raise Unsettled
        return value

    return settle(attempt, max(LAST_PRECISION, 4 * bits))


class Evaluator:
    """Values at one point and the current precision. A ball in the point stands for all of it."""

    def __init__(
        self, point: Mapping[Term, Value | int], enclosing: "Evaluator | None" = None
    ) -> None:
        """Under a binder, the point has the bound variable, and `enclosing` knows the rest."""
        self.point, self.enclosing = point, enclosing
        self.root: Evaluator = enclosing.root if enclosing else self
        self.terms_left = MOST_TERMS
        self._known: dict[Term, Value] = {
            name: value if isinstance(value, arb) else fmpq(value) for name, value in point.items()
        }

    def value(self, term: Term) -> Value:
        if (value := self._known.get(term)) is None:
            if self.enclosing and term.free.isdisjoint(self.point):
                return self.enclosing.value(term)
            value = self._known[term] = _tidied(self._compute(term))
        return value

    def binding(self, point: Mapping[Term, Value | int]) -> "Evaluator":
        return Evaluator(point, self)

    def holds(self, relation: Term) -> bool:
        """Whether a comparison is true. Raises Undefined if either side is."""
        if relation.op not in COMPARISONS:
            raise Unsettled
        left, right = relation.args
        low, high = self.value(left), self.value(right)
        if relation.op == "le" and isinstance(gap := high - low, arb) and gap >= 0:
            return True
        order = 0 if left is right else sign(high - low)
        return {"lt": order > 0, "le": order >= 0, "eq": order == 0, "ne": order != 0}[relation.op]

    def is_true(self, proposition: Term) -> bool:
        """The truth of a proposition without quantifiers. What is undefined is false."""
        op, args = proposition.op, proposition.args
        if op in ("and", "or", "implies"):
            return self._connective(op, args)
        if op == "named":
            return self.is_true(proposition.data.meaning(*args))
        try:
            return self.value(args[0]) is not None if op == "defined" else self.holds(proposition)
        except Undefined:
            return False

    def _connective(self, op: str, parts: tuple[Term, ...]) -> bool:
        """One part may decide it even if another cannot be settled."""
        is_open = False
        for place, part in enumerate(parts):
            deciding = op == "or" or (op == "implies" and place == 1)
            try:
                if self.is_true(part) == deciding:
                    return op != "and"
            except Unsettled:
                is_open = True
        if is_open:
            raise Unsettled
        return op == "and"

    def other(self, term: Term) -> Value:
        """Terms that are not in the table of operators."""
        if term.op == "named" and not is_proposition(term):
            return self.value(term.data.meaning(*term.args))
        if term.op == "indicator":
            return fmpq(int(self.is_true(term.args[0])))
        if term.op in FOLDS:
            return self._folded(term)
        raise Unsettled

    def _folded(self, term: Term) -> Value:
        low, high = (as_integer(self.value(end)) for end in term.args[:2])
        op, total = _FOLDED_BY[term.op]
        if low is None or high is None or (total is None and high < low):
            raise Undefined(term)
        index = fresh("i", term, integer=True)
        body, total = term.args[2](index), None if total is None else fmpq(total)
        self.root.terms_left -= max(0, int(high - low) + 1)
        for place in range(int(low), int(high) + 1):
            if self.root.terms_left < 0:
                raise Unsettled
            value = self.binding({index: place}).value(body)
            total = value if total is None else _tidied(OPERATORS[op].value(total, value))
        return total

    def _compute(self, term: Term) -> Value:
        op = term.op
        if op == "num":
            return term.data
        if op == "ite":
            return self.value(term.args[1 if self.holds(term.args[0]) else 2])
        if op not in OPERATORS:
            return self.other(term)
        if op == "tan" and self._known.get(build("cos", *term.args)) == 0:
            raise Undefined(term)  # balls cannot see a pole, but the point may state the cosine
        values = [self.value(arg) for arg in term.args]
        try:
            return OPERATORS[op].value(*values)
        except Undefined:
            raise Undefined(term) from None


def _tidied(value: Value) -> Value:
    if not isinstance(value, arb):
        return value if value.height_bits() <= EXACT_BITS else arb(value)
    if not value.is_finite():
        raise Unsettled
    if value.is_exact():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= 1000:
            return mantissa * fmpq(2) ** int(exponent)
    return value
