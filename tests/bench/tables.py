#!/usr/bin/env python3
"""Rewrites the tables of docs/performance.md from the benchmark's CSV files in docs/data.

A table stands between `<!-- table COLUMN=VALUE ... -->` and `<!-- end -->`, and shows the rows with those
values; a column that is not named has the benchmark's default. Two values, as in `uplo=l,u`, are compared.
With `view=floor`, the times stand beside those of floors.py instead of cuSOLVER's.
"""

import argparse
import csv
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

import floors

Row = dict[str, str]

DOCS = Path(__file__).resolve().parents[2] / "docs"
MARKED = re.compile(r"(<!-- table ([^>]*?) -->\n)(?:(?!<!--).)*(<!-- end -->)", re.DOTALL)
SELECTORS = ("grid", "type", "jobz", "nrhs", "uplo", "math", "form", "plan", "portable", "part")
MACHINE = ("device", "driver", "cuda", "cusolver", "bdsolve")
COLUMNS = (
    *SELECTORS[:-1],  # A file of whole spectra may lack the last.
    *MACHINE,
    *("routine", "batch", "n", "spectrum", "fault", "us", "residual", "orthogonality"),
    *("vendor_route", "vendor_us", "vendor_residual", "vendor_orthogonality"),
)
WORDS = {"l": "lower", "u": "upper", "s": "single", "d": "double", "v": "vectors", "n": "values"}
ABSENT = "-"


class DataError(Exception):
    """The data or the markers cannot be made into tables."""


def read_rows(folder: Path) -> list[Row]:
    rows = []
    for path in sorted(folder.glob("*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            reader = csv.DictReader(file)
            missing = [column for column in COLUMNS if column not in (reader.fieldnames or [])]
            if missing:
                raise DataError(f"{path.name} lacks the columns {', '.join(missing)}")
            for row in reader:
                place = f"{path.name}:{reader.line_num}"
                if None in row or None in row.values():
                    raise DataError(f"{place} has the wrong number of fields")
                rows.append({"part": ""} | row | {"place": place})
    return rows


def parse_marker(text: str) -> Row:
    wanted = {}
    for word in text.split():
        column, _, value = word.partition("=")
        if (column not in SELECTORS or not value) and word != "view=floor":
            raise DataError(f"'{word}' in a marker is not COLUMN=VALUE with one of {', '.join(SELECTORS)}")
        wanted[column] = value
    if "grid" not in wanted or "type" not in wanted:
        raise DataError(f"the marker '{text}' must name a grid and a type")
    if text.count(",") > 1:
        raise DataError(f"the marker '{text}' compares more than two values")
    return wanted


def default_variant(routine: str) -> Row:
    if routine == "trsm":
        return {"side": "l", "trans": "n", "triangle": "own"} | {
            column: value for column, value in default_variant("potrf").items() if column != "nrhs"
        }
    return {
        "jobz": "v" if routine == "syevd" else "",
        "nrhs": "1" if routine in ("potrs", "posv") else "",
        "form": "strided" if routine in ("syevd", "posv", "potri") else "pointers",
        "uplo": "l",
        "math": "default",
        "plan": "auto",
        "portable": "0",
        "part": "",
    }


def shape(row: Row) -> str:
    text = f"{int(row['batch']):,} x {row['n']}"
    if row["routine"] == "trsm":
        return f"{text}, {int(row['nrhs']):,}"
    return text if row["spectrum"] in ("", "dense") else f"{text}, {row['spectrum']}"


def select(rows: list[Row], wanted: Row) -> dict[str, Row]:
    """The matching rows by their shape, in the order of the data."""
    found: dict[str, Row] = {}
    for row in rows:
        if all(row[column] == value for column, value in (default_variant(row["routine"]) | wanted).items()):
            earlier = found.setdefault(shape(row), row)
            if earlier is not row:
                raise DataError(f"{earlier['place']} and {row['place']} measure the same; delete the older")
    return found


def time_of(row: Row | None, column: str = "us") -> float | None:
    return float(row[column]) if row and row[column] else None


def mean_time(times: Sequence[float | None]) -> float | None:
    """None if any time is missing: a mean of the others would flatter."""
    known = [time for time in times if time is not None]
    return geometric_mean(known) if len(known) == len(times) else None


def show_time(us: float | None) -> str:
    if us is None:
        return ABSENT
    rounded = float(f"{us:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:.1f}"


def show_our_time(row: Row | None) -> str:
    return "wrong" if row and row["fault"] else show_time(time_of(row))


def show_ratio(above: float | None, below: float | None) -> str:
    return f"{above / below:.2f}" if above and below else ABSENT


def show_error(row: Row, prefix: str = "") -> str:
    ratios = [float(row[prefix + name]) for name in ("residual", "orthogonality") if row[prefix + name]]
    return " / ".join(f"{float(f'{ratio:.2g}'):g}" for ratio in ratios) or ABSENT


def markdown(cells: list[list[str]], rows: list[Row]) -> str:
    lines = ["| " + " | ".join(line) + " |" for line in cells]
    lines.insert(1, "|---|" + "--:|" * (len(cells[0]) - 1))
    machines = sorted({tuple(row[column] for column in MACHINE) for row in rows})
    captions = ["{}, driver {}, CUDA {}, cuSOLVER {}, libbdsolve {}.".format(*each) for each in machines]
    return "\n".join([*lines, "", *captions])


def vendor_table(found: dict[str, Row]) -> str:
    routine = next(iter(found.values()))["routine"]
    peer = {"trsm": "cuBLAS", "potri": "Vendor"}.get(routine, "cuSOLVER")
    if all(row["vendor_route"].startswith("Dx/") for row in found.values()):
        peer = "cuSolverDx"
    first = "Batch x n, right-hand sides" if routine == "trsm" else "Batch x n"
    cells = [[first, "libbdsolve, µs", f"{peer}, µs", "Speed-up", "Error", f"{peer}'s error", "Route"]]
    for name, row in found.items():
        theirs = time_of(row, "vendor_us")
        times = [show_our_time(row), show_time(theirs), show_ratio(theirs, time_of(row))]
        errors = [show_error(row), show_error(row, "vendor_")]
        cells.append([name, *times, *errors, row["vendor_route"] or ABSENT])
    ours = mean_time([time_of(row) for row in found.values()])
    theirs = mean_time([time_of(row, "vendor_us") for row in found.values()])
    means = [show_time(ours), show_time(theirs), show_ratio(theirs, ours)]
    cells.append([f"Geometric mean of {len(found)}", *means, "", "", ""])
    return markdown(cells, list(found.values()))


def comparison_table(values: list[str], first: dict[str, Row], second: dict[str, Row]) -> str:
    one, other = (WORDS.get(value, value).capitalize() for value in values)
    cells = [["Batch x n", f"{one}, µs", f"{other}, µs", f"{other} / {one.lower()}"]]
    pairs = {name: (first.get(name), second.get(name)) for name in first | second}
    for name, (a, b) in pairs.items():
        cells.append([name, show_our_time(a), show_our_time(b), show_ratio(time_of(b), time_of(a))])
    mean_a, mean_b = (mean_time([time_of(pair[side]) for pair in pairs.values()]) for side in (0, 1))
    means = [show_time(mean_a), show_time(mean_b), show_ratio(mean_b, mean_a)]
    cells.append([f"Geometric mean of {len(pairs)}", *means])
    return markdown(cells, [*first.values(), *second.values()])


def floor_table(found: dict[str, Row]) -> str:
    cells = [["Batch x n", "libbdsolve, µs", "Floor, µs", "Set by", "Distance"]]
    for name, row in found.items():
        if row["spectrum"] in ("", "dense", "graded"):  # The others have the same shapes.
            limits = floors.limits(row["routine"], int(row["batch"]), int(row["n"]))
            limit, us = max(limits.items(), key=lambda item: item[1])
            cells.append([name, show_our_time(row), show_time(us), limit, show_ratio(time_of(row), us)])
    return markdown(cells, list(found.values()))


def table(rows: list[Row], wanted: Row) -> str:
    render = floor_table if wanted.pop("view", None) else vendor_table
    for column, value in wanted.items():
        if "," in value:
            values = value.split(",")
            first, second = (select(rows, wanted | {column: each}) for each in values)
            return comparison_table(values, first, second) if first and second else "Not measured."
    found = select(rows, wanted)
    return render(found) if found else "Not measured."


def fill_tables(page: str, rows: list[Row]) -> str:
    filled, count = MARKED.subn(lambda m: f"{m[1]}\n{table(rows, parse_marker(m[2]))}\n\n{m[3]}", page)
    if not count == page.count("<!-- table") == page.count("<!-- end"):
        raise DataError("each '<!-- table ... -->' needs a line of its own, and an '<!-- end -->' after it")
    return filled


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if a table is out of date")
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder with performance.md and data/")
    options = parser.parse_args(arguments)
    path = options.docs / "performance.md"
    try:
        page = path.read_text(encoding="utf-8")
        filled = fill_tables(page, read_rows(options.docs / "data"))
        if filled != page:
            if options.check:
                raise DataError(f"the tables of {path} differ from the data; run tests/bench/tables.py")
            path.write_text(filled, encoding="utf-8")
    except (DataError, OSError, ValueError) as error:
        print(f"tables.py: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
