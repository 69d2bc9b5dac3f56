"""What a kernel term means, in floating point, with none of the kernel's own evaluation.

None is the undefined number, and a function may have a value there. A quantifier runs over a grid,
so whatever jumps or has no value should do so at a multiple of 1/2.
"""

import math
import operator
from functools import cache
from itertools import combinations, pairwise

from mpmath import fp

from gtproofs.kernel.terms import subterms

_CUTS = (-math.inf, *sorted([0.25, 0.75, *[k / 2 for k in range(-6, 7)]]), math.inf)
GRID = {"integer": range(-8, 9), "real": [*[k / 4 for k in range(-10, 11)], -7, -1e-9, 1e-9, 7]}
_LARGE = 1e7  # "for some" may take it too
_STEP = 0.25
_ANGLES = [(math.cosh(_STEP * k), math.pi / 2 * math.sinh(_STEP * k)) for k in range(-11, 12)]
_NODES = [  # tanh-sinh quadrature on (0, 1)
    (1 / (1 + math.exp(-2 * u)), _STEP * math.pi / 4 * speed / math.cosh(u) ** 2)
    for speed, u in _ANGLES
]


class Unknown(Exception):
    """Floating point cannot tell."""


def _polygamma(order, x):
    return fp.psi(int(order), x) if order == 0 else (-1) ** (order + 1) * _hurwitz(order, x)


def _hurwitz(order, x):
    return math.gamma(order + 1) * fp.zeta(order + 1, x)


def _uppergamma(a, x):
    if x < 0 or a <= 0:
        raise Unknown
    return fp.gammainc(a, x)


_IN_MATH = "exp log sin cos tan atan sinh cosh tanh erf erfc gamma floor pow"
FUNCTIONS = {
    **{name: getattr(math, name) for name in _IN_MATH.split()},
    "pi": lambda: math.pi,
    "euler_gamma": lambda: fp.euler,
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: math.prod(parts),
    "abs": abs,
    "min": min,
    "max": max,
    "factorial": lambda x: math.gamma(x + 1),
    "polygamma": lambda order, x: None if x <= 0 else _polygamma(order, x),
    "zeta": lambda order, x: fp.zeta(x),
    "uppergamma": _uppergamma,
    "lambertw": lambda x: None if x < -1 / math.e else fp.lambertw(x).real,
}


def _strictly(function, values):
    try:
        return None if None in values else function(*values)
    except (ValueError, ZeroDivisionError):
        return None
    except OverflowError:
        raise Unknown from None


def _compared(op, is_rough, left, right):
    if left is None or right is None:
        return False
    if not math.isfinite(left - right):
        raise Unknown
    slack = 1e-3 * (0.1 + abs(left)) if is_rough else 1e-13 * (0.01 + abs(left))
    if left != right and abs(left - right) <= slack:
        if op in ("lt", "ne"):
            raise Unknown
        return True
    return getattr(operator, op)(left, right)


def _fold(op, low, high, term):
    if low is None or high is None or low % 1 or high % 1:
        return None
    values = [term(i) for i in range(int(low), int(high) + 1)]
    return _strictly({"sum": FUNCTIONS["add"], "prod": FUNCTIONS["mul"]}.get(op, _largest), values)


def _largest(*values):
    return max(values)


def _over(low, high, f):
    """Over a cell in which f is smooth. One end may be infinite."""
    places = [
        (low + u * (high - low), high - low)
        if math.isfinite(high - low)
        else (low + u / (1 - u) if high > -low else high - u / (1 - u), (1 - u) ** -2)
        for u, _ in _NODES
    ]
    values = [f(x) for x, _ in places]
    if None in values:
        return None
    edge = _NODES[0][0] * max(abs(values[end] * places[end][1]) for end in (0, -1))
    if not edge < 1e-4 and not edge > 0.2:
        raise Unknown
    terms = zip(_NODES, places, values, strict=True)
    return None if edge > 0.2 else sum(w * scale * value for (_, w), (_, scale), value in terms)


def integral(within, f, cuts=_CUTS):
    if any(within(x) and f(x) is None for x in cuts if math.isfinite(x)):
        return None
    cells = [_over(a, b, f) for a, b in pairwise(cuts) if within((max(a, -9) + min(b, 9)) / 2)]
    return _strictly(FUNCTIONS["add"], cells)


def mean(f):
    if any(f(x) is None for x in GRID["real"]):
        return None
    return integral(lambda x: True, f, (0, 0.25, 0.5, 0.75, 1))


def series(start, term):
    """By Richardson's extrapolation, which suits terms that fall as a whole power or faster."""
    terms = []
    while len(terms) < 128 and (len(terms) < 16 or max(map(abs, terms[-4:])) > 1e-7):
        terms.append(term(start + len(terms)))
        if terms[-1] is None:
            return None
    if len(terms) < 128 and max(map(abs, terms[-4:])) <= 1e-7 * min(1, abs(terms[-12])) / 20:
        return sum(terms)
    terms += [term(start + place) for place in range(len(terms), 128)]
    fall = abs(terms[-1]) / (abs(terms[63]) or 1)
    if fall > 0.95 or (fall > 0.45 and terms[-1] * terms[-2] > 0):
        return None
    row = [sum(terms[:count]) for count in (16, 32, 64, 128)]
    for power in (2, 4):
        row = [(power * b - a) / (power - 1) for a, b in pairwise(row)]
    if abs(row[1] - row[0]) > 1e-4:
        raise Unknown
    return row[1]


def derivative(x, f):
    if 0 < abs(x) < 1e-6:
        raise Unknown
    if None in (values := [f(x + step) for step in (-1e-7, 0, 1e-7)]):
        return None
    left, right = ((b - a) / 1e-7 for a, b in pairwise(values))
    if abs(values[1]) > 1e3 or min(abs(left), abs(right)) > 1e3:
        raise Unknown
    return (left + right) / 2 if abs(right - left) < 1e-3 * (1 + abs(left)) else None


def tends(f, limit):
    near, far = values = [f(x) for x in (1e6, 1e12)]
    if None in values or limit is None:
        return far is None
    near, far = abs(near - limit), abs(far - limit)
    if far < 1e-4 or (far > 1e-2 and far > 0.99 * near):
        return far < 1e-4
    raise Unknown


def supremum(within, f):
    values = [f(x) for x in GRID["real"] if within(x)]
    return top if (top := _strictly(_largest, values)) is not None and top < _LARGE else None


def independent(draws):
    """In pairs, which is enough for the sequences that are tried."""
    rows = [[draws(i, (k + 0.5) / 4) for k in range(4)] for i in range(-1, 4)]
    if any(draws(i, x) is None for i in range(-1, 4) for x in GRID["real"]):
        return False
    return all(
        4 * [*zip(first, second, strict=True)].count((a, b)) == first.count(a) * second.count(b)
        for first, second in combinations(rows, 2)
        for a in first
        for b in second
    )


NOTIONS = {f.__name__: f for f in (mean, series, derivative, tends, supremum, independent)}


def _quantified(op, sort, test):
    """A point that cannot be settled is passed over."""
    if sort not in GRID:
        raise Unknown
    for x in [*GRID[sort], *[_LARGE] * (op == "exists")]:
        try:
            if test(x) == (op == "exists"):
                return op == "exists"
        except Unknown:
            continue
    return op == "forall"


def _function(sorts, body, free, bound):
    def call(*values):
        pairs = zip(sorts, values, strict=True)
        floored = (math.floor(v) if s == "integer" and v is not None else v for s, v in pairs)
        return body(free, (*floored, *bound))

    return call


def _choice(sides, test, yes, no):
    def value(*scope):
        if any(side(*scope) is None for side in sides):
            return None
        return (yes if test(*scope) else no)(*scope)

    return value


@cache
def meaning(term):
    """A function of the free variables' values, and of the bound ones' from the inside out."""
    op, data, args = term.op, term.data, list(map(meaning, term.args))
    if op == "num":
        constant = int(data.p) / int(data.q)
        return lambda free, bound: constant
    if op in ("real", "integer", "function"):
        return lambda free, bound: free[term]
    if op == "bound":
        return lambda free, bound: bound[data[0]]
    if op == "lambda":
        return lambda *scope: _function(data, args[0], *scope)
    if op == "ite":
        return _choice(list(map(meaning, term.args[0].args)), *args)
    if op == "implies":
        return lambda *scope: not args[0](*scope) or args[1](*scope)
    if op in ("and", "or"):
        return lambda *scope: (all if op == "and" else any)(arg(*scope) for arg in args)
    apply = _operation(term)
    return lambda free, bound: apply(*[arg(free, bound) for arg in args])


def _operation(term):
    op = term.op
    if op in ("lt", "le", "eq", "ne"):
        is_rough = any(part.op in ("named", "integral") for part in subterms(term))
        return lambda *sides: _compared(op, is_rough, *sides)
    if op in ("sum", "prod", "maximum"):
        return lambda *parts: _fold(op, *parts)
    if op in ("forall", "exists"):
        return lambda test: _quantified(op, term.args[0].data[0], test)
    if op == "named":
        return NOTIONS[term.data.name]
    others = {"defined": lambda x: x is not None, "indicator": int, "integral": integral}
    others["apply"] = lambda function, *values: function(*values)
    return others.get(op) or (lambda *values: _strictly(FUNCTIONS[op], values))


def value(term, point):
    """The point gives each free variable a closed term."""
    return meaning(term)({name: meaning(point[name])({}, ()) for name in term.free}, ())
