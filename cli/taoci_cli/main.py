"""The entry point: finds the command, and turns every failure into a message and an exit status."""

import gc
import os
import sys
from typing import NoReturn

import click

import taoci
from taoci_cli import signals, terminal
from taoci_cli.commands import COMMANDS
from taoci_cli.options import example
from taoci_cli.progress import bar
from taoci_cli.shell import expand_home

FAILURE, WRONG_USAGE, INTERRUPTED = 1, 2, 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)


@click.group(
    "taoci",
    cls=Commands,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=example(
        "taoci discover novel.txt --new      # find new words (找新词)",
        "taoci cut novel.txt -o words.txt    # cut text into words (分词)",
        "taoci index news.idx news/          # make an index (建索引)",
        "taoci words news.idx --top 100      # list its words (列词表)",
        "taoci words --help                  # a command's options (查看选项)",
    ),
)
@click.version_option(package_name="taoci", message="%(prog)s %(version)s")
def cli() -> None:
    """taoci (淘词) finds the names, terms and new words in Chinese text, and cuts it into words.

    从中文文本里找出人名、术语和新词，并用它们分词。
    """


def main() -> NoReturn:
    # taoci has its own threads; starting those of numpy's BLAS only slows every command's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("NUMBA_DISABLE_JIT", None)  # meant for debugging other programs: our kernels only run compiled
    # Imports and catalogs make many objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000)
    terminal.prepare_streams()
    signals.stop_on_signals()
    try:
        status = _run()
    finally:
        signals.ignore_signals()
        bar.hide()
    gc.freeze()  # spares the interpreter a last walk over all of numba
    sys.exit(status)


def _run() -> int:
    try:
        return cli.main(expand_home(sys.argv[1:]), prog_name="taoci", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return WRONG_USAGE
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "taoci"
        terminal.complain(f"{error.format_message()}\nSee `{command} --help`.")
        return WRONG_USAGE
    except (click.Abort, KeyboardInterrupt) as error:
        if isinstance(error.__cause__, EOFError):  # click takes it for Ctrl-D at a prompt, and taoci has none
            raise error.__cause__ from None
        terminal.say("Interrupted.")
        return INTERRUPTED
    except (taoci.TaociError, click.ClickException) as error:
        terminal.complain(str(error))
        return WRONG_USAGE if isinstance(error, taoci.UsageError) else FAILURE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        terminal.complain(f"{place}{error.strerror or error}. Fix that, and run the command again.")
        return FAILURE
    except MemoryError:
        terminal.complain("The machine ran out of memory. Lower --memory, or raise any limit on it (ulimit -v).")
        return FAILURE
