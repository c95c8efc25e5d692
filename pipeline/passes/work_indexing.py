"""Index a large dump's working files for takedowns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.index import band_keys, key_ranges
from lpdata.pipeline.corpus.sorted_files import write_sorted
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.corpus.work_index import WORK_KEYS, Catalogue
from lpdata.pipeline.passes.choice.ranges import CHOSEN, Ranges
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.records.batches import conform, is_null, rebatch
from lpdata.pipeline.records.ids import address_numbers, hash_texts
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.minhash import as_matrix, hash_columns
from lpdata.stages.support.removed_texts import SCHEME
from lpdata.stages.support.sites import page_names


def delete_work_index(corpus: Corpus, dump: str) -> None:
    corpus.storage.delete(corpus.address(layout.work_catalogue(dump)))
    corpus.storage.delete_folder(corpus.address(layout.work_index(dump)))


def index_work(context: Context, extracted: Finished, chosen: Finished) -> Tally:
    """No other files of pass 1 may be left. A dump that one task could search needs no index."""
    if extracted.size <= context.config.run.task_megabytes * 2**20:
        return Tally()
    corpus = context.corpus
    names = sorted(extracted.tally.work_files)
    senders = min(len(names), context.text_tasks(extracted))
    parts = context.key_tasks(extracted)
    tasks = _Tasks(extracted.workspace, names, Ranges.of(chosen, CHOSEN), senders, parts, corpus, context.dump)
    tally = context.engine.run(
        Phase("send to the index of working files", senders, tasks.send, WORK_KEYS, sorted_by=["key"]),
        Phase("index the working files", parts, tasks.write),
    )
    folder = extracted.workspace.folder.removeprefix(corpus.address(""))
    catalogue = Catalogue(sources=[f"{folder}/{name}" for name in names], files=tally.stored_files)
    corpus.storage.write(corpus.address(layout.work_catalogue(context.dump)), catalogue.model_dump_json().encode())
    return Tally(seconds=tally.seconds, shuffle_bytes=tally.shuffle_bytes)


@dataclass(frozen=True)
class _Tasks:
    extracted: Workspace
    names: Sequence[str]
    chosen: Ranges
    senders: int
    parts: int
    corpus: Corpus
    dump: str

    def send(self, number: int, _: Batches, tally: Tally) -> Batches:
        for rows in tally.timed("working files", rebatch(self._rows(number))):
            yield addressed(rows, key_ranges(rows, self.parts))

    def write(self, number: int, batches: Batches, tally: Tally) -> None:
        path = f"{layout.work_index(self.dump)}/{number:06d}.parquet"
        address = self.corpus.address(path)
        tally.stored_files[path] = write_sorted(self.corpus.storage, address, "index", WORK_KEYS, batches)

    def _rows(self, number: int) -> Batches:
        for source in range(number, len(self.names), self.senders):
            for records in self.extracted.read_file(self.names[source], ["id", "url", "text", "stage"]):
                keys = band_keys(_hashes_of(records.filter(is_null(records["stage"]))))
                yield conform(pa.record_batch({"key": keys, "source": np.full(len(keys), source, np.int32)}), WORK_KEYS)
        for part in range(number, self.chosen.count, self.senders):
            for captures in self.chosen.read(CHOSEN, part, ["id", "duplicate_of"]):
                copies = captures.filter(captures["duplicate_of"].is_valid())
                keys = band_keys(hash_texts(copies["duplicate_of"]))
                yield conform(pa.record_batch({"key": keys, "copy": copies["id"]}), WORK_KEYS)


def _hashes_of(documents: pa.RecordBatch) -> Hashes:
    """A takedown knows a document by its address, by its URL, or by a band that it shares with a removed text."""
    bands = as_matrix(hash_columns(documents["text"], SCHEME)["bands"]).copy().view("<u8")
    return np.concatenate([address_numbers(documents["id"]), hash_texts(page_names(documents["url"])), bands.ravel()])
