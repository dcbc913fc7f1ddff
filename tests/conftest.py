import os
from pathlib import Path

import pytest

from taoci.runtime import sizes
from taoci.runtime.scratch import cache_folder

# A test that gives its command another home or cache still finds the compiled kernels.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder()))

# So small that a few hundred characters cross every kind of boundary.
TINY = sizes.Sizes(
    block_units=40,
    record_units=150,
    pack_units=700,
    chunk_units=1200,
    block_rows=5,
    shard_rows=40,
    section_rows=200,
    large_rows=250,
    counted_rows=4,
    summarised_rows=12,
    piece_words=50,
)


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip("POSIX only")


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.setattr(sizes, "SIZES", TINY)


@pytest.fixture(scope="session")
def story():
    return (Path(__file__).parents[1] / "samples" / "island.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="session")
def shared():
    """Corpora and published results that are not part of the project. Tests that need them skip without."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("needs the outside corpora")
    return folder
