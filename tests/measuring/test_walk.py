import random

import numpy as np

import taoci
from reference import Reference, random_text
from taoci.measuring.trie import Trie
from taoci.measuring.walk import frequent_grams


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
    strings = grams.spell(np.arange(len(grams.length))).tolist()
    assert strings == sorted(string for string, count in reference.counts.items() if count >= 3)
    assert grams.occurrences.tolist() == [reference.counts[string] for string in strings]
    assert np.allclose(grams.entropy, [[reference.entropy(string, side) for side in (0, 1)] for string in strings])
