"""Turns the paths that a user names into text: finds the files, unpacks and decodes them, and drops markup."""

from taoci.reading.dropping import PatternTooSlow
from taoci.reading.guesses import summed_up
from taoci.reading.inputs import Found, Input, find_inputs, is_stream
from taoci.reading.kinds import NotText, is_markup
from taoci.reading.options import VERSION, ReadOptions
from taoci.reading.reader import Reader, Run, readers, without_markup

__all__ = [
    "VERSION",
    "Found",
    "Input",
    "NotText",
    "PatternTooSlow",
    "ReadOptions",
    "Reader",
    "Run",
    "find_inputs",
    "is_markup",
    "is_stream",
    "readers",
    "summed_up",
    "without_markup",
]
