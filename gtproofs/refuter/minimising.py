"""Local minima and zeros at the current precision, far beyond that of floats. Untrusted."""

from collections.abc import Callable, Sequence

from flint import arb, ctx

Objective = Callable[[Sequence[arb]], arb | None]  # None outside its domain
_FARTHEST = 10**13


def minimise(
    objective: Objective, start: Sequence[arb], free: Sequence[int], steps: int = 40
) -> list[arb]:
    """Newton's method with a line search, moving only the coordinates in `free`."""
    position, radius = list(start), arb(1)
    best = objective(position)
    for _ in range(steps if best is not None and free else 0):
        direction = _newton_direction(objective, position, free, best)
        length = max((abs(part).mid() for part in direction.values()), default=arb(0))
        if not length > arb(2) ** (-ctx.prec // 2):
            break
        scale = (radius / length).min(arb(1)).mid()
        found = _line_search(objective, position, direction, scale, best)
        if found is None:
            break
        position, best, scale = found
        radius = (4 * scale * length).mid()
    return position


def _moved(position: Sequence[arb], direction: dict[int, arb], scale: arb) -> list[arb]:
    moved = list(position)
    for index, part in direction.items():
        moved[index] = (moved[index] + scale * part).mid()
    return moved


def _line_search(
    objective: Objective, position: list[arb], direction: dict[int, arb], scale: arb, best: arb
) -> tuple[list[arb], arb, arb] | None:
    """Shrink the step until it gains, or double it while it does."""
    found, shrunk = None, False
    for _ in range(16):
        trial = _moved(position, direction, scale)
        value = objective(trial) if all(abs(trial[i]) < _FARTHEST for i in direction) else None
        if value is not None and value < best:
            found, best = (trial, value, scale), value
            if shrunk:
                break
            scale = scale * 2
        elif found:
            break
        else:
            scale, shrunk = scale / 4, True
    return found


def _newton_direction(
    objective: Objective, position: list[arb], free: Sequence[int], here: arb
) -> dict[int, arb]:
    """From finite differences. Coordinates on which nothing depends are left out."""
    h, one = arb(2) ** (-ctx.prec // 4), arb(1)
    ahead, slope, rows = {}, {}, {}
    for i in free:
        up, down = (objective(_moved(position, {i: one}, step)) for step in (h, -h))
        if up is not None and down is not None and (up != down or up != here):
            ahead[i], slope[i] = up, ((down - up) / (2 * h)).mid()
            rows[i] = {i: ((up + down - 2 * here) / (h * h)).mid()}
    moving = list(rows)
    for count, i in enumerate(moving):
        for j in moving[:count]:
            both = objective(_moved(position, {i: one, j: one}, h))
            mixed = arb(0) if both is None else (both - ahead[i] - ahead[j] + here) / (h * h)
            rows[i][j] = rows[j][i] = mixed.mid()
    # Elimination with pivots forced positive, so that the direction always leads downhill.
    floors = {i: (abs(slope[i]) + abs(rows[i][i])) * h.sqrt() for i in moving}
    for count, i in enumerate(moving):
        rows[i][i] = abs(rows[i][i]).max(floors[i]).mid()
        for j in moving[count + 1 :]:
            factor = rows[j][i] / rows[i][i]
            slope[j] = (slope[j] - factor * slope[i]).mid()
            rows[j] = {k: (rows[j][k] - factor * rows[i][k]).mid() for k in moving}
    direction: dict[int, arb] = {}
    for i in reversed(moving):
        rest = sum(rows[i][j] * part for j, part in direction.items())
        direction[i] = ((slope[i] - rest) / rows[i][i]).mid()
    return direction if all(part.is_finite() for part in direction.values()) else {}


def crossing(function: Callable[[arb], arb], start: arb) -> tuple[arb, arb] | None:
    """Two close points, near `start`, where the function is certainly negative and positive."""
    a, at_a = start, function(start)
    probes = [start + side * arb(4) ** i for i in range(-2, 3) for side in (1, -1)]
    for b in (*probes, *map(arb, (0, 1, -1, 3, -3, 12, -12, 100, -100))):
        at_b = function(b)
        if not (at_a > 0 or at_a < 0):
            a, at_a = b, at_b
        elif at_a * at_b < 0:
            break
    else:
        return None
    tolerance = arb(2) ** (-3 * ctx.prec // 4)
    for _ in range(80):  # the Illinois method, after bisection has made the bracket short
        wide = abs(b - a) > 0.25
        c = ((a + b) / 2 if wide else b - at_b * (b - a) / (at_b - at_a)).mid()
        at_c = function(c)
        if not (at_c > 0 or at_c < 0) or abs(c - b) < tolerance:
            left, right = (c - tolerance).mid(), (c + tolerance).mid()
            at_left = function(left)
            if not at_left * function(right) < 0:
                return None
            return (left, right) if at_left < 0 else (right, left)
        if at_c * at_b < 0:
            a, at_a = b, at_b
        elif not wide:
            ratio = 1 - at_c / at_b
            at_a = at_a * (ratio if ratio > 0 else 0.5)
        b, at_b, at_a = c, at_c.mid(), at_a.mid()
    return None
