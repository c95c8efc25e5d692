"""Show progress on stderr: bars on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

_SECONDS_BETWEEN_LINES = 60


class Progress:
    def __init__(self, silent: bool = False) -> None:
        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True, quiet=silent)
        columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self._bars = Bars(*columns, console=self.console, redirect_stdout=False, redirect_stderr=False, disable=silent)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars.live.is_started:
            self._bars.stop()

    def say(self, message: str) -> None:
        self.console.print(message)

    def counter(self, title: str, total: int) -> Callable[[], None]:
        """Return a function to call as each of so many tasks ends."""
        if self.console.is_terminal:
            self._bars.start()
            bar = self._bars.add_task(title, total=total)
            return lambda: self._bars.advance(bar)
        done = 0
        last_line = time.monotonic()

        def advance() -> None:
            nonlocal done, last_line
            done += 1
            if done == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                self.say(f"{time.strftime('%H:%M:%S')} {title}: {done}/{total} tasks")

        return advance
