"""zstd, with a context for each thread. Checksums are the sealed file's job.

Input files are decompressed with Python's own zstd instead, which notices a truncated stream. It is not used here
since it makes a new context for each frame, which would slow a query by a fifth.
"""

import threading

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


def compress_columns(blocks: list[memoryview]) -> list[bytes]:
    """Each call releases the GIL. With no Python between the calls, another thread seldom has to wait for it."""
    return list(map(_contexts.columns.compress, blocks))


def decompress_columns(frames: list[memoryview]) -> bytes:
    """Their contents, end to end."""
    return b"".join(map(_contexts.reader.decompress, frames))


def decompress(data: bytes | memoryview) -> bytes:
    return _contexts.reader.decompress(data)


def compress_array(values: Array) -> bytes:
    """All first bytes, then all second bytes and so on, since bytes of one rank are alike."""
    return compress(np.ascontiguousarray(values).view(np.uint8).reshape(-1, values.itemsize).T.tobytes())


def compress_planes(values: Array) -> bytes:
    """As `compress_array`, but each rank of bytes gets a code of its own. That takes 6% less room, and more time."""
    frame = _contexts.text.compressobj(values.nbytes)
    planes = np.ascontiguousarray(values).view(np.uint8).reshape(-1, values.itemsize).T
    blocks = [frame.compress(plane.tobytes()) + frame.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for plane in planes]
    return b"".join(blocks) + frame.flush()


def decompress_array(data: bytes | memoryview, dtype: DTypeLike) -> Array:
    planes = np.frombuffer(decompress(data), np.uint8).reshape(np.dtype(dtype).itemsize, -1)
    values = np.empty(planes.shape[::-1], np.uint8)
    for rank, plane in enumerate(planes):  # quicker than copying the transposed array
        values[:, rank] = plane
    return values.view(dtype)[:, 0]
