"""Cutting a table's rows into slices. Tables may be far larger than memory, so all work goes a slice at a time."""

ROWS_AT_ONCE = 1 << 16


def slices(total: int, step: int = ROWS_AT_ONCE) -> list[slice]:
    return [slice(start, min(start + step, total)) for start in range(0, total, step)]
