"""The grammar of relations. Loosest first: `;`, `for`, `as`, a comma, `or`, `and`, a chain."""

from gtproofs.errors import InputError
from gtproofs.syntax.expressions import CLOSING, RELATIONS, Expressions
from gtproofs.syntax.functions import function_named
from gtproofs.syntax.laws import law_named
from gtproofs.syntax.misreadings import MAX_VARIABLES
from gtproofs.syntax.nodes import Node, joined
from gtproofs.syntax.tokens import Token
from gtproofs.typeset.names import CONSTANTS

_SORTS = {"integer": "integer", "integers": "integer", "real": "real", "reals": "real"}
_INDEPENDENT = ("independent", "Independent", "indep")
_IN_RELATIONS = (*RELATIONS, "in", "~", "and", "or", "for", "surely", "is", "->", *_INDEPENDENT)
NOTHING = Node("and")


class Grammar(Expressions):
    def __init__(
        self, typed: list[Token], names: set[str], integers: set[str], is_condition: bool
    ) -> None:
        super().__init__(typed, names)
        self.integers, self.is_condition = integers, is_condition

    def whole(self) -> Node:
        if self.next.kind == "end":
            raise InputError(f"{'a condition' if self.is_condition else 'the claim'} is empty")
        parts = [self.event()]
        while self.take(";"):
            parts.append(self.event())
        if self.next.kind != "end":
            self.unexpected("an operator")
        return joined("and", parts)

    def event(self) -> Node:
        relation = self.listed()
        if self.take("as"):
            relation = self.asymptotic(relation)
        while self.next.text in ("for", "for all") or self.is_comma_before("for", "for all"):
            self.take(",")
            relation = self.quantified(relation)
        return relation

    def is_comma_before(self, *texts: str) -> bool:
        return self.next.text == "," and self.ahead().text in texts

    def listed(self) -> Node:
        parts = [self.alternatives()]
        while not self.is_comma_before("for", "for all", "as") and self.take(","):
            if parts[-1].kind == "chain" and self.shares_ends(parts[-1]):
                self.fail("the comma is ambiguous", "give each variable its range, or write 'and'")
            self.take("and")
            parts.append(self.alternatives())
        if self.is_comma_before("as"):
            self.place += 1
        return joined("and", parts)

    def shares_ends(self, first: Node) -> bool:
        """Whether this looks like 0 < x, y < 1, which may put both variables in one range."""
        if self.next.kind == "end" or len(first.parts) != 2 or len(first.names()) != 1:
            return False
        sign, left, _, right, next_sign = self.tokens[self.place - 3 : self.place + 2]
        two_names = left.text != right.text and {left.text, right.text} <= self.names
        return two_names and sign.text[0] in "<>" and next_sign.text[:1] in (sign.text[0], ",")

    def alternatives(self) -> Node:
        groups = [[self.relation()]]
        while joint := self.take("and", "or"):
            groups += [[]] * (joint == "or")
            groups[-1].append(self.relation())
        return joined("or", [joined("and", group) for group in groups])

    def relation(self) -> Node:
        if self.next.text == "(" and self.opens_relation():
            self.place += 1
            found = self.nested(self.event)
            self.expect(")")
        elif self.take(*_INDEPENDENT):
            found = Node("independent", *self.enclosed(CLOSING[self.expect(*CLOSING)], self.sum))
        else:
            subjects = [self.sum()]
            while subjects[-1].kind in ("name", "index") and self.take(","):  # x, y > 0
                subjects.append(self.sum())
            if len(subjects) > MAX_VARIABLES:
                raise InputError(
                    f"a relation may be said of at most {MAX_VARIABLES} things at once"
                )
            found = self.predicate(subjects)
        return Node("surely", found) if self.take("surely") else found

    def opens_relation(self) -> bool:
        start = self.place
        while self.ahead().text == "(" and not self.holds_relation():
            self.place += 1
        found, self.place = self.holds_relation(), start
        return found

    def holds_relation(self) -> bool:
        return any(token.text in _IN_RELATIONS for token in self.within_brackets())

    def predicate(self, subjects: list[Node]) -> Node:
        if self.take("is"):
            self.expect("finite", "defined")
            return Node("defined", *subjects)
        if self.take("~"):
            return self.law(subjects)
        if self.take("->"):
            return Node("chain", *subjects, self.sum(), text="->")
        if self.take("in") or (self.next.text == "=" and self.is_range_ahead() and self.take("=")):
            low, signs, high = self.interval()
            return joined("and", [Node("chain", low, x, high, text=signs) for x in subjects])
        if self.next.text not in RELATIONS:
            self.unexpected("a relation such as <=")
        signs, sides = "", list[Node]()
        while self.next.text in RELATIONS:
            self.refuse_factorial_or_unequal(sides[-1] if sides else subjects[-1])
            if self.next.text == "!=" and "!=" in signs:
                self.fail("a chain of != is ambiguous", "compare each pair")
            signs += f" {self.expect(*RELATIONS)}"
            sides.append(self.sum())
        return joined("and", [Node("chain", x, *sides, text=signs.strip()) for x in subjects])

    def refuse_factorial_or_unequal(self, left: Node) -> None:
        if self.next.text == "!=" and self.next.attached and not self.is_condition:
            counting = any(t.text == "!" or function_named(t.text) == "gamma" for t in self.tokens)
            if counting or (left.kind != "index" and left.names() <= self.integers):
                self.fail("!= is ambiguous", "write 'n! = m' or 'n != m'")

    def is_range_ahead(self) -> bool:
        return ".." in (self.ahead(steps).text for steps in range(2, 7))

    def interval(self) -> tuple[Node, str, Node]:
        """`(0, 1]`, or for an index `1..n`, `1, ..., n` or `{1, 2, ..., n}`."""
        if self.next.text in ("(", "[") and any(t.text == "," for t in self.within_brackets()):
            opening, low, _ = self.expect("(", "["), self.sum(), self.expect(",")
            high, closing = self.sum(), self.expect(")", "]")
            return low, " ".join("<" if end in "()" else "<=" for end in (opening, closing)), high
        if not any(token.text == "for" for token in self.tokens[: self.place]):
            self.fail("`in` takes an interval such as (0, 1]", "name integers with --integer")
        is_set, low = self.take("{"), self.sum()
        if self.take(",") and low.text.isdigit() and self.take(str(int(low.text[:9]) + 1)):
            self.expect(",")
        self.expect("..")
        self.take(",")
        high = self.sum()
        if is_set:
            self.expect("}")
        return low, "<= <=", high

    def law(self, subjects: list[Node]) -> Node:
        name = law_named(self.next.text)
        if self.orders and not (
            name and self.next.text not in self.names and name != "Exponential"
        ):
            return Node("chain", *subjects, self.sum(), text="~")
        if not name:
            self.fail("unknown law", "write one such as Normal(0, 1), or f ~ g as n -> inf")
        self.place += 1
        parameters = []
        if self.take("(") and not self.take(")"):
            parameters = self.enclosed(")", self.parameter)
        return joined("and", [Node("law", x, *parameters, text=name) for x in subjects])

    def parameter(self) -> Node:
        if self.next.kind == "name" and self.ahead().text == "=":
            keyword, self.place = self.next.text, self.place + 2
            return Node("keyword", self.sum(), text=keyword)
        return self.sum()

    def argument(self) -> Node:
        """Of a sum, integral or limit. Its range may be `(i, 1, n)` or `i = 1..n`."""
        start = self.place
        if self.next.text == "(" and self.ahead(2).text == ",":
            self.place += 1
            return Node("list", *self.enclosed(")", self.argument))
        if self.next.text in _SORTS and self.ahead().kind == "name":
            return self.declared()
        first = self.sum()
        if first.kind == "name" and self.next.text == "=" and self.is_range_ahead():
            _, low, _ = self.take("="), self.sum(), self.expect("..")
            return Node("list", first, low, self.sum())
        if first.kind == "name" and self.take("->"):
            return Node("list", first, self.target())
        self.place, is_relation = (
            (start, True) if self.next.text in RELATIONS else (self.place, False)
        )
        return self.nested(self.event) if is_relation else self.sided(first)

    def target(self) -> Node:
        return self.sided(self.sum())

    def sided(self, point: Node) -> Node:
        return Node("side", point, text=self.expect("+", "-")) if self.is_at_side() else point

    def declared(self, sort: str = "") -> Node:
        if self.next.text in _SORTS and self.ahead().kind == "name":
            sort = _SORTS[self.expect(*_SORTS)]
        if self.next.kind != "name" or self.next.text in CONSTANTS:
            self.unexpected("the name of a variable")
        self.place += 1
        return Node("declared", Node("name", text=self.tokens[self.place - 1].text), text=sort)

    def declarations(self) -> list[Node]:
        """`x, y and integer n`: a sort holds until the next one."""
        found = [self.declared()]
        while self.next.text in (",", "and") and self.ahead().kind == "name":
            self.place += 1
            found.append(self.declared(found[-1].text))
        return found

    def asymptotic(self, relation: Node) -> Node:
        moving, _, target = self.declared(), self.expect("->"), self.target()
        uniform, conditions = [], NOTHING
        if self.is_comma_before("uniformly") or self.next.text == "uniformly":
            self.take(",")
            self.place += 1
            self.expect("in", "over")
            start, uniform = self.place, [self.declared()]
            while self.next.text in (",", "and") and self.ahead().kind == "name":
                self.place += 1
                uniform.append(self.declared())
            if self.next.text in (*RELATIONS, "in"):
                self.place = start
                self.fail("'uniformly in' takes names", "give their ranges with --where")
        if self.is_comma_before("with") or self.next.text == "with":
            self.take(",")
            self.place += 1
            conditions = self.listed()
        return Node("as", relation, moving, target, Node("list", *uniform), conditions)

    def quantified(self, relation: Node) -> Node:
        how = "all" if self.expect("for", "for all") == "for all" else ""
        if word := self.take("all", "every", "each", "any", "some"):
            how = "some" if word == "some" else "all"
        start, variables = self.place, []
        if self.next.text in _SORTS and self.ahead().kind != "name":  # integer 1 <= i <= n
            variables = [Node("declared", text=_SORTS[self.expect(*_SORTS)])]
        elif self.next.kind == "name" and self.next.text not in CONSTANTS:
            variables = self.declarations()
            if self.take("with"):
                return Node("for", relation, Node("list", *variables), self.listed(), text=how)
            if self.next.text in ("", ")", "]", "}", ";", "for"):
                return Node("for", relation, Node("list", *variables), NOTHING, text=how)
            self.place = start + bool(variables[0].text)  # the range starts with the variable
            variables = [Node("declared", text=variables[0].text)]
        return Node("for", relation, Node("list", *variables), self.listed(), text=how)
