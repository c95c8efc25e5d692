"""Write a dump's capture files and its index into the staging folder."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.index import CAPTURES, INDEX, KEPT, key_ranges, keyed
from lpdata.pipeline.corpus.sorted_files import write_sorted
from lpdata.pipeline.records.batches import equals, starts_run
from lpdata.pipeline.records.ids import address_numbers, id_numbers, range_of
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import Storage


@dataclass(frozen=True)
class IndexFiles:
    read_captures: Callable[[int], Iterable[pa.RecordBatch]]  # one part of them, with their `bands`
    parts: int
    storage: Storage
    staging: str
    dump: str

    def capture_phases(self, files: int) -> list[Phase]:
        send = partial(self._send_captures, files)
        return [
            Phase("send to the captures", self.parts, send, CAPTURES, sorted_by=["id", "state"]),
            Phase("write the captures", files, self._write_captures),
        ]

    def index_phases(self, files: int) -> list[Phase]:
        return [
            Phase("send to the index", self.parts, partial(self._send_keys, files), INDEX, sorted_by=["key", "id"]),
            Phase("write the index", files, self._write_index),
        ]

    def _send_captures(self, files: int, number: int, _: Batches, __: Tally) -> Batches:
        for captures in self.read_captures(number):
            yield addressed(captures, range_of(address_numbers(captures["id"]), files))

    def _send_keys(self, files: int, number: int, _: Batches, __: Tally) -> Batches:
        for captures in self.read_captures(number):
            kept = captures.filter(equals(captures["state"], KEPT))
            if len(kept):
                rows = keyed(kept.select(["id", "bands", "text_hash"]))
                yield addressed(rows, key_ranges(rows, files))

    def _write_captures(self, number: int, batches: Batches, tally: Tally) -> None:
        def summed() -> Batches:
            for captures in batches:
                tally.capture_sum += int(id_numbers(captures["id"])[:, 1].sum())
                yield captures

        path = layout.capture_file(self.dump, f"{number:05d}")
        tally.stored_files[path] = write_sorted(self.storage, f"{self.staging}/{path}", "captures", CAPTURES, summed())

    def _write_index(self, number: int, batches: Batches, tally: Tally) -> None:
        path = layout.index_file(self.dump, f"{number:05d}")
        tally.stored_files[path] = write_sorted(
            self.storage, f"{self.staging}/{path}", "index", INDEX, _first_of_each_key(batches)
        )


def _first_of_each_key(batches: Batches) -> Batches:
    last_key = None
    for rows in filter(len, batches):
        keys = rows["key"].to_numpy()
        yield rows.filter(starts_run(keys) & (keys != last_key))
        last_key = keys[-1]
