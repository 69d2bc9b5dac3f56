"""From the tokens of a formula to its row of items."""

import re
from collections.abc import Iterable, Iterator

from gtproofs.syntax.latex import symbols
from gtproofs.syntax.latex.items import (
    BLOCK,
    COMMAND,
    FENCE,
    NAME,
    NUMBER,
    PROSE,
    SIGN,
    WORD,
    Item,
    Row,
    Unreadable,
    bracketed,
    sign,
)
from gtproofs.syntax.latex.tokens import Token, spelled

MAX_DEPTH = 40
_DIGITS = set("0123456789")
_CONNECTIVE = re.compile(
    r"and|or|for|if|iff|where|with|when|then|so|as|since|by|hence|thus|else|otherwise|whenever"
)
_SPECIAL = {r"\mathbb{E}": "E", r"\mathbf{E}": "E", r"\mathbb{P}": "P", r"\mathbb{V}": "Var"}
_INFIX = {r"\choose": r"\binom", r"\over": r"\frac"}


def row_of(tokens: Iterable[Token]) -> Row:
    r"""Raises Unreadable if its braces do not balance.

    >>> from gtproofs.syntax.latex.items import source
    >>> from gtproofs.syntax.latex.tokens import tokens
    >>> print(source(row_of(tokens(r"\left| {n \choose k} \right| \le 2^n \,"))))
    \lvert\binom{n}{k}\rvert \leq 2^n
    """
    row = _Rows(tokens).whole()
    level = [row]
    for _ in range(MAX_DEPTH):  # brackets, and scripts upon scripts, nest without a brace
        level = [
            inner for each in level for i in each for inner in (*i.parts, i.sub, i.sup) if inner
        ]
    if level:
        raise Unreadable("it is nested too deeply")
    return row


def _respelled(tokens: Iterable[Token]) -> Iterator[Token]:
    """With one spelling for each command, and bars that say which way they face where known."""
    size = ""
    for token in tokens:
        text = symbols.SPELLINGS.get(token.text, token.text)
        if text in (r"\left", r"\right") or text in symbols.SIZES:
            size = text
        elif text[0] != "%" and not (size and text == " "):
            faces = size.endswith(("left", "l")), size.endswith(("right", "r"))
            if any(faces) and text in symbols.BARS:
                text = symbols.BARS[text][faces[1]]
            elif any(faces) and text in ("<", ">"):
                text = (r"\langle", r"\rangle")[faces[1]]
            if not (size and text == "."):
                yield Token(text, token.place)
            size = ""


class _Rows:
    def __init__(self, tokens: Iterable[Token], depth: int = 0) -> None:
        self.pending = list(_respelled(tokens))[::-1]
        self.depth = depth
        self._descend()

    def whole(self) -> Row:
        row = self._row()
        if self.pending:
            raise Unreadable("the braces do not balance")
        return row

    def _peek(self) -> str:
        while self.pending and self.pending[-1].text in symbols.IGNORED:
            self.pending.pop()
        return self.pending[-1].text if self.pending else ""

    def _takes(self, text: str) -> bool:
        return self._peek() == text and bool(self.pending.pop())

    def _raw(self, opener: str = "{", closer: str = "}") -> list[Token]:
        """An argument's tokens."""
        if not self._takes(opener):
            return [self.pending.pop()] if self.pending else []
        found, depth = list[Token](), 1
        while self.pending:
            token = self.pending.pop()
            if not (depth := depth + (token.text == opener) - (token.text == closer)):
                return found
            found.append(token)
        raise Unreadable("the braces do not balance")

    def _row(self, end: str = "}") -> Row:
        row: list[Item] = []
        while (text := self._peek()) not in ("", "}", end):
            if text in _INFIX:
                self.pending.pop()
                return (Item(COMMAND, _INFIX[text], (_nested(row), self._deeper(end))),)
            if text in symbols.FONT_SWITCHES:
                self.pending.pop()
                row += _styled(symbols.FONT_SWITCHES[text], self._deeper(end))
            elif text in ("^", "_", "'"):
                self.pending.pop()
                self._attach(row, text)
            elif text in _DIGITS:
                row.append(self._number(sum(_nesting(item) for item in row[-50:]) <= 0))
            else:
                row += self._items()
        return _nested(row)

    def _deeper(self, end: str = "}") -> Row:
        self._descend()
        row = self._row(end)
        self.depth -= 1
        return row

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable("it is nested too deeply")

    def _attach(self, row: list[Item], mark: str) -> None:
        script = (sign(r"\prime"),) if mark == "'" else self._argument()
        last = row.pop() if row else sign("{}")
        if last.kind == NAME and script and all(item.is_sign(r"\prime") for item in script):
            row.append(last._replace(text=last.text + "'" * len(script)))
        else:
            is_taken = last.sub if mark == "_" else last.sup
            row.append(_scripted(bracketed((last,)) if is_taken else last, script, mark == "_"))

    def _number(self, may_have_commas: bool) -> Item:
        digits = ""
        while True:
            while self._peek() in _DIGITS:
                digits += self.pending.pop().text
            ahead = spelled(self.pending[:-9:-1])
            pattern = r"\.(?=\d)" if "." not in digits else "(?!)"
            pattern += r"|(\{,\}" + "|," * may_have_commas + r")(?=\d{3}(?!\d))"
            if not (mark := re.match(pattern, ahead, re.ASCII)):
                return Item(NUMBER, digits)
            del self.pending[-len(mark[0]) :]
            digits += "." * (mark[0] == ".")

    def _argument(self) -> Row:
        if self._peek() in ("", "}"):
            raise Unreadable("an argument is missing")
        self._descend()
        row = tuple(self._items())
        self.depth -= 1
        return row

    def _items(self) -> Row:
        """What the next token begins."""
        text, place = self.pending.pop()
        if text == "{":
            inside = self._deeper()
            if not self._takes("}"):
                raise Unreadable("the braces do not balance")
            return inside
        if text == ":" and self._takes("="):
            text = ":="
        elif text == "=" and self._takes(":"):
            text = "=:"
        elif text == r"\not" and self._takes("="):
            text = r"\neq"
        if text in symbols.RELATIONS:
            return (Item(SIGN, text, place=place),)
        if text in _DIGITS:
            return (Item(NUMBER, text),)
        if text.isalpha() or text in symbols.LETTERS:
            return (Item(NAME, text),)
        return self._command(text) if text[0] == "\\" else (sign(text),)

    def _command(self, text: str) -> Row:
        if text in symbols.WITH_IGNORED_ARGUMENT:
            self._takes("*")
            self._raw()
            return self._argument() if text in (r"\textcolor", r"\colorbox") else ()
        if text in symbols.TRANSPARENT:
            return self._argument()
        if text in symbols.FUNCTIONS:
            return (Item(WORD, text[1:]),)
        if text in symbols.PROSE:
            return _prose(text, spelled(self._raw()))
        if text in symbols.UPRIGHT or text in symbols.DECORATIONS:
            self._takes("*")
            return _styled(text, self._argument())
        if text in (r"\frac", r"\binom"):
            return (Item(COMMAND, text, (self._argument(), self._argument())),)
        if text == r"\sqrt":
            degree = [_Rows(self._raw("[", "]"), self.depth).whole()] if self._peek() == "[" else []
            return (Item(COMMAND, text, (self._argument(), *degree)),)
        if text in symbols.FENCING:
            self._takes("*")
            return (Item(FENCE, " ".join(symbols.FENCING[text]), (self._argument(),)),)
        if text in (r"\overset", r"\stackrel", r"\underset"):
            return self._stacked(text)
        if text in (r"\underbrace", r"\overbrace"):
            inside = self._argument()
            if self._takes("_") or self._takes("^"):
                self._raw()
            return (bracketed(inside),) if any(i.is_sign("+") for i in inside) else inside
        if text == r"\begin":
            return self._block()
        return (sign(text),)

    def _stacked(self, command: str) -> Row:
        note, below = self._raw(), self._argument()
        if len(below) != 1:
            raise Unreadable(f"{command} stands over several signs")
        if below[0].place is None:
            script = _Rows(note, self.depth).whole()
            return (_scripted(below[0], script, command == r"\underset"),)
        words = re.sub(r"\\(?!Delta|triangle)[a-zA-Z]+|[{}\s.]", "", spelled(note))
        if below[0].text == "=" and words in ("def", "!", "?", "set", r"\Delta", r"\triangle"):
            return (below[0]._replace(text=":="),)
        if words in ("d", "D", "law", "as", "ae"):
            return (below[0]._replace(text=r"\sim"),)
        return (below[0]._replace(sup=(Item(PROSE, "ref"),)),)

    def _block(self) -> Row:
        name = spelled(self._raw())
        if name == "array":
            self._raw()
        inside = self._deeper(r"\end")
        if not self._takes(r"\end"):
            raise Unreadable(f"{name} does not end")
        self._raw()
        return (Item(BLOCK, name, (inside,)),)


def _scripted(item: Item, script: Row, is_below: bool) -> Item:
    return item._replace(sub=script) if is_below else item._replace(sup=script)


def _prose(command: str, text: str) -> Row:
    words = " ".join(text.split())
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", words) and not _CONNECTIVE.fullmatch(words):
        return _styled(r"\mathbf" if command == r"\textbf" else r"\mathrm", (Item(NAME, words),))
    return (Item(PROSE, words),) if words else ()


def _styled(style: str, row: Row) -> Row:
    """Upright letters make a word, and an accent or font on one letter makes another name."""
    if style in symbols.UPRIGHT:
        styled: list[Item] = []
        for item in row:
            is_letter = item.kind in (NAME, WORD) and item.text.isalnum()
            if is_letter and styled and styled[-1] == Item(WORD, styled[-1].text):
                item = item._replace(text=styled.pop().text + item.text)
            styled.append(item._replace(kind=WORD) if is_letter else item)
        is_prose = len(styled) == 1 and _CONNECTIVE.fullmatch(styled[0].text)
        return (Item(PROSE, styled[0].text),) if is_prose else tuple(styled)
    if len(row) == 1 and row[0].kind in (NAME, WORD, NUMBER) and not row[0].sup:
        text = f"{style}{{{row[0].text}}}"
        return (
            row[0]._replace(kind=WORD if text in _SPECIAL else NAME, text=_SPECIAL.get(text, text)),
        )
    return (Item(COMMAND, style, (row,)),)


def _nesting(item: Item) -> int:
    return (item.kind == SIGN) * ((item.text in symbols.OPENERS) - (item.text in symbols.CLOSERS))


def _nested(flat: list[Item]) -> Row:
    """With brackets paired. One that has no partner stays a sign, which cannot be read."""
    stack: list[list[Item]] = [[]]
    for item in flat:
        is_bar = item.text in (r"\rvert", r"\rVert")
        if _nesting(item) > 0:
            stack.append([item])
            if len(stack) > MAX_DEPTH:
                raise Unreadable("it is nested too deeply")
        elif _nesting(item) and len(stack) > 1 and is_bar == ("ert" in stack[-1][0].text):
            opener, *inside = stack.pop()
            text = f"{opener.text} {item.text}"
            stack[-1].append(Item(FENCE, text, (_with_bars(inside),), item.sub, item.sup))
        else:
            stack[-1].append(item)
    return _with_bars([item for level in stack for item in level])


def _with_bars(row: list[Item]) -> Row:
    """Bars are absolute values if they all pair up, and otherwise mean 'given'."""
    if not any(item.is_sign(*symbols.BARS) for item in row):
        return tuple(row)
    stack: list[list[Item]] = [[]]
    for item in row:
        level = stack[-1]
        if not item.is_sign(*symbols.BARS):
            level.append(item)
        elif len(stack) > 1 and level[0].text == item.text and _ends_an_operand(level[-1]):
            opener, *inside = stack.pop()
            text = " ".join(symbols.BARS[opener.text])
            stack[-1].append(Item(FENCE, text, (tuple(inside),), item.sub, item.sup))
        elif len(stack) < MAX_DEPTH:
            stack.append([item])
        else:
            return tuple(row)
    return tuple(stack[0] if len(stack) == 1 else row)


def _ends_an_operand(item: Item) -> bool:
    return item.kind != SIGN or item.text == "!"
