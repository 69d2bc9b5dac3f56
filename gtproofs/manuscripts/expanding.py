"""A manuscript's tokens with its files put in and its macros expanded, within fixed bounds."""

import operator
import re
from collections.abc import Callable
from pathlib import Path

from gtproofs.claims.links import Problem
from gtproofs.errors import InputError
from gtproofs.manuscripts import macros
from gtproofs.manuscripts.macros import DEFINERS, Macro, Stream, Tokens, Unbalanced
from gtproofs.manuscripts.sources import included, tokens_in
from gtproofs.syntax.latex.tokens import Place, Token, spelled, tokens

MAX_EXPANSIONS = 5000  # that one command of the source may lead to
MAX_TOKENS = 3_000_000  # that the macros and files of a manuscript may add in all
MAX_PROBLEMS = 100
TOO_MANY = "there are too many errors, so the rest is not read"
BROKEN = r"\broken"  # stands for a macro that could not be expanded
_END_OF_FILE, _END_OF_COMMENT = "end of file", "end of comment"
_AS_THEY_ARE = "as is "  # before a command whose meaning \let has saved
_STRUCTURE = {r"\[", r"\]", r"\(", r"\)", r"\\", r"\par", r"\begin", r"\end", r"\left", r"\right"}
_STRUCTURE |= {r"\section", r"\chapter", r"\label", r"\item", r"\beginequation", r"\endequation"}
_NOT_TEXT = re.compile(r"verbatim|Verbatim|comment|lstlisting|minted|filecontents|tikzpicture")
_NOT_CONDITIONALS = (r"\iff", r"\ifthenelse", r"\ifbool", r"\iftoggle", r"\ifstrempty", r"\ifblank")
_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}


def expanded(path: Path, problems: list[Problem]) -> Tokens:
    """Raises InputError if the file itself cannot be read. All else goes to `problems`."""
    return _Expander(path, problems).run()


class _Expander(Stream):
    def __init__(self, root: Path, problems: list[Problem]) -> None:
        super().__init__()
        self.root, self.problems, self.open, self.packages = root, problems, [root], set[Path]()
        self.macros: dict[str, Macro] = {}
        self.flags = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.output: Tokens = []
        self.push(tokens_in(root))
        self.floor = len(self.pending)  # above it is what macros have produced
        self.expansions = self.added = self.failures = self.comment_start = 0
        self.commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys((r"\input", r"\include", r"\subfile"), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage"), self._packages),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys((r"\@ifstar", r"\@ifnextchar", r"\ifthenelse"), self._choose),
            **dict.fromkeys((r"\IfBooleanTF", r"\IfNoValueTF", r"\IfValueTF"), self._choose),
            r"\let": self._let,
            r"\newif": lambda _: self.flags.setdefault(self.word(), False),
            r"\else": lambda _: self._skip_branch(r"\fi"),
            r"\fi": lambda _: None,
            r"\verb": self._verbatim,
            r"\endinput": lambda _: self._drop_until(lambda text: text == _END_OF_FILE),
            _END_OF_COMMENT: self._end_comment,
            _END_OF_FILE: lambda _: self.open.pop(),
        }

    def run(self) -> Tokens:
        while self.pending:
            token = self.pending.pop()
            if len(self.pending) < self.floor:
                self.floor, self.expansions, self.cause = len(self.pending), 0, token
            if len(token.text) == 1:
                self._emit(token)
                continue
            try:
                self._obey(token)
            except Unbalanced:
                self._fail(token, f"the braces after {token.text} do not balance")
            except InputError as error:
                self._report(token.place, str(error))
            if self.failures > MAX_PROBLEMS:
                self._report(token.place, TOO_MANY)
                break
        return self.output

    def _emit(self, *run: Token) -> None:
        if not self.packages or self.open[-1].suffix != ".sty":
            self.output += run

    def _report(self, place: Place, message: str) -> None:
        self.failures += 1
        if (problem := Problem(place.file, place.line, message)) not in self.problems:
            self.problems.append(problem)

    def _fail(self, token: Token, message: str) -> None:
        if self.open[-1].suffix != ".sty":  # a package's tricks are no fault of the manuscript
            self._report(token.place, message)
        self._emit(Token(BROKEN, token.place))

    def _obey(self, token: Token) -> None:
        text = token.text
        if text[0] == "%":
            self._comment(token)
        elif text in self.macros:
            self._expand(token, self.macros[text])
        elif text in self.commands:
            self.commands[text](token)
        elif self._is_conditional(text):
            if not self._is_true(text):
                self._skip_branch(r"\else", r"\fi")
        elif (
            flag := re.fullmatch(r"\\(\w+)(true|false)", text)
        ) and rf"\if{flag[1]}" in self.flags:
            self.flags[rf"\if{flag[1]}"] = flag[2] == "true"
        else:
            self._emit(Token(text.removeprefix(_AS_THEY_ARE), token.place))

    def _expand(self, token: Token, macro: Macro) -> None:
        run = macros.expansion(macro, self, token.place)
        self.floor = min(self.floor, len(self.pending))
        self.expansions, self.added = self.expansions + 1, self.added + len(run)
        is_too_long = len(self.pending) + len(run) - self.floor > MAX_TOKENS // 10
        if self.expansions > MAX_EXPANSIONS or is_too_long or self.added > MAX_TOKENS:
            del self.pending[self.floor :]
            self.macros[self.cause.text] = Macro(tokens(BROKEN))
            self._fail(self.cause, f"{self.cause.text} expands without end, or too far")
        else:
            self.push(run)

    def _comment(self, token: Token) -> None:
        """One for gtproofs may use the author's macros, so it is expanded and then put together."""
        if "gtproofs:" in token.text:
            self.comment_start = len(self.output)
            inside = tokens(token.text.replace("%", " "), *token.place)
            self.push([*inside, Token(_END_OF_COMMENT, token.place)])

    def _end_comment(self, token: Token) -> None:
        pieces = (
            f"{t.text} " if t.text[0] == "\\" else t.text for t in self.output[self.comment_start :]
        )
        self.output[self.comment_start :] = [Token(f"%{''.join(pieces)}", token.place)]

    def _define(self, token: Token) -> None:
        for name, macro in DEFINERS[token.text](self).items():
            is_kept = token.text == r"\providecommand" and name in self.macros
            if not (is_kept or name in _STRUCTURE or name in self.commands):
                self.macros[name] = macro

    def _let(self, token: Token) -> None:
        name = self.word()
        self.takes("=")
        meaning = self.pending.pop().text if self.peek() else ""
        if meaning in self.flags:
            self.flags[name] = self.flags[meaning]
        elif meaning in (r"\relax", r"\undefined", ""):
            self.macros.pop(name, None)
        elif name not in _STRUCTURE:
            saved = [Token(_AS_THEY_ARE + meaning, token.place)]
            self.macros[name] = self.macros.get(meaning, Macro(saved))

    def _input(self, token: Token) -> None:
        if self.peek() == "{":
            name = self.word()
        else:
            name = spelled(self._drop_until(lambda text: not re.fullmatch(r"[\w./-]", text)))
        if not (path := included(self.root, name, ".tex")):
            raise InputError(f"{name}: no such file")
        self._enter(path, token)

    def _packages(self, token: Token) -> None:
        self.optional()
        names = re.sub(r"%[^,]*", "", self.word()).split(",")
        paths = (included(self.root, name.strip(), ".sty") for name in reversed(names))
        for path in (path for path in paths if path and path not in self.packages):
            self.packages.add(path)
            self._enter(path, token)

    def _enter(self, path: Path, token: Token) -> None:
        if path.resolve() in (each.resolve() for each in self.open):
            raise InputError(f"{path.name} is already being read, so the files make a loop")
        if self.added > MAX_TOKENS:
            raise InputError(f"the manuscript is too long, so {path.name} is not read")
        run = [*tokens_in(path), Token(_END_OF_FILE, token.place)]
        self.open.append(path)
        self.push(run)
        self.floor, self.added = len(self.pending), self.added + len(run) + 1000

    def _environment(self, token: Token) -> None:
        name = self.word()
        if token.text + name in self.macros:
            self._expand(token, self.macros[token.text + name])
        elif token.text == r"\begin" and _NOT_TEXT.match(name):
            while self.pending and self.pending[-1].text != _END_OF_FILE:
                self._drop_until(lambda text: text in (r"\end", _END_OF_FILE))
                if self.takes(r"\end") and self.word() == name:
                    break
        elif token.text + name == r"\enddocument":
            self._drop_until(lambda text: text == _END_OF_FILE)
        else:
            self._emit(token, *[Token(text, token.place) for text in f"{{{name}}}"])

    def _verbatim(self, token: Token) -> None:
        mark = self.pending.pop().text if self.pending else ""
        line = token.place.line
        while self.pending and self.pending[-1].place.line == line:
            if self.pending.pop().text.endswith(mark):
                break

    def _drop_until(self, is_end: Callable[[str], bool]) -> Tokens:
        dropped = []
        while self.pending and not is_end(self.pending[-1].text):
            dropped.append(self.pending.pop())
        return dropped

    def _choose(self, token: Token) -> None:
        """Commands that take a test and two alternatives."""
        test = "*" if token.text == r"\@ifstar" else self.word()
        first, second = self.argument(), self.argument()
        if token.text.startswith(r"\@"):
            holds = self.takes("*") if token.text == r"\@ifstar" else self.peek() == test
        elif token.text == r"\ifthenelse":
            sides = re.fullmatch(r"\\(?:equal\{(.*)\}|isempty)\{(.*)\}", test)
            holds = not sides or (sides[1] or "") == sides[2]
        else:
            holds = (test in (macros.TRUE, macros.NO_VALUE)) != (token.text == r"\IfValueTF")
        self.floor = min(self.floor, len(self.pending))
        self.push(first if holds else second)

    def _is_conditional(self, text: str) -> bool:
        return text.startswith(r"\if") and text not in (*_NOT_CONDITIONALS, *self.macros)

    def _is_true(self, text: str) -> bool:
        """A test that only TeX could make is taken to succeed."""
        if text == r"\ifdefined":
            return self.word() in self.macros
        if text == r"\ifx":
            first, second = (self.macros.get(n := self.word(), n) for _ in range(2))
            return first == second or (isinstance(first, str) and second == r"\undefined")
        if text == r"\ifnum":
            left, relation, right = self._number(), self.word(), self._number()
            return _COMPARISONS.get(relation, operator.eq)(left, right)
        return self.flags.get(text, True)

    def _number(self) -> int:
        if self.peek().startswith("\\"):
            run = self.macros.get(self.word(), Macro([])).body
        else:
            run = self._drop_until(lambda text: not text.isdecimal())
        return int(digits) if (digits := spelled(run).strip()[:9]).isdecimal() else 0

    def _skip_branch(self, *ends: str) -> None:
        depth = 0
        for at in range(len(self.pending) - 1, -1, -1):
            text = self.pending[at].text
            if text in ends and not depth:
                del self.pending[at:]
                return
            if text == _END_OF_FILE:
                break
            depth += self._is_conditional(text) - (text == r"\fi")
        raise InputError(r"a conditional has no \fi")
