"""Finding the words in a list's lines: under a heading, in some column, between commas, or one a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from taoci.export.list_files import HEAD_LINES, layout_of, rows_in
from taoci.export.tables import cell_text
from taoci.text.characters import HAN_CHARACTER

_OWN_HEADINGS = ("word", "string")
_HEADING = re.compile(
    "(?:中文|简体|簡體|新)?(?:[词詞][语語汇彙条條组組目]?|[术術][语語]|名[词詞]|[姓人地]名|关键[词字]|關鍵[詞字])(?:名[称稱]?)?"
    "|中文|原文|(?:chinese[ _])?(?:word|term|keyword|phrase)s?|chinese|src|string"
)
_OTHER_HEADING = re.compile(
    ".{0,2}(?:[序编編][号號]|分[类類]|[类類][别別型]|[领領]域|[说說]明|[释釋定含][义義]|解[释釋]|描述|[备備][注註]|[注註][释釋]|意思|"
    "拼音|[读讀]音|[词詞][性频頻]|[频頻][次率]|次[数數]|[权權]重|[来來]源|出[处處]|例句|英[文语語]|[译譯][文名]|日期)"
    "|id|no\\.?|category|type|class|description|definition|meaning|notes?|pinyin|count|frequency|weight|source|english"
)
_HAN = re.compile(HAN_CHARACTER)
_WORDLIKE = re.compile(r"(?![\d.]+$)[^。！？，；：]{1,12}")
_BETWEEN_WORDS = re.compile(f"[，、；]|(?<={HAN_CHARACTER})/(?={HAN_CHARACTER})")
_LABEL = re.compile(r"[^：:]{1,10}[：:] ?(?=(?:[^，。；、 ]{1,12}、)+[^，。；、 ]{1,12}。?$)")  # as in 人物：甲、乙
_HASHTAG = re.compile(r"#[^#\s]+#(?:$|[\t,]| \w)")
# What divides a line that has no separator. One space beside Latin may be inside a term, as in IP 地址.
_GAP = re.compile(r"\s{2,}|[\t\u3000]|(?<=[^\0-\x7f]) (?=[^\0-\x7f])|：|: | ?(?:->|=>|→) ?| #")
# Before a word: a bullet, a number, or an input method's code.
_BULLET = re.compile(r"(?:[-*•] |\d+[.)] |\d+[.、)）](?!\d)|[(（]\d+[)）]|[①-⑳])\s*")
_CODE = re.compile(r"(?:[a-z']+(?:,\d+=|=\d+,|=)|(?:[a-z']+ +)+|\d+ +)(?=\S)")
_LETTERS_AND_WORD = re.compile(r"([a-z ]+) ([^a-z ])\S*")
_PHRASE_SETTING = re.compile(r"^[a-z]+(?:,\d+=|=\d+,)|\([a-z|]+\)")  # an input method's , or | that separates no cells
# After it: a frequency and a tag, or else pinyin or English.
_FIGURES = re.compile(r" \d+(?: [a-z]{1,4})?$|(?: [a-z]{1,4} \d+)+$| [a-z]{1,4}$")
_REMARK = re.compile(r"(?<=[^\0-\x7f])(?: (?:[a-z\d]|[A-Z][a-z]{2})[ -~\xc0-\u024f]*|\([a-z|']+\).*)$")
# Around it: bold, brackets, quotes, or a gloss or tag that follows. The last group that matches is the word.
_DECORATED = re.compile(
    r"\*\*(.+?)\*\*.*|【(.+?)】.*|'([^']+)',?"
    r"|([\0-\x7f]*+[^\0-\x7f].*?)(?: ?[(（].*[)）]|(?:=|——| - ).+|/[a-z]{1,4}|:\d+)"
)


def is_comment(line: str) -> bool:
    """Whether a line is a comment, or Markdown's code fence or the rule under a table's header."""
    return line.lstrip().startswith(("#", "//", "```", "|-", "| -", "|:", "| :")) and not _HASHTAG.match(line)


def is_heading(name: str) -> bool:
    """Whether a name, in lower case, is a usual one for a column of words."""
    return bool(_HEADING.fullmatch(name))


def words_in_lines(head: list[str], rest: Iterator[str], path: object) -> Iterator[str]:
    """The words in some lines, none blank. The first lines are the `head`."""
    own = [name for name in _OWN_HEADINGS if name in re.split("[\t,]", head[0])]  # further down, "string" may be a term
    separator, header, names, body_line = layout_of(head, "\t,;|", own)
    if header and not is_comment(head[body_line - 1]) and (len(names) > 1 or _is_lone_heading(head[0])):
        # In a table, # starts a comment only on a line that is not a full row.
        body = (
            line
            for line in chain(head[body_line:], rest)
            if not is_comment(line) or (line[0] == "#" and line.count(separator) >= len(names) - 1)
        )
        below = [line.split(separator) for line in head[body_line:]]
        if (column := _word_column(names, below)) is not None:
            rows = (row for _, row in rows_in(body, separator, path))
            return map(cell_text, _words_under(names[column], column, rows))
    head = [line for line in head if not is_comment(line)]
    lines = chain(head, (line for line in rest if not is_comment(line)))
    if _most(separator in line and (separator == "\t" or not _PHRASE_SETTING.search(line)) for line in head):
        return words_in_table([], (row for _, row in rows_in(lines, separator, path)))
    return _words_in_plain_lines([line.strip() for line in head], map(str.strip, lines))


def words_in_table(names: list[str], rows: Iterator[list[str]]) -> Iterator[str]:
    """`names` are the headings in lower case, if the table has any."""
    sample = list(islice(rows, HEAD_LINES))
    if (column := _word_column(names, sample)) is not None:
        return _words_under(names[column], column, chain(sample, rows))
    return _split_cells(_unheaded_words(sample, chain(sample, rows))) if any(sample) else iter(())


def _is_lone_heading(line: str) -> bool:
    """术语 on the first line of a plain list may be one of its words, but "term" is not."""
    return line.isascii() and is_heading(line.strip(' "').lower())


def _words_under(heading: str, column: int, rows: Iterable[list[str]]) -> Iterator[str]:
    """In a table that taoci wrote, a cell is one word. In another, it may list several."""
    return _column(rows, column) if heading in _OWN_HEADINGS else _split_cells(_column(rows, column))


def _most(answers: Iterable[object]) -> bool:
    found = list(map(bool, answers))
    return 2 * sum(found) > len(found)


def _word_column(names: list[str], below: list[list[str]]) -> int | None:
    """None if no name is familiar, so that they may as well be a first row of words."""
    for name in _OWN_HEADINGS:
        if name in names:
            return names.index(name)
    for place, name in enumerate(names):
        cells = list(filter(None, _column(below, place)))
        # 名词 may be a word's class rather than a heading, but a column of classes repeats itself.
        is_varied = 2 * len(set(cells)) > len(cells) if cells else any(map(_OTHER_HEADING.fullmatch, names))
        if is_heading(name) and is_varied:
            return place
    # Where the other headings are familiar, the words are under the one that is not, such as 名称 or 药品.
    named = [place for place, name in enumerate(names) if not name.isdigit()]
    unfamiliar = [place for place in named if not _OTHER_HEADING.fullmatch(names[place])]
    if 2 * len(unfamiliar) <= len(named):
        return next((place for place in unfamiliar if _most(map(_HAN.search, _column(below, place)))), None)
    return None


def _column(rows: Iterable[list[str]], column: int) -> Iterator[str]:
    return (row[column].strip() for row in rows if column < len(row))


def _split_cells(cells: Iterable[str]) -> Iterator[str]:
    return (word.strip().strip("'").removesuffix("。") for cell in cells for word in _BETWEEN_WORDS.split(cell))


def _unheaded_words(sample: list[list[str]], rows: Iterable[list[str]]) -> Iterator[str]:
    """Every cell, if nearly all are distinct Chinese words. Otherwise the first column that is rich in such words."""
    sample = [[cell.strip() for cell in row] for row in sample]
    cells = [cell for row in sample for cell in row if cell]
    widths = set(map(len, sample))
    # Rows that all have two cells are more likely a word and its meaning.
    if (
        (len(sample) == 1 or widths != {2})
        and 10 * sum(bool(_WORDLIKE.fullmatch(cell)) for cell in cells) >= 9 * len(cells)
        and 10 * len(set(cells)) >= 9 * len(cells)
        and 3 * sum(bool(_HAN.search(cell)) for cell in cells) >= 2 * len(cells)
        and not any(_has_no_chinese(sample, column) for column in range(min(widths)) if len(sample) > 1)
    ):
        return (cell.strip() for row in rows for cell in row)

    def short_chinese_cells(column: int) -> int:
        return len({cell for cell in _column(sample, column) if _HAN.search(cell) and _WORDLIKE.fullmatch(cell)})

    variety = list(map(short_chinese_cells, range(min(max(widths), HEAD_LINES))))
    return _column(rows, next(column for column, found in enumerate(variety) if 3 * found >= 2 * max(variety)))


def _has_no_chinese(sample: list[list[str]], column: int) -> bool:
    return not any(map(_HAN.search, _column(sample, column))) and any(_column(sample, column))


def _words_in_plain_lines(head: list[str], lines: Iterator[str]) -> Iterator[str]:
    """From lines with no separator. Whatever most lines have around their word is taken off them all."""
    for around in (_BULLET,) if _are_mixed_terms(head) else (_BULLET, _CODE):
        if _most((found := around.match(line)) and _HAN.search(line, found.end()) for line in head):
            head, lines = list(_without_start(around, head)), _without_start(around, lines)
            if around is _CODE:  # the words that share it
                return (word for line in lines for word in _GAP.split(_FIGURES.sub("", line)))
    if _most(map(_LABEL.match, head)):
        return _split_cells(re.split("[：:]", line, maxsplit=1)[-1] for line in lines)
    if _most(map(_DECORATED.fullmatch, head)) and not _most(map(_GAP.search, map(_undecorated, head))):
        return _split_cells(map(_undecorated, lines))
    if _most(map(_GAP.search, head)):
        return _split_cells(_without_remarks(_unheaded_words(list(map(_GAP.split, head)), map(_GAP.split, lines))))
    chinese = list(filter(_HAN.search, head))  # Only these show whether figures follow: "iPhone 15" may be one term.
    if _most(_FIGURES.search(line, 2) or _REMARK.search(line, 2) for line in chinese):
        return _without_remarks(_GAP.split(line)[0] for line in lines)
    if _most(map(_BETWEEN_WORDS.search, head)):
        return _split_cells(lines)
    return _one_a_line(lines, has_chinese=bool(chinese))


def _are_mixed_terms(head: list[str]) -> bool:
    """Whether the letters that open the lines belong to terms, as in "shell 脚本", and are no input method's codes.

    Codes are the words' pinyin, or are shared by several words on a line, or open every line of a long table, or
    all have the four letters of Wubi (五笔).
    """
    found = list(map(_LETTERS_AND_WORD.fullmatch, head))
    letters = {match[1] if match else "" for match in found}
    is_wubi = len(letters) >= 4 and set(map(len, letters)) == {4}
    if not _most(found) or is_wubi or (len(head) == HEAD_LINES and all(map(_CODE.match, head))):
        return False
    from taoci.lexicon.pinyin import readings

    return not _most(match and match[1].startswith(readings(match[2])) for match in found)


def _undecorated(line: str) -> str:
    return found[found.lastindex or 0] if (found := _DECORATED.fullmatch(line)) else line


def _without_start(start: re.Pattern[str], lines: Iterable[str]) -> Iterator[str]:
    return (line[found.end() :] if (found := start.match(line)) else line for line in lines)


def _without_remarks(cells: Iterable[str]) -> Iterator[str]:
    return (_REMARK.sub("", _FIGURES.sub("", cell)) for cell in cells)


def _one_a_line(lines: Iterable[str], has_chinese: bool) -> Iterator[str]:
    """In a plain list, a line with punctuation may be one term, or a word and a note. Both readings are given."""
    for line in lines:
        if line.isalnum():
            yield line
            continue
        if len(line) > 2 and line[0] == line[-1] == '"':
            line = line[1:-1]
        if "\t" not in line:
            yield line
        cells = re.split("[,;]", _GAP.split(_undecorated(line))[0])
        are_words = len(cells) > 2 and all(_HAN.search(cell) and _WORDLIKE.fullmatch(cell) for cell in cells)
        if not are_words:
            cells = [cells[0] if has_chinese and line.isascii() else _FIGURES.sub("", cells[0])]
        yield from (word for word in _split_cells(cells) if word != line and len(word) > 1)
