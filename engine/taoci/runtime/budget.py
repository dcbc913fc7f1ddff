"""Turning `--memory` and `--jobs` into the bytes that data may take, and the threads that fit in them."""

import os
import re
from typing import NamedTuple

from taoci.errors import UsageError

MIB = 1 << 20
MINIMUM = 384 * MIB
# Python with numpy, numba and the loaded kernels, and freed memory that the allocator holds on to.
INTERPRETER = 200 * MIB
# What one thread holds while it works on a shard.
PER_JOB = 48 * MIB


class Budget(NamedTuple):
    memory: int  # bytes for data
    jobs: int

    @classmethod
    def of(cls, memory: str | int, jobs: int | None) -> "Budget":
        total = memory if isinstance(memory, int) else _parse_size(memory)
        if total < MINIMUM:
            raise UsageError(f"`memory={memory}` is too little. The minimum is {MINIMUM // MIB}M.")
        if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
            raise UsageError(f"`jobs` must be 1 or more, not {jobs!r}.")
        data = total - INTERPRETER
        return cls(data, min(jobs or _cores(), max(2, data // (2 * PER_JOB))))


def _parse_size(size: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", size.strip().upper())
    if not match:
        raise UsageError(f"`memory` takes a size such as 512M or 2G, not {size!r}.")
    return int(float(match[1]) * (1 << 10 * " KMGT".index(match[2] or " ")))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
