"""The options that say how to read an input, checked as they are given."""

from dataclasses import dataclass

from taoci.errors import UsageError
from taoci.reading.decoding import check_encoding
from taoci.reading.dropping import compiled

Fields = tuple[str, ...]

# Raise this when a file may give other text than it did. An index then reads its files once more.
VERSION = 2


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    fields: Fields = ()  # the columns or keys to read; without them, the reader chooses
    likely: tuple[Fields, ...] = ()  # the fields that neighbouring files had, commonest first; they settle a doubt
    read_as: str | None = None  # the markup of a text file whatever its name, or of the fields of records
    join: tuple[str, ...] = ()  # "spaces", and "lines" or "none"; without either, plainly wrapped lines are joined
    drop: tuple[str, ...] = ()  # regular expressions for text to leave out
    simplify: bool = False
    batch_by: str | None = None
    batch_field: str | None = None  # holds a date if there is a `batch_by`, and otherwise a label
    exclude: tuple[str, ...] = ()  # globs for the members of archives
    line_by_line: bool = False  # give out plain text from standard input as it arrives, without looking ahead
    keeps_empty: bool = False  # give out a record that has no text, as one space
    version: int = VERSION  # 1 reads plain text as it stands, to tell what a file has gained since it was so read

    def __post_init__(self) -> None:
        if self.encoding is not None:
            check_encoding(self.encoding)
        _check_choice("read_as", self.read_as, "text", "html", "markdown")
        _check_choice("batch_by", self.batch_by, "day", "month", "year")
        for what in self.join:
            _check_choice("join", what, "spaces", "lines", "none")
        if "lines" in self.join and "none" in self.join:
            raise UsageError('`join="lines"` joins lines, and `join="none"` keeps them. Give one of them.')
        for pattern in self.drop:
            compiled(pattern)

    @property
    def keeps_lines(self) -> bool:
        """Whether wrapped lines are to stay as they are."""
        return "none" in self.join or self.version < 2


def _check_choice(keyword: str, value: str | None, *choices: str) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"`{keyword}` takes {', '.join(choices[:-1])} or {choices[-1]}, not {value!r}.")
