"""The author's macros: the ways of defining one, and of taking its arguments."""

from collections.abc import Callable
from typing import NamedTuple

from gtproofs.syntax.latex.symbols import SIZES
from gtproofs.syntax.latex.tokens import PARAGRAPH, SPACE, Place, Token, spelled, tokens

Tokens = list[Token]
TRUE, FALSE, NO_VALUE = r"\BooleanTrue", r"\BooleanFalse", r"\NoValue"


class Unbalanced(Exception):
    """An argument or a definition does not end."""


class Parameter(NamedTuple):
    kind: str = "plain"  # or optional, star, delimited
    marks: tuple[Token, ...] = ()  # the default, or the delimiter


class Macro(NamedTuple):
    body: Tokens
    parameters: tuple[Parameter, ...] = ()
    prefix: int = 0  # how many tokens come before the first argument


class Stream:
    """Tokens still to be read, the next one last."""

    def __init__(self) -> None:
        self.pending: Tokens = []

    def push(self, run: Tokens) -> None:
        self.pending += reversed(run)

    def peek(self) -> str:
        while self.pending and self.pending[-1].text[0] in (SPACE, "%"):
            self.pending.pop()
        return self.pending[-1].text if self.pending else ""

    def takes(self, text: str) -> bool:
        return self.peek() == text and bool(self.pending.pop())

    def until(self, end: str, most_paragraphs: int = 200) -> Tokens:
        """Up to `end` outside braces, which is dropped. If there is none, nothing is taken."""
        depth = 0
        for at in range(len(self.pending) - 1, -1, -1):
            text = self.pending[at].text
            if text == end and not depth:
                found = self.pending[:at:-1]
                del self.pending[at:]
                return found
            depth += (text == "{") - (text == "}")
            most_paragraphs -= text == PARAGRAPH
            if depth < 0 or most_paragraphs < 0:
                break
        raise Unbalanced

    def argument(self) -> Tokens:
        if self.peek() in ("", "}", PARAGRAPH):
            raise Unbalanced
        return self.until("}") if self.takes("{") else [self.pending.pop()]

    def optional(self) -> Tokens | None:
        return self.until("]", 0) if self.takes("[") else None

    def word(self) -> str:
        return spelled(self.argument()).strip()


def expansion(macro: Macro, stream: Stream, place: Place) -> Tokens:
    """The body takes the place of the call, and the arguments keep theirs."""
    del stream.pending[max(len(stream.pending) - macro.prefix, 0) :]
    arguments = [_argument(parameter, stream, place) for parameter in macro.parameters]
    found: Tokens = []
    body = iter(macro.body)
    for token in body:
        text = next(body, token).text if token.text == "#" else ""
        if text in tuple("123456789"[: len(arguments)]):
            found += arguments[int(text) - 1]
        else:
            found.append(Token(token.text, place))
    return found


def _argument(parameter: Parameter, stream: Stream, place: Place) -> Tokens:
    if parameter.kind == "star":
        return [Token(TRUE if stream.takes("*") else FALSE, place)]
    if parameter.kind == "size":
        return [stream.pending.pop()] if stream.peek() in ("*", *SIZES) else stream.optional() or []
    if parameter.kind == "optional":
        given = stream.optional()
        return [Token(mark.text, place) for mark in parameter.marks] if given is None else given
    if parameter.kind == "delimited":
        found = stream.until(parameter.marks[0].text, 0)
        del stream.pending[max(len(stream.pending) - len(parameter.marks) + 1, 0) :]
        return found
    return stream.argument()


Defined = dict[str, Macro]


def _name(stream: Stream) -> str:
    stream.takes("*")
    return stream.word()


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    count, default = spelled(stream.optional() or []).strip(), stream.optional()
    parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
    if default is not None:
        parameters[:1] = [Parameter("optional", tuple(default))]
    return tuple(parameters)


def _command(stream: Stream) -> Defined:
    name, parameters = _name(stream), _counted(stream)
    return {name: Macro(stream.argument(), parameters)}


def _environment(stream: Stream) -> Defined:
    name, parameters = _name(stream), _counted(stream)
    opening, closing = stream.argument(), stream.argument()
    return {rf"\begin{name}": Macro(opening, parameters), rf"\end{name}": Macro(closing)}


def _primitive(stream: Stream) -> Defined:
    name = stream.word()
    stream.peek()
    pieces: list[Tokens] = [[]]
    for token in stream.until("{", 0):
        pieces[-1:] = [pieces[-1], []] if token.text == "#" else [[*pieces[-1], token]]
    marks = [tuple(t for t in piece[1:] if t.text != SPACE) for piece in pieces[1:]]
    parameters = tuple(Parameter("delimited", each) if each else Parameter() for each in marks)
    return {name: Macro(stream.until("}"), parameters, len(pieces[0]))}


def _operator(stream: Stream) -> Defined:
    name = _name(stream)
    return {name: Macro([*tokens(r"\operatorname{"), *stream.argument(), *tokens("}")])}


def _delimiters(stream: Stream) -> Defined:
    name, opener, closer = _name(stream), stream.argument(), stream.argument()
    body = [*tokens(r"\left"), *opener, *tokens(r"#2\right"), *closer]
    return {name: Macro(body, (Parameter("size"), Parameter()))}


def _specified(stream: Stream) -> Defined:
    """With the letters of xparse. A macro with any other than m, s, o and O stays unknown."""
    name, letters, body = _name(stream), Stream(), []
    letters.push(stream.argument())
    body, parameters = stream.argument(), []
    while letters.peek():
        letter = letters.word()
        default = letters.argument() if letter == "O" else tokens(NO_VALUE)
        if letter not in ("m", "s", "o", "O", "+"):
            return {}
        kind = {"m": "plain", "s": "star"}.get(letter, "optional")
        parameters += [Parameter(kind, tuple(default))] * (letter != "+")
    return {name: Macro(body, tuple(parameters))}


DEFINERS: dict[str, Callable[[Stream], Defined]] = {
    **dict.fromkeys(
        (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"), _command
    ),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _primitive),
    **dict.fromkeys(
        (rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare")), _specified
    ),
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiters,
}
