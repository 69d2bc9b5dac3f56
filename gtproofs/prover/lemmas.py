"""General lemmas that are written as Python functions, and proved when they are first needed."""

from collections.abc import Callable, Iterator
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

from gtproofs.kernel.theorems import Theorem

_Inputs = ParamSpec("_Inputs")
_Result = TypeVar("_Result")
GENERAL: set[Theorem] = set()
"""Those proved so far. Many proofs rest on each, so a cache stores it apart from them."""


def proved_once(function: Callable[_Inputs, _Result]) -> Callable[_Inputs, _Result]:
    """For a function that gives the same theorem, or tuple or dict of them, in any context."""

    @wraps(function)
    def proved(*inputs: _Inputs.args, **named: _Inputs.kwargs) -> _Result:
        result = function(*inputs, **named)
        GENERAL.update(_theorems(result))
        return result

    return cast(Callable[_Inputs, _Result], cache(proved))


def _theorems(result: Any) -> Iterator[Theorem]:
    if isinstance(result, Theorem):
        yield result
    elif isinstance(result, tuple | list | dict):
        for item in result.values() if isinstance(result, dict) else result:
            yield from _theorems(item)
