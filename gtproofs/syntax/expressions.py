"""The grammar of numbers, by recursive descent: sum, product, signed, power, atom."""

from collections.abc import Callable
from typing import NoReturn

from gtproofs.errors import InputError
from gtproofs.syntax import misreadings
from gtproofs.syntax.functions import BINDERS, function_named
from gtproofs.syntax.misreadings import ADVICE, ALSO_VARIABLES, unknown_function
from gtproofs.syntax.nodes import MAX_DEPTH, Node, joined
from gtproofs.syntax.tokens import Token
from gtproofs.typeset.names import CONSTANTS

RELATIONS = ("<", "<=", "=", "!=", ">", ">=")
CLOSING = {"(": ")", "[": "]", "{": "}"}
_FENCES = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_MOMENTS = {
    **dict.fromkeys(("E", "𝔼", "Mean", "mean", "Expectation"), "mean"),
    **dict.fromkeys(("Var", "var", "VAR", "Variance"), "variance"),
    **dict.fromkeys(("Cov", "cov", "COV", "Covariance"), "covariance"),
}
_OF_EVENTS = {
    **dict.fromkeys(("P", "ℙ", "Pr", "Prob", "prob", "Probability"), "probability"),
    **dict.fromkeys(("1", "I", "indicator", "Indicator"), "indicator"),
}


def _enclosures(typed: list[Token]) -> dict[int, list[Token]]:
    found: dict[int, list[Token]] = {}
    opened: list[list[Token]] = [[]]
    for place, token in enumerate(typed):
        if token.text in CLOSING.values() and len(opened) > 1:
            opened.pop()
        opened[-1].append(token)
        if token.text in CLOSING:
            opened.append(found.setdefault(place, []))
    return found


class Expressions:
    def __init__(self, typed: list[Token], names: set[str]) -> None:
        self.tokens, self.names, self.enclosures = typed, names, _enclosures(typed)
        self.place = self.depth = 0
        self.in_bars = self.bars_were_followed = False
        self.orders = ("O", "o", "Theta") if any(t.text == "as" for t in typed) else ()

    def event(self) -> Node:
        raise NotImplementedError

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def ahead(self, steps: int = 1) -> Token:
        return self.tokens[min(self.place + steps, len(self.tokens) - 1)]

    def take(self, *texts: str) -> str | None:
        if self.next.text not in texts:
            return None
        self.place += 1
        return self.tokens[self.place - 1].text

    def expect(self, *texts: str) -> str:
        return self.take(*texts) or self.unexpected(" or ".join(map(repr, texts)))

    def unexpected(self, wanted: str) -> NoReturn:
        found = self.next.text
        if found in ADVICE:
            self.fail(f"cannot read '{found}'", ADVICE[found])
        self.fail(f"expected {wanted} but found {repr(found[:20]) if found else 'the end'}")

    def fail(self, cause: str, advice: str = "") -> NoReturn:
        near = self.tokens[max(0, self.place - 6) : self.place + 3]
        excerpt = "".join(" " * (not t.attached) + t.text[:20] for t in near).strip()
        raise InputError(
            f"{cause}{f' in {excerpt!r}' * bool(excerpt)}{f': {advice}' * bool(advice)}"
        )

    def nested(self, read: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"a formula may be nested at most {MAX_DEPTH} deep")
        result = read()
        self.depth -= 1
        return result

    def within_brackets(self) -> list[Token]:
        """What the bracket that comes next encloses, without what inner brackets do."""
        return self.enclosures.get(self.place, [])

    def sum(self) -> Node:
        parts = [self.product()]
        while not self.is_at_side() and (sign := self.take("+", "-")):
            parts.append(self.product() if sign == "+" else Node("neg", self.product()))
        return joined("add", parts)

    def is_at_side(self) -> bool:
        """Whether a sign comes next that ends a formula, as in `x -> 0+`."""
        return self.next.text in ("+", "-") and self.ahead().text in ("", ",", ")", "for", "with")

    def product(self) -> Node:
        factors, sign = [self.signed()], None
        while True:
            divided, sign = sign == "/", self.take("*", "/")
            if sign:
                factors.append(self.signed() if sign == "*" else Node("inv", self.signed()))
            elif self.starts_factor():
                self.refuse_doubtful_product(divided)
                factors.append(self.power())
            else:
                return joined("mul", factors)

    def refuse_doubtful_product(self, divided: bool) -> None:
        last = self.tokens[self.place - 1]
        if divided:
            self.fail("a/b c is ambiguous", "write a/(b*c) or a/b*c")
        if last.text in ("E", "Var"):
            self.fail(f"{last.text} before a factor is ambiguous", "write E[X] and Var[X], or e")
        if last.kind == "name" and misreadings.is_word(last.text):
            self.fail(f"{last.text[:20]} looks like a function", unknown_function(last.text))
        if self.next.text == "|" and self.bars_were_followed:
            self.fail("the bars are ambiguous", "write abs(...)")
        self.bars_were_followed |= last.text == "|" != self.next.text

    def starts_factor(self) -> bool:
        kind, text, _ = self.next
        opens = text in (*CLOSING, "√", "⌊", "⌈") or (text == "|" and not self.in_bars)
        is_predicate = text == "is" and self.ahead().text in ("finite", "defined")
        return opens or (kind == "name" and text not in ADVICE and not is_predicate)

    def signed(self) -> Node:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        return Node("neg", self.power()) if negative else self.power()

    def power(self) -> Node:
        base = self.atom()
        if self.next.text == "_" and self.ahead().text == "+":
            self.place += 2
            base = Node("call", base, text="positive_part")
        if self.take("!"):
            if self.next.text == "!":
                self.fail("!! is ambiguous", "write (n!)!, or a double factorial as 2^k*k!")
            base = Node("call", base, text="factorial")
        if not self.take("^"):
            return base
        if self.is_at_side() and base.kind == "number":
            return base
        is_loose = not self.ahead().attached or self.ahead().text in ("+", "-")
        if self.next.text == "+" or (self.next.text == "-" and is_loose):
            self.fail("the exponent is ambiguous", "write the positive part as max(x, 0)")
        exponent = self.nested(self.signed)
        glued = self.tokens[self.place - 1].kind == "number" and self.next.kind == "name"
        if glued and self.next.attached and base.names() <= set(CONSTANTS):
            self.fail("the exponent is ambiguous", "write e^(2*x) or e^2*x")
        if base.is_named("E") and (self.next.text in CLOSING or self.next.text == "|"):
            self.fail("this power of E is ambiguous", "write E[X]^2, or e^2*(...)")
        return Node("pow", base, exponent)

    def atom(self) -> Node:
        kind, text, _ = self.next
        if not (kind == "number" or self.starts_factor() or text == "|" or function_named(text)):
            self.unexpected("a number, a name or a bracket")
        self.place += 1
        if text in _OF_EVENTS and (event := self.of_event(text)):
            return event
        if kind != "sign":
            return Node(kind, text=text) if kind == "number" else self.named(text)
        if text == "√":
            return Node("call", self.bare_argument(text), text="sqrt")
        closing, function = _FENCES.get(text) or (CLOSING[text], "")
        start, (inner,) = self.place, self.enclosed(closing)
        if text == "|" == self.tokens[start].text and inner.text == "abs":
            self.fail("double bars are ambiguous", ADVICE["‖"])
        is_attached = start > 1 and self.tokens[start - 2].text in ("^", "√")
        if text in "[{" and inner.kind == "name" and not is_attached and self.next.text != "_":
            self.fail(f"{text}x{closing} is ambiguous", "write floor(x), x - floor(x) or (x)")
        return Node("call", inner, text=function) if function else inner

    def enclosed(self, closing: str, read: Callable[[], Node] | None = None) -> list[Node]:
        """One sum, or with `read` any number of arguments."""
        outside, self.in_bars = self.in_bars, closing == "|"
        parts = [self.nested(read or self.sum)]
        while read and self.take(","):
            parts.append(self.nested(read))
        self.expect(closing)
        self.in_bars = outside
        return parts

    def of_event(self, name: str) -> Node | None:
        """`P[X > t]` or `1{X > t}`. None if the name is a plain number or variable here."""
        is_lowered = name == "1" and self.next.text == "_" and self.ahead().text in CLOSING
        self.place += is_lowered
        inside = self.within_brackets()
        is_event = any(t.text in (*RELATIONS, "in", "and", "or") for t in inside)
        is_plain = name in (*self.names, "1") and self.next.text == "(" and not is_lowered
        if self.next.text not in CLOSING or (is_plain and not is_event):
            return None
        if not is_event:
            self.fail(f"{name}[...] needs a relation inside", f"write it as in {name}[X > t]")
        return Node("call", self.moment(self.event)[0], text=_OF_EVENTS[name])

    def moment(self, read: Callable[[], Node]) -> list[Node]:
        if sum(token.text == "|" for token in self.within_brackets()) % 2:
            self.fail("conditioning is not read", "write P[A and B]/P[B] or E[X*1{B}]/P[B]")
        return self.enclosed(CLOSING[self.expect(*CLOSING)], read)

    def named(self, name: str) -> Node:
        bracket = self.next.text if self.next.text in CLOSING else ""
        if name in _MOMENTS and bracket:
            return Node("call", *self.moment(self.sum), text=_MOMENTS[name])
        if name in self.orders or (name == "inf" and bracket == "("):
            self.expect("(")
            usual = "infimum" if name == "inf" else name
            return Node("call", *self.enclosed(")", self.argument), text=usual)
        if name in ("𝔼", "ℙ"):
            self.fail(f"{name} needs brackets", "write E[X] or P[X > t]")
        if name in CONSTANTS and not (bracket == "(" and len(self.within_brackets()) == 1):
            return Node("name", text=name)
        if name.endswith("_"):
            return self.subscripted(name[:-1])
        function = function_named(name)
        if function and (bracket or function not in ALSO_VARIABLES):
            return self.called(name, function)
        if bracket == "[" and self.next.attached and not misreadings.is_operator(name):
            self.place += 1
            places = self.enclosed("]", self.sum)
            while self.next.attached and self.take("["):  # a[i][j]
                places += self.enclosed("]", self.sum)
            return Node("index", *places, text=name)
        inside = self.within_brackets() if bracket and self.next.attached else []
        is_applied = len(inside) == 1 or any(t.text in (",", ";", *RELATIONS) for t in inside)
        if is_applied or (bracket and name not in self.names):
            self.fail(f"unknown function {name[:20]}", unknown_function(name))
        return Node("name", text=name)

    def subscripted(self, stem: str) -> Node:
        if self.next.attached and self.take("+"):
            return Node("call", Node("name", text=stem), text="positive_part")
        if function_named(stem) or misreadings.is_operator(f"{stem}_") or not self.take("{"):
            self.fail(f"cannot read the subscript of {stem[:20]}", unknown_function(stem))
        return Node("index", *self.enclosed("}", self.sum), text=stem)

    def called(self, name: str, function: str) -> Node:
        if name in self.names:
            self.fail(f"{name} is both a function and a variable", "rename the variable")
        exponent = [self.nested(self.atom)] if self.take("^") else []  # sin^2(x)
        if exponent and not exponent[0].text.isdigit():
            self.fail(f"this power of {name} is ambiguous", f"write {name}(x)^a")
        if self.next.text in CLOSING:
            misreadings.refuse_comma_in_number(function, self.within_brackets())
            closing = CLOSING[self.expect(*CLOSING)]
            arguments = self.enclosed(closing, self.argument if function in BINDERS else self.sum)
        else:
            arguments = [self.bare_argument(name)]
        flat = [part for a in arguments for part in (a.parts if a.kind == "list" else [a])]
        return joined("pow", [Node("call", *flat, text=function), *exponent])

    def argument(self) -> Node:
        raise NotImplementedError

    def bare_argument(self, function: str) -> Node:
        """The x of `log x`, if nothing after it could belong to the argument too."""
        enclosed = self.next.text in CLOSING
        argument = self.nested(self.atom)
        goes_on = self.next.text in ("^", "!", "/") or self.starts_factor()
        if self.next.text == "*" and function != "√":  # sin 2*x
            goes_on = not function_named(self.ahead().text)
        if goes_on and not enclosed and not function_named(self.next.text):
            self.fail(f"the argument of {function} is ambiguous", "put it in brackets")
        return argument
