#!/usr/bin/env python3
"""Times the plans that compete for each shape, and rewrites the tuning tables with the fastest.

A measured order or batch stands for all those down to the one before it. Types that are left out keep their
rows.
"""

import ctypes
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import runs
import tune_solves

Times = dict[int, dict[int, dict[str, float]]]
"""Microseconds by order, batch and plan."""
Steps = list[tuple[int | None, str]]
"""For one order: each plan with the largest batch that it takes, which is None for the last."""

HEADER = "// {type, largest n, largest batch, plan[, most sides]}; see TuningRow. ./dev tune writes this.\n"
TUNED_MULTIPROCESSORS = 132
BATCHES = (1, 16, 66, 132, 264, 528, 1056, 2112, 8448, 33792, 135168)
# Where one reduction stage competes with two. Beyond these orders two stages always win.
STAGED_ORDERS = (256, 320, 384, 448, 512, 640, 768, 896, 1024, 1280, 1536, 2048)
STAGED_BATCHES = (1, 4, 8, 16, 32, 66, 264, 1056)
TIE = 1.04  # A plan this close to the fastest may continue its neighbour's row, so that noise adds no rows.


def orders(routine: str, kind: str) -> list[int]:
    if routine == "syevd":
        largest = {"s": 192, "d": 128, "c": 128, "z": 96}[kind]
        return [*range(3, 18), *range(32, largest, 8), largest, *STAGED_ORDERS]
    small = [2, 4, 5, 6, 7, 8, 12, 16, 20, 24, 28, 32, 36, 40, 48, 52, 56, 64]
    if kind in "cz":
        return [*small, 72, 80, 88, 96, 112, 128, 160, 192, 256, 512, 1024, 2048, 3072, 4096, 6144]
    medium = [72, 80, 88, 96, 104, 112, 128, 144, 160, 176, 192, 208, 232, 256, 272, 304]
    return [*small, *medium, 512, 1024, 2048, 4096, 6144]


def is_staged(routine: str, n: int) -> bool:
    return routine == "syevd" and n in STAGED_ORDERS


def rivals(routine: str, n: int) -> list[str]:
    """Plans with a workspace stay above the orders that are promised to need none."""
    if is_staged(routine, n):
        return ["pipeline", "two_stage"]
    if routine == "syevd":
        return ["thread", "columns"] if n <= 32 else ["columns", "pipeline"]
    if n <= 64:
        return ["thread", "lanes"] if n <= 8 else ["lanes", "strips", "block1", "block2"]
    whole = ["strips", "block2", "block4", "block8"]
    return ["tiles1", "dual1", *(whole if n < 1024 else ["tiles2", "dual2"])]


def batches(routine: str, n: int) -> list[int]:
    """As far as it takes to fill the GPU many times over."""
    if is_staged(routine, n):
        return [batch for batch in STAGED_BATCHES if batch * n * n <= 1056 * 256**2]
    if routine == "potrf" and n >= 512:  # Few matrices have the tiles to fill it.
        return [batch for batch in sorted({*BATCHES, 2, 4, 8, 33}) if batch * n * n <= 2**27]
    return [batch for batch in BATCHES if batch * n * n <= 2**26]


def requests(routines: Sequence[str], kinds: Sequence[str]) -> Iterator[list[str]]:
    for kind in kinds:
        for routine in routines:
            if routine == "trsm":
                yield from tune_solves.requests(kind)
                continue
            for n in orders(routine, kind):
                shapes = [(batch, n) for batch in batches(routine, n)]
                modes = ("--jobz", "v,n") if is_staged(routine, n) else ()
                yield runs.request(routine, kind, shapes, "--plan", ",".join(rivals(routine, n)), *modes)


def plan_at(steps: Steps, batch: int) -> str | None:
    return next((plan for limit, plan in steps if limit is None or batch <= limit), None)


def steps_for(times: dict[int, dict[str, float]], before: Steps) -> Steps:
    """Keeps the steps of the order before if they are good enough, and else takes the fewest that are."""
    good = {
        batch: {plan for plan, us in plans.items() if us <= TIE * min(plans.values())}
        for batch, plans in sorted(times.items())
    }
    fitting = {plan for plans in times.values() for plan in plans}
    if all(plan in fitting for _, plan in before) and all(
        plan_at(before, batch) in plans for batch, plans in good.items()
    ):
        return before
    spans: list[tuple[list[int], set[str]]] = []
    for batch, plans in good.items():
        if spans and spans[-1][1] & plans:
            spans[-1] = [*spans[-1][0], batch], spans[-1][1] & plans
        else:
            spans.append(([batch], plans))
    steps: Steps = []
    for span, plans in spans:
        fastest = min((sum(times[batch][plan] for batch in span), plan) for plan in plans)[1]
        steps.append((None if span is spans[-1][0] else span[-1], fastest))
    return steps


def table_rows(kind: str, times: Times, multiprocessors: int, tail: str = "") -> list[str]:
    ranges: list[tuple[int, Steps]] = []
    for n in sorted(times):
        before = ranges[-1][1] if ranges else []
        steps = steps_for(times[n], before)
        if steps == before:
            ranges.pop()
        ranges.append((n, steps))

    def scaled(limit: int | None) -> str:
        return "kAny" if limit is None else str(-(-limit * TUNED_MULTIPROCESSORS // multiprocessors))

    return [
        f'{{{kind.upper()}, {n}, {scaled(limit)}, "{plan}"{tail}}},\n'
        for n, steps in ranges
        for limit, plan in steps
    ]


def rewritten(text: str, tables: dict[str, list[str]]) -> str:
    kept = text.splitlines(keepends=True)
    rows = (
        tables.get(kind) or [row for row in kept if row.startswith("{" + kind.upper())] for kind in "sdcz"
    )
    return HEADER + "".join(row for some in rows for row in some)


def retuned_solves(rows: list[runs.Row], kind: str, multiprocessors: int) -> list[str]:
    timed: dict[tuple[int, int, int], dict[str, float]] = defaultdict(dict)
    for row in rows:
        if (row["routine"], row["type"]) == ("trsm", kind):
            timed[int(row["nrhs"]), int(row["n"]), int(row["batch"])][row["plan"]] = float(row["us"])
    lines = []
    for sides in tune_solves.SIDES:
        times: Times = defaultdict(dict)
        for n in tune_solves.ORDERS:
            for batch in tune_solves.batches(sides, n):
                if not (plans := timed[tune_solves.nrhs(sides, n), n, batch]):
                    raise runs.RunError(f"trsm in type {kind} has no time for {batch} x {n}")
                times[n][batch * tune_solves.weight(sides, n)] = plans
            times[n] = tune_solves.between_batches(times[n])
        section = table_rows(kind, times, multiprocessors, f", {sides}" if sides else "")
        # The largest order stands for all beyond it.
        lines += [
            line.replace(f"{kind.upper()}, {max(times)},", f"{kind.upper()}, kAny,") for line in section
        ]
    return lines


def times_of(rows: list[runs.Row], routine: str, kind: str, wanted: Sequence[int]) -> Times:
    times: Times = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        n = int(row["n"])
        if (
            (row["routine"], row["type"]) == (routine, kind)
            and n in wanted
            and row["plan"] in rivals(routine, n)
        ):
            times[n][int(row["batch"])][row["plan"]] = float(row["us"])
    for n in wanted:
        if missing := set(batches(routine, n)) - set(times.get(n, ())):
            raise runs.RunError(f"{routine} in type {kind} has no time for {min(missing)} x {n}")
    return times


def retuned(rows: list[runs.Row], routine: str, kind: str, multiprocessors: int) -> list[str]:
    if routine == "trsm":
        return retuned_solves(rows, kind, multiprocessors)

    def section(wanted: Sequence[int], alone: bool = False) -> list[str]:
        timed = [row for row in rows if (row["jobz"] == "n") == alone]
        return table_rows(
            kind, times_of(timed, routine, kind, wanted), multiprocessors, ", 0" if alone else ""
        )

    lines = section([n for n in orders(routine, kind) if not is_staged(routine, n)])
    if routine == "syevd":
        # Eigenvalues alone count as no sides. They have no second back-transform to pay for.
        lines += section(STAGED_ORDERS, alone=True) + section(STAGED_ORDERS)
    return lines


def count_multiprocessors() -> int:
    multiprocessor_count = 16  # CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
    driver, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetAttribute(ctypes.byref(count), multiprocessor_count, 0):
        raise runs.RunError("there is no GPU to ask for its multiprocessors; give --multiprocessors")
    return count.value


def main(arguments: Sequence[str] | None = None) -> int:
    parser = runs.parser_for(__doc__, "sdcz", list(runs.TUNING_FILES))
    parser.add_argument("--multiprocessors", type=int, help="of the measured GPU (default: this machine's)")
    options = parser.parse_args(arguments)
    if options.multiprocessors is not None and options.multiprocessors < 1:
        parser.error("--multiprocessors must be at least 1")
    try:
        if options.bench:
            wanted = requests(options.routines, options.types)
            runs.measure(options.bench, options.csv, ["--no-vendor", "--reps", "5"], wanted)
        rows, multiprocessors = runs.read(options.csv), options.multiprocessors or count_multiprocessors()
        texts: dict[Path, str] = {}
        for routine in options.routines:
            path = options.root / runs.TUNING_FILES[routine]
            tables = {kind: retuned(rows, routine, kind, multiprocessors) for kind in options.types}
            texts[path] = rewritten(path.read_text(encoding="utf-8"), tables)
        for path, text in texts.items():
            path.write_text(text, encoding="utf-8")
            print(f"Wrote {path}; rebuild to use it.")
    except (runs.RunError, OSError, ValueError) as error:
        print(f"tune.py: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
