"""Terms as forms. Whatever is printed, in any medium, is read from the term here."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    HALF,
    INTEGER,
    ONE,
    REAL,
    ZERO,
    E,
    Signature,
    Sort,
    Term,
    as_argument,
    build,
    name_of,
    signature,
    subterms,
    variable_of,
)
from gtproofs.logic.sampling import DRAWS, OUTCOME, PROBABILITIES
from gtproofs.typeset import notions
from gtproofs.typeset.forms import Form, conjunction, contains, listed, number_form
from gtproofs.typeset.hints import Hints, Order
from gtproofs.typeset.names import shown_name
from gtproofs.typeset.ordering import tidied
from gtproofs.typeset.table import DISPLAYS, LOOKS, MIRRORED, Look

_SIGNS = {"lt": "<", "le": "<=", "eq": "=", "ne": "!="}
STANDING = {OUTCOME: "omega", PROBABILITIES: "p", DRAWS: "X"}
_USUAL_NAMES: dict[Sort, str] = {INTEGER: "ijkl", REAL: "txsuy"}


class Reader:
    """Reads terms within the scope of some named variables."""

    def __init__(self, hints: Hints, taken: Iterable[str] = (), scope: Iterable[str] = ()) -> None:
        self.hints, self.taken, self.scope = hints, frozenset(taken), frozenset(scope)
        self._forms: dict[Term, Form] = {}

    def form(self, term: Term) -> Form:
        if term not in self._forms:
            self._forms[term] = notions.recognised(self, term) or self._plain(term)
        return self._forms[term]

    def shown(self, term: Term) -> Form:
        """The form of a whole formula, in the order that is best for it."""
        return tidied(self.form(term)) if self.hints.order is Order.SYMPY else self.form(term)

    def forms(self, terms: Iterable[Term]) -> tuple[Form, ...]:
        return tuple([self.form(term) for term in terms])

    def _plain(self, term: Term) -> Form:
        op, args = term.op, term.args
        if op == "num":
            return self._number(term)
        if op == "mul":
            parts = (
                p for form in self.forms(args) for p in (form.parts if form.kind == op else [form])
            )
            return Form(op, tuple(parts))
        if op in (REAL, INTEGER, "function"):
            name = STANDING.get(term) or name_of(term)
            return Form("name", (), shown_name(name, op == "function"), op == INTEGER)
        if op == "bound":
            return Form("name", (), f"#{term.data[0]}")
        if op in COMPARISONS:
            return self._comparison(term, self.hints.mirrored.get(term, False))
        if op == "pow" and args[1] is HALF:
            return Form("sqrt", self.forms(args[:1]))
        if op == "zeta":
            is_plain = args[0] is ZERO
            return Form("zeta" if is_plain else "zeta_derivative", self.forms(args[is_plain:]))
        if term is E or (op in ("and", "or") and not args):
            return Form("e" if term is E else "true" if op == "and" else "false")
        if op == "and":
            return conjunction(self.chains(args))
        if op == "implies" and args[1] is FALSE:
            return Form("not", self.forms(args[:1]))
        if op == "ite":
            return self._cases(term)
        if op in ("min", "max"):
            return self._extreme(term)
        if op == "apply":
            return self._application(args[0], args[1:])
        if op == "lambda":
            inner, names, body = self.opened(term)
            return Form("lambda", (listed(map(inner.declared, names)), inner.form(body)))
        if op == "named":
            return self._named(term)
        if op in ("add", "pow", "or") or (op in DISPLAYS and not notions.binds(term)):
            return Form(op, self.forms(args))
        return Form("call", (Form("name", (), op), *self.forms(args)))

    def _number(self, term: Term) -> Form:
        if term.data < 0 and -term in self.hints.decimals:
            return Form("mul", (number_form(-1), self._number(-term)))
        written = self.hints.decimals.get(term)
        return Form("decimal", (), written) if written else Form("number", (), term.data)

    def _comparison(self, term: Term, is_mirrored: bool) -> Form:
        sides, sign = self.forms(term.args), _SIGNS[term.op]
        if is_mirrored:
            return Form("chain", sides[::-1], (MIRRORED[sign],))
        return Form("chain", sides, (sign,))

    def _named(self, term: Term) -> Form:
        """The variables that a formula has besides its parameters are shown only if they differ."""
        look = LOOKS.get(term.data, Look())
        named = Form("named", self.forms(term.args[: look.written]), term.data)
        others = list(zip(look.parameters, term.args, strict=False))[len(named.parts) :]
        changes = [
            Form("lambda", self.forms([usual, given]))
            for usual, given in others
            if given is not as_argument(usual)
        ]
        return Form("with values", (named, listed(changes))) if changes else named

    def _extreme(self, term: Term) -> Form:
        """As one list, unless that would look like max(f, i, a, b)."""
        first, last = self.forms(term.args)
        parts = (*(first.parts[0].parts if first.kind == term.op else [first]), last)
        if (
            len(parts) == 4
            and parts[1].kind == "name"
            and contains(parts[0], lambda f: f == parts[1])
        ):
            parts = (first, last)
        return Form(term.op, (listed(parts),))

    def _cases(self, term: Term) -> Form:
        if term.args[1:] == (ONE, ZERO):
            return Form("test", self.forms(term.args[:1]))
        rows: list[Form] = []
        while term.op == "ite":
            condition, value, term = term.args
            conditions = [condition]
            while value.op == "ite" and value.args[2] is term:
                conditions, value = [value.args[0], *conditions], value.args[1]
            line = self.form(value), conjunction(self.chains(conditions))
            rows.append(Form("else if" if rows else "if", line))
        is_undefined = term is ONE / 0
        return Form("cases", (*rows, *[Form("otherwise", (self.form(term),))] * (not is_undefined)))

    def _application(self, function: Term, arguments: Sequence[Term]) -> Form:
        sorts = signature(function).parameters
        if arguments and arguments[-1] is OUTCOME and function.op == "function":
            if len(arguments) == 1:
                return Form("name", (), shown_name(name_of(function)))
            if set(sorts[:-1]) == {INTEGER}:
                arguments, sorts = arguments[:-1], sorts[:-1]
        if set(sorts) == {INTEGER}:
            return Form("term", (self.form(function), listed(self.forms(arguments))))
        return Form("call", self.forms([function, *map(_as_name, arguments)]))

    def chains(self, relations: Sequence[Term]) -> list[Form]:
        """Joined where they meet. Unless the author chose, a lone constant goes on the right."""
        runs: list[tuple[Form, Term | None]] = []
        for relation in relations:
            if runs and (joined := _joined(runs[-1][0], self.form(relation))):
                runs[-1] = joined, None
            else:
                runs.append((self.form(relation), relation))
        return [
            self._comparison(lone, True) if lone and self._reads_backwards(lone) else form
            for form, lone in runs
        ]

    def _reads_backwards(self, term: Term) -> bool:
        is_open = term.op in ("lt", "le") and term not in self.hints.mirrored
        return is_open and bool(term.args[1].free) and not term.args[0].free

    def opened(
        self, function: Term, beside: Sequence[Term] = (), usual: Sequence[str] = ()
    ) -> tuple["Reader", list[Term], Term]:
        """A reader for a lambda's body, its variables by name, and the body.

        The names capture nothing in the lambdas `beside` it, which take the same variables.
        """
        busy = {*self.scope, *(name_of(v) for term in (function, *beside) for v in term.free)}
        given = [names for names in self.hints.names.get(function, ()) if busy.isdisjoint(names)]
        names = min(given, default=()) or _unused_names(function.data, busy | self.taken, usual)
        variables = list(map(variable_of, names, function.data))
        inner = Reader(self.hints, self.taken, self.scope | set(names))
        return inner, variables, function(*map(as_argument, variables))

    def declared(self, name: Term, real: bool = False) -> Form:
        """A variable where it is bound, with its sort unless that is real and goes unsaid."""
        form = self.form(name)
        if name.op == "function" and signature(name).parameters == (INTEGER,):
            return Form("sequence", (form,))
        return form if name.op == REAL and not real else Form(name.op, (form,))


def _unused_names(sorts: Sequence[Sort], busy: set[str], usual: Sequence[str]) -> tuple[str, ...]:
    names: list[str] = []
    for sort in sorts:
        letters = "fgh" if isinstance(sort, Signature) else _USUAL_NAMES[sort]
        choices = chain(usual, letters, (f"{letters[0]}{place}" for place in count(1)))
        names.append(next(name for name in choices if name not in busy and name not in names))
    return tuple(names)


def _joined(first: Form, second: Form) -> Form | None:
    if "surely" in (first.kind, second.kind):
        joined = _joined(*(f.parts[0] if f.kind == "surely" else f for f in (first, second)))
        return joined and Form("surely", (joined,))
    if not (first.kind == second.kind == "chain" and first.parts[-1] == second.parts[0]):
        return None
    signs = (*first.label, *second.label)
    directions = {sign[0] for sign in signs} - {"="}
    if "!" in directions or len(directions) > 1 or not contains(second.parts[0], _varies):
        return None
    return Form("chain", (*first.parts, *second.parts[1:]), signs)


def _varies(form: Form) -> bool:
    return form.kind == "name"


def reader_for(terms: Sequence[Term], hints: Hints | None = None) -> Reader:
    if hints is None:
        has_functions = any(term.free != term.variables for term in terms)
        hints = Hints(random=notions.random_variables(*terms) if has_functions else set())
    defined = {part.data.name for part in subterms(*terms) if part.op == "named"}
    return Reader(hints, defined | {name_of(free) for term in terms for free in term.free})


def _as_name(argument: Term) -> Term:
    """A whole sequence, random or not, is written as its name."""
    if argument.op != "lambda" or argument.data != (INTEGER,):
        return argument
    index = build("bound", data=(0, INTEGER))
    body = argument.args[0]
    is_whole = body.op == "apply" and body.args[1:] in ((index,), (index, OUTCOME))
    return body.args[0] if is_whole else argument
