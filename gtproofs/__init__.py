"""A symbolic-numeric verifier of statistical bounds.

Every command is a function of the same name here. Each is imported on first use, so that a
program pays only for the libraries it needs. Any thread may call any of them.
"""

from importlib import import_module
from typing import Any

from gtproofs.errors import InputError

_HOMES = {
    "check": "checking.commands",
    "show": "checking.commands",
    "lemmas": "checking.lemmas",
    "prove": "checking.deciding",
    "replay": "checking.replaying",
    "risk": "occupancy.populations",
    "fast_risk": "occupancy.populations",
    "distribution": "occupancy.populations",
    "bound": "occupancy.bounds.comparison",
    "plan": "occupancy.bounds.planning",
    "accrual": "occupancy.populations",
    "estimate": "occupancy.estimating",
    "experiment": "occupancy.experiment.running",
    "report": "reporting.reports",
}

__all__ = ["InputError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gtproofs' has no attribute {name!r}")
    from gtproofs.runtime.locking import exclusive

    function = exclusive()(getattr(import_module(f"gtproofs.{_HOMES[name]}"), name))
    function.__module__, function.__qualname__ = __name__, name  # so that it pickles
    return globals().setdefault(name, function)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
