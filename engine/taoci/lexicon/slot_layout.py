"""The 64 bits of a slot in a lexicon's hash table: the low 39 bits of a string's hash, above a payload of 25."""

HOME_SHIFT = 36  # the hash's bits from here up choose the slot
PAYLOAD_BITS = 25
CROWDED = 1 << 24  # some string that belongs in this slot had to go in a later one
CONTINUES = 1 << 23  # a longer word starts with this string
VALUE = CONTINUES - 1  # the word's number, or 0 if the string only starts words
