"""Terms and theorems from a certificate's tables. Each is built again, and nothing is believed."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from flint import fmpq, fmpz

from gtproofs import kernel
from gtproofs.kernel.terms import Definition, Signature, Sort, Term, build
from gtproofs.kernel.theorems import RULES, Theorem, require

MAX_PARTS = 1_000_000  # arguments of one sum or product, or bits of a number


@cache
def load_rules() -> None:
    for module in iter_modules(kernel.__path__):
        import_module(f"{kernel.__name__}.{module.name}")


def picked(items: Sequence[Any], places: Sequence[int]) -> tuple[Any, ...]:
    require(all(type(i) is int and 0 <= i < len(items) for i in places), "a reference is dangling")
    return tuple(items[i] for i in places)


def read_terms(entries: Sequence[list[Any]]) -> list[Term]:
    """Each entry is an operator, its label if it has one, and the places of its arguments."""
    terms: list[Term] = []
    for op, *places in entries:
        label = places.pop(0) if places and type(places[0]) is not int else None
        args = picked(terms, places)
        require(sum(len(arg.args) for arg in args) <= MAX_PARTS, "a term is too large")
        bits = [arg.data.height_bits() for arg in args if arg.op == "num"]
        require(max(bits, default=0) <= MAX_PARTS, "a number is too large")
        terms.append(build(op, *args, data=_data(op, label, terms)))
    return terms


def _data(op: str, label: Any, terms: list[Term]) -> Any:
    if op == "num":
        return fmpq(*map(fmpz, label.split("/")))
    if op == "named":
        return Definition(label[0], *picked(terms, label[1:]))
    if op in ("function", "bound"):
        return label[0], _sort(label[1])
    return tuple(map(_sort, label)) if op == "lambda" else label


def _sort(label: Any) -> Sort:
    return label if type(label) is str else Signature(tuple(map(_sort, label[0])), label[1])


def read_steps(
    entries: Sequence[list[Any]], terms: list[Term], cited: Callable[..., Theorem] | None = None
) -> list[Theorem]:
    """Each entry is a rule and its inputs, or "cite" and what `cited` needs to find a theorem."""
    load_rules()
    steps: list[Theorem] = []

    def read(item: Any) -> Any:
        if type(item) is list:
            return tuple(map(read, item))
        if type(item) is dict:
            ((kind, place),) = item.items()
            require(kind in ("term", "step"), "an input is a term or a step")
            return picked(terms if kind == "term" else steps, [place])[0]
        return item

    for name, *inputs in entries:
        make = cited if name == "cite" else RULES.get(name)
        theorem = make and make(*map(read, inputs))
        require(type(theorem) is Theorem, f"there is no rule {name!r}")
        steps.append(theorem)  # type: ignore[arg-type]
    return steps
