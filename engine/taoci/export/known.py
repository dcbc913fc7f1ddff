"""Reading a word list: any format that taoci writes, a glossary, or another program's dictionary."""

import json
import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from taoci.errors import InputError
from taoci.export.list_files import HEAD_LINES, sheets_in
from taoci.export.list_layout import is_comment, is_heading, words_in_lines, words_in_table
from taoci.export.matching import DOTS
from taoci.text.characters import HAN_CHARACTER, fold

_HAN = re.compile(HAN_CHARACTER)
_JSON = re.compile(r'\s*(?:\[\s*)*(?:\{\s*["}]|\[\s*["\]])')
_MOST_FIELDS = 20
_CEDICT = re.compile(r"(\S+) (\S+) \[[^]]*\]+ (?:\{.*\} )?/")
_RIME_HEADER = re.compile(r"---\s*$|name:")
_SCRIPT_CHANGE = re.compile(f"(?<=[a-zA-Z0-9]) ?(?={HAN_CHARACTER})|(?<={HAN_CHARACTER}) ?(?=[a-zA-Z0-9])")
_HAS_LATIN_OR_DOT = re.compile(f"[a-zA-Z0-9{DOTS}]")


def read_known(path: str | os.PathLike[str], notices: list[str]) -> set[str]:
    """`read_words`, each also with and without spaces around its Latin, and with each kind of dot."""
    words = read_words(path, notices)
    for word in list(filter(_HAS_LATIN_OR_DOT.search, words)):
        spaced = {word, _SCRIPT_CHANGE.sub("", word), _SCRIPT_CHANGE.sub(" ", word)}
        words.update(spaced, (re.sub(f"[{DOTS}]", dot, form) for form in spaced for dot in DOTS))
    return words


def read_words(path: str | os.PathLike[str], notices: list[str]) -> set[str]:
    """The words of a file, folded as indexed text is. Its content tells its format, not its name."""
    words = list(filter(None, fold("\n".join(listed_words(path, notices))).split("\n")))
    distinct = set(words)
    if words and not any(word.isascii() or _HAN.search(word) for word in words):
        raise InputError(f"{path} has no Chinese, and may be misread: it starts {words[0][:24]!r}. Save it as UTF-8.")
    example = f", such as {words[len(words) // 2][:24]}" if words else ""
    notices.append(f"Read {len(distinct):,} word{'s' * (len(distinct) != 1)} from {path}{example}.")
    return distinct


def listed_words(path: str | os.PathLike[str], notices: list[str]) -> Iterator[str]:
    for sheet in sheets_in(path, notices):
        lines = _from_first_entry(filter(str.strip, sheet), path)
        head = list(islice(lines, HEAD_LINES))
        if _JSON.match("".join(head[:4])):
            yield from _words_in_json(chain(head, lines), path)
        elif head and _CEDICT.match(head[0]):
            yield from (word for entry in map(_CEDICT.match, chain(head, lines)) if entry for word in entry.groups())
        elif head:
            yield from words_in_lines(head, lines, path)


def _from_first_entry(lines: Iterator[str], path: object) -> Iterator[str]:
    """Without the opening comments, or a Rime dictionary's header."""
    for line in lines:
        if _RIME_HEADER.match(line):
            if not any(line.strip() == "..." for line in lines):
                raise InputError(f'{path} starts as a Rime dictionary, but no line "..." ends its header. Add one.')
            break
        if not is_comment(line):
            return chain([line], lines)
    return lines


def _words_in_json(lines: Iterator[str], path: object) -> Iterator[str]:
    """Of JSON Lines, if the first line is a whole value and others follow it. Otherwise of one document."""
    lines = (line for line in lines if not is_comment(line))
    head = list(islice(lines, 2))
    try:
        if len(head) == 2 and re.fullmatch(r"\s*[\[{].*[]}]\s*", head[0]) and head[1].lstrip()[0] in "[{":
            words = _words_in_items(map(json.loads, chain(head, lines)))
        else:
            words = _words_in_value(json.loads("\n".join(chain(head, lines))))
        if first := next(filter(None, words), None):
            yield from chain([first], words)
        elif '"' in "".join(head):
            raise InputError(f"{path} is no word list: its JSON holds no Chinese words. Give one word a line.")
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at {error.doc[error.pos :][:30]!r}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(f"{path} is not valid JSON ({cause}). Mend it, or give one word a line.") from None


def _words_in_value(value: Any) -> Iterator[str]:
    if isinstance(value, str) and _HAN.search(value):
        yield value.strip()
    elif isinstance(value, list):
        yield from _words_in_items(iter(value))
    elif isinstance(value, dict):
        # A record names its words, as in {"word": "苔灯"} or {"title": "…", "terms": […]}. A long object is no record.
        fields = value.items() if len(value) <= _MOST_FIELDS else ()
        if named := [word for key, inner in fields if is_heading(key.lower()) for word in _words_in_value(inner)]:
            yield from named
        elif keys := list(filter(_HAN.search, value)):
            yield from keys  # each beside its count, translation or details, or else a list of its other names
            yield from (word for key in keys if isinstance(value[key], list) for word in _words_in_value(value[key]))
        else:
            yield from (word for inner in value.values() for word in _words_in_value(inner))


def _words_in_items(items: Iterator[Any]) -> Iterator[str]:
    """Objects, or lists of plain values, are the rows of a table."""
    head = list(islice(items, HEAD_LINES))
    items = chain(head, items)
    keys = [key for item in head if isinstance(item, dict) for key in item]
    names = list(dict.fromkeys(keys))
    if names and (2 * len(names) <= len(keys) or not any(map(_HAN.search, names))):  # else the keys are the words
        rows = ([item.get(name) for name in names] for item in items if isinstance(item, dict))
    elif head and isinstance(head[0], list):
        rows = (item for item in items if isinstance(item, list))
    else:
        return (word for item in items for word in _words_in_value(item))
    cells = ([cell if isinstance(cell, str) else "" for cell in row] for row in rows)
    return words_in_table([name.lower() for name in names], cells)
