"""The job that ranks parts of the text, and writes each part's judgements to a file. A cluster's workers run it too."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgpack
import numpy as np
from xxhash import xxh3_128_digest

from taoci.errors import ClusterError
from taoci.ranking import judging
from taoci.ranking.ranker import Ranker, shipped_ranker
from taoci.runtime.budget import MIB
from taoci.runtime.slices import slices
from taoci.scoring.division import PartText
from taoci.scoring.sums import judgement_rows
from taoci.store.manifest import RankedPart
from taoci.store.packs import Packs
from taoci.store.sealed import FileRef
from taoci.store.word_tables import WordTable, pack, write_table
from taoci.text import blocks
from taoci.updating.jobs import Site

_PART_BYTES = 700 * MIB  # ranking one part takes this much memory, divided by the minimum count


class Method(NamedTuple):
    """Everything that a part's judgements depend on, except its text."""

    version: str  # of the ranker
    min_count: int
    longest: int
    least: float  # the least score that is kept

    def key(self, text: PartText) -> bytes:
        """Stored judgements are reused only for an equal key."""
        return xxh3_128_digest(msgpack.packb((*self, text)))


def text_of(part: WordTable) -> PartText:
    return PartText(tuple(part.blocks[: part.about]), tuple(part.blocks[part.about :]))


def rank_on_worker(site: Site, files: Sequence[FileRef], texts: Sequence[PartText], method: Method) -> list[RankedPart]:
    if method.version != (ranker := shipped_ranker()).version:
        raise ClusterError("A worker has another version of taoci, jieba or OpenCC. Install the same everywhere.")
    return list(rank_parts(site, Packs(site.folder, files), texts, ranker, method))


def rank_parts(
    site: Site, packs: Packs, texts: Sequence[PartText], ranker: Ranker, method: Method
) -> Iterator[RankedPart]:
    """As many parts run at once as the threads and the memory allow. Threads with no part left help the others."""
    work = site.work
    room = threading.Semaphore(max(1, work.memory * method.min_count // _PART_BYTES))

    def rank(part: PartText) -> RankedPart:
        names = part.lead + part.own
        with room:
            text = [(name, blocks.decode(packs.body(name))) for name in names]
            judged = judging.judge_part(text, ranker, method.min_count, method.longest, method.least, work.map)
        rows = judgement_rows(judged, {name: number for number, name in enumerate(names, 1)})
        order = np.argsort(judged.words)
        pieces = (
            pack({name: column[order[some]] for name, column in rows.items()})
            for some in slices(len(order), work.sizes.piece_words // 4)
        )
        file = write_table(site.folder, pieces, names, len(part.lead))
        site.keep(file)
        site.advance(packs.total_units(part.own))
        return RankedPart(file, method.key(part), False)

    return work.map(rank, texts, ahead=8)
