"""Signal handling for commands that run long queries."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def convert_signals_to_interrupts() -> Iterator[None]:
    """Raise KeyboardInterrupt on SIGINT, SIGTERM or SIGHUP, so that each removes the temporary files."""
    received_signals = []

    def raise_interrupt(number: int, frame: object) -> None:
        received_signals.append(number)
        raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM]
    # Windows has no SIGHUP, and nohup ignores it.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    handlers = {number: signal.signal(number, raise_interrupt) for number in numbers}
    try:
        yield
    except RuntimeError:
        # DuckDB replaces a KeyboardInterrupt that arrives during a query with a RuntimeError.
        if received_signals:
            raise KeyboardInterrupt from None
        raise
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
