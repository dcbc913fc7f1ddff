"""The two formats of cut text, `text` and `jsonl`. Both stream, so a document may be larger than memory."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import orjson

from taoci.cutting.segmenter import Segmenter
from taoci.cutting.sentences import points_of, text_of, whole_sentences
from taoci.reading import Reader
from taoci.runtime.arrays import U32
from taoci.text.choices import KINDS

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


class Passage(NamedTuple):
    """Whole sentences of one source, which are one task for a thread."""

    source: str
    points: U32
    ends: Sequence[int]  # where documents end in `points`
    batches: Sequence[str | None]  # of each of those documents, and of any that is still open after them
    is_first: bool  # of its source


def passages_of(reader: Reader, batch: str | None, by_line: bool) -> Iterator[Passage]:
    """A document is a record, or else the whole file. `by_line` makes it a line of such a file instead."""
    runs, name = reader.runs(), reader.input.name
    if (first := next(runs, None)) is None:
        return
    batch, runs = reader.batch or batch, chain([first], runs)
    if first.ends:
        for run in runs:
            yield Passage(name, points_of(run.text), run.ends, run.batches or [batch] * len(run.ends), run is first)
        return
    for number, points in enumerate(whole_sentences(run.text for run in runs)):
        ends = (np.flatnonzero(points == ord("\n")) + 1).tolist() if by_line else []
        yield Passage(name, points, ends, [batch] * (len(ends) + 1), number == 0)


def text_format(passages: Iterable[Passage], segmenter: Segmenter, each: Mapper) -> Iterator[bytes]:
    """The lines, with a space between words. Every source ends in a line end."""
    in_line = False
    for is_first, spaced in each(lambda passage: (passage.is_first, segmenter.spaced(passage.points)), passages):
        if in_line and is_first:
            in_line = False
            yield b"\n"
        if spaced:
            yield b" " * (in_line and spaced[0] != ord("\n")) + spaced
            in_line = spaced[-1] != ord("\n")
    yield b"\n" * in_line


def jsonl_format(passages: Iterable[Passage], segmenter: Segmenter, each: Mapper) -> Iterator[bytes]:
    """An object for each document, with its words' offsets in the document's text."""
    read, has_words = None, False  # the characters read of the open document, if there is one
    for passage, tokens in each(lambda passage: (passage, segmenter.places(passage.points)), passages):
        text, start, parts = text_of(passage.points), 0, []
        if passage.is_first and read is not None:
            read, parts = None, [b"]}\n"]
        stops = [*passage.ends, len(text)]
        shares = np.split(tokens, np.searchsorted(tokens[:, 0], passage.ends))
        for number, (stop, batch, share) in enumerate(zip(stops, passage.batches, shares, strict=False)):
            if read is None and stop > start:
                source = os.fsencode(passage.source).decode(errors="replace")
                parts.append(orjson.dumps({"source": source, "batch": batch, "words": []})[:-2])
                read, has_words = 0, False
            if read is None:
                continue
            shift = read - start
            words = [
                {"word": text[first:end], "start": first + shift, "end": end + shift, "kind": KINDS[kind]}
                for first, end, kind in share.tolist()
            ]
            parts += b"," * (has_words and bool(words)), orjson.dumps(words)[1:-1]
            read, has_words, start = read + stop - start, has_words or bool(words), stop
            if number < len(passage.ends):
                read = None
                parts.append(b"]}\n")
        yield b"".join(parts)
    yield b"" if read is None else b"]}\n"


FORMATS = {"text": text_format, "jsonl": jsonl_format}
