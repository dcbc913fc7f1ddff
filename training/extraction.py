"""From a source's files to plain lines of Chinese prose."""

import csv
import gettext
import html
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Extract = Callable[[bytes], Iterable[str]]

RUN = 60_000  # characters in a row, so that an excerpt keeps its names and its topic
_HAN = "[\u3400-\u9fff]"


def plain(file: bytes) -> list[str]:
    return file.decode("utf-8-sig").splitlines()


def wrapped(file: bytes) -> list[str]:
    """Text whose lines are broken at a fixed width, and whose paragraphs are indented."""
    return re.sub(r"\r?\n(?=\S)", "", file.decode("utf-8-sig")).splitlines()


def markdown(file: bytes) -> list[str]:
    text = re.sub(r"(?s)```.*?```|<!--.*?-->|\$\$.*?\$\$", "", file.decode("utf-8-sig"))
    text = re.sub(r"!?\[([^]\n]*)\]\([^)\n]*\)", r"\1", text)
    text = re.sub(r"(?m)<[^>\n]*>|\*\*|^[\s>#*+-]+|:\w+:`[^`]*`", "", text)
    return re.sub(r"\$[^$\n]*\$", "$x$", text).splitlines()


def link_captions(file: bytes) -> list[str]:
    """Those of a numbered list in Markdown."""
    return re.findall(r"(?m)^\d+\. \[(.*?)\]\(", file.decode())


def page(file: bytes) -> list[str]:
    text = re.sub(r"(?s)<(script|head|pre)\b.*?</\1>", "", file.decode())
    blocks = re.split(r"</(?:p|div|h\d|li|td|dt)>|<br>", text)
    return [html.unescape(re.sub(r"<[^>]*>", "", block)) for block in blocks]


def column(number: int, delimiter: str) -> Extract:
    def extract(file: bytes) -> Iterator[str]:
        quoting: Any = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
        for row in csv.reader(io.StringIO(file.decode("utf-8-sig")), delimiter=delimiter, quoting=quoting):
            yield from row[number].replace("\\n", "\n").splitlines()

    return extract


def named_columns(*names: str) -> Extract:
    def extract(file: bytes) -> Iterator[str]:
        for row in csv.DictReader(io.StringIO(file.decode("utf-8-sig"))):
            yield from (line for name in names for line in (row.get(name) or "").splitlines())

    return extract


def encoded(encoding: str, extract: Extract) -> Extract:
    return lambda file: extract(file.decode(encoding, "ignore").encode())


def json_values(*keys: str) -> Extract:
    """The strings and lists of strings under these keys, at any depth, in a JSON or JSON Lines file."""

    def extract(file: bytes) -> list[str]:
        found: list[str] = []

        def collect(record: dict[str, Any]) -> None:
            for value in filter(None, map(record.get, keys)):
                found.extend("\n".join([value] if isinstance(value, str) else value).splitlines())

        decoder, text = json.JSONDecoder(object_hook=collect), file.decode().strip()
        while text:
            text = text[decoder.raw_decode(text)[1] :].lstrip()
        return found

    return extract


def messages(pattern: str) -> Extract:
    """The sentences of a gettext catalogue that match."""

    def extract(file: bytes) -> Iterator[str]:
        for message in vars(gettext.GNUTranslations(io.BytesIO(file)))["_catalog"].values():
            for line in re.sub(r"<[^>]*>|\$[\w.|]+|%[\d$]*\w", "", message, flags=re.ASCII).splitlines():
                is_list = "|" in line or line.count(",") >= 9
                if len(line) > 9 and not is_list and re.search(pattern, line):
                    yield line

    return extract


def prose(lines: Iterable[str]) -> list[str]:
    """Each distinct line that is largely Han, with no spaces beside Han: a lesson may put those back."""
    tidy = (re.sub(f"(?<={_HAN}) | (?={_HAN})", "", " ".join(line.split())) for line in lines)
    return [line for line in dict.fromkeys(tidy) if len(re.findall(_HAN, line)) > max(2, 0.3 * len(line))]


def excerpts(lines: list[str], characters: int) -> list[str]:
    """About so many characters, in runs of lines that are spread evenly."""
    period = RUN * max(1, sum(map(len, lines)) / characters)
    kept, at = [], 0
    for line in lines:
        if at % period < RUN:
            kept.append(line)
        at += len(line)
    return kept
