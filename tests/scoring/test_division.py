from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from taoci.scoring.division import divide_into_parts

UNITS = {bytes([number]): 1 + number % 9 for number in range(200)}
TEXTS = st.lists(st.lists(st.sampled_from(sorted(UNITS)), max_size=90).map(tuple), max_size=8)
LIMIT = 200


def size(blocks):
    return sum(map(UNITS.get, blocks))


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS, st.integers(0, 3))
def test_parts_own_each_block_once_and_outlast_changes_elsewhere(old, new, removed):
    before = divide_into_parts(old, UNITS, [], LIMIT)
    texts = old[removed:] + new
    after = divide_into_parts(texts, UNITS, before, LIMIT)
    blocks = Counter(name for text in texts for name in text)
    assert Counter(name for part in after for name in part.own) == blocks
    assert all(0 < size(part.own) <= LIMIT + 9 and set(part.lead) <= set(blocks) for part in after)
    assert divide_into_parts(texts, UNITS, after, LIMIT) == after
    if not removed and size(blocks.elements()) > LIMIT:
        assert {part for part in before if 3 * size(part.own) >= LIMIT} <= set(after)
