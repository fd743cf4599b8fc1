"""The least time in which an H100 could serve a single-precision row, by each of three limits."""

BYTES_PER_US = 3.03e6  # A copy in global memory.
FP32_PER_US = 51e6
SPLIT_PER_US = 788e6 / 3  # Three passes on the FP16 tensor cores.
LAUNCH_US = 3.3  # An empty kernel between two events.
COLUMN_US = {"potrf": 0.045, "syevd": 0.2}  # Estimates of a column's dependent instructions.


def limits(routine: str, batch: int, n: int) -> dict[str, float]:
    """In microseconds, by the limit's name."""
    triangle, cubes = n * (n + 1) / 2, batch * n**3
    if routine == "potrf":
        elements, arithmetic = 2 * triangle, cubes / 3 / SPLIT_PER_US
    else:  # The reduction; then the merges and the back-transform.
        elements = triangle + n * n + n
        arithmetic = 4 / 3 * cubes / FP32_PER_US + (4 / 3 + 2) * cubes / SPLIT_PER_US
    times = {
        "bytes": 4 * batch * elements / BYTES_PER_US,
        "arithmetic": arithmetic,
        "chain": n * COLUMN_US[routine],
    }
    return {name: LAUNCH_US + us for name, us in times.items()}
