"""The meaning of a typed number: its names, sequences, sums, limits and means."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from gtproofs.errors import InputError
from gtproofs.kernel import terms
from gtproofs.kernel.terms import (
    INTEGER,
    PI,
    REAL,
    TOTAL,
    E,
    Signature,
    Term,
    add,
    build,
    is_natural,
    lt,
    mul,
    power,
    variable,
    variable_of,
)
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.shapes import conjuncts
from gtproofs.logic.vocabulary import probability
from gtproofs.syntax import binders
from gtproofs.syntax.binders import End
from gtproofs.syntax.functions import BINDERS, FOLDS, applied, decimal, raised, refuse_if_huge
from gtproofs.syntax.nodes import MAX_DEPTH, Node
from gtproofs.typeset.hints import Hints, Order
from gtproofs.typeset.notions import MOMENTS

MAX_PARTS = 50_000
_CONSTANTS = {"e": E, "E": E, "pi": PI, "euler_gamma": build("euler_gamma")}
_MOMENTS = {moment.name: moment for moment in MOMENTS}
_USUAL_INDEX = re.compile("[i-nrst]")


@dataclass
class Names:
    """What is known of a statement's names before any of it is given a meaning."""

    integers: set[str]
    random: set[str] = field(default_factory=set)
    sequences: dict[str, int] = field(default_factory=dict)  # with the number of indices
    indices: set[str] = field(default_factory=set)  # integers too, wherever they are free
    fixed: set[str] = field(default_factory=set)  # plainly free, so that no range binds them


class Quantities:
    def __init__(self, names: Names) -> None:
        self.names, self.hints = names, Hints(Order.AUTHOR)
        self.scope: dict[str, Term] = {}
        self.moving: set[str] = set()  # the variables of limits and orders
        self.constants = Evaluator({})
        self.sizes: dict[Term, tuple[int, int]] = {}

    def proposition(self, node: Node) -> Term:
        raise NotImplementedError

    def conditions_on(self, variables: Sequence[Term], target: End) -> list[Term]:
        raise NotImplementedError

    def measured(self, term: Term, level: int = 0) -> Term:
        if term not in self.sizes:
            args = term.args if level <= MAX_DEPTH else ()  # too deep already
            inner = [self.sizes[self.measured(arg, level + 1)] for arg in args]
            depth, parts = 1 + max((d for d, _ in inner), default=0), 1 + sum(n for _, n in inner)
            if depth > MAX_DEPTH or parts > MAX_PARTS:
                raise InputError(f"a formula may have {MAX_DEPTH} levels and {MAX_PARTS:,} parts")
            refuse_if_huge(term, self.constants)
            self.sizes[term] = depth, parts
        return term

    def gathered(self, join: Callable[..., Term], parts: list[Term]) -> Term:
        literal = join()
        for part in parts:  # one at a time, to stop before the literal grows huge
            if part.op == "num" or part.op == join.__name__:
                literal = join(literal, *[a for a in part.args or [part] if a.op == "num"])
                refuse_if_huge(literal, self.constants)
        return join(*parts)

    def number(self, node: Node) -> Term:
        if node.kind == "name":
            return self.measured(self.named(node.text))
        if node.kind == "number":
            value = self.measured(decimal(node.text))
            if value.data.q != 1 and re.fullmatch(r"\d+\.\d+", node.text):
                self.hints.decimals.setdefault(value, node.text)
            return value
        if node.kind in ("call", "index"):
            return self.measured(self.called(node) if node.kind == "call" else self.term_of(node))
        if node.kind not in ("add", "mul", "pow", "neg", "inv"):
            raise InputError("a relation or a range stands where a number should")
        parts = list(map(self.number, node.parts))
        if node.kind in ("add", "mul"):
            return self.measured(self.gathered(add if node.kind == "add" else mul, parts))
        if node.kind == "pow":
            return self.measured(raised(*parts))
        return -parts[0] if node.kind == "neg" else power(parts[0], -1)

    def named(self, name: str) -> Term:
        if name in self.scope:
            return self.scope[name]
        if name == "inf":
            raise InputError(
                "infinity can only end a range, as in 0 < x < inf or sum(f, i, 1, inf)"
            )
        if name == "E" and self.names.random:
            raise InputError("E alone is ambiguous: write E[X] for a mean, or e for the number")
        if name in self.names.sequences:
            raise InputError(
                f"{name} is both a sequence and a number: give its index, or rename it"
            )
        if name in self.names.random:
            return self.function(name, ())(OUTCOME)
        is_integer = name in self.names.integers or name in self.names.indices
        return _CONSTANTS.get(name) or variable(name, is_integer)

    def function(self, name: str, sorts: tuple[str, ...]) -> Term:
        is_random = name in self.names.random
        function = variable_of(name, Signature(sorts + (REAL,) * is_random, TOTAL))
        self.hints.random |= {function} if is_random else set()
        return function

    def term_of(self, node: Node) -> Term:
        if len(node.parts) != self.names.sequences[node.text]:
            raise InputError(f"{node.text} has a different number of indices in different places")
        places = [self.number(part) for part in node.parts]
        for count, place in enumerate(places):
            usual = [v.data for v in place.variables if _USUAL_INDEX.fullmatch(v.data)]
            missing = {name for name in usual if name not in self.scope}
            if not binders.looks_whole(place):  # a sequence has terms only at integers
                self.names.indices |= missing
                places[count] = place = self.number(node.parts[count])
            if not binders.looks_whole(place):
                raise InputError(
                    f"{node.text}[{place}] is read as a term of a sequence, so {place} must be"
                    " whole: use --integer or floor. Other functions must be written out"
                )
        outcome = [OUTCOME] * (node.text in self.names.random)
        return self.function(node.text, (INTEGER,) * len(places))(*places, *outcome)

    def called(self, node: Node) -> Term:
        name, parts = node.text, node.parts
        if name in ("O", "o", "Theta"):
            raise InputError(f"{name}(...) must be one term on the right, as in f = g + {name}(h)")
        if name == "indicator":
            return build(name, self.proposition(parts[0]))
        if name in _MOMENTS or name == "probability":
            return self.moment(name, parts)
        if name in ("maximum", "minimum") and len(parts) == 2:
            name = name[:3]
        elif name in BINDERS:
            return self.bound(name, parts)
        if name in ("max", "min") and len(parts) == 4 and parts[1].is_named(*parts[0].names()):
            raise InputError(f"this {name} is ambiguous: write {name}imum(f, i, a, b), or nest it")
        return applied(name, list(map(self.number, parts)))

    def moment(self, name: str, parts: Sequence[Node]) -> Term:
        definition = _MOMENTS.get(name, probability)
        if len(parts) != len(definition.meaning.data):
            raise InputError(f"a {name} takes {len(definition.meaning.data)} in its brackets")
        bodies = list(map(self.proposition if name == "probability" else self.number, parts))
        for body in bodies:
            plain = sorted(v.data for v in body.variables if v is not OUTCOME)
            likely = [each for each in plain if re.fullmatch(r"[XYZ][\d_]*", each)]
            is_random = not body.free.isdisjoint(self.hints.random)
            if likely or not (is_random or (self.names.random and not body.free)):
                free = likely or sorted(map(terms.name_of, body.free), key=str.swapcase)[::-1]
                raise InputError(
                    f"a {name} is taken of what is not declared random:"
                    f" add --random {(free or ['X'])[0]}, or a law such as X ~ Normal(0, 1)"
                )
        return definition(*[self.hints.function_of([OUTCOME], body) for body in bodies])

    @contextmanager
    def binding(self, variables: Sequence[Term]) -> Iterator[None]:
        outer = self.scope
        self.scope = outer | {each.data: each for each in variables}
        yield
        self.scope = outer

    def declared(self, node: Node, is_integer: bool | None = None) -> Term:
        """The variable that a binder names. Unless its sort is given, --integer decides."""
        name = node.parts[0] if node.kind == "declared" else node
        taken = (*_CONSTANTS, "inf", *self.names.random, *self.names.sequences)
        if name.kind != "name" or name.text in taken:
            raise InputError(
                "the variable of a sum, integral or limit must be a name that is no constant,"
                " sequence or random variable"
            )
        if is_integer is None:
            is_integer = name.text in self.names.integers
        if node.kind == "declared" and node.text:
            is_integer = node.text == INTEGER
        return variable(name.text, is_integer)

    def end(self, node: Node) -> End:
        if node.is_named("inf") or (node.kind == "neg" and node.parts[0].is_named("inf")):
            return 1 if node.kind == "name" else -1
        return self.number(node)

    def bound(self, op: str, parts: Sequence[Node]) -> Term:
        if op == "diff" and len(parts) > 1:
            return self.differentiated(self.number(parts[0]), parts[1:])
        counts = {"limit": (3, 4), "derivative_at": (3,)}.get(op, (4,))
        if len(parts) not in counts:
            usual = {"limit": "f, x, a", "diff": "f, x", "derivative_at": "f, x, a"}
            raise InputError(f"write {op}({usual.get(op, 'f, x, a, b')})")
        if op == "limit":
            return self.limit(*parts)
        at = variable(self.declared(parts[1]).data, integer=op in FOLDS)
        ends = list(map(self.number if op == "derivative_at" else self.end, parts[2:]))
        with self.binding([at]):
            body = self.number(parts[0])
        glued = [name for name in parts[0].names() if len(name) == 2 and name[1] == at.data]
        if glued and (at not in body.free or glued[0][0] == "d"):
            raise InputError(f"{glued[0]} is ambiguous here: write a term as x[i], and omit dx")
        if op in FOLDS:
            return binders.folded(self.hints, op, at, body, *ends)
        if op == "derivative_at":
            return binders.derivative(self.hints, at, body, self.number(parts[2]))
        if op == "integral":
            return binders.integral(self.hints, at, body, *ends)
        return binders.extremum(self.hints, op, at, body, *ends)

    def differentiated(self, body: Term, parts: Sequence[Node]) -> Term:
        """`diff(f, x, y)` or `diff(f, x, 2)`, as in sympy."""
        at = None
        for part in map(self.number, parts):
            is_count = at is not None and is_natural(part) and 1 <= part.data <= MAX_DEPTH
            at = at if is_count and at else part
            if at.op == REAL and at not in body.free and body.free:
                raise InputError(f"{body} does not mention {at}: write its formula out in diff")
            for _ in range(int(part.data) - 1 if is_count else 1):
                body = self.measured(binders.derivative(Hints(), at, body))
        return body

    def approach(
        self, variables: Sequence[Term], point: Node, *given: Node
    ) -> tuple[End, list[Term]]:
        """Where the first variable tends, and the conditions that all of them meet on the way."""
        target = self.end(point.parts[0] if point.kind == "side" else point)
        self.moving |= {each.data for each in variables}
        with self.binding(variables):
            conditions = [part for node in given for part in conjuncts(self.proposition(node))]
            conditions += self.conditions_on(variables, target)
        if point.kind == "side" and isinstance(target, Term):
            sides = (target, variables[0])
            conditions.append(lt(*(sides if point.text == "+" else sides[::-1])))
        return target, list(dict.fromkeys(conditions))

    def limit(self, body: Node, name: Node, point: Node, *conditions: Node) -> Term:
        at = self.declared(name, name.text in body.indices() or None)
        approach = self.approach([at], point, *conditions)
        with self.binding([at]):
            return binders.limit(self.hints, at, self.number(body), *approach)
