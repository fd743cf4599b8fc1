#!/usr/bin/env python3
"""Times the library beside cuSOLVER over n = 1 to 16384, and lists the shapes that fall short.

A shape falls short if it is over 5% and 2 us behind cuSOLVER, or if a matrix of it costs over
1.6 (n / (n - 1))^3 times as much as one of the order before. The exit status is then 1.

For a quick look at the largest orders: --from 1024 --no-vendor --uplo l --batches 1 --reps 1
"""

import argparse
import math
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import plot
import runs

FILLED = "full"
BATCHES = ("1", "4", "64", FILLED)
# Where the kernels' tiles and teams change, and sizes that suit none of them.
EDGES = (192, 256, 384, 512, 768, 1024, 2048, 4096, 8192)
ODD = (150, 333, 777, 1500, 3001, 6001, 12001, 16384)
TITLES = {"potrf": "Cholesky", "syevd": "Eigensolver"}
PRECISIONS = {"s": "single", "d": "double", "c": "complex", "z": "double complex"}


class Series(NamedTuple):
    routine: str
    kind: str
    uplo: str
    batch: str


class Point(NamedTuple):
    batch: int
    us: float
    vendor_us: float  # NaN without cuSOLVER.


def orders(table: str, kind: str) -> list[int]:
    """Every order to 130, then both sides of each boundary of the tuning table."""
    limits = [int(n) for n in re.findall(rf"^{{{kind.upper()}, (\d+),", table, re.MULTILINE)]
    pairs = {n + side for n in (*limits, *EDGES) for side in (0, 1) if n < ODD[-1]}
    return sorted({*range(1, 131), *pairs, *ODD})


def batch_size(batch: str, n: int) -> int:
    """The batch that fills the GPU is the same for an even n and for n + 1, the two sides of an edge."""
    if batch != FILLED:
        return int(batch)
    elements = max(n - n % 2, 8) ** 2
    return max(1, 2**24 // elements, min(264, 2**26 // elements))


def requests(routine: str, kind: str, options: argparse.Namespace) -> Iterator[list[str]]:
    table = (options.root / runs.TUNING_FILES[routine]).read_text(encoding="utf-8")
    most_elements = options.elements // (2 if kind in "cz" else 1)
    for n in options.orders or orders(table, kind):
        counts = sorted({batch_size(batch, n) for batch in options.batches if n >= options.least})
        if shapes := [(count, n) for count in counts if count * n * n <= most_elements]:
            yield runs.request(routine, kind, shapes)


def measure(options: argparse.Namespace) -> None:
    settings = ["--uplo", ",".join(options.uplo), "--seconds", "0.002"]
    settings += ["--reps", str(options.reps)] if options.reps else []
    settings += [] if options.vendor else ["--no-vendor"]
    wanted = [r for kind in options.types for name in options.routines for r in requests(name, kind, options)]
    if not wanted:
        raise runs.RunError("the options leave no shape to measure")
    runs.measure(options.bench, options.csv, settings, wanted)


def gather(rows: list[runs.Row], vendor: bool = True) -> dict[Series, dict[int, Point]]:
    found: dict[Series, dict[int, Point]] = {}
    for row in rows:
        n, count = int(row["n"]), int(row["batch"])
        if vendor and not row["vendor_us"]:
            raise runs.RunError(f"cuSOLVER has no time for {row['routine']} of {count} x {n}")
        point = Point(count, float(row["us"]), float(row["vendor_us"]) if vendor else math.nan)
        for batch in BATCHES:
            if batch_size(batch, n) == count:
                found.setdefault(Series(row["routine"], row["type"], row["uplo"], batch), {})[n] = point
    return {series: dict(sorted(points.items())) for series, points in sorted(found.items())}


def steps(points: dict[int, Point]) -> dict[int, tuple[float, float]]:
    """For each order whose predecessor was timed: how many times as much a matrix costs, and the limit."""
    each = {n: point.us / point.batch for n, point in points.items()}
    return {n: (each[n] / each[n - 1], 1.6 * (n / (n - 1)) ** 3) for n in each if n - 1 in each}


def shortfalls(series: Series, points: dict[int, Point]) -> Iterator[str]:
    rises = steps(points)
    for n, point in points.items():
        name = f"{series.kind}{series.routine} {series.uplo.upper()} {point.batch} x {n}"
        if point.us > 1.05 * point.vendor_us and point.us > point.vendor_us + 2:
            yield f"{name}: {point.us:.1f} us, behind cuSOLVER's {point.vendor_us:.1f}"
        step, limit = rises.get(n, (0, 0))
        if step > limit:
            yield f"{name}: {step:.2f} times n = {n - 1}, over the limit of {limit:.2f}"


def steepest(found: dict[Series, dict[int, Point]]) -> str:
    """For each routine, the step that comes nearest to its limit."""
    rises: dict[str, list[tuple[float, str]]] = {}
    for series, points in found.items():
        for n, (step, limit) in steps(points).items():
            words = f"{step:.2f} of {limit:.2f} at {points[n].batch:,} x {n}"
            rises.setdefault(f"{series.kind.upper()}{series.routine}", []).append((step / limit, words))
    lines = [f"| {name} | {len(some)} | {max(some)[1]} |" for name, some in rises.items()]
    return "\n".join(["| Routine | Steps | Steepest |", "|---|--:|--:|", *lines])


def speed_ups(points: dict[int, Point]) -> dict[int, float]:
    return {n: point.vendor_us / point.us for n, point in points.items()}


def summary(found: dict[Series, dict[int, Point]]) -> str:
    lines = ["| Routine | Points | Least speed-up | Geometric mean | Greatest |", "|---|--:|--:|--:|--:|"]
    ratios: dict[str, list[tuple[float, int, int]]] = {}
    for series, points in found.items():
        for n, ratio in speed_ups(points).items():
            ratios.setdefault(f"{series.kind.upper()}{series.routine}", []).append(
                (ratio, points[n].batch, n)
            )
    for name, some in ratios.items():
        mean = math.exp(sum(math.log(ratio) for ratio, _, _ in some) / len(some))
        least, most = (f"{ratio:.2f} at {batch:,} x {n}" for ratio, batch, n in (min(some), max(some)))
        lines.append(f"| {name} | {len(some)} | {least} | {mean:.2f} | {most} |")
    return "\n".join(lines)


def panels(found: dict[Series, dict[int, Point]]) -> dict[str, plot.Curves]:
    """Of the two triangles, the slower."""
    drawn: dict[str, plot.Curves] = {}
    for series in sorted(
        found, key=lambda s: (list(PRECISIONS).index(s.kind), s.routine, BATCHES.index(s.batch))
    ):
        for n, ratio in speed_ups(found[series]).items():
            curves = drawn.setdefault(f"{TITLES[series.routine]}, {PRECISIONS[series.kind]}", {})
            curve = curves.setdefault(
                "full GPU" if series.batch == FILLED else f"batch of {series.batch}", {}
            )
            curve[n] = min(curve.get(n, math.inf), ratio)
    return drawn


def main(arguments: Sequence[str] | None = None) -> int:
    parser = runs.parser_for(__doc__, "sdcz", ["potrf", "syevd"])
    parser.add_argument("--orders", nargs="+", type=int, metavar="N", help="measure only these")
    parser.add_argument("--from", dest="least", type=int, default=1, metavar="N", help="the least order")
    parser.add_argument("--batches", nargs="+", choices=BATCHES, default=BATCHES)
    parser.add_argument("--uplo", nargs="+", choices=list("lu"), default=list("lu"))
    parser.add_argument("--elements", type=int, default=2**30, help="leave out batches of more real numbers")
    parser.add_argument("--reps", type=int, help="timed calls for each shape (default: 3 or more)")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--no-vendor", dest="vendor", action="store_false", help="judge only the steps")
    either.add_argument("--plot", type=Path, help="an SVG file to draw the speed-ups in")
    options = parser.parse_args(arguments)
    try:
        if options.bench:
            measure(options)
        rows = runs.read(options.csv)
        found = gather(rows, options.vendor)
        if not found:
            raise runs.RunError(f"{options.csv} has none of the sweep's shapes")
        if options.plot:
            caption = f"Speed-up over cuSOLVER's best route against n, on an {rows[0]['device']}"
            options.plot.write_text(plot.svg(caption, panels(found)), encoding="utf-8")
    except (runs.RunError, OSError, ValueError) as error:
        print(f"sweep.py: {error}", file=sys.stderr)
        return 2
    short = [line for series, points in found.items() for line in shortfalls(series, points)]
    if options.vendor:
        print(summary(found), end="\n\n")
    print(steepest(found), "", *dict.fromkeys(short or ["No shape falls short."]), sep="\n")
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
