"""Sympy notation for the notions of `logic.sampling`."""

import sympy

from gtproofs.errors import InputError
from gtproofs.kernel import terms
from gtproofs.kernel.connectives import forall
from gtproofs.kernel.terms import Term, build, function_of
from gtproofs.logic import sampling
from gtproofs.logic.vocabulary import probability
from gtproofs.syntax.notation import Indicator, Notation, refuse_namesakes, to_term
from gtproofs.syntax.translation import Translator

pu, pv = sympy.symbols("p_u p_v", real=True)
"""The probabilities of the symbols u and v, inside `SymbolSum` and `PairSum`."""


class _Total(Notation):
    nargs = 1
    notion: sampling.Notion
    weights: tuple[sympy.Symbol, ...]

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return _weighted(cls.notion, args[0], *map(to_term, cls.weights))

    def translated(self, translator: Translator) -> Term:
        if not translator.keeps_names:
            return super().translated(translator)
        if sampling.kind(plain := to_term(self)) == "counted":
            return plain
        # A name may hide the factor that `meaning` takes out, so this divides by it.
        weights = list(map(to_term, self.weights))
        quotient = translator.term(self.args[0]) * terms.mul(*[1 / each for each in weights])
        return self.notion(translator.hints.function_of(weights, quotient))


class SymbolSum(_Total):
    """The sum of a summand in `pu` and `Count` over the symbols of positive probability."""

    notion, weights = sampling.symbol_sum, (pu,)

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        counts = [part for part in terms.subterms(*args) if sampling.SYMBOL in part.args]
        if not counts:
            return super().meaning(*args)
        draws, times = counts[0].args[1], terms.fresh("N", *args, integer=True)
        if counts[1:] or counts[0].loose or draws.variables & {to_term(pu), sampling.OUTCOME}:
            raise InputError(
                "the counts in one SymbolSum must be of one fixed number of draws,"
                " and any Mean of them stands outside the sum"
            )
        total = super().meaning(terms.substitute(args[0], {counts[0]: times}))
        body = function_of([to_term(pu), times], terms.body_at(total, to_term(pu)))
        return sampling.count_sum(draws, body)


class Count(Notation):
    """`Count(n)`, inside `SymbolSum`: how often the symbol appears in n draws."""

    nargs = 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        draws = terms.as_argument(sampling.DRAWS)
        return sampling.count(draws, *args, sampling.SYMBOL, sampling.OUTCOME)


class PairSum(_Total):
    """The sum of a summand in `pu` and `pv` over distinct symbols of positive probability."""

    notion, weights = sampling.pair_sum, (pu, pv)

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        if sampling.SYMBOL in args[0].free:
            raise InputError("Count stands inside a SymbolSum, and not a PairSum")
        return super().meaning(*args)


class Sup(Notation):
    """`Sup(f, x, low, high)`: the supremum of f over low <= x <= high."""

    nargs = 4

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        if args[1].op != "real":
            raise InputError(f"Sup runs over a real variable, not {args[1]}")
        refuse_namesakes(*args[:2])
        return sampling.supremum_between(*args[2:], function_of(args[1], args[0]))


class Phi(Notation):
    """`Phi(n, k)`: how many symbols of positive probability appear exactly k times in n draws."""

    nargs = 2

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return sampling.phi(*args)


class Mass(Notation):
    """`Mass(n, k)`: the total probability of the symbols that appear exactly k times in n draws."""

    nargs = 2

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return sampling.mass(*args)


class Mean(Notation):
    """The expectation of a formula in random variables, such as `Phi` and `Mass`."""

    nargs = 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return sampling.expectation(*args)


class Probability(Notation):
    """The probability of a relation between random variables, such as `Phi` and `Mass`."""

    nargs = 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        if sampling.is_sampled(*args) or not sampling.is_random(args[0]):
            return sampling.expectation(Indicator.meaning(*args))
        return probability(function_of(sampling.OUTCOME, args[0]))


class EverySymbol(Notation):
    """The condition that a relation in `pu` holds at every symbol of positive probability."""

    template, nargs = r"#1 \text{ for every symbol } u", 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return forall(to_term(pu), args[0], sampling.occurs(to_term(pu)))


class Uniform(Notation):
    """The condition that the distribution is uniform on m symbols."""

    nargs = 1

    @classmethod
    def meaning(cls, *args: Term) -> Term:
        return sampling.uniform(*args)


def _weighted(total: sampling.Notion, summand: Term, *weights: Term) -> Term:
    for weight in weights:
        summand = _without_factor(summand, weight) or summand / weight
    refuse_namesakes(summand, *weights)
    return total(function_of(weights, summand))


def _without_factor(term: Term, factor: Term) -> Term | None:
    """A term that equals `term` when multiplied by `factor`, found without cancelling."""
    if term is factor or term is terms.ZERO:
        return terms.ONE if term is factor else term
    if term.op == "pow" and term.args[0] is factor:
        return factor ** (term.args[1] - 1)
    if term.op == "mul":
        for index, arg in sorted(enumerate(term.args), key=lambda item: item[1] is not factor):
            if (quotient := _without_factor(arg, factor)) is not None:
                return terms.mul(*term.args[:index], quotient, *term.args[index + 1 :])
    if term.op == "sum" and factor not in term.args[0].free | term.args[1].free:
        place = terms.fresh("j", term, integer=True)
        each = _without_factor(terms.body_at(term, place), factor)
        return each and sampling.with_body(term, [place], each)
    if term.op in ("add", "ite"):
        kept = term.args[: term.op == "ite"]
        quotients = [_without_factor(arg, factor) for arg in term.args[len(kept) :]]
        if None not in quotients:
            return build(term.op, *kept, *filter(None, quotients))
    return None
