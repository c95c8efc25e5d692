"""Retry a request to a service that is down, and limit the rate of requests to one that is shared."""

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
LEAST_PAUSE_SECONDS = 1.0  # Common Crawl asks for at most one retry a second
LONGEST_PAUSE_SECONDS = 64.0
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
    first_failure = None
    pause = LEAST_PAUSE_SECONDS
    has_warned = False
    while True:
        try:
            return attempt()
        except ThrottledError as error:
            cause = str(error)
            patience = settings.throttled_patience_seconds
            asked_pause = error.retry_after
        except TransientError as error:
            cause = str(error)
            patience = settings.patience_seconds
            asked_pause = 0
        first_failure = first_failure or time.monotonic()
        waited = time.monotonic() - first_failure
        if waited >= patience:
            raise LpdataError(f"cannot {action} {redact(address)}: {cause} (tried for {waited:.0f} s)")
        if waited >= QUIET_SECONDS and not has_warned:
            log.warning("Cannot %s %s: %s. Trying for up to %.0f s.", action, redact(address), cause, patience)
            has_warned = True
        chosen_pause = max(jitter.uniform(pause, 2 * pause), asked_pause)
        time.sleep(max(min(chosen_pause, patience - waited), LEAST_PAUSE_SECONDS))
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS / 2)


def root_cause(error: BaseException) -> str:
    """Return what the socket said. The HTTP libraries' own messages quote the address, with any secret in it."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return (isinstance(error, OSError) and error.strerror) or type(error).__name__


class RateLimit:
    """This spaces out one process's requests, so that all the workers together keep to the rate."""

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
