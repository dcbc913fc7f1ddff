"""Results to standard output and messages to standard error, in UTF-8, with control characters escaped."""

import contextlib
import errno
import functools
import io
import json
import os
import re
import sys
from typing import Any, TextIO

import click

from taoci_cli.commands import COMMANDS
from taoci_cli.progress import bar

# Control characters, line separators, marks that change the direction of text, and the bytes of undecodable names.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_KEYWORD = re.compile(r"`([a-z_]+)(?:=([^`]+))?`")


def prepare_streams() -> None:
    """Whatever the locale, output is UTF-8. A stream that the caller has closed acts as the null device."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def from_argument(text: str) -> str:
    """Python keeps the bytes that the locale cannot decode as surrogates; they are UTF-8 here."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def plain(text: str) -> str:
    """The text as one line, with control characters escaped so that a terminal shows them and does not act on them."""
    return re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text)


def styled(text: str, stream: TextIO | None = None, **style: Any) -> str:
    """`text` in a style of `click.style`, if it is going to a terminal that wants colour."""
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return click.style(text, **style) if text and wanted and (stream or sys.stdout).isatty() else text


def highlighted(word: str) -> str:
    return styled(plain(word), bold=True, fg="cyan")


def write(result: str | bytes) -> None:
    """Send part of the result on at once. If the reader has closed the pipe, the command ends quietly.

    A str is ready for the screen. Bytes are in a file format, so a terminal gets their control characters escaped.
    """
    bar.hide()
    if isinstance(result, bytes) and sys.stdout.isatty():
        result = _with_json_escapes(result.decode(errors="replace"))
    try:
        sys.stdout.buffer.write(result.encode() if isinstance(result, str) else result)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would otherwise fail again, noisily, when it flushes at exit.
        _discard(sys.stdout)
        if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL):
            raise click.exceptions.Exit(0) from None
        raise OSError(error.errno, error.strerror, "Standard output") from None


def write_lines(lines: list[str]) -> None:
    write("".join(f"{line}\n" for line in lines))


def write_json(record: object) -> None:
    """One line. JSON itself escapes only the first 32 control characters, and a terminal obeys others too."""
    write(_with_json_escapes(json.dumps(record, ensure_ascii=False)) + "\n")


def _with_json_escapes(text: str) -> str:
    return re.sub(rf"(?![\t\n]|\r\n){_UNSAFE}", lambda match: f"\\u{ord(match[0]):04x}", text)


def as_options(message: str) -> str:
    """The library names its keywords, as in `min_count` and `max_len=8`. Here they are --min-count and --max-len 8."""

    def rewrite(match: re.Match[str]) -> str:
        keyword, value = match[1], match[2] or "True"
        if not (option := _options().get(keyword)):
            return match[0]
        flag = max(option.opts, key=len)
        if value == "False" and option.is_flag:
            return option.secondary_opts[0] if option.secondary_opts else f"no {flag}"
        return flag if value == "True" else f"{flag} {_as_argument(value)}"

    return _KEYWORD.sub(rewrite, message)


@functools.cache
def _options() -> dict[str | None, click.Option]:
    """Every command's options, each under the keyword that it is passed to the library as."""
    params = (param for command in COMMANDS.values() for param in command.params)
    return {param.name: param for param in params if isinstance(param, click.Option)}


def _as_argument(literal: str) -> str:
    """A value loses its quotes, unless a shell would need them."""
    bare = re.fullmatch(r"""["']([\w.,:/@+-]+)["']""", literal)
    return bare[1] if bare else literal


def say(message: str, prefix: str = "") -> None:
    """Tell the user something. The work goes on even if standard error has been closed."""
    bar.hide()
    try:
        print(prefix + "\n".join(map(plain, as_options(message).split("\n"))), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def complain(message: str) -> None:
    say(message, styled("Error: ", sys.stderr, fg="red", bold=True))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


def _discard(stream: TextIO) -> None:
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
