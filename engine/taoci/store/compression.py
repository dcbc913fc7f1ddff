"""zstd, with a context for each thread. Checksums are the sealed file's job.

Input files are decompressed with Python's own zstd instead, which notices a truncated stream. It is not used here
since it makes a new context for each frame, which would slow a query by a fifth.
"""

import threading
from typing import Any

import numpy as np
import zstandard
from numpy.typing import DTypeLike

from taoci.runtime.arrays import Array


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.text = zstandard.ZstdCompressor(level=1)
        # Columns gain from entropy coding and from long runs; looking for short matches only takes time.
        sparse = zstandard.ZstdCompressionParameters.from_level(1, min_match=7, hash_log=8)
        self.columns = zstandard.ZstdCompressor(compression_params=sparse)
        self.reader = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes) -> bytes:
    return _contexts.text.compress(data)


def compress_columns(data: Array, ends: Array) -> list[Any]:
    """A frame for each stretch of `data`, as a buffer. One call makes them all, so that threads seldom pass the GIL."""
    starts = np.append(0, ends[:-1])
    if "multi_compress_to_buffer" not in zstandard.backend_features:  # a build with the system's own zstd lacks it
        return [_contexts.columns.compress(data[start:end].data) for start, end in zip(starts, ends, strict=True)]
    stretches = np.column_stack((starts, ends - starts)).astype(np.uint64).tobytes()
    frames: Any = _contexts.columns.multi_compress_to_buffer(zstandard.BufferWithSegments(data.data, stretches))
    return list(frames)


def decompress(data: bytes | memoryview) -> bytes:
    return _contexts.reader.decompress(data)


def compress_array(values: Array) -> bytes:
    """All first bytes, then all second bytes and so on, since bytes of one rank are alike."""
    return compress(np.ascontiguousarray(values).view(np.uint8).reshape(-1, values.itemsize).T.tobytes())


def decompress_array(data: bytes | memoryview, dtype: DTypeLike) -> Array:
    planes = np.frombuffer(decompress(data), np.uint8).reshape(np.dtype(dtype).itemsize, -1)
    return np.stack(tuple(planes), axis=1).view(dtype)[:, 0]
