"""Tells a file's format from its suffix, and says what to do with one that taoci cannot read."""

from functools import lru_cache

from taoci.errors import InputError

# Each module of formats/ and each kind of archive, with its suffixes. Any other name is "text".
_FORMATS = {
    "text": "txt",
    "json": "json jsonl ndjson",
    "csv": "csv tsv",
    "html": "html htm shtml xhtml",
    "markdown": "md markdown mdx",
    "xml": "xml rss atom",
    "subtitles": "srt vtt ass ssa",
    "arrow": "parquet arrow arrows feather",
    "excel": "xlsx xlsm xlsb xls ods",
    "word": "docx docm",
    "epub": "epub",
    "pdf": "pdf",
    "zip": "zip",
    "tar": "tar tgz tbz tbz2 txz tzst",
}
ARCHIVES = ("zip", "tar")
_MARKUP = ("html", "markdown", "xml", "subtitles")
_FORMAT_OF = {suffix: format for format, suffixes in _FORMATS.items() for suffix in suffixes.split()}

_COMPRESSED = frozenset({"gz", "bz2", "xz", "zst"})
_GIVE_ENCODING = "If it is text after all, give its `encoding`."
_RENAME = "A document, a table or an archive must be a file with its usual suffix."
_NAME_TEXT = "Name a file that holds text."

# Suffixes of what cannot be read, what such a file is, and how to get text out of it.
_BINARY_KINDS = [
    ("doc wps odt pages", "a word-processor document of an older or other kind", "Save it as .docx first."),
    ("rtf", "a rich-text document", "Save it as .docx first."),
    ("ppt pptx odp", "a presentation", "Save it as PDF first."),
    ("mobi azw3 chm caj", "an e-book", "Convert it to EPUB first."),
    ("rar 7z jar", "an archive other than zip or tar", "Unpack it, and name the folder."),
    ("sqlite mdb", "a database", "Export its text as JSON Lines or CSV."),
    ("png jpg jpeg gif bmp webp tif tiff ico heic psd", "an image", _NAME_TEXT),
    ("mp3 mp4 m4a wav flac ogg avi mov mkv webm", "a sound or video file", _NAME_TEXT),
    ("exe dll so pyc class ttf otf woff woff2 npy npz pkl", "a binary file", _NAME_TEXT),
]
_BINARY = {suffix: (kind, remedy) for suffixes, kind, remedy in _BINARY_KINDS for suffix in suffixes.split()}


class NotText(InputError):
    """A file holds no text, or is passed over. `reason` is the heading under which a summary counts it."""

    reason = "binary"

    def __init__(self, message: str, reason: str = "binary") -> None:
        super().__init__(message)
        self.reason = reason


@lru_cache(4)  # Reading a file asks several times.
def suffix_of(name: str) -> str:
    """The suffix under any compression, in lower case: "csv" for "a.CSV.gz"."""
    stem, _, suffix = name.lower().rpartition(".")
    if suffix in _COMPRESSED:
        stem, _, suffix = stem.rpartition(".")
    return suffix if stem else ""


def format_of(name: str, read_as: str | None = None) -> str:
    """`read_as` overrides a suffix that names a kind of markup. In records, it applies to the fields."""
    format = _FORMAT_OF.get(suffix_of(name), "text")
    # formats/text.py applies the markup, after it has checked that the file is not JSON or a table.
    return "text" if read_as and format in _MARKUP else format


def is_markup(name: str) -> bool:
    return format_of(name) in _MARKUP


def has_binary_suffix(name: str) -> bool:
    return suffix_of(name) in _BINARY


def has_text_suffix(name: str) -> bool:
    return _FORMAT_OF.get(suffix_of(name)) in ("text", "json", "csv", *_MARKUP)


def not_text(name: str, media_type: str | None = None) -> NotText:
    """The error for a binary file, which says what it is as far as its name or its content tells."""
    kind = f"a binary file ({media_type})" if media_type else "a binary file"
    kind, remedy = _BINARY.get(suffix_of(name), (kind, _RENAME if media_type else _GIVE_ENCODING))
    return NotText(f"{name} is {kind}, which taoci does not read as text. {remedy}")
