"""What every format's code is told about the export that is being written."""

from collections.abc import Callable
from dataclasses import dataclass, field

from taoci.export.corpus import Corpus

_EXAMPLES = 3


@dataclass
class ExportContext:
    """One export's settings, and a tally of the words that it wrote, changed or left out."""

    format: str
    corpus: Corpus
    name: str  # of the dictionary, for a format that stores one
    to_file: bool  # a pipe gets plain UTF-8, where a file may need a BOM or another encoding
    notice: Callable[[str], object] | None
    columns: list[str] = field(default_factory=list)  # a table's headings
    words_written: int = 0
    _noted: dict[str, tuple[int, list[str]]] = field(default_factory=dict)

    def note(self, message: str, words: list[str]) -> None:
        """Count these words for a notice. `message` has {words} for their number, and may have {format}."""
        if words:
            number, examples = self._noted.get(message, (0, []))
            self._noted[message] = number + len(words), examples + words[: _EXAMPLES - len(examples)]

    def send_notices(self) -> None:
        for message, (number, examples) in self._noted.items():
            words = "1 word" if number == 1 else f"{number:,} words"
            shown = ", ".join(examples) + (", …" if number > len(examples) else "")
            if self.notice:
                self.notice(f"{message.format(words=words, format=self.format)}: {shown}")
