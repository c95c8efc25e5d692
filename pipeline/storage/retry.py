"""Patience with a service that is down, and restraint towards one that is shared."""

import logging
import random
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.storage.addresses import redact
from lpdata.pipeline.storage.settings import StorageSettings

Result = TypeVar("Result")
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 20.0
QUIET_SECONDS = 3.0  # a shorter hiccup is not worth a line in the log

log = logging.getLogger(__name__)
jitter = random.SystemRandom()  # workers forked from one parent must not pause in step


class TransientError(Exception):
    """A failure that may pass. Its message holds no secret."""


class ThrottledError(TransientError):
    """The server is up, and asks for fewer requests."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def retry(attempt: Callable[[], Result], action: str, address: str, settings: StorageSettings) -> Result:
    """Repeat the attempt, with growing pauses, until it succeeds or patience runs out."""
    first_failure, pause, warned = None, FIRST_PAUSE_SECONDS, False
    while True:
        try:
            return attempt()
        except TransientError as error:
            cause, patience, least_pause = str(error), settings.patience_seconds, 0.0
            if isinstance(error, ThrottledError):
                patience, least_pause = settings.throttled_patience_seconds, error.retry_after
        first_failure = first_failure or time.monotonic()
        waited = time.monotonic() - first_failure
        if waited >= patience:
            raise LpdataError(f"cannot {action} {redact(address)}: {cause} (tried for {waited:.0f} s)")
        if waited >= QUIET_SECONDS and not warned:
            log.warning("Cannot %s %s: %s. Trying for up to %.0f s.", action, redact(address), cause, patience)
            warned = True
        time.sleep(min(max(jitter.uniform(pause / 2, pause), least_pause), patience - waited))
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


def root_cause(error: BaseException) -> str:
    """What the socket said. The HTTP libraries' own messages quote the address, with any secret in it."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return (isinstance(error, OSError) and error.strerror) or type(error).__name__


class RateLimit:
    """Spaces out one process's requests, so that all the workers together keep to the rate."""

    def __init__(self, requests_per_second: float, workers: int) -> None:
        self._interval = workers / requests_per_second
        # Workers start together, so each takes a random place in the first interval.
        self._next = time.monotonic() + jitter.uniform(0, self._interval - 1 / requests_per_second)
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(self._next, now)
            self._next = turn + self._interval
        time.sleep(turn - now)
