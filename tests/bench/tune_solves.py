"""The shapes at which tune.py times the triangular solves.

Their table has a section for each class of right-hand sides, and counts a matrix in its batch once for
every 64 of them.
"""

import itertools
from collections.abc import Iterator

import runs

SIDES = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, None)
"""The most right-hand sides of each class. The last takes any number, and is timed with n or 128."""
ORDERS = (4, 8, 16, 24, 32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 1024, 4096)
BATCHES = (1, 8, 33, 66, 132, 264, 528, 2112, 33792)


def nrhs(sides: int | None, n: int) -> int:
    return sides or max(n, 128)


def weight(sides: int | None, n: int) -> int:
    """What one matrix counts for in the table's batch."""
    return -(-nrhs(sides, n) // 64)


def batches(sides: int | None, n: int) -> list[int]:
    """As far as it takes to fill the GPU many times over."""
    counts = {max(1, batch // weight(sides, n)) for batch in BATCHES}
    return sorted(count for count in counts if count * n * (n + nrhs(sides, n)) <= 2**28)


def interpolated(times: dict[int, dict[str, float]]) -> dict[int, dict[str, float]]:
    """With more batches between those that were timed, each about twice the one before."""
    filled = dict(times)
    for low, high in itertools.pairwise(sorted(times)):
        batch = low
        while 1.5 * (batch := 2 * batch) <= high:
            share = (batch - low) / (high - low)
            filled[batch] = {
                plan: us + share * (times[high].get(plan, us) - us) for plan, us in times[low].items()
            }
    return filled


def between_batches(times: dict[int, dict[str, float]]) -> dict[int, dict[str, float]]:
    """Each batch gets the times midway to the one before, for which it also stands.

    One more, just past the largest, keeps that one's times for all beyond.
    """
    times = interpolated(times)
    counts = sorted(times)
    midway = {
        batch: {plan: (us * times[before].get(plan, us)) ** 0.5 for plan, us in times[batch].items()}
        for before, batch in zip([counts[0], *counts], counts, strict=False)
    }
    return midway | {counts[-1] + 1: times[counts[-1]]}


def rivals(sides: int | None, n: int) -> list[str]:
    few = sides is not None and sides <= 32
    if n <= 32:
        return [
            *(["lanes"] if few else []),
            "columns",
            *(["quads"] if n > 4 else []),
            *([] if few else ["direct64"]),
        ]
    tiled = [] if sides in (1, 2) else ["direct64"]
    if n > 64 and tiled:
        tiled += ["direct128", "direct_relay", "packed"]
    if n <= 128:
        tiled.append("quads")
    plans = tiled + (["strips"] if sides else []) + (["strips_relay"] if sides and n > 256 else [])
    # With a block for each chain, the time of large solves jumps with the number of waves.
    return (
        plans
        if n <= (1024 if sides else 512)
        else [plan for plan in plans if plan.endswith(("relay", "packed"))]
    )


def requests(kind: str) -> Iterator[list[str]]:
    for sides in SIDES:
        for n in ORDERS:
            shapes = [(batch, n) for batch in batches(sides, n)]
            options = ["--nrhs", str(nrhs(sides, n)), "--plan", ",".join(rivals(sides, n))]
            yield runs.request("trsm", kind, shapes, *options)
