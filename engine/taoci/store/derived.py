"""Arrays that are costly to work out from an index, kept in its folder `derived` until its text changes.

They are only a cache, so the manifest does not name them. Each set is a folder of .npy files, and the folder's name
holds the index's generation, the set's name, a hash of its key, and a checksum of the files.
"""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from taoci.errors import BusyError, StorageError
from taoci.runtime.arrays import Array
from taoci.store.privacy import narrow
from taoci.store.sealed import file_digest
from taoci.store.snapshot import Snapshot
from taoci.store.writer import DERIVED, writing

Arrays = dict[str, Array]


def batches_key(snapshot: Snapshot, batches: Iterable[str] | None) -> list[str]:
    """Part of the key of some batches' arrays. A text can move to another batch within one generation."""
    catalog = snapshot.manifest.catalog
    return [catalog.name, *sorted(batches)] if batches and catalog else []


def kept_arrays(snapshot: Snapshot, name: str, key: str, build: Callable[[], Arrays] | None) -> Arrays | None:
    """The arrays stored for this text and `key`, mapped read-only. Otherwise those of `build`, or None without it.

    New arrays replace those of the same `name`, unless the index is busy, read-only or full.
    """
    index, generation = snapshot.folder, snapshot.manifest.generation
    stem = f"{generation}-{name}-{xxh3_64_hexdigest(key.encode())}"
    with suppress(OSError):  # a writer may delete them at any moment
        for folder in index.glob(f"{DERIVED}/{stem}-*"):
            if folder.name == f"{stem}-{_checksum(files := sorted(folder.iterdir()))}":
                return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in files}
    if build is None:
        return None
    arrays = build()
    with suppress(BusyError, StorageError), writing(index, as_reader=True) as writer:
        if writer.manifest.generation == generation:
            for old in index.glob(f"{DERIVED}/{generation}-{name}-*"):
                shutil.rmtree(old, ignore_errors=True)
            draft, mode = index / DERIVED / "draft", index.stat().st_mode
            for folder in (draft.parent, draft):
                folder.mkdir(mode & 0o777, exist_ok=True)
            for label, array in arrays.items():
                np.save(draft / f"{label}.npy", array)
                narrow(draft / f"{label}.npy", mode)
            draft.rename(draft.with_name(f"{stem}-{_checksum(sorted(draft.iterdir()))}"))
    return arrays


def _checksum(files: list[Path]) -> str:
    return xxh3_64_hexdigest(b"".join(path.name.encode() + file_digest(path) for path in files))
