"""A lock on S3: an object that its holder keeps rewriting, with each write conditional on the one before.

No two clocks are compared. A taker watches the object for the length of the lease, by its own clock: a change
shows that the holder is alive, and no change that it is dead. Of several takers, the conditional write admits one.
"""

import json
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from lpdata.models.support.errors import LpdataError
from lpdata.pipeline.storage.addresses import join
from lpdata.pipeline.storage.backend import LOCK_NAME, in_use, lock_lost, this_process
from lpdata.pipeline.storage.retry import TransientError, retry, root_cause
from lpdata.pipeline.storage.s3_client import BREAKS, S3Client, locate

BEATS_PER_LEASE = 6

log = logging.getLogger(__name__)


class Claim(NamedTuple):
    holder: str
    token: str  # the same for all of a holder's writes
    beat: int  # makes each write's ETag new
    seconds: float  # 0 once released


class Lease:
    def __init__(self, client: S3Client, folder: str) -> None:
        self._client = client
        self._folder = folder
        self._address = join(folder, LOCK_NAME)
        self._seconds = client.settings.lease_seconds
        self._token = secrets.token_hex(16)
        self._beat = 0
        self._etag: str | None = None  # of the object as last seen
        self.is_lost = False
        self._writing = threading.Lock()

    @contextmanager
    def hold(self) -> Iterator["Lease"]:
        self._acquire()
        ended = threading.Event()
        heart = threading.Thread(target=self._keep_alive, args=(ended,), name="lease", daemon=True)
        heart.start()
        try:
            yield self
        finally:
            ended.set()
            heart.join()
            with suppress(TransientError, LpdataError):  # then the lease runs out by itself
                self._write(seconds=0)

    def verify(self) -> None:
        """Renew the lease, so that a whole one lies ahead on return."""
        if not self._claim():
            raise lock_lost(self._folder)

    def _acquire(self) -> None:
        claim, self._etag = self._look()
        if claim and claim.seconds:
            notice = "%s is locked by %s. Waiting up to %.0f s in case it has died."
            log.warning(notice, self._folder, claim.holder, claim.seconds)
            deadline = time.monotonic() + claim.seconds
            while claim and claim.seconds and time.monotonic() < deadline:
                time.sleep(claim.seconds / BEATS_PER_LEASE / 2)
                watched = self._etag
                claim, self._etag = self._look()
                if claim and claim.seconds and self._etag != watched:
                    raise in_use(self._folder, claim.holder)
        if not self._claim():
            raise in_use(self._folder, "")
        self._check_conditions()

    def _check_conditions(self) -> None:
        """Some S3 servers ignore conditions, and would give the lock to everyone."""
        with suppress(FileExistsError):
            arguments = locate(self._address) | {"Body": self._body(seconds=0), "IfNoneMatch": "*"}
            self._client.call("lock", self._folder, "put_object", **arguments)
            raise LpdataError(f"cannot lock {self._folder}: this S3 server ignores conditional writes; upgrade it")

    def _keep_alive(self, ended: threading.Event) -> None:
        while not self.is_lost and not ended.wait(self._seconds / BEATS_PER_LEASE):
            with suppress(TransientError, LpdataError):  # the next beat tries again, and `verify` reports
                self._write(self._seconds)

    def _claim(self) -> bool:
        return retry(lambda: self._write(self._seconds), "lock", self._folder, self._client.settings)

    def _write(self, seconds: float) -> bool:
        """Make one attempt to replace the object as last seen. Return False if someone else has written it."""
        with self._writing:
            while not self.is_lost:
                condition = {"IfMatch": self._etag} if self._etag else {"IfNoneMatch": "*"}
                arguments = locate(self._address) | condition | {"Body": self._body(seconds)}
                try:
                    self._etag = self._client.attempt("lock", self._folder, "put_object", **arguments)["ETag"]
                    return True
                except (FileExistsError, FileNotFoundError):
                    claim, etag = self._read()  # it may be an earlier write of ours, whose answer was lost
                    self.is_lost = not claim or claim.token != self._token or etag == self._etag
                    self._etag = etag
            return False

    def _body(self, seconds: float) -> bytes:
        self._beat += 1
        return json.dumps(Claim(this_process(), self._token, self._beat, seconds)._asdict()).encode()

    def _look(self) -> tuple[Claim | None, str | None]:
        return retry(self._read, "lock", self._folder, self._client.settings)

    def _read(self) -> tuple[Claim | None, str | None]:
        try:
            reply = self._client.attempt("lock", self._folder, "get_object", **locate(self._address))
            body = reply["Body"].read()
        except FileNotFoundError:
            return None, None
        except BREAKS as error:
            raise TransientError(root_cause(error)) from None
        try:
            return Claim(**json.loads(body)), reply["ETag"]
        except (ValueError, TypeError):  # no run wrote this, so none holds it
            return None, reply["ETag"]
