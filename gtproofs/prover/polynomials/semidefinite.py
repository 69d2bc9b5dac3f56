"""Semidefinite feasibility in floating point, by a primal-dual interior-point method. Untrusted."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gtproofs.prover.context import check_time

Matrix = NDArray[Any]
_MOST_STEPS = 60
_GAIN = 0.8  # the errors fall no faster than mu, or the path is lost where no solution is definite


def central_solution(constraints: Sequence[Matrix], wanted: Matrix) -> list[Matrix] | None:
    """Semidefinite X_b with sum over b of <constraints[b][i], X_b> = wanted[i], for every i.

    The rows must be independent. The central path ends at a solution of the greatest rank, so a
    tiny eigenvalue of the result is zero in every solution.
    """
    flat = np.hstack([block.reshape(len(wanted), -1) for block in constraints])
    whitening = np.linalg.inv(np.linalg.qr(flat.T).R.T)
    blocks = [np.tensordot(whitening, block, 1) for block in constraints]
    scale = np.linalg.norm(whitening @ wanted)
    target = whitening @ wanted / scale
    primal: list[Matrix] = [np.eye(block.shape[1]) for block in blocks]
    dual = [matrix.copy() for matrix in primal]
    weights, best, least = 0 * target, primal, np.inf
    with suppress(np.linalg.LinAlgError):  # rounding has reached the boundary
        for _ in range(_MOST_STEPS):
            check_time()
            error = float(np.linalg.norm(target - _applied(blocks, primal)))
            if error >= least or least < 1e-12 or weights @ target > 1e6:  # the last: infeasible
                break
            best, least = primal, error
            primal, weights, dual = _step(blocks, target, primal, weights, dual)
    return [matrix * scale for matrix in best] if least < 1e-6 else None


def _applied(blocks: Sequence[Matrix], matrices: Sequence[Matrix]) -> Matrix:
    return np.sum([np.tensordot(a, x, 2) for a, x in zip(blocks, matrices, strict=True)], axis=0)


def _step(
    blocks: Sequence[Matrix],
    target: Matrix,
    primal: list[Matrix],
    weights: Matrix,
    dual: list[Matrix],
) -> tuple[list[Matrix], Matrix, list[Matrix]]:
    """Newton's step towards X S = mu I, with S = -sum of weights[i] * blocks[i]."""
    products = sum(np.vdot(x, s) for x, s in zip(primal, dual, strict=True))
    mu = (1 - _GAIN) * products / sum(map(len, primal))
    inverses = [np.linalg.inv(s) for s in dual]
    size, schur = len(target), np.zeros((len(target), len(target)))
    for a, x, inverse in zip(blocks, primal, inverses, strict=True):
        schur += a.reshape(size, -1) @ (x @ a @ inverse).reshape(size, -1).T

    def directions(change: Matrix) -> tuple[list[Matrix], list[Matrix]]:
        of_dual = [
            -np.tensordot(_GAIN * weights + change, a, 1) - _GAIN * s
            for a, s in zip(blocks, dual, strict=True)
        ]
        moves = [
            (mu * np.eye(len(x)) - x @ d) @ i - x
            for x, d, i in zip(primal, of_dual, inverses, strict=True)
        ]
        return [(move + move.T) / 2 for move in moves], of_dual

    shortfall = _GAIN * (target - _applied(blocks, primal))
    shortfall -= _applied(blocks, directions(0 * weights)[0])
    change = np.linalg.solve(schur, shortfall)
    of_primal, of_dual = directions(change)
    pairs = [*zip(primal, of_primal, strict=True), *zip(dual, of_dual, strict=True)]
    length = min(_longest_step(*pair) for pair in pairs)
    moved = [matrix + length * move for matrix, move in pairs]
    return moved[: len(primal)], weights + length * change, moved[len(primal) :]


def _longest_step(matrix: Matrix, move: Matrix) -> float:
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    least = np.linalg.eigvalsh(root @ move @ root.T)[0]
    return 1.0 if least > -0.9 else float(-0.9 / least)


def ranges(matrices: Sequence[Matrix]) -> list[Matrix] | None:
    """Each matrix's range in echelon form, or None if all have full rank."""
    spectra = [np.linalg.eigh(matrix) for matrix in matrices]
    values = np.sort(np.concatenate([spectrum[0] for spectrum in spectra]))
    values = np.maximum(values, values[-1] * 1e-16)
    jumps = np.where(values[:-1] < values[-1] * 1e-5, values[1:] / values[:-1], 0)
    if not jumps.any():
        return None
    threshold = values[np.argmax(jumps)] * 1.01
    return [_echelon(vectors[:, sizes > threshold].T) for sizes, vectors in spectra]


def _echelon(rows: Matrix) -> Matrix:
    for i in range(len(rows)):
        sizes = np.abs(rows[i:]).max(axis=0)
        column = int(np.argmax(sizes > sizes.max() / 20))
        best = i + int(np.argmax(np.abs(rows[i:, column])))
        rows[[i, best]] = rows[[best, i]]
        pivot = rows[i] / rows[i, column]
        rows -= np.outer(rows[:, column], pivot)
        rows[i] = pivot
    return rows
