"""Atoms: the pieces of text that are never cut, such as a Han character, 3.14%, Node.js, an address or an emoji.

The model sees each atom as one *symbol*: a character in its ordinary, simplified form, or a class such as NUMBER.
A word list is matched by each atom's *key*, which also tells one number or Latin word from another.
"""

from typing import Any, NamedTuple

import numpy as np

from taoci.runtime.arrays import I32, U32
from taoci.runtime.hashing import EMPTY_STRING
from taoci.runtime.kernels import extend_hash, inlined, kernel, tight_kernel

# A table gives each code point its type, above the form in which it is looked up.
FORM_BITS = 24
SINGLE, STOP, SPACE, DIGIT, LETTER, MARK, INVISIBLE, REPEATING, EMOJI, FLAG = range(10)
# The symbols of classes are capital letters, which are free: a real letter is always part of a class.
NUMBER, YEAR, PERCENTAGE, ONE_LETTER, LATIN_WORD, MIXED, ADDRESS, RARE_HAN, PICTURE, BLANK, END = b"NYPLWMAHE \n"
# END stands twice for each stop, and at both ends of the text, so no feature of the model sees past a sentence.
PADDING = 2

_FORM = (1 << FORM_BITS) - 1
_JOINER = 0x200D  # between two emoji, it makes them one
_DOT, _COMMA, _COLON, _SLASH, _PLUS, _HASH, _AT = b".,:/+#@"
_LONGEST_MAILBOX = 64


def _set_of(characters: str) -> Any:
    return np.isin(np.arange(0x2100), list(map(ord, characters)))


_INSIDE_WORDS = _set_of("._-&@'’")
_INSIDE_NUMBERS = _set_of(":/·")
_PERCENT_SIGNS = _set_of("%‰")
_INSIDE_ADDRESSES = _set_of("-._~:/?#@!$&*+=%")
_ENDS_ADDRESSES = _set_of("/=_-")
u64 = np.uint64


class Atoms(NamedTuple):
    symbols: U32
    keys: U32
    starts: I32  # in the text
    ends: I32  # invisible characters may lie between one's end and the next one's start


@kernel
def room_for_atoms(characters: int) -> Atoms:
    size = 2 * characters + 2 * PADDING
    return Atoms(
        np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size, np.int32), np.empty(size, np.int32)
    )


@inlined
def _put(atoms: Atoms, count: Any, symbol: Any, key: Any, start: Any, end: Any) -> Any:
    atoms.symbols[u64(count)], atoms.keys[u64(count)] = symbol, key
    atoms.starts[u64(count)], atoms.ends[u64(count)] = start, end
    return count + 1


@tight_kernel
def read_atoms(text: U32, table: U32, atoms: Atoms) -> int:
    """Fill in the atoms of a text, with PADDING at both ends, and return their number."""
    count = at = 0
    for _ in range(PADDING):
        count = _put(atoms, count, END, END, 0, 0)
    while at < len(text):
        entry: Any = np.int64(table[text[u64(at)]])
        if entry <= 0xFFFF:  # nearly all of Chinese text
            count, at = _put(atoms, count, entry, entry, at, at + 1), at + 1
            continue
        kind, form, end, last = entry >> FORM_BITS, entry & _FORM, at + 1, atoms.symbols[count - 1]
        follows_blank = last == BLANK and atoms.ends[count - 1] == at
        if kind == STOP:
            count = _put(atoms, _put(atoms, count, END, END, at, end), END, END, end, end)
        elif (last != END and last != BLANK) if kind == MARK else (kind == SPACE and follows_blank):
            atoms.ends[count - 1] = end
        elif kind == SPACE:
            count = _put(atoms, count, BLANK, BLANK, at, end)
        elif kind in (DIGIT, LETTER):
            end, symbol, key = _read_latin(text, at, table)
            count = _put(atoms, count, symbol, key, at, end)
        elif kind != INVISIBLE:
            end = _end_of_sign(text, at, table)
            symbol = RARE_HAN if kind == SINGLE else form if kind == REPEATING else PICTURE
            count = _put(atoms, count, symbol, form, at, end)
        at = end
    for _ in range(PADDING):
        count = _put(atoms, count, END, END, at, at)
    return count


@tight_kernel
def _next(text: U32, at: int, table: U32) -> tuple[int, int, int]:
    """The type and the form of the first visible character from `at` on, and the place after it."""
    while at < len(text) and table[text[at]] >> FORM_BITS == INVISIBLE:
        at += 1
    entry = np.int64(table[text[at]]) if at < len(text) else np.int64(STOP << FORM_BITS)
    return entry >> FORM_BITS, entry & _FORM, at + 1  # type: ignore[return-value]


@inlined
def _is_in(characters: Any, form: int) -> Any:
    return form < len(characters) and characters[form]


@inlined
def _is_ascii_word(kind: int, form: int) -> bool:
    return kind in (DIGIT, LETTER) and form < 128


@tight_kernel
def _end_of_sign(text: U32, start: int, table: U32) -> int:
    """Signs that go together: …… or ---, the two letters of a flag, and emoji with joiners between them."""
    kind, end = table[text[start]] >> FORM_BITS, start + 1
    while kind == REPEATING and end < len(text) and text[end] == text[start]:
        end += 1
    if kind == FLAG and end < len(text) and table[text[end]] >> FORM_BITS == FLAG:
        end += 1
    while kind == EMOJI and end < len(text):
        if table[text[end]] >> FORM_BITS == MARK:
            end += 1
        elif text[end] == _JOINER and end + 1 < len(text) and table[text[end + 1]] >> FORM_BITS == EMOJI:
            end += 2
        else:
            break
    return end


@tight_kernel
def _read_latin(text: U32, start: int, table: U32) -> tuple[int, int, int]:
    """Where a run of letters and digits ends, with the signs inside it; its symbol; and its key."""
    end, key, letters, digits, dots = start, EMPTY_STRING, 0, 0, 0
    last_kind = symbol = 0
    while not symbol:
        kind, form, after = _next(text, end, table)
        if kind not in (DIGIT, LETTER, MARK):
            next_kind, next_form, beyond = _next(text, after, table)
            opens_path = form == _SLASH and letters and dots and _is_ascii_word(next_kind, next_form)
            if opens_path or (form == _COLON and next_form == _SLASH and _next(text, beyond, table)[1] == _SLASH):
                return _end_of_address(text, end, table), ADDRESS, ADDRESS
            if last_kind == DIGIT and _is_in(_PERCENT_SIGNS, form):
                symbol = PERCENTAGE
            elif last_kind == LETTER and form == _PLUS and next_form == _PLUS:
                symbol, after = LATIN_WORD, beyond
            elif form == _HASH and letters == 1 and not digits:
                symbol = LATIN_WORD
            elif next_kind not in (DIGIT, LETTER) or not _joins(text, end, last_kind == next_kind == DIGIT, table):
                break
        letters, digits, dots = letters + (kind == LETTER), digits + (kind == DIGIT), dots + (form == _DOT)
        if kind != MARK or not 0xFE00 <= form < 0xFE10:  # an index drops variation selectors
            key = extend_hash(key, form)
        end, last_kind = after, kind
    if not symbol and letters:
        symbol = MIXED if digits else ONE_LETTER if letters == 1 else LATIN_WORD
    # A key with its top bit set is no code point.
    return end, symbol or (YEAR if digits == 4 and not dots else NUMBER), np.int64(key >> u64(33)) | 1 << 31  # type: ignore[return-value]


@tight_kernel
def _joins(text: U32, at: int, between_digits: bool, table: U32) -> bool:
    """Whether the sign at `at`, which has a letter or a digit on each side, belongs with them."""
    _, form, after = _next(text, at, table)
    if form == _COMMA:  # 1,000 is a number, and 1,2 and １，０００ are lists
        digits = 0
        while digits < 4 and after + digits < len(text) and table[text[after + digits]] >> FORM_BITS == DIGIT:
            digits += 1
        return between_digits and digits == 3 and text[after - 1] == _COMMA
    if form == _PLUS:  # as in name+tag@example.org
        for place in range(after, min(after + _LONGEST_MAILBOX, len(text))):
            kind, form, _ = _next(text, place, table)
            if form == _AT or not (_is_ascii_word(kind, form) or _is_in(_INSIDE_WORDS, form)):
                return form == _AT
    return bool(_is_in(_INSIDE_WORDS, form) or (between_digits and _is_in(_INSIDE_NUMBERS, form)))


@tight_kernel
def _end_of_address(text: U32, at: int, table: U32) -> int:
    """An address does not take in the punctuation of the sentence after it."""
    end = at
    while True:
        kind, form, at = _next(text, at, table)
        if _is_ascii_word(kind, form) or _is_in(_ENDS_ADDRESSES, form):
            end = at
        elif kind == STOP or not _is_in(_INSIDE_ADDRESSES, form):
            return end


def atoms_of(text: U32, table: U32) -> Atoms:
    atoms = room_for_atoms(len(text))
    count = read_atoms(text, table, atoms)
    return Atoms(atoms.symbols[:count], atoms.keys[:count], atoms.starts[:count], atoms.ends[:count])
