"""The meaning of a typed relation: chains, ranges, orders of growth and laws."""

from collections.abc import Sequence
from itertools import pairwise

from gtproofs.errors import InputError
from gtproofs.kernel.connectives import all_of, any_of
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    build,
    defined,
    eq,
    mul,
    substitute,
)
from gtproofs.logic.shapes import conjuncts
from gtproofs.logic.vocabulary import named_laws
from gtproofs.syntax import binders
from gtproofs.syntax.binders import End
from gtproofs.syntax.functions import BINDERS
from gtproofs.syntax.laws import has_law
from gtproofs.syntax.nodes import Node
from gtproofs.syntax.quantities import Names, Quantities
from gtproofs.syntax.scoping import surely

_OPERATORS = {"<": "lt", "<=": "le", "=": "eq", "!=": "ne", ">": "lt", ">=": "le"}
_ORDERS = ("O", "o", "Theta")
_MAY_DIVERGE = ("mean", "variance", "covariance", *BINDERS)


class Propositions(Quantities):
    def __init__(self, names: Names) -> None:
        super().__init__(names)
        self.on_the_way: dict[Term, bool] = {}  # conditions for limits, and whether one took each

    def proposition(self, node: Node) -> Term:
        if node.kind == "and":
            return all_of(
                *[part for each in node.parts for part in conjuncts(self.proposition(each))]
            )
        if node.kind == "or":
            return any_of(*map(self.proposition, node.parts))
        if node.kind == "surely":
            return surely(self.hints, self.proposition(node.parts[0]))
        if node.kind == "defined":
            return all_of(*[defined(self.number(part)) for part in node.parts])
        if node.kind == "law":
            given = [
                (p.text, self.number(p.parts[0])) if p.kind == "keyword" else ("", self.number(p))
                for p in node.parts[1:]
            ]
            return has_law(self.hints, self.number(node.parts[0]), node.text, given)
        readers = {"chain": self.chain, "for": self.quantified, "as": self.asymptotic}
        if node.kind not in (*readers, "independent"):
            raise InputError("a number stands where a relation should")
        return self.measured(readers.get(node.kind, self.independence)(node))

    def chain(self, node: Node) -> Term:
        if node.text in ("~", "->"):
            raise InputError(
                f"{node.text} needs its limit, as in 'as n -> inf'; give conditions with --where"
            )
        links = []
        sides = zip(node.parts, map(self.end, node.parts), strict=True)
        for sign, pair in zip(node.text.split(), pairwise(sides), strict=True):
            (low_node, low), (high_node, high) = pair[::-1] if ">" in sign else pair
            if isinstance(low, Term) and isinstance(high, Term):
                links.append(build(_OPERATORS[sign], low, high))
                self.hints.mirrored.setdefault(links[-1], ">" in sign)
                continue
            other, written = (low, low_node) if high == 1 else (high, high_node)
            if sign in ("=", "!=") or low == 1 or high == -1 or not isinstance(other, Term):
                self.named("inf")
            elif written.kind == "call" and written.text in _MAY_DIVERGE and "=" not in sign:
                links.append(defined(other))
            elif written.kind not in ("name", "index") or not other.free:
                self.named("inf")
        return all_of(*links)

    def independence(self, node: Node) -> Term:
        member = node.parts[0]
        if len(node.parts) > 1:
            if any(part.indices() - {*self.scope, *self.names.fixed} for part in node.parts):
                raise InputError(
                    "independence of several sequences is not read; for pairs write"
                    " independent(X[i], Y[i]) for all i"
                )
            return binders.independence(self.hints, list(map(self.number, node.parts)))
        if member.is_named(*self.names.sequences):
            member = Node("index", Node("name", text="i"), text=member.text)
        if member.kind != "index" or [part.kind for part in member.parts] != ["name"]:
            raise InputError("write independent(X, Y), or independent(X[i]) for a whole sequence")
        if member.parts[0].text in self.scope:
            raise InputError("independent(X[i]) is about the whole sequence: leave out its `for`")
        index = self.declared(member.parts[0], is_integer=True)
        with self.binding([index]):
            return binders.independence(self.hints, [self.number(member)], index)

    def quantified(self, node: Node) -> Term:
        body, _, ranges = node.parts
        variables = self.variables_of(node)
        with self.binding(variables):
            claim, conditions = self.proposition(body), conjuncts(self.proposition(ranges))
        for name in variables:
            if name not in claim.free and all(len(d.parts) == 0 for d in node.parts[1].parts):
                raise InputError(f"{name} does not occur before its `for`; join clauses with ';'")
        for condition in conditions:
            if condition.free.isdisjoint(variables):
                raise InputError(
                    f"{condition} is not part of a range: make it a condition of its own"
                )
        op = "exists" if node.text == "some" else "forall"
        return binders.quantified(self.hints, op, variables, claim, conditions)

    def variables_of(self, node: Node) -> list[Term]:
        """What a `for` binds. The bare word is for integers; `for all` is for reals as well."""
        body, listed, ranges = node.parts
        declared = [each for each in listed.parts if each.parts]
        if not declared:
            sort = listed.parts[0].text if listed.parts else ""
            names = self.ranging(body, ranges)
            declared = [Node("declared", Node("name", text=name), text=sort) for name in names]
        variables = []
        for each in declared:
            name = each.parts[0].text
            is_integer = name in body.indices() or name in self.names.integers
            if not (node.text or each.text or is_integer or name in set("ijklmn")):
                raise InputError(
                    f"`for` alone is about integers: for real {name} write `for all`, or give the"
                    f" condition with --where; otherwise write `for integer {name}`"
                )
            variables.append(self.declared(each, is_integer or not node.text))
        if len({each.data for each in variables}) < len(variables):
            raise InputError("a `for` names one variable twice")
        return variables

    def ranging(self, body: Node, ranges: Node) -> list[str]:
        """The names that a range is for: i in `1 <= i <= n`, and k in `k >= m`."""
        found: list[str] = []
        used, fixed = body.names(), {*self.names.fixed, *self.scope}
        for part in ranges.conjuncts():
            sides = part.parts if part.kind == "chain" else ()
            inner = [side.text for side in sides[1:-1] if side.kind == "name"]
            lone = inner or [side.text for side in sides if side.is_named(*used)]
            lone = lone or sorted(part.names() & used - {"e", "pi", "inf"})
            if len(lone) > 1 or (found and not inner):
                lone = [name for name in lone if name not in fixed and name in used]
            are_indices = set(lone) <= set("ijkl")
            has_sequences = any(each.kind == "index" for each in part.walk())
            if (
                has_sequences
                or not (lone or found)
                or (len(lone) > 1 and not (inner or are_indices))
            ):
                raise InputError(
                    "it is not clear what this `for` ranges over:"
                    " write `for all i with 1 <= i <= n`, and give other conditions with --where"
                )
            found += lone
        return list(dict.fromkeys(found))

    def conditions_on(self, variables: Sequence[Term], target: End) -> list[Term]:
        """The statement's conditions on these variables, once all that they move with is bound."""
        names, found = {each.data for each in variables}, []
        for condition in self.on_the_way:
            mentioned = {each.data for each in condition.variables}
            if mentioned & names and mentioned & self.moving <= set(self.scope):
                self.on_the_way[condition] = True
                renamed = substitute(
                    condition,
                    {v: self.scope[v.data] for v in condition.variables if v.data in self.scope},
                )
                self.hints.mirrored.setdefault(renamed, self.hints.mirrored.get(condition, False))
                _refuse_tie(renamed, variables, target)
                found.append(renamed)
        return found

    def asymptotic(self, node: Node) -> Term:
        relations, moving, point, uniform, given = node.parts
        indices = relations.indices()
        variables = [
            self.declared(each, each.parts[0].text in indices or None)
            for each in (moving, *uniform.parts)
        ]
        if len({each.data for each in variables}) < len(variables):
            raise InputError("`as` and `uniformly in` name one variable twice")
        target, conditions = self.approach(variables, point, given)
        with self.binding(variables):
            found = [self.order(r, variables, target, conditions) for r in relations.conjuncts()]
        return all_of(*found)

    def order(self, node: Node, variables: list[Term], target: End, conditions: list[Term]) -> Term:
        calls = [each for each in node.walk() if each.kind == "call" and each.text in _ORDERS]
        is_plain = node.kind == "chain" and len(node.parts) == 2 and node.text != "!="
        if not is_plain or len(calls) != (node.text not in ("~", "->")):
            raise InputError("`as` follows one relation with one O, o or Theta, as in f = g + O(h)")
        left = self.number(node.parts[0])
        main, scale = self.expansion(node.parts[1]) if calls else (self.number(node.parts[1]), ONE)
        if node.text == "->" and len(variables) == 1:
            return eq(binders.limit(self.hints, variables[0], left, target, conditions), main)
        return binders.order(
            self.hints,
            calls[0].text if calls else "o",
            variables,
            target,
            conditions,
            (main, left) if node.text in (">", ">=") else (left, main),
            main if node.text == "~" else scale,
            is_one_sided=node.text[0] in "<>",
        )

    def expansion(self, node: Node) -> tuple[Term, Term]:
        """The g and h of g + O(h), which may also be written g*(1 + O(h))."""
        if node.kind == "call" and node.text in _ORDERS and len(node.parts) == 1:
            return ZERO, self.number(node.parts[0])
        holds = [any(n.kind == "call" and n.text in _ORDERS for n in p.walk()) for p in node.parts]
        if node.kind not in ("add", "mul", "neg") or True not in holds:
            return self.number(node), ONE  # which refuses the order
        place = holds.index(True)
        before, after = (
            list(map(self.number, ps)) for ps in (node.parts[:place], node.parts[place + 1 :])
        )
        main, scale = self.expansion(node.parts[place])
        if node.kind == "mul":
            return main if main is ZERO else mul(*before, main, *after), mul(*before, scale, *after)
        return (-main if node.kind == "neg" else add(*before, main, *after)), scale


def _refuse_tie(condition: Term, variables: Sequence[Term], target: End) -> None:
    """Other variables are fixed first, which cannot be what such a condition means."""
    moving, others = variables[0], condition.free - set(variables)
    is_law = condition.op == "named" and condition.data.name in named_laws()
    is_capped = (
        condition.op in ("lt", "le")
        and not isinstance(target, Term)
        and condition.args[target < 0] is moving
        and condition.args[target > 0].free.isdisjoint(variables)
    )
    if is_law:
        raise InputError(
            f"a law cannot move with {moving}: write X[{moving}] ~ ... for {moving} >= 1"
        )
    if is_capped or (condition.op == "eq" and others):
        raise InputError(
            f"{moving} cannot move while {str(condition)[:200]}, as other variables are fixed"
            " first: put the formula in their place, or name them after `uniformly in`"
        )
