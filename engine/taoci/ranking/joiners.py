"""Which characters a term may hold: word characters, and dots, spaces and signs where they join such."""

import numpy as np

from taoci.runtime.arrays import U8, U32, Array, Bools
from taoci.runtime.kernels import inlined, kernel
from taoci.text.characters import HAN, LATIN, WORD, classes
from taoci.text.roles import Role, roles

_DOT, _SIGN = int(Role.DOT), int(Role.SIGN)
_SPACE, _PLUS, _SHARP, _STAR, _HYPHEN = map(ord, " +#*-")
_LONGEST_RUN = 20  # of Latin letters, digits and signs


def term_characters(text: U32) -> Bools:
    """Which characters can be in a term. `text` has line ends at both ends.

    Runs of Latin letters that touch no Han character are left out, which saves counting them.
    """
    usable = np.empty(len(text), np.bool_)
    _mark(text, classes(), roles(), usable)
    return usable


def may_open(chars: Array) -> Bools:
    opens: Bools = (classes()[chars] > 0) | (chars == _STAR)
    return opens


def may_close(chars: Array) -> Bools:
    closes: Bools = (classes()[chars] > 0) | (chars == _PLUS) | (chars == _SHARP)
    return closes


def in_runs(chars: Array) -> Bools:
    """A term does not start or end between two such characters, as in C++, *ST, I/O and J·K."""
    found: Bools = (classes()[chars] & LATIN > 0) | np.isin(roles()[chars], (_DOT, _SIGN))
    return found


@inlined
def _joins_run(text: U32, at: int, flags: U8, role: U8) -> bool:
    """Whether a sign belongs to the Latin run beside it, as in C++, C#, *ST and I/O."""
    sign, before, after = text[at], flags[text[at - 1]], flags[text[at + 1]]
    if role[sign] != _SIGN:
        return bool(role[sign] == _DOT and before & after & LATIN)
    if sign == _PLUS:
        return bool(before or text[at - 1] == _PLUS)
    if sign == _SHARP:
        return bool(before & LATIN)
    if sign == _STAR:
        return bool(after & LATIN and not before & LATIN and text[at - 1] != _STAR)
    return bool(before and after and (sign == _HYPHEN or (before | after) & LATIN))


@inlined
def _bridges(text: U32, at: int, beyond: int, flags: U8, role: U8) -> bool:
    """Whether a space or a dot joins a Latin run to the Han character beyond it."""
    return bool(flags[text[beyond]] & HAN and (text[at] == _SPACE or role[text[at]] == _DOT))


@kernel
def _mark(text: U32, flags: U8, role: U8, usable: Bools) -> None:
    for at in range(len(text)):
        usable[at] = flags[text[at]] & HAN > 0
    at = 0
    while at < len(text):
        if usable[at] or not (flags[text[at]] or _DOT <= role[text[at]] <= _SIGN):
            at += 1
        elif role[text[at]] == _DOT:
            usable[at] = flags[text[at - 1]] & flags[text[at + 1]] & HAN > 0
            at += 1
        else:
            stop, letters = at, False
            while flags[text[stop]] & (WORD | HAN) == WORD or _joins_run(text, stop, flags, role):
                letters |= flags[text[stop]] > 0
                stop += 1
            if 0 < stop - at <= _LONGEST_RUN:
                left = letters and _bridges(text, at - 1, at - 2, flags, role)
                right = letters and _bridges(text, stop, stop + 1, flags, role)
                if left or right or (flags[text[at - 1]] | flags[text[stop]]) & HAN:
                    for i in range(at - left, stop + right):
                        usable[i] = True
            at = max(stop, at + 1)
