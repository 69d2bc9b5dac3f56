"""A certificate chooses its own names, so they are made harmless before anything is printed."""

import re
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import chain, count
from pkgutil import iter_modules

from gtproofs import logic
from gtproofs.errors import InputError
from gtproofs.kernel import definitions
from gtproofs.kernel.certificates import MAX_PARTS
from gtproofs.kernel.terms import (
    ARGUMENTS,
    Definition,
    Term,
    build,
    le,
    name_of,
    sort_of,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import require
from gtproofs.logic import vocabulary
from gtproofs.logic.sampling import NOTIONS
from gtproofs.syntax.parsing import parse_statement
from gtproofs.typeset.names import GREEK
from gtproofs.typeset.notions import is_standard
from gtproofs.typeset.reading import STANDING

_FAMILIES = ("limit", "O", "o", "Theta", "accumulates", "mutually_independent")
_GREEK = "".join(GREEK.values())


class Renaming:
    """Gives each variable, and each definition that is not standard, a name of its own that reads
    back as a plain name. So `Pi` becomes `Pi'`, and no printed statement passes for another."""

    def __init__(self, *terms: Term) -> None:
        self.definitions: dict[Definition, Definition] = {}  # to be printed in full
        self._taken = {STANDING[free] for term in terms for free in term.free if free in STANDING}
        self._terms: dict[Term, tuple[Term, int]] = {  # with the size when written out
            standing: (standing, 1) for standing in STANDING
        }

    def __call__(self, term: Term) -> Term:
        if term not in self._terms:
            args = list(map(self, term.args))
            size = 1 + sum(self._terms[arg][1] for arg in term.args)
            require(size <= MAX_PARTS, "the statement cannot be printed")
            if term in term.free:
                renamed = variable_of(
                    self._name(name_of(term), term.op == "function"), sort_of(term)
                )
            else:
                renamed = build(term.op, *args, data=self._label(term.data))
            self._terms[term] = renamed, size
        return self._terms[term][0]

    def _label(self, data: object) -> object:
        if not isinstance(data, Definition) or _is_standard(data):
            return data
        if data not in self.definitions:
            self.definitions[data] = Definition(self._name(data.name, True), self(data.meaning))
        return self.definitions[data]

    def _name(self, wanted: str, is_applied: bool) -> str:
        taken = self._taken | _functions() if is_applied else self._taken
        candidates = chain(filter(_is_plain, [wanted, f"{wanted}'"]), map("v{}".format, count(1)))
        name = next(name for name in candidates if name not in taken)
        self._taken.add(name)
        return name


def _is_plain(name: str) -> bool:
    """Other alphabets have letters that look just like ours."""
    if re.fullmatch(rf"[a-zA-Z{_GREEK}][\w{_GREEK}]*'*", name, re.ASCII):
        with suppress(InputError):
            return parse_statement(f"{name} <= 0").goals == (le(variable(name), 0),)
    return False


@cache
def _standard() -> frozenset[Definition]:
    """The definitions of the kernel and of `logic`, but for the families."""
    modules = [import_module(f"{logic.__name__}.{m.name}") for m in iter_modules(logic.__path__)]
    values = [value for module in (definitions, *modules) for value in vars(module).values()]
    named = [value for value in values if isinstance(value, Definition)]
    return frozenset([*named, *NOTIONS, *vocabulary.named_laws().values()])


@cache
def _functions() -> set[str]:
    return {*ARGUMENTS, *_FAMILIES, *[definition.name for definition in _standard()]}


def _is_standard(definition: Definition) -> bool:
    return definition in _standard() or is_standard(definition)
