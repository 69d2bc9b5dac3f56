"""Claims under pytest and hypothesis. See docs/check.md."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from gtproofs.checking.cache import cached_run
from gtproofs.checking.commands import check_selection
from gtproofs.checking.discovery import Item
from gtproofs.checking.targets import Target, select
from gtproofs.claims.hints import case_of
from gtproofs.claims.model import Claim, Note, Witness
from gtproofs.errors import InputError
from gtproofs.occupancy.strategies import distributions, sizes
from gtproofs.refuter.testing import FAILURES, THOROUGH, Outcome, Tester
from gtproofs.runtime.locking import exclusive

__all__ = ["claim_tests", "distributions", "holds", "sizes"]


def claim_tests(*targets: Target) -> Callable[..., None]:
    """A pytest function with one test for each claim: `test_mine = claim_tests("mine.py")`.

    Targets are those of `gtproofs.check`. A file is looked for beside the test file first.
    """
    import pytest

    folder = Path(sys._getframe(1).f_globals.get("__file__", "")).parent
    selection = select([_beside(folder, target) for target in targets])
    if selection.broken:
        raise InputError(next(iter(selection.broken.values())))
    claims = [item for item in selection.items if not isinstance(item.entry, Note)]
    run = cached_run()

    @pytest.mark.parametrize("item", claims, ids=[item.entry.id for item in claims])
    def test_claim(item: Item) -> None:
        result = check_selection(selection.only(item.entry.id), jobs=0, run=run)[item.entry.id]
        if not result.ok:
            pytest.fail("\n".join(result.shortfall()), pytrace=False)

    return test_claim


def _beside(folder: Path, target: Target) -> Target:
    is_beside = isinstance(target, str | Path) and (folder / target).is_file()
    return folder / target if is_beside else target  # type: ignore[operator]


@exclusive()
def holds(
    claim: Claim, values: Mapping[Any, Any], p: Sequence[int | Fraction] = (1,)
) -> bool | None:
    """Whether the claim is true at these values, under the distribution with weights `p`.

    The answer is rigorous. It is None outside the claim's conditions, and where balls cannot tell.
    A claim about every sample is tried on one.

    >>> from gtproofs.derive import Le, Mass, Mean, claim, integers
    >>> n = integers("n")
    >>> bound = claim("mine.mass", "The missing mass", Le(Mean(Mass(n, 0)), 1 / n), where=n >= 1)
    >>> [holds(bound, {n: size}, p=[1] * 10) for size in (0, 1, 2)]
    [None, True, False]
    """
    tester, case = Tester(claim.goals, claim.hypotheses), case_of(Witness(values, p))
    if missing := [name.data for name in tester.cases.variables if name not in case.values]:
        raise InputError(f"{claim.id} needs a value for {', '.join(missing)}")
    outcome, _ = tester.judge(tester.cases.sampled(case), THOROUGH.work)
    return False if outcome in FAILURES else True if outcome is Outcome.HOLDS else None
