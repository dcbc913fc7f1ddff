"""Finding a part of a word, in either case, among a million words within milliseconds."""

import numpy as np
from numpy.typing import NDArray

import taoci

WORDS_AT_ONCE = 1 << 16


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.casefold().encode("utf-32-le", "surrogatepass"), np.uint32)


class Search:
    """Joins the words into one text, a line each. Their column is mostly padding, and so slower to search."""

    def __init__(self, words: NDArray[np.str_]) -> None:
        runs = (words[start : start + WORDS_AT_ONCE].tolist() for start in range(0, len(words), WORDS_AT_ONCE))
        self._text = _code_points("".join("\n".join(run) + "\n" for run in runs))
        self._ends = np.flatnonzero(self._text == ord("\n"))

    def containing(self, part: str) -> NDArray[np.bool_]:
        wanted = _code_points(taoci.fold(part))
        found = np.full(len(self._ends), not len(wanted))
        if len(wanted):
            starts = np.flatnonzero(self._text[: max(len(self._text) - len(wanted), 0)] == wanted[0])
            for offset in range(1, len(wanted)):
                starts = starts[self._text[starts + offset] == wanted[offset]]
            found[np.searchsorted(self._ends, starts)] = True
        return found
