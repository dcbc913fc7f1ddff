"""The traits of each character: the roles that it plays in jieba's words, such as surname or last of a noun."""

import numpy as np

from taoci.lexicon.source import Entries
from taoci.runtime.arrays import F32, F64
from taoci.text.spelling import code_points

TRAITS_RANGE = range(0x3000, 0xA000)  # the characters that have traits


def count_roles(batch: Entries) -> F64:
    """For each character, how often it plays each role that `traits_of` names."""
    chars = code_points(np.array(batch.words)).astype(np.int64)
    word, place = np.nonzero((chars >= TRAITS_RANGE.start) & (chars < TRAITS_RANGE.stop))
    size = np.count_nonzero(chars, axis=1)[word]
    first, last, inner = (place == 0) & (size > 1), (place == size - 1) & (size > 1), size > 1

    def tagged(*names: str) -> F64:
        return np.isin(batch.tag, names)[word].astype(float)

    weight, person = batch.frequency[word], tagged("nr", "nrfg")
    roles = (
        *(end & fits for end in (first, last) for fits in (size == 2, size == 3)),
        inner,
        person * first * (size == 3),
        person * inner * ~first,
        tagged("nrt") * inner,
        tagged("ns") * inner,
        tagged("n", "nz", "nt", "ns") * last,
        tagged("v") * first,
        weight * ~inner,
        weight * first,
        weight * last,
    )
    index = chars[word, place] - TRAITS_RANGE.start
    return np.array([np.bincount(index, role, len(TRAITS_RANGE)) for role in roles])


def traits_of(roles: F64) -> F32:
    """A row for each character: how it is used, on scales of about 0 to 1."""
    starts2, starts3, ends2, ends3, words, surname, given, foreign, place, noun, verb, alone, first, last = roles
    traits = np.stack(
        [
            *(np.log1p(number) / 4 for number in (starts2, starts3, ends2, ends3)),
            surname / (starts2 + starts3 + 10),
            *(np.sqrt(number / (words + 10)) for number in (given, foreign, place)),
            noun / (ends2 + ends3 + 10),
            verb / (starts2 + starts3 + 10),
            np.log1p(alone) / 8,
            *(np.sqrt(uses / (alone + first + last + 200)) for uses in (alone, first, last)),
        ],
        axis=1,
    )
    return traits.astype(np.float32)
