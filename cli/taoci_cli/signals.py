"""Ctrl-C, SIGTERM and SIGHUP end a command by an exception, so that it clears its scratch space on the way out."""

import signal
import socket
import sys
import threading
import time
from types import FrameType

_REPEAT_SECONDS = 0.5
_STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def stop_on_signals() -> None:
    sys.unraisablehook = _report_unless_stopping
    for number in _STOPPING:
        if signal.getsignal(number) != signal.SIG_IGN:  # as `nohup` leaves SIGHUP
            signal.signal(number, _stop)
    if hasattr(signal, "pthread_kill"):
        reader, writer = socket.socketpair()
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        threading.Thread(target=_repeat, args=(reader, writer), daemon=True).start()


def ignore_signals() -> None:
    """The command is over, and only the interpreter's own exit is left."""
    for number in _STOPPING:
        signal.signal(number, signal.SIG_IGN)


def _stop(number: int, _frame: FrameType | None) -> None:
    if not _unwinding():
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)


def _report_unless_stopping(unraisable: "sys.UnraisableHookArgs") -> None:
    """An interrupt that lands in a finaliser or a callback from C is lost, and `_repeat` sends it again."""
    if not isinstance(unraisable.exc_value, KeyboardInterrupt | SystemExit):
        sys.__unraisablehook__(unraisable)


def _repeat(arrivals: socket.socket, _other_end: socket.socket) -> None:
    """Send the first signal again until the command ends.

    With other threads busy, Python can note a signal and still go on to wait for input. And an exception
    that lands in a finaliser is swallowed.
    """
    while (number := arrivals.recv(1)[0]) not in _STOPPING:
        pass
    while True:
        time.sleep(_REPEAT_SECONDS)
        signal.pthread_kill(threading.main_thread().ident or 0, number)


def _unwinding() -> bool:
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt | SystemExit):
        error = error.__context__
    return error is not None
