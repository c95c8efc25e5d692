"""Note the shards that cannot be read, and stop trying when a server refuses one after another."""

from collections.abc import Sequence

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.inputs.sources import Shard
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import is_local, redact

MOST_IN_A_ROW = 5
_UNTRIED = "untried shards"
_MISSING = "it does not exist"


class Failures:
    """These are one worker's failures. Each can cost minutes of patience, and a dump has 100,000 shards.

    A worker that has given up passes over its tasks. If it raised instead, Spark would start a fresh one.
    """

    def __init__(self) -> None:
        self._in_a_row = 0

    def note(self, shard: Shard, cause: Exception, tally: Tally) -> None:
        if isinstance(cause, InputError):
            tally.refused[shard.name] = str(cause)
        elif isinstance(cause, FileNotFoundError):
            tally.unreachable[shard.name] = _MISSING
        else:
            tally.unreachable[shard.name] = str(cause).replace(redact(shard.address), shard.name)
            self._in_a_row += not is_local(shard.address)

    def note_success(self) -> None:
        self._in_a_row = 0

    def skips(self, shards: Sequence[Shard], tally: Tally) -> bool:
        """Say whether the worker has given up, and if so count these shards as untried."""
        has_given_up = self._in_a_row >= MOST_IN_A_ROW
        if has_given_up:
            tally.sizes[_UNTRIED] += len(shards)
        return has_given_up


def check_not_stopped(tally: Tally) -> None:
    if tally.sizes[_UNTRIED]:
        cause = next(cause for cause in tally.unreachable.values() if cause != _MISSING)
        raise LpdataError(
            f"The run stopped after {MOST_IN_A_ROW} shards in a row could not be read, and left "
            f"{tally.sizes[_UNTRIED]:,} untried: {cause}. Once that is mended, the same command goes on from here."
        )
