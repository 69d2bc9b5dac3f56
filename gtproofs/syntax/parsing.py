"""Typed claims and conditions as terms. The text is never executed, and nothing is cancelled."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NoReturn, TypeVar

from gtproofs.errors import InputError
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    PI,
    E,
    Term,
    add,
    build,
    is_natural,
    is_variable,
    mul,
    power,
    variable,
)
from gtproofs.kernel.values import Evaluator
from gtproofs.syntax.functions import (
    FUNCTION_NAMES,
    applied,
    decimal,
    function_named,
    raised,
    refuse_if_huge,
)
from gtproofs.syntax.statements import Statement
from gtproofs.syntax.tokens import MAX_LENGTH, Token, tokens
from gtproofs.typeset.latex import GREEK

MAX_DEPTH = 100
MAX_PARTS = 50_000
MAX_VARIABLES = 50

_Read = TypeVar("_Read")
_RELATIONS = {"<": "lt", "<=": "le", "=": "eq", "!=": "ne", ">": "lt", ">=": "le"}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_CONSTANTS = {"e": E, "pi": PI}
_GREEK_FUNCTIONS = ("gamma", "beta")  # variables, unless a bracket follows
_INFINITY = variable("inf")
_ADVICE = {
    **dict.fromkeys(("or", "∨", "not", "¬"), "only 'and' joins relations; state each case apart"),
    **dict.fromkeys(
        ("for", "if", "where", "when", "implies", "forall", "=>", "->", "⇒", "→", "∀"),
        "give conditions with --where, and write 'at least' as >=",
    ),
    "\\": "LaTeX is not read; write sqrt(x), a/b and <=",
    "lg": "write log2 or log10",
    "nan": "it is not a number",
    "choose": "write binomial(n, k)",
    "mod": "remainders are not supported",
}


def parse_relations(text: str, integers: Iterable[str] = ()) -> list[Term]:
    """The comparisons in a text. A chain gives one for each link.

    >>> parse_relations("0 ≤ 2x < |ln(n!)|, x != 0.1", integers=["n"])
    [0 <= 2*x, 2*x < Abs(log(n!)), x != 1/10]
    """
    typed = tokens(text)
    return _Parser(typed, _variable_names([typed]), set(integers), is_condition=True).relations()


def parse_statement(
    claim: str, where: Sequence[str] = (), integers: Sequence[str] = ()
) -> Statement:
    """A claim with its conditions. Each of `integers` is a name, or several with commas."""
    if not all(isinstance(text, str) for text in (claim, *where, *integers)):
        raise InputError("the claim, its conditions and the names of integers must be text")
    if sum(map(len, where)) > MAX_LENGTH:
        raise InputError(f"the conditions may have at most {MAX_LENGTH:,} characters in all")
    typed = [tokens(text) for text in (claim, *where)]
    names = _variable_names(typed)
    whole = {token.text for text in integers for token in tokens(text)[:-1]} - {","}
    goals = _Parser(typed[0], names, whole, is_condition=False).relations()
    conditions = [
        r for t in typed[1:] for r in _Parser(t, names, whole, is_condition=True).relations()
    ]
    statement = Statement(tuple(goals), tuple(dict.fromkeys(conditions)))
    for name in sorted(whole - {v.data for v in statement.variables}):
        raise InputError(f"{name} is declared an integer, but is not a variable of the statement")
    return statement


def _variable_names(texts: Iterable[list[Token]]) -> set[str]:
    """The names that are plainly used as variables."""
    names = {
        token.text
        for typed in texts
        for token, following in pairwise(typed)
        if token.kind == "name" and following.text != "(" and not _is_reserved(token.text)
    }
    if len(names) > MAX_VARIABLES:
        raise InputError(f"a statement may have at most {MAX_VARIABLES} variables")
    for name in sorted(n for n in names if not GREEK.fullmatch(n) and n != "eps"):
        pieces = sorted({*names, *_CONSTANTS} - {name}, key=len, reverse=True)
        piece = "|".join(map(re.escape, pieces))
        if len(factors := re.findall(piece, name)) > 1 and "".join(factors) == name:
            raise InputError(f"{name} is ambiguous: write {'*'.join(factors)}, or use another name")
        for argument in pieces:
            function = function_named(name.removesuffix(argument))
            if function and function not in _GREEK_FUNCTIONS:
                raise InputError(f"{name} is ambiguous: write {function}({argument}), or rename it")
    return names


def _is_reserved(name: str) -> bool:
    is_function = function_named(name) not in (None, *_GREEK_FUNCTIONS)
    return is_function or name in (*_CONSTANTS, *_ADVICE, "inf")


class _Parser:
    """Recursive descent: relations, chain, sum, product, signed, power, postfix, atom."""

    def __init__(
        self, typed: list[Token], names: set[str], integers: set[str], is_condition: bool
    ) -> None:
        self.tokens, self.names, self.integers = typed, names, integers
        self.is_condition = is_condition
        self.place = self.depth = 0
        self.in_bars = self.bars_were_followed = False
        self.constants = Evaluator({})
        self.sizes: dict[Term, tuple[int, int]] = {}

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *texts: str) -> str | None:
        if self.next.text not in texts:
            return None
        self.place += 1
        return self.tokens[self.place - 1].text

    def expect(self, *texts: str) -> str:
        return self.take(*texts) or self.unexpected(" or ".join(map(repr, texts)))

    def unexpected(self, wanted: str) -> NoReturn:
        found = self.next.text
        if found in _ADVICE:
            self.fail(f"cannot read '{found}'", _ADVICE[found])
        self.fail(f"expected {wanted} but found {repr(found[:20]) if found else 'the end'}")

    def fail(self, cause: str, advice: str = "") -> NoReturn:
        near = self.tokens[max(0, self.place - 6) : self.place + 3]
        excerpt = "".join(" " * (not t.attached) + t.text[:20] for t in near).strip()
        raise InputError(
            f"{cause}{f' in {excerpt!r}' * bool(excerpt)}{f': {advice}' * bool(advice)}"
        )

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
        return self.measured(join(*parts))

    def relations(self) -> list[Term]:
        if self.next.kind == "end":
            raise InputError(f"{'a condition' if self.is_condition else 'the claim'} is empty")
        found = self.conjunction()
        if self.next.kind != "end":
            self.unexpected("an operator")
        return [relation for relation in found if self.is_informative(relation)]

    def is_informative(self, relation: Term) -> bool:
        left, right = relation.args
        if _INFINITY in relation.variables:
            other = left if right is _INFINITY else right if left is -_INFINITY else _INFINITY
            is_bound = is_variable(other) and other is not _INFINITY and relation.op in ("lt", "le")
            if not (self.is_condition and is_bound):
                raise InputError("infinity can only end a variable's range, as in 0 < x < inf")
            return False
        for name, constant in _CONSTANTS.items():
            if self.is_condition and constant in relation.args and not relation.variables:
                raise InputError(f"{name} is a constant, but has a condition: rename the variable")
        return True

    def conjunction(self) -> list[Term]:
        found = last = self.chain()
        while joint := self.take(",", "and"):
            if joint == "," and len(last) == 1 and self.shares_ends(last[0]):
                self.fail("the comma is ambiguous", "give each variable its range, or write 'and'")
            self.take("and")
            last = self.chain()
            found = found + last
        return found

    def shares_ends(self, first: Term) -> bool:
        """Whether this looks like 0 < x, y < 1, which may put both variables in one range."""
        if self.next.kind == "end" or len(first.variables) != 1:
            return False
        sign, left, _, right, next_sign = self.tokens[self.place - 3 : self.place + 2]
        two_names = left.text != right.text and {left.text, right.text} <= self.names
        return two_names and sign.text[0] in "<>" and next_sign.text[:1] in (sign.text[0], ",")

    def chain(self) -> list[Term]:
        if self.opens_relation():
            self.expect("(")
            inner = self.nested(self.conjunction)
            self.expect(")")
            return inner
        subjects = [self.sum()]
        while not subjects[-1].args and subjects[-1].variables and self.take(","):  # x, y > 0
            subjects.append(self.sum())
        if self.take("in"):
            return self.interval(subjects)
        if self.next.text not in _RELATIONS:
            self.unexpected("a relation such as <=")
        links: list[Term] = []
        while self.next.text in _RELATIONS:
            self.refuse_factorial_or_unequal(subjects[-1])
            sign, right = self.expect(*_RELATIONS), self.sum()
            if sign == "!=" and any(link.op == "ne" for link in links):
                self.fail("a chain of != is ambiguous", "compare each pair")
            for left in subjects:
                links.append(
                    build(_RELATIONS[sign], *((right, left) if ">" in sign else (left, right)))
                )
            subjects = [right]
        return links

    def refuse_factorial_or_unequal(self, left: Term) -> None:
        if self.next.text == "!=" and self.next.attached and not self.is_condition:
            counting = any(t.text == "!" or function_named(t.text) == "gamma" for t in self.tokens)
            if counting or all(v.op == "integer" for v in left.variables):
                self.fail("!= is ambiguous", "write 'n! = m' or 'n != m'")

    def opens_relation(self) -> bool:
        depth = 0
        for token in self.tokens[self.place :] if self.next.text == "(" else ():
            depth += (token.text in _CLOSING) - (token.text in _CLOSING.values())
            if depth == 0 or token.text in (*_RELATIONS, "in"):
                break
        return depth > 0 and token.kind != "end"

    def interval(self, subjects: list[Term]) -> list[Term]:
        opening, low, _ = self.expect("(", "["), self.sum(), self.expect(",")
        high, closing = self.sum(), self.expect(")", "]")
        above, below = ("lt" if bracket in "()" else "le" for bracket in (opening, closing))
        return [link for x in subjects for link in (build(above, low, x), build(below, x, high))]

    def nested(self, read: Callable[[], _Read]) -> _Read:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"a formula may be nested at most {MAX_DEPTH} deep")
        result = read()
        self.depth -= 1
        return result

    def sum(self) -> Term:
        parts = [self.product()]
        while sign := self.take("+", "-"):
            parts.append(self.product() if sign == "+" else -self.product())
        return self.gathered(add, parts)

    def product(self) -> Term:
        factors, sign = [self.signed()], None
        while True:
            divided, sign = sign == "/", self.take("*", "/")
            if sign:
                factors.append(self.signed() if sign == "*" else power(self.signed(), -1))
            elif self.starts_factor():
                if divided:
                    self.fail("a/b c is ambiguous", "write a/(b*c) or a/b*c")
                if self.next.text == "|" and self.bars_were_followed:
                    self.fail("the bars are ambiguous", "write abs(...)")
                self.bars_were_followed |= self.tokens[self.place - 1].text == "|" != self.next.text
                factors.append(self.power())
            else:
                return self.gathered(mul, factors)

    def starts_factor(self) -> bool:
        kind, text, _ = self.next
        opens = text in (*_CLOSING, "√") or (text == "|" and not self.in_bars)
        return opens or (kind == "name" and text not in _ADVICE)

    def signed(self) -> Term:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        return -self.power() if negative else self.power()

    def power(self) -> Term:
        base = self.atom()
        if self.take("!"):
            if self.next.text == "!":
                self.fail("!! is ambiguous", "write (n!)!, or a double factorial as 2^k*k!")
            base = self.measured(build("factorial", base))
        if not self.take("^"):
            return base
        exponent = self.nested(self.signed)
        glued = self.tokens[self.place - 1].kind == "number" and self.next.kind == "name"
        if glued and self.next.attached and not base.variables:
            self.fail("the exponent is ambiguous", "write e^(2*x) or e^2*x")
        return self.measured(raised(base, exponent))

    def atom(self) -> Term:
        kind, text, _ = self.next
        if not (kind == "number" or self.starts_factor() or text == "|" or function_named(text)):
            self.unexpected("a number, a name or a bracket")
        self.place += 1
        if kind == "number":
            return self.measured(decimal(text))
        if kind == "name":
            return self.measured(self.named(text))
        if text == "√":
            return self.measured(self.bare_argument(text) ** HALF)
        (inner,) = self.enclosed(_CLOSING.get(text, "|"))
        return self.measured(build("abs", inner)) if text == "|" else inner

    def enclosed(self, closing: str, several: bool = False) -> list[Term]:
        outside, self.in_bars = self.in_bars, closing == "|"
        parts = [self.nested(self.sum)]
        while several and self.take(","):
            parts.append(self.nested(self.sum))
        self.expect(closing)
        self.in_bars = outside
        return parts

    def named(self, name: str) -> Term:
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        function, called = function_named(name), self.next.text == "("
        if function and called and name in self.names:
            self.fail(f"{name} is both a function and a variable", "rename the variable")
        if name in self.names or name == "inf":
            return variable(name, integer=name in self.integers)
        if not function:
            near = get_close_matches(name.lower(), FUNCTION_NAMES, 1)
            advice = (
                f"did you mean {near[0]}?" if near else f"for a product write {name[:20]}*(...)"
            )
            self.fail(f"unknown function {name[:20]}", advice)
        exponent = self.nested(self.atom) if self.take("^") else ONE  # sin^2(x)
        if not is_natural(exponent):
            self.fail(f"this power of {name} is ambiguous", f"write {name}(x)^a")
        if bracket := self.take(*_CLOSING):
            return applied(function, self.enclosed(_CLOSING[bracket], several=True)) ** exponent
        return applied(function, [self.bare_argument(name)]) ** exponent

    def bare_argument(self, function: str) -> Term:
        """The x of `log x`, if nothing after it could belong to the argument too."""
        enclosed = self.next.text in _CLOSING
        argument = self.nested(self.atom)
        goes_on = self.next.text in ("^", "!", "/") or self.starts_factor()
        if self.next.text == "*" and function != "√":  # sin 2*x
            goes_on = not function_named(self.tokens[self.place + 1].text)
        if goes_on and not enclosed and not function_named(self.next.text):
            self.fail(f"the argument of {function} is ambiguous", "put it in brackets")
        return argument
