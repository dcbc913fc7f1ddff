"""The job that ranks parts of the text, and keeps each one's verdicts in a file."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import msgpack
import numpy as np
from xxhash import xxh3_128_digest

from taoci.errors import ClusterError
from taoci.ranking import settings
from taoci.runtime.budget import MIB
from taoci.runtime.slices import slices
from taoci.scoring.ledger import verdict_rows
from taoci.scoring.plan import Stint
from taoci.store.manifest import RankedPart
from taoci.store.packs import Packs
from taoci.store.sealed import FileRef
from taoci.store.word_tables import WordTable, pack, write_table
from taoci.text import blocks
from taoci.updating.jobs import Site

_PART_BYTES = 700 * MIB  # divided by the minimum count, what ranking a part holds in memory


class Method(NamedTuple):
    """All but the text that a part's verdicts depend on."""

    version: str
    min_count: int
    longest: int
    least: float  # the least score that is kept

    def key(self, stint: Stint) -> bytes:
        return xxh3_128_digest(msgpack.packb((*self, stint)))


def stint_of(table: WordTable) -> Stint:
    return Stint(tuple(table.blocks[: table.about]), tuple(table.blocks[table.about :]))


def rank_sent_parts(site: Site, files: Sequence[FileRef], stints: Sequence[Stint], method: Method) -> list[RankedPart]:
    """A job, for another machine."""
    if method.version != settings.version():
        raise ClusterError("A worker has another version of taoci, jieba or OpenCC. Install the same everywhere.")
    return rank_parts(site, Packs(site.folder, files), stints, method)


def rank_parts(site: Site, packs: Packs, stints: Sequence[Stint], method: Method) -> list[RankedPart]:
    """Each part takes one thread, and as many run at once as the memory allows."""
    from taoci.ranking.judging import judge_part
    from taoci.ranking.ranker import shipped_ranker

    work, ranker = site.work, shipped_ranker()
    room = threading.Semaphore(max(1, work.memory * method.min_count // _PART_BYTES))

    def rank(stint: Stint) -> RankedPart:
        names = stint.lead + stint.own
        with room:
            text = [(name, blocks.decode(packs.body(name))) for name in names]
            verdicts = judge_part(text, ranker, method.min_count, method.longest, method.least, work.checkpoint)
        rows = verdict_rows(verdicts, {name: number for number, name in enumerate(names, 1)})
        order = np.argsort(verdicts.words)
        pieces = (
            pack({name: column[order[some]] for name, column in rows.items()})
            for some in slices(len(order), work.sizes.piece_words // 4)
        )
        file = write_table(site.folder, pieces, names, len(stint.lead))
        site.keep(file)
        site.advance(packs.total_units(stint.own))
        return RankedPart(file, method.key(stint), False)

    return list(work.map(rank, stints, ahead=8))
