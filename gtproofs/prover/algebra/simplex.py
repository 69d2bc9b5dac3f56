"""Exact linear programming: multipliers that add inequalities up to a contradiction."""

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

Row = Mapping[Any, fmpq]


def cancelling_weights(rows: Sequence[Row], strict: Sequence[bool]) -> dict[int, fmpq] | None:
    """Positive weights under which some rows add up to zero, a strict one among them."""
    used = _cancellable(rows)
    if not any(strict[i] for i in used):
        return None
    keys = dict.fromkeys(key for i in used for key in rows[i])
    zero = fmpq(0)
    table = [[*(rows[i].get(key, zero) for i in used), zero] for key in keys]
    table.append([*(fmpq(strict[i]) for i in used), fmpq(1)])
    solution = _feasible(table)
    return solution and {used[column]: weight for column, weight in solution.items()}


def _cancellable(rows: Sequence[Row]) -> list[int]:
    """Drop each row that has an entry which no other row opposes."""
    entries = [{(key, value > 0) for key, value in row.items()} for row in rows]
    used = list(range(len(rows)))
    while True:
        opposed = {(key, not side) for i in used for key, side in entries[i]}
        kept = [i for i in used if entries[i] <= opposed]
        if len(kept) == len(used):
            return used
        used = kept


def _feasible(table: list[list[fmpq]]) -> dict[int, fmpq] | None:
    """A solution x >= 0 of the equations, by the first phase of the simplex method."""
    width = len(table[0]) - 1
    basis = list(range(width, width + len(table)))
    table.append([sum(column, fmpq(0)) for column in zip(*table, strict=True)])
    while table[-1][-1] != 0:
        # Bland's rule, which cannot cycle.
        column = next((j for j in range(width) if table[-1][j] > 0), None)
        if column is None:
            return None
        limits = [i for i in range(len(basis)) if table[i][column] > 0]
        leaving = min(limits, key=lambda i: (table[i][-1] / table[i][column], basis[i]))
        pivot = [value / table[leaving][column] for value in table[leaving]]
        for i, row in enumerate(table):
            if (scale := row[column]) != 0:
                table[i] = [a - scale * b if b else a for a, b in zip(row, pivot, strict=True)]
        table[leaving], basis[leaving] = pivot, column
    return {j: table[i][-1] for i, j in enumerate(basis) if j < width and table[i][-1] != 0}
