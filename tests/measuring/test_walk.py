import random

import numpy as np

import taoci
from reference import Reference, random_text
from taoci.measuring.trie import Trie, rows_of
from taoci.measuring.walk import empty_grams, frequent_grams, measure_again


def test_the_walk_adds_up_unmerged_segments_even_with_no_memory(tiny, tmp_path):
    rng = random.Random(1)
    texts = [random_text(rng, size) for size in (500, 400, 30)]
    index = taoci.Index(tmp_path / "index", create=True)
    for number, text in enumerate(texts):
        index.add_texts([text], batch=str(number))
    index.remove(batch="1")
    snapshot, reference = index._published.snapshot(), Reference(texts[::2])
    assert min(segment.characters for segment in snapshot.manifest.segments) < 0
    with index.work() as work:
        work.memory = 400  # so that the rows go to scratch files
        grams = frequent_grams(snapshot, 3, work, Trie.of([], [], []), 1)
        some = np.array(rng.sample(sorted(Reference(texts).counts), 40))
        trie = Trie.of([], [], []).with_substrings([some])
        chosen = empty_grams(1, len(trie.length), trie.children, work)._replace(**trie._asdict())
        measure_again(snapshot, chosen, rows := rows_of(trie, some), work)
    assert chosen.occurrences[rows].tolist() == [reference.counts.get(string, 0) for string in some]
    for string, row in zip(some, rows, strict=True):
        if chosen.occurrences[row]:
            assert np.allclose(chosen.entropy[row], [reference.entropy(string, side) for side in (0, 1)])
    strings = grams.spell(np.arange(len(grams.length))).tolist()
    assert strings == sorted(string for string, count in reference.counts.items() if count >= 3)
    assert grams.occurrences.tolist() == [reference.counts[string] for string in strings]
    assert np.allclose(grams.entropy, [[reference.entropy(string, side) for side in (0, 1)] for string in strings])
