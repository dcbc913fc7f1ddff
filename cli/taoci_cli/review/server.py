"""Starting the web server on 127.0.0.1, and opening the browser."""

import errno
import logging
import os
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from flask import Flask
from waitress.server import create_server

import taoci
from taoci_cli.terminal import say, write

_USUAL_PORT = 8642
_THREADS = 6  # A browser opens six connections to a host.


def listen(port: int | None) -> socket.socket:
    """Take `port`; with None, the usual one or else any that is free."""
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        # Windows has numbers of its own for the faults of sockets, which os.strerror does not know.
        why = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise taoci.TaociError(
            f"Cannot listen on port {port}: {why}. Choose another with --port, or any free one with --port 0."
        ) from error


def serve(app: Flask, listener: socket.socket, token: str, *, browser: bool) -> None:
    """Print the page's address, and answer until interrupted."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # select(), the default, cannot watch a socket once the index has a thousand files open.
    server = create_server(app, sockets=[listener], threads=_THREADS, ident="taoci", asyncore_use_poll=True)
    # A browser sends what follows the # to no server, so only the page's own script reads the token.
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/#token={token}"
    write(f"{address}\n")
    say("Review in your browser at that address. Each decision is saved at once; Ctrl-C stops.")
    with opened_in_browser(address) if browser and sys.stdout.isatty() and _has_desktop() else nullcontext():
        server.run()


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """Every user can read a browser's command line, so it gets a private file that leads on to the address."""
    with tempfile.TemporaryDirectory(prefix="taoci-review-") as folder:
        file = Path(folder, "open.html")
        file.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">', "ascii")
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(file.as_uri(),), daemon=True).start()
        yield


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
