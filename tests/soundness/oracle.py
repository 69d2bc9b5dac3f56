"""The truth of a typed statement at a point, by mpmath and Python's own parser.

Nothing here comes from gtproofs, so a misreading there is not repeated here.
"""

import ast
import operator
import re
from functools import cache
from itertools import pairwise, product

from mpmath import mp, mpf

DIGITS, ROUGH_DIGITS = 60, 15  # the second is for integrals and slow series
ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
ARITHMETIC |= {ast.Div: operator.truediv, ast.Pow: operator.pow}
RELATIONS = {ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Eq: {0}, ast.NotEq: {-1, 1}}
RELATIONS |= {ast.Gt: {1}, ast.GtE: {0, 1}}
FUNCTIONS = {"abs": abs, "min": min, "max": max, "uppergamma": lambda a, x: mp.gammainc(a, x)}
FUNCTIONS["lowergamma"] = lambda a, x: mp.gammainc(a, 0, x)
CONSTANTS = {"pi": mp.pi, "e": mp.e, "inf": mp.inf, "euler_gamma": mp.euler}
FOLDS = {"sum": mp.fsum, "prod": mp.fprod, "maximum": max, "minimum": min}
INDICES = range(-1, 6)  # the sequences are constant beyond these


class Undefined(Exception):
    pass


class Unknown(Exception):
    """The oracle cannot tell."""


@cache
def parsed(text):
    return ast.parse(re.sub("(?<![<>!])=", "==", text.replace("^", "**")).strip(), mode="eval").body


class Point:
    """Numbers and sequences by name, and (weight, values) for each outcome or else a density."""

    def __init__(self, values, outcomes=(), density=None):
        self.values, self.outcomes, self.density = values, outcomes, density
        self.is_rough = False

    def meets(self, text):
        """Whether a claim or condition is true. What is undefined is false."""
        body, _, scope = text.partition(" for ")
        with mp.workdps(DIGITS):
            if " as " in text:
                return self._has_order(text)
            index = scope and re.search(r"\b[ik]\b", scope)[0]
            places = [self.values | {index: mpf(at)} for at in (INDICES if scope else [0])]
            places = [at for at in places if not scope or self.holds(parsed(scope), at)]
            is_sure = self.outcomes and re.search("[XY]", body) and not re.search(r"[EPrv]\[", body)
            outcomes = [drawn for _, drawn in self.outcomes] if is_sure else [{}]
            return all(self.holds(parsed(body), a | b) for a, b in product(places, outcomes))

    def holds(self, node, at):
        if isinstance(node, ast.BoolOp):
            parts = [self.holds(part, at) for part in node.values]
            return all(parts) if isinstance(node.op, ast.And) else any(parts)
        self.is_rough = False
        try:
            sides = [self.value(side, at) for side in (node.left, *node.comparators)]
        except Undefined:
            return False
        signs = [self._sign(a - b, abs(a) + abs(b)) for a, b in pairwise(sides)]
        if self.is_rough and 0 in signs and "1e-30" in ast.unparse(node):
            raise Unknown
        return all(sign in RELATIONS[type(op)] for sign, op in zip(signs, node.ops, strict=True))

    def _sign(self, gap, size):
        tie, clear = (1e-12, 1e-7) if self.is_rough else (1e-50, 1e-40)
        if tie * (1 + size) < abs(gap) < clear * (1 + size):
            raise Unknown
        return 0 if abs(gap) <= tie * (1 + size) else int(mp.sign(gap))

    def value(self, node, at):
        try:
            result = self._value(node, at)
        except (ZeroDivisionError, ValueError):
            raise Undefined from None
        if isinstance(result, mp.mpc) or not (mp.isfinite(result) or isinstance(node, _ENDS)):
            raise Undefined
        return result

    def _value(self, node, at):
        match node:
            case ast.Constant(number):
                return mpf(repr(number))
            case ast.Name(name):
                return at[name] if name in at else +CONSTANTS[name]
            case ast.UnaryOp(_, operand):
                return -self.value(operand, at)
            case ast.BinOp(left, op, right):
                left, right = self.value(left, at), self.value(right, at)
                if isinstance(op, ast.Pow) and abs(right) > 1e200:
                    raise Unknown
                return ARITHMETIC[type(op)](left, right)
            case ast.Subscript(ast.Name(name), inside) if name in ("E", "P", "Var", "Cov"):
                return self._moment(name, inside, at)
            case ast.Subscript(ast.Name(name), index):
                place = int(self.value(index, at)) - INDICES[0]
                return at[name][max(0, min(place, len(at[name]) - 1))]
            case ast.Call(ast.Name("diff"), [body, ast.Name(name)]):
                return self._slope(lambda x: self.value(body, at | {name: x}), at[name])
            case ast.Call(ast.Name(op), [body, ast.Name(name), *ends]) if ends and op != "max":
                ends = [self.value(end, at) for end in ends]
                return self._bound(op, lambda x: self.value(body, at | {name: mpf(x)}), *ends)
            case ast.Call(ast.Name(name), arguments):
                function = FUNCTIONS.get(name) or getattr(mp, name)
                return function(*[self.value(argument, at) for argument in arguments])
        raise NotImplementedError(ast.unparse(node))

    def _bound(self, op, f, low, high=None):
        if op == "limit":
            return self._limit(f, low)
        if op == "integral":
            return self._integral(f, low, high)
        if op in ("supremum", "infimum"):
            return self._extremum(f, low, high, max if op == "supremum" else min)
        if high == mp.inf:
            return self._series(f, int(low))
        if high - low > 200:
            raise Unknown
        return FOLDS[op]([f(i) for i in range(int(mp.ceil(low)), int(mp.floor(high)) + 1)])

    def _slope(self, f, x):
        self.is_rough, step = True, mpf(10) ** -25
        left, right = (f(x) - f(x - step)) / step, (f(x + step) - f(x)) / step
        if abs(left - right) > 1e-6 * (1 + abs(left)):
            raise Undefined
        return right

    def _series(self, f, start):
        first = [f(i) for i in range(start, start + 40)]
        near, far = (abs(i * f(i)) for i in (10**4, 10**8))
        if far > 1e-3 and far > near / 1.1:
            if f(10**8) * f(10**8 + 1) > 0 or far > 1e5:
                raise Undefined
        elif far > 1e-3:
            raise Unknown
        self.is_rough = True
        if abs(first[-1]) < 1e-15 and near < 1e-15:
            return mp.fsum(first)
        with mp.workdps(ROUGH_DIGITS):
            totals = [mp.nsum(f, [start, mp.inf], method=each) for each in ("r+s", "levin")]
        if abs(totals[0] - totals[1]) > 1e-12:
            raise Unknown
        return totals[0]

    def _integral(self, f, low, high):
        if high <= low:
            return -self._integral(f, high, low) if high < low else mpf(0)
        for end, side in ((low, 1), (high, -1)):
            gaps = [mpf(10) ** (power if mp.isinf(end) else -power) for power in (10, 30)]
            near, far = (abs(g * f(-side * g if mp.isinf(end) else end + side * g)) for g in gaps)
            if far > 1e-3:
                raise Undefined if far > near / 1.1 else Unknown
        with mp.workdps(ROUGH_DIGITS):
            cuts = [low, *[mpf(0)] * (low < 0 < high), high]
            total, error = mp.quad(f, cuts, error=True, maxdegree=5)
        if error > 1e-12:
            raise Unknown
        self.is_rough = True
        return total

    def _extremum(self, f, low, high, best):
        """Only where a grid finds it exactly, as at an end or the middle."""
        if not -mp.inf < low < high < mp.inf:
            raise Unknown
        self.is_rough, edge = True, mpf(10) ** -20
        shares = [edge, *[mpf(i) / 24 for i in range(1, 24)], 1 - edge]
        place = best((low + share * (high - low) for share in shares), key=f)
        beside = [x for x in (place - 1e-9, place + 1e-9) if low < x < high]
        if best([place, *beside], key=f) != place or abs(f(place)) > 1e6:
            raise Unknown
        return f(place)

    def _limit(self, f, target):
        with mp.workdps(500):
            values = [f(x) for x in _approach(target, (20, 80))]
        if max(values) - min(values) < 1e-13:
            self.is_rough = True
            return values[-1]
        raise Undefined if abs(values[-1]) > 1e15 else Unknown

    def _moment(self, name, inside, at):
        def mean(f):
            if self.density:
                weight, low, high = self.density
                return self._integral(lambda x: weight(x) * f(at | {"X": x}), low, high)
            return mp.fsum(weight * f(at | drawn) for weight, drawn in self.outcomes)

        if name == "P":
            return mean(lambda there: self.holds(inside, there))
        if name == "E":
            return mean(lambda there: self.value(inside, there))
        pair = inside.elts if name == "Cov" else [inside, inside]
        centres = [self._moment("E", each, at) for each in pair]
        parts = list(zip(pair, centres, strict=True))
        return mean(lambda there: mp.fprod(self.value(each, there) - c for each, c in parts))

    def _has_order(self, text):
        """False only if the ratio to the scale plainly misbehaves, out to 10^160."""
        form = r"(.+?) = (?:(.+) \+ )?(O|o|Theta)\((.+)\) as (\w) -> (\w+)"
        if not (found := re.fullmatch(form, text)):
            raise Unknown
        left, right, order, scale, name, target = found.groups()
        ratio = parsed(f"abs((({left}) - ({right or 0}))/({scale}))")
        with mp.workdps(900):
            places = _approach(mpf(target), (10, 40, 160))[-3:]
            try:
                a, b, c = (self.value(ratio, self.values | {name: x}) for x in places)
            except Undefined:
                raise Unknown from None
        grows, shrinks = c > 1.9 * b > 3.6 * a, 3.6 * c < 1.9 * b < a
        stays = c > 1e-6 and c > 0.999 * b
        return not {"O": grows, "o": stays, "Theta": grows or shrinks}[order]


_ENDS = (ast.Name, ast.UnaryOp)  # only these may be infinite


def _approach(target, powers):
    if mp.isinf(target):
        return [mp.sign(target) * mpf(10) ** power for power in powers]
    return [target + side * mpf(10) ** -power for side in (-1, 1) for power in powers]
