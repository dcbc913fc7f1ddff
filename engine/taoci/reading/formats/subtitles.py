"""SRT, WebVTT, ASS and SSA: what is spoken."""

import html
import re
import warnings
from collections.abc import Iterator

from pysubs2 import SSAEvent, SSAFile

from taoci.errors import InputError
from taoci.reading.opened import OpenFile, library_errors
from taoci.reading.records import MAX_RECORD_CHARACTERS

# What WebVTT has beside its speech, and the parser takes for more of it or for a new cue:
# a cue's name, a note, a ruby's reading, and the time of a word.
_UNSPOKEN = re.compile(r"(?<=\n\n)(?:(?!.*-->).+\n?)+|<rt>[^<]*(?:</rt>)?|<\d[\d:.]*>")
_ASS_EVENTS = re.compile(r"(?im)^[ \t]*\[Events\]")
_ASS_LINE = re.compile(r"(?im)^[ \t]*(Format|Dialogue) *:(.*)")
_FLASH_MS = 50  # too short to read


def read(file: OpenFile) -> Iterator[str]:
    text = ""
    for piece in file.texts():
        text += piece
        if len(text) > MAX_RECORD_CHARACTERS:
            raise InputError(
                f"{file.label} is longer than the limit for subtitles, {MAX_RECORD_CHARACTERS:,} characters. Split it."
            )
    if not text.strip():
        return
    # The format is told by the content, since such files are often misnamed.
    with library_errors(file.label, "a file of subtitles"), warnings.catch_warnings(action="ignore"):
        if events := _ASS_EVENTS.search(text):
            spoken = _dialogue(text[events.end() :])
        else:
            spoken = list(_cues(_UNSPOKEN.sub("", text) if text.startswith("WEBVTT") else text))
    yield html.unescape("\n\n".join([*spoken, ""]))


def _dialogue(events: str) -> list[str]:
    """Of ASS or SSA. pysubs2 needs a section of styles, and ignores the Format line that says where the text is."""
    commas = 9
    spoken: dict[tuple[str, ...], str] = {}
    for kind, line in _ASS_LINE.findall(events):
        if kind.lower() == "format":
            commas = line.count(",")
            continue
        fields = line.split(",", commas)
        event = SSAEvent(text=fields[-1])
        if not ("\\p" in event.text and event.is_drawing):  # the first test is much the quicker
            # A line with an outline or a glow is drawn in several layers, at the same times, and is said once.
            spoken[(*fields[1:3], event.plaintext)] = event.plaintext
    return list(spoken.values())


def _cues(text: str) -> Iterator[str]:
    """Automatic captions roll: a cue starts with the last line of the one before, which is not said again."""
    above: list[str] = []
    last = SSAEvent()
    for event in SSAFile.from_string(text).events:
        lines = [line.strip() for line in event.plaintext.split("\n") if line.strip()]
        is_flash = event.duration <= _FLASH_MS < last.duration
        rolls = event.start <= last.end + _FLASH_MS and (len(lines) > 1 or is_flash)
        repeats = rolls and lines[:1] == above[-1:]
        yield "\n".join(lines[repeats:])
        above, last = lines or above, event
