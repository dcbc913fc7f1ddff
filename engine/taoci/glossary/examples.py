"""A few example sentences for a string, found quickly: the concordance's search, started where the string is likely."""

import re
import time
from collections import Counter
from itertools import chain, zip_longest
from operator import itemgetter
from typing import NamedTuple

from taoci.glossary.concordance import contexts, find_string
from taoci.glossary.excerpts import Chosen, blocks_in_order, read_excerpt
from taoci.store.snapshot import Snapshot

_FURTHER_BLOCKS = 40  # a few milliseconds
_SENTENCE_END = re.compile(r"[。！？!?；][”’」』）]*")


class Example(NamedTuple):
    before: str
    word: str
    after: str
    source: str


class Examples(NamedTuple):
    sentences: list[Example]
    complete: bool  # False if time ran out before the scan had enough sentences or had read all the text


def within_sentence(before: str, after: str) -> tuple[str, str]:
    """The text on either side of a word, cut down to the word's own sentence."""
    stop = _SENTENCE_END.search(after)
    return _SENTENCE_END.split(before)[-1].lstrip(), after[: stop.end() if stop else None].rstrip()


def find_examples(
    snapshot: Snapshot, string: str, unseen: float, likely: bytes | None, wanted: int, seconds: float, batches: Chosen
) -> Examples:
    """Scan outwards from the `likely` block, until there are `wanted` different sentences or no occurrence is `unseen`.

    Sentences of one source are much alike, so it looks a little further, for those of others. If there are too few
    different sentences, repeated ones make up the number.
    """
    blocks = blocks_in_order(snapshot, batches)
    start = next((number for number, block in enumerate(blocks) if block.id == likely), 0) if likely else 0
    deadline = time.monotonic() + seconds
    found: dict[tuple[str, str], tuple[int, Example]] = {}  # with the number that its source has given before it
    repeated: list[Example] = []
    given: Counter[str] = Counter()
    further, complete = _FURTHER_BLOCKS, True
    for block in filter(None, chain.from_iterable(zip_longest(blocks[start:], reversed(blocks[:start])))):
        further -= len(found) + len(repeated) >= wanted
        if len(given) >= wanted or further < 0 or unseen <= 0:
            break
        if block.id != likely and time.monotonic() > deadline:
            complete = len(found) + len(repeated) >= wanted
            break
        if given[block.source] >= wanted:
            continue
        excerpt = read_excerpt(block, snapshot.packs, batches)
        for context in contexts(excerpt, *find_string(excerpt, string)):
            unseen -= 1
            before, after = sentence = within_sentence(*context)
            example = Example(before, string, after, block.source)
            if sentence not in found:
                found[sentence] = given[block.source], example
                given[block.source] += 1
                if given[block.source] == wanted:
                    break
            elif len(repeated) < wanted:
                repeated.append(example)
    different = [example for _, example in sorted(found.values(), key=itemgetter(0))]
    return Examples((different + repeated)[:wanted], complete)
