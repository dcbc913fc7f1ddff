"""Leaves out the text that the user's regular expressions match, such as watermarks and credits."""

import time
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from taoci.errors import UsageError

if TYPE_CHECKING:
    from regex import Match, Pattern

# What stands in place of a match. No word spans it, and unlike a line end, it leaves the lines as they were.
EDGE = "\t"
# The time that a pattern may take on one piece of text. Sound ones take a hundredth of this.
SECONDS, SECONDS_PER_CHARACTER = 3.0, 2e-5


class PatternTooSlow(UsageError):
    """It stops the whole run, since every other file would take as long."""


@cache
def compiled(pattern: str) -> "Pattern[str]":
    import regex  # unlike `re`, it can give up on a pattern that backtracks

    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UsageError(
            f"`drop` takes a regular expression, and {pattern!r} is not one ({error}). "
            "Put a backslash before a bracket or sign that stands for itself."
        ) from None


def dropped(text: str, patterns: Sequence[str]) -> str:
    """Each pattern is tried on each line alone, so that ^ and $ are its ends and no match runs on to the next."""
    lines = text.split("\n")
    for pattern in patterns:
        replace = compiled(pattern).sub
        deadline = time.thread_time() + (allowed := SECONDS + SECONDS_PER_CHARACTER * len(text))
        try:
            for number, line in enumerate(lines):
                lines[number] = line and replace(_edge, line, timeout=allowed)
                if not number % 4 and time.thread_time() > deadline:
                    raise TimeoutError
        except TimeoutError:
            raise PatternTooSlow(
                f"The `drop` pattern {pattern!r} takes too long to match. Avoid a repeat inside a repeat, "
                "such as (.+)+, and start the pattern with ^ rather than with .* alone."
            ) from None
    return "\n".join(lines)


def _edge(match: "Match[str]") -> str:
    return EDGE if match[0] else ""  # a pattern such as x* also matches between any two characters
