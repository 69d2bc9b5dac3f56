"""Sympy symbols for the things that a statement can be about."""

from typing import Any

import sympy


class RandomVariable(sympy.Symbol):
    """Any real random variable, or as the label of an `IndexedBase` any sequence of them."""

    is_partial = False


class PartialRandomVariable(RandomVariable):
    is_partial = True


class PartialLabel(sympy.Symbol):
    """The label of a sequence whose terms may be undefined."""

    is_partial = True


def reals(names: str) -> Any:
    return sympy.symbols(names, real=True)


def integers(names: str) -> Any:
    return sympy.symbols(names, integer=True)


def random_variables(names: str, partial: bool = False) -> Any:
    """Any real random variables, on one space. A `partial` one may be undefined anywhere."""
    return sympy.symbols(names, cls=PartialRandomVariable if partial else RandomVariable, real=True)


def random_sequences(names: str, partial: bool = False) -> Any:
    """Any sequences of random variables, whose terms are `X[i]`."""
    return _each(sympy.IndexedBase, random_variables(names, partial))


def sequences(names: str, partial: bool = False) -> Any:
    """Any real sequences, whose terms are `x[i]`. A `partial` one need not have every term."""
    kind = PartialLabel if partial else sympy.Symbol
    return _each(sympy.IndexedBase, sympy.symbols(names, cls=kind, real=True))


def real_functions(names: str, partial: bool = False) -> Any:
    """Any real functions. Unlike sympy's `Function("f")`, they need not be bounded."""
    marks = {"is_unbounded": True, "is_partial": partial}
    return _each(lambda label: sympy.Function(label.name, **marks), sympy.symbols(names))


def functionals(names: str) -> Any:
    """Any functions of whole sequences, as in `f(x)`, and of integers too, as in `g(k, x)`."""
    marks = {"is_unbounded": True, "is_partial": True, "is_functional": True}
    return _each(lambda label: sympy.Function(label.name, **marks), sympy.symbols(names))


def _each(make: Any, labels: Any) -> Any:
    return tuple(map(make, labels)) if isinstance(labels, tuple) else make(labels)
