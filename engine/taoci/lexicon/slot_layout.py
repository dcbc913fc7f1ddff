"""The 64 bits of a slot in a lexicon's hash table: the low 40 bits of a string's hash, above a payload of 24."""

HOME_SHIFT = 36  # the hash's bits from here up choose the slot
PAYLOAD_BITS = 24
CONTINUES = 1 << 23  # a longer word starts with this string
VALUE = CONTINUES - 1  # the word's number, or 0 if the string only starts words
