"""Reads a date as people write it, in a field or a path, and names its batch: 2024-03-01, 2024-03 or 2024."""

import datetime as dt
import os
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

Date = tuple[int, ...]  # the year, then the month and the day as far as they are known

_PARTS = {"year": 1, "month": 2, "day": 3}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = rf"(?<![a-z])({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])"
_YEAR = r"(?:19|20)\d\d"
_NUMERALS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_TENS = re.compile(r"(\d?)十(\d?)")
_TIME = re.compile(r"t?(?<!\d)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:gmt|utc)?[+-]\d\d:?(?:\d\d)?)?")
_YEAR_FIRST = re.compile(r"\D*(\d{4})(?: ?[-/._年] ?(\d\d?)(?: ?[-/._月] ?(\d\d?)(?!\d).*|(?: ?月份?)?\W*)|\D*)")
_ANOTHER_DATE = re.compile(r"(?<!\d)\d{4} ?[-/._年]\d.*")
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(?:(\d\d)(?:\d{{4}}(?:\d\d)?|[^\d.].*)?)?")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_NUMBER = re.compile(r"(\d+)(?:\.\d+)?")
_EMPTY = re.compile(r"|-+|/|0|nan|nat|null|none|n/?a|\\n|无|未知|(?:0000-00-00|0001-01-01).*")
_SPREADSHEET_DAY_0 = dt.date(1899, 12, 30)

# After the year: two digits each, as in 20240301 and 202403/01; or fewer, as in 2024-3-1 and 2024年3月; or nothing.
_IN_PATH = re.compile(
    rf"(?<!\d)({_YEAR})"
    r"(?:[-/._年]{0,2}(0[1-9]|1[0-2])[-/._月]{0,2}(0[1-9]|[12]\d|3[01])(?:(?<!/..)\d{4}(?:\d\d)?)?(?!\d)"
    r"|(?:[-/._]{1,2}|年[-/._]?(?=\d\d?月)|(?=\d\d))(1[0-2]|0?[1-9])(?!\d)"
    r"(?:[-/._月]{1,2}(3[01]|[12]\d|0?[1-9])(?!\d))?"
    r"|(?!\d))"
)
_YEAR_LAST_IN_PATH = re.compile(rf"(?<!\d)(\d\d?)[-._](\d\d?)[-._]({_YEAR})(?!\d)")
# The 10 in "2024/10 tips.txt" or "2024/10-tips.txt" starts a title, and does not mean October.
_NUMBER_IN_TITLE = re.compile(r"(?<=/)\d\d?(?![-/._\d月日号]|$)|(?<=/\d{4}/)\d\d?(?=[-._][^\d/][^/]*\.\w+$)")
_ONLY_A_DATE = re.compile(r"[-\d._年月日]+(?:\.[a-z.]+)?")
_PATH_KEY = re.compile(r"(?<=/)(?:year|month|day)=")
_DATE_FOLDERS = re.compile(r"(?:/[-\d._年月日]+)*/[^/]*$")


class DateError(ValueError):
    """Says what is wrong, in words that can follow the value or the path."""


def batch_of_value(value: object, by: str) -> str | None:
    """None if the value is empty. A time is left as it is written, and Unix time is read in UTC."""
    text = str(value if value is not None else "")
    # The time is cut off first, so that all the records of a day share one entry in the cache.
    return _batch_of_text(text[:10] if text[4:5] == "-" == text[7:8] and text[10:11] in " T" else text, by)


@lru_cache(maxsize=1 << 14)
def _batch_of_text(text: str, by: str) -> str | None:
    text = _in_digits(text[:100]).lower().strip()
    return None if _EMPTY.fullmatch(text) else _one_name(_readings(text), by)


def batch_of_path(path: str, root: str, by: str) -> str:
    """By the date nearest to the file. Above `root`, only folders that are named as dates count."""
    path, root = (name.replace(os.sep, "/") for name in (path, root))
    above = _DATE_FOLDERS.search(root)
    path = _PATH_KEY.sub("", _in_digits(path[above.start() if above else 0 :]))
    path = _NUMBER_IN_TITLE.sub("#", path)
    dates: dict[int, list[Date]] = {}  # by the depth of the name in which each ends
    for match in _IN_PATH.finditer(path):
        if len(date := _numbers(match)) >= _PARTS[by]:
            dates.setdefault(path.count("/", 0, match.end()), []).append(date)
    for match in _YEAR_LAST_IN_PATH.finditer(path):
        dates[path.count("/", 0, match.end())] = _either_order(match)
    if not dates:
        raise DateError(f"names no {by}")
    # In "2023年报 20240301" and in 2024-03-01/CVE-2021-4034, the lone year is a part of the title.
    depths = [max(dates)] if _ONLY_A_DATE.fullmatch(path.split("/")[max(dates)]) else list(dates)
    most_exact, depth = max((len(date), depth) for depth in depths for date in dates[depth])
    return _one_name([date for date in dates[depth] if len(date) == most_exact], by)


def _in_digits(text: str) -> str:
    """二〇二四年三月十一日 as 2024年3月11日."""
    text = unicodedata.normalize("NFKC", text)
    if "年" not in text:
        return text
    text = text.replace("廿", "二十").replace("卅", "三十")
    return _TENS.sub(lambda match: (match[1] or "1") + (match[2] or "0"), text.translate(_NUMERALS))


def _readings(text: str) -> list[Date]:
    """Every date that the text could mean."""
    if compact := _COMPACT.fullmatch(text.removesuffix(".0")):
        return [_numbers(compact)]
    if (number := _NUMBER.fullmatch(text)) and len(number[1]) > 4:
        return _counted_days(number[1])
    text = _TIME.sub(" ", text).strip()
    if month := re.search(_MONTH_NAME, text):
        years, days = re.findall(r"(?<!\d)\d{4}(?!\d)", text), re.findall(r"(?<!\d)\d\d?(?!\d)", text)
        return [(int(year), _MONTHS.index(month[1]) + 1, *map(int, days)) for year in years if len(days) < 2]
    if year_first := _YEAR_FIRST.fullmatch(text.removesuffix(".0")):
        if re.fullmatch(r"\d{4}\.1", text):  # as a number, October loses its 0
            return [(int(text[:4]), 1), (int(text[:4]), 10)]
        until = _ANOTHER_DATE.search(text, year_first.end(year_first.lastindex or 0))
        return [_numbers(year_first), *(_readings(until[0]) if until else ())]
    year_last = _YEAR_LAST.search(text)
    return _either_order(year_last) if year_last else []


def _counted_days(digits: str) -> list[Date]:
    """A spreadsheet's days since 1900, or Unix time in seconds, milliseconds, microseconds or nanoseconds."""
    if len(digits) == 5 and digits < "7":
        date = _SPREADSHEET_DAY_0 + dt.timedelta(int(digits))
    elif 9 <= len(digits) <= 19 and len(digits) % 3 < 2:
        seconds = int(digits[: 9 + len(digits) % 3])
        date = dt.date(1970, 1, 1) + dt.timedelta(seconds // 86400)
    else:
        return []
    # 2024030119 may be an hour of that day as well as a second of 2034.
    hour = re.fullmatch(r"(20\d\d)(\d\d)(\d\d)[012]\d", digits)
    return [(date.year, date.month, date.day), *([_numbers(hour)] if hour else [])] if date.year < 2100 else []


def _numbers(match: re.Match[str]) -> Date:
    return tuple(int(part) for part in match.groups() if part)


def _either_order(match: re.Match[str]) -> list[Date]:
    first, second, year = _numbers(match)
    return [(year, first, second), (year, second, first)]


def _one_name(readings: list[Date], by: str) -> str:
    names = set()
    for date in readings:
        with suppress(ValueError):
            dt.date(*(*date, 1, 1)[:3])
            names.add("-".join(f"{part:02}" for part in date[: _PARTS[by]]))
    if not names:
        raise DateError("is no date that taoci can read")
    if len(names) > 1:
        raise DateError(f"could mean {' or '.join(sorted(names))}")
    if (name := names.pop()).count("-") + 1 < _PARTS[by]:
        raise DateError(f"names no {by}")
    return name
