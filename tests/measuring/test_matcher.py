import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from taoci.measuring.matcher import Matcher
from taoci.text.blocks import encode

LETTERS = "哈苔𠮷a ·"


@settings(derandomize=True, deadline=None)
@given(st.text(LETTERS, max_size=80), st.lists(st.text(LETTERS, min_size=1, max_size=6)), st.integers(1, 9))
def test_it_finds_what_a_plain_search_does(text, others, shortest):
    pieces = [text[at : at + shortest + at % 3] for at in range(0, len(text), 7)]
    strings = sorted({each for each in pieces + others if len(each) >= shortest or " " in each})
    units = np.frombuffer(encode(text), np.uint16)
    hits = Matcher.of(strings).find(units, 0, len(units))
    expected = [
        (number, len(encode(text[:at])) // 2)
        for number, string in enumerate(strings)
        for at in range(len(text))
        if text.startswith(string, at)
    ]
    assert sorted(zip(hits.string.tolist(), hits.start.tolist(), strict=True)) == expected
