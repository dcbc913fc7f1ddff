"""Reading an index without a lock: the latest snapshot that a writer has published, for any number of threads."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from taoci.store.manifest import HEADER, MANIFEST, read_manifest
from taoci.store.sealed import MissingFileError
from taoci.store.snapshot import Snapshot

Result = TypeVar("Result")


class Published:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.abspath(path))
        self._manifest_path = str(self.path / MANIFEST)
        self._last: tuple[Snapshot, bytes] | None = None
        self.snapshot()

    def close(self) -> None:
        """Let go of the index's files. A later call opens them again."""
        self._last = None

    def snapshot(self) -> Snapshot:
        """The same object for as long as nothing new is published."""
        if last := self._last:
            with suppress(OSError):  # `read_manifest` says what is wrong
                descriptor = os.open(self._manifest_path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
                try:
                    if os.read(descriptor, HEADER.size) == last[1]:
                        return last[0]
                finally:
                    os.close(descriptor)
        manifest, header = read_manifest(self.path)
        snapshot = Snapshot(self.path, manifest, HEADER.unpack(header)[1])
        if last and last[0].manifest.packs == manifest.packs and "packs" in vars(last[0]):
            snapshot.packs = last[0].packs  # Saving scores changes no text, and opening gigabytes of it takes time.
        self._last = snapshot, header
        return snapshot

    def read(self, use: Callable[[Snapshot], Result]) -> Result:
        """Start again if a writer deletes a file between the reading of the manifest and its opening."""
        while True:
            snapshot = self.snapshot()
            try:
                return use(snapshot)
            except MissingFileError:
                if self.snapshot().manifest == snapshot.manifest:
                    raise

    def pinned(self) -> Snapshot:
        return self.read(Snapshot.pin)
