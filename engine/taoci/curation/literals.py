"""What a decision is, and which strings a user can decide on: any short text of one line."""

import re
from typing import Literal

from taoci.errors import UsageError
from taoci.text.characters import fold
from taoci.text.choices import LONGEST_LITERAL

Decision = Literal["accepted", "rejected"]

_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffd]")


def literal(word: str) -> str:
    """The word as it is counted, with no space at either end."""
    if not isinstance(word, str):
        raise UsageError(f"{word!r:.40} is no string. Give each word by itself, as in accept(*words).")
    folded = fold(word).strip()
    if not 0 < len(folded) <= LONGEST_LITERAL or _UNPRINTABLE.search(folded):
        raise UsageError(f"{word[:40]!r} cannot be a word: give 1 to {LONGEST_LITERAL} printable characters on a line.")
    return folded
