"""Sympy notation for the notions that sympy lacks: quantifiers, orders, extrema and laws."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from gtproofs.errors import InputError
from gtproofs.kernel.connectives import all_of, unfolded
from gtproofs.kernel.terms import INTEGER, REAL, Definition, Term, defined, function_of, is_variable
from gtproofs.logic import vocabulary
from gtproofs.logic.sampling import OUTCOME, is_random, is_sampled
from gtproofs.logic.shapes import conjuncts
from gtproofs.syntax import binders
from gtproofs.syntax.laws import has_law, law_named
from gtproofs.syntax.scoping import surely
from gtproofs.syntax.translation import Notation, Translator, declared_signs, refuse_other_sign


class Proposition(Notation, Boolean):
    """A notation that is true or false, so that `And`, `Or` and `Implies` take it."""

    is_real = None  # type: ignore[assignment]


def _listed(given: Any) -> sympy.Tuple:
    """One thing or several, with chains of comparisons spread out."""
    if not isinstance(given, list | tuple):
        if isinstance(given, bool) or given is sympy.true or given is sympy.false:
            raise InputError(f"a comparison became {given}; write it with Eq, Le, Lt or Ne")
        return sympy.Tuple(sympy.sympify(given, strict=True))
    return sympy.Tuple(*[each for item in given for each in _listed(item)])


def _all(translator: Translator, relations: Sequence[Any]) -> list[Term]:
    return [part for relation in relations for part in conjuncts(translator.term(relation))]


class _Quantifier(Proposition):
    def translated(self, translator: Translator) -> Term:
        op, symbols, claims, conditions = self.args
        body = all_of(*_all(translator, claims))
        variables = [translator.bound(symbol, None, body) for symbol in symbols]
        ranges = _all(translator, [*conditions, *declared_signs(*symbols)])
        return binders.quantified(translator.hints, str(op), variables, body, ranges)


def _quantifier(op: str) -> Callable[..., Any]:
    def quantified(variables: Any, relations: Any, where: Any = ()) -> Any:
        """The relations hold for all, or some, values of the variables that meet `where`."""
        return _Quantifier(Str(op), *map(_listed, (variables, relations, where)))

    return quantified


ForAll, Exists = _quantifier("forall"), _quantifier("exists")


class Surely(Proposition):
    """A relation between random variables holds at every outcome."""

    nargs = 1

    def translated(self, translator: Translator) -> Term:
        return surely(translator.hints, translator.term(self.args[0]))


class IsDefined(Proposition):
    """A formula has a value: a series converges, say, or a mean is finite."""

    nargs, meaning = 1, staticmethod(defined)  # type: ignore[assignment]


class _Order(Proposition):
    def translated(self, translator: Translator) -> Term:
        name, left, main, scale, symbols, target, conditions = self.args
        sides = translator.term(left), translator.term(main)
        variables = [translator.bound(symbol, None, sides[0]) for symbol in symbols]
        return binders.order(
            translator.hints,
            str(name).removeprefix("<="),
            variables,
            translator.end(target),
            _all(translator, [*conditions, *declared_signs(*symbols)]),
            sides,
            translator.term(scale),
            is_one_sided=str(name).startswith("<="),
        )


def _order(name: str) -> Callable[..., Any]:
    def order(
        f: Any,
        h: Any,
        variable: sympy.Symbol,
        to: Any = sympy.oo,
        *,
        main: Any = 0,
        uniformly_in: Any = (),
        where: Any = (),
        at_most: bool = False,
    ) -> Any:
        """f = main + O(h), o(h) or Theta(h) as the variable tends `to` a point; or f is `at_most`.

        `where` has the conditions on that variable and the uniform ones.
        """
        symbols, label = _listed([variable, uniformly_in]), "<=" * at_most + name
        parts = _listed([f, main, h])
        return _Order(Str(label), *parts, symbols, *_listed(to), _listed(where))

    return order


BigO, LittleO, BigTheta = _order("O"), _order("o"), _order("Theta")


class _Extremum(Notation):
    nargs, op, sort = 4, "", REAL

    def translated(self, translator: Translator) -> Term:
        body = translator.term(self.args[0])
        at, ends = translator.bound(self.args[1], self.sort, body), self.args[2:]
        refuse_other_sign(self.args[1], *ends)
        make = binders.extremum if self.sort == REAL else binders.folded
        return make(translator.hints, self.op, at, body, *map(translator.end, ends))


class Supremum(_Extremum):
    """`Supremum(f, x, a, b)`: over the reals a < x < b. An end may be infinite."""

    op = "supremum"


class Infimum(_Extremum):
    op = "infimum"


class Maximum(_Extremum):
    """`Maximum(f, i, a, b)`: over the integers a..b."""

    op, sort = "maximum", INTEGER


class Minimum(_Extremum):
    op, sort = "minimum", INTEGER


class _Moment(Notation):
    """It is written out in means, unless it is of the author's own random variables.

    The prover of sampling knows means alone, and so does `define` when it puts a count in.
    """

    definition: Definition

    def translated(self, translator: Translator) -> Term:
        args = list(map(translator.term, self.args))
        term = self.definition(*map(_of_outcome, args))
        is_own = all(map(is_random, args)) and not is_sampled(term)
        is_opened = not is_own and not translator.keeps_names
        return unfolded(term, [self.definition.name]) if is_opened else term


class Variance(_Moment):
    nargs, definition = 1, vocabulary.variance


class Covariance(_Moment):
    nargs, definition = 2, vocabulary.covariance


def _of_outcome(body: Term) -> Term:
    return function_of(OUTCOME, body)


class Independent(Proposition):
    """`Independent(X, Y, ...)` mutually, or `Independent(X[i])` for the whole sequence."""

    def translated(self, translator: Translator) -> Term:
        members = list(map(translator.term, self.args))
        if len(members) != 1:
            return binders.independence(translator.hints, members)
        indices = members[0].args[1:-1] if isinstance(self.args[0], sympy.Indexed) else ()
        if len(indices) != 1 or not is_variable(indices[0]):
            raise InputError("write Independent(X, Y), or Independent(X[i]) for a whole sequence")
        return binders.independence(translator.hints, members, indices[0])


class _Law(Proposition):
    def translated(self, translator: Translator) -> Term:
        subject, *parameters = map(translator.term, self.args[1:])
        if OUTCOME not in subject.free:
            raise InputError(f"{subject} has a law, so declare it with random_variables")
        given = [("", parameter) for parameter in parameters]
        return has_law(translator.hints, subject, str(self.args[0]), given)


def HasLaw(variable: Any, law: str, *parameters: Any) -> Any:  # noqa: N802
    """`HasLaw(X, "Normal", mean, variance)`, and so on for each law that `prove` knows."""
    if not (name := law_named(str(law))):
        raise InputError(f"unknown law {law!r}; choose from {', '.join(vocabulary.named_laws())}")
    return _Law(Str(name), *_listed([variable, *parameters]))
